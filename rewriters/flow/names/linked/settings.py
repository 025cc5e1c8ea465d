"""Where a setting turns up in the languages that are linked by name: read by its key, or bound to a field."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.flow.names.linked import bound_settings, packages
from rewriters.flow.names.linked.bound_settings import squashed
from rewriters.flow.names.linked.packages import Packages
from rewriters.flow.reach import Path
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_SETS_A_KEY = lazy_pattern(r"(?i)set(?:_?(?:default|property|override))?|put_?string")
_SPRING_FILE = lazy_pattern(r"(?:^|/)(?:application|bootstrap)[\w-]*\.(?:properties|ya?ml)$")
_MOST_FILES = 100


def key_set_by(call: Node, value: Node) -> Path:
    """The key in `settings.Set("openai.model", value)`."""
    key = calls.first_text(call)
    is_setting = key and calls.positional(call)[1:] == [value] and _SETS_A_KEY.fullmatch(calls.method_name(call))
    return tuple(re.split(r"[.:]", key)) if key and is_setting else ()


def readers(key: Path, setting: Node, names: Packages, project: Project) -> Iterator[Node]:
    """The expressions that give this setting, and the targets that a library puts it in."""
    steps = [step for one in key for step in one.split(".") if not step.isdecimal() and step != "*"]
    if not steps or not words_of(steps[-1]):
        return
    if "environment" in steps[:-1] and steps[-1].isupper():  # Compose's variable, and no key of the application's
        steps = steps[-1:]
    found = [one for one in _spelled_like(steps[-1], setting, names) if not is_test(one.document.path)]
    by_key = [one for text in found if text.kind is Kind.STRING for one in _by_key(text, steps)]
    by_key = _in_its_section(by_key, steps, setting, names)
    by_key += _in_other_settings(".".join(steps), setting, project)
    fields = {one: _prefix_of(one) for one in found if packages.is_shared(one)}
    by_key += (one for one, prefix in fields.items() if prefix and _is_bound(one, prefix, steps))
    is_a_librarys = setting.document.is_jvm_settings and steps[0] in bound_settings.roots()
    yield from by_key or (one for one, prefix in fields.items() if not (prefix or is_a_librarys or _is_injected(one)))


def _in_its_section(readers: list[Node], steps: list[str], setting: Node, names: Packages) -> list[Node]:
    """A Go tag names only the last step of a key. The field that is tagged with the step before has its struct."""
    tagged = {one: names.owner_of(one) for one in readers if one.document.language == "go" and one.slot == "target"}
    if len(tagged) < 2 or len(steps) < 2 or not words_of(steps[-2]):
        return readers
    tags = (one for one in _spelled_like(steps[-2], setting, names) if one.kind is Kind.STRING)
    sections = [one for tag in tags for one in _by_key(tag, steps[:-1]) if one.slot == "target"]
    types = {name for one in sections for name in names.types_of(one) or ()}
    return (
        readers if types.isdisjoint(tagged.values()) else [one for one in readers if tagged.get(one) in (None, *types)]
    )


def texts_naming(key: str, setting: Node, names: Packages) -> list[Node]:
    """The strings, in code and in Spring's settings, that hold the last step of a key."""
    in_code = _spelled_like(key.rpartition(".")[2], setting, names)
    in_settings = (pair.get("value") for _, pair in _jvm_keys(setting, names.project))
    return [one for one in (*in_code, *in_settings) if one and one.kind is Kind.STRING]


def _spelled_like(step: str, setting: Node, names: Packages) -> list[Node]:
    words = words_of(step)
    # Both `model` and `Model` hold this.
    paths = dict.fromkeys(path for word in (words[-1][1:], words[-1].upper()) for path in names.paths(word, setting))
    spelled = re.compile(rf"(?i)\b{'[-_.]?'.join(map(re.escape, words))}\b".encode())
    documents = names.project.documents(sorted(paths, key=is_test)[:_MOST_FILES])
    return list(dict.fromkeys(one.at(match.start()) for one in documents for match in spelled.finditer(one.code.utf8)))


def _in_other_settings(key: str, setting: Node, project: Project) -> Iterator[Node]:
    """As in `model: ${OPENAI_MODEL}`. A variable also takes the place of the key that it spells."""
    for own, pair in _jvm_keys(setting, project):
        value = pair.get("value")
        if value and value.kind is Kind.STRING:
            names = [*bound_settings.variables_in(value), *([own] if key.isupper() else [])]
            if squashed(key) in map(squashed, names):
                yield value


def _jvm_keys(near: Node, project: Project) -> Iterator[tuple[str, Node]]:
    paths = (path for path in project.code(Family.DATA) if _SPRING_FILE.search(path) and not is_test(path))
    for document in project.documents(
        one for one in paths if not project.applications.are_apart(near.document.path, one)
    ):
        yield from bound_settings.keys_in(document)


def _prefix_of(field: Node) -> str:
    """The prefix in the `@ConfigurationProperties` of its class, or of a class around that."""
    marks = (mark for cls in field.ancestors() if cls.kind is Kind.CLASS for mark in cls.all("decorator"))
    binding = next((mark for mark in marks if calls.method_name(mark) == "ConfigurationProperties"), None)
    texts = (one.name for one in binding.walk() if one.kind is Kind.STRING and one.slot != "key") if binding else ()
    return next(iter(texts), "")


def _is_bound(field: Node, prefix: str, steps: list[str]) -> bool:
    """A class inside the annotated one may stand for any key below the prefix."""
    whole, cls = squashed(".".join(steps)), field.enclosing(Kind.CLASS)
    if cls and cls.enclosing(Kind.CLASS):
        return whole.startswith(squashed(prefix)) and whole != squashed(prefix + field.name)
    return whole == squashed(prefix + field.name)


def _is_injected(field: Node) -> bool:
    """By a key of its own."""
    marks = field.parent.all("decorator") if field.parent else []
    return any(calls.method_name(mark) == "Value" and "${" in mark.text for mark in marks)


def _by_key(text: Node, steps: list[str]) -> Iterator[Node]:
    """As in `config("openai.model")`, `@Value("${openai.model}")` and a field's tag."""
    whole = squashed(".".join(steps))
    mark = next((one for one in (text, *text.ancestors()) if one.slot == "decorator"), None)
    placeholders = [squashed(name) for name in re.findall(r"\$\{([^:}]+)", text.name)]
    if mark and mark.parent and (target := mark.parent.get("target")):
        tagged = re.findall(r':"([^",]+)', text.name) or [text.name]
        if whole in placeholders or squashed(steps[-1]) in map(squashed, tagged):
            yield target
    elif squashed(text.name) == whole and (len(steps) > 1 or "_" in steps[0] or _is_asked_for(text)) and text.parent:
        is_first = text.slot == "key" or text.parent.get("arg") is text
        if is_first and text.parent.kind is not Kind.PAIR and not _SETS_A_KEY.fullmatch(calls.method_name(text.parent)):
            yield text.parent


def _is_asked_for(key: Node) -> bool:
    """A key of one word is too common to count, except as in `viper.GetString("model")`."""
    call = key.within(Kind.CALL, "arg")
    return call is not None and key.document.language == "go" and calls.method_name(call) == "GetString"
