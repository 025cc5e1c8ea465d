"""Where a setting turns up in the languages that are linked by name: read by its key, or bound to a field."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, packages
from rewriters.flow.names.packages import Packages
from rewriters.flow.reach import Path
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_SETS_A_KEY = lazy_pattern(r"(?i)set(?:_?(?:default|property|override))?|put_?string")
_MOST_FILES = 100


def key_set_by(call: Node, value: Node) -> Path:
    """The key in `settings.Set("openai.model", value)`."""
    key = calls.first_text(call)
    is_setting = key and calls.positional(call)[1:] == [value] and _SETS_A_KEY.fullmatch(calls.method_name(call))
    return tuple(re.split(r"[.:]", key)) if key and is_setting else ()


def readers(key: Path, setting: Node, names: Packages, project: Project) -> Iterator[Node]:
    """The expressions that give this setting, and the targets that a library puts it in."""
    steps = [step for one in key for step in one.split(".") if not step.isdecimal() and step != "*"]
    if not steps or not (words := words_of(steps[-1])):
        return
    # Both `model` and `Model` hold this.
    paths = dict.fromkeys(path for word in (words[-1][1:], words[-1].upper()) for path in names.paths(word, setting))
    spelled = re.compile(rf"(?i)\b{'[-_]?'.join(map(re.escape, words))}\b".encode())
    documents = project.documents([path for path in paths if not is_test(path)][:_MOST_FILES])
    found = [one.at(match.start()) for one in documents for match in spelled.finditer(one.code.utf8)]
    by_key = [one for text in dict.fromkeys(found) if text.kind is Kind.STRING for one in _by_key(text, steps)]
    yield from by_key or filter(packages.is_shared, dict.fromkeys(found))


def _by_key(text: Node, steps: list[str]) -> Iterator[Node]:
    """As in `config("openai.model")`, `@Value("${openai.model}")` and a field's tag."""
    whole = _squashed(".".join(steps))
    mark = next((one for one in (text, *text.ancestors()) if one.slot == "decorator"), None)
    placeholders = [_squashed(name) for name in re.findall(r"\$\{([^:}]+)", text.name)]
    if mark and mark.parent and (target := mark.parent.get("target")):
        tagged = re.findall(r':"([^",]+)', text.name) or [text.name]
        if whole in placeholders or _squashed(steps[-1]) in map(_squashed, tagged):
            yield target
    elif _squashed(text.name) == whole and (len(steps) > 1 or "_" in steps[0]) and text.parent:
        is_first = text.slot == "key" or text.parent.get("arg") is text
        if is_first and text.parent.kind is not Kind.PAIR and not _SETS_A_KEY.fullmatch(calls.method_name(text.parent)):
            yield text.parent


def _squashed(key: str) -> str:
    return re.sub(r"[-_.:]", "", key.lower())
