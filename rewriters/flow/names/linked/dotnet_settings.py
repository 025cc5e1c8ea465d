"""Where a setting turns up in .NET, which reads it through sections and binds a section to a class."""

from collections.abc import Iterator, Sequence

from registry.patterns import lazy_pattern
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import packages
from rewriters.flow.names.linked.fields import Fields
from rewriters.flow.names.linked.packages import Packages
from rewriters.flow.reach import Path
from rewriters.languages.nodes import Kind, Node

_OPENS_A_SECTION = ("GetSection", "GetRequiredSection", "BindConfiguration")
_BOUND_TYPE = lazy_pattern(r"\b(?:Configure|Get|AddOptions\w*)<(?:[\w.]+\.)?(\w+)>")
_IS_NOT_BOUND = lazy_pattern(r"\b(?:private|const)\b[^;{]*$|=>$")
_STEP = lazy_pattern(r":|__")
_DEEPEST = 4


class Sections:
    def __init__(self, names: Packages, fields: Fields) -> None:
        self._names = names
        self._fields = fields

    def readers(self, key: Path, setting: Node, by_name: Sequence[Node]) -> list[Node]:
        """`by_name` has the readers that any language would have. Those of another section are taken out of it."""
        written = [step for one in key for step in _STEP.split(one) if not step.isdecimal() and step != "*"]
        if not written or not any(path.endswith(".cs") for path in self._names.paths("onfig", setting)):
            return list(by_name)
        steps = [step.lower() for step in written]
        reads = [one for one in self._reads_near(written[-1], setting) if _ends_with(steps, self._key_of(one))]
        bound = self._bindings(setting)
        own = [name for section, names in bound.items() if _ends_with(steps[:-1], section) for name in names]
        declared = (one for one in self._names.declarations(_raised(written[-1]), setting) if _is_csharp(one))
        fields = [one for one in declared if self._names.owner_of(one) in own]
        others = {name for names in bound.values() for name in names} - set(own)
        guessed = [one for one in by_name if _is_csharp(one) and packages.is_shared(one)]
        kept = [one for one in guessed if not fields and _can_be_bound(one) and self._names.owner_of(one) not in others]
        found = [*reads, *fields, *kept, *(one for one in by_name if one not in guessed)]
        return list(dict.fromkeys(map(_with_its_value, found)))

    def _reads_near(self, word: str, setting: Node) -> Iterator[Node]:
        """The look-ups whose key has this word."""
        paths = (path for path in self._names.paths(word, setting) if path.endswith(".cs") and not is_test(path))
        for document in self._names.project.documents(paths):
            for node in document.around(word):
                text = node.within(Kind.TEMPLATE) or node
                keys = self._uses_of(text) if text.within(Kind.ASSIGN, "value") else [text]
                yield from (key.parent for key in keys if key.parent and _key_in(key.parent) is key)

    def _uses_of(self, constant: Node) -> Sequence[Node]:
        target = constant.parent.get("target") if constant.parent else None
        field = self._fields.at(target) if target else None
        return self._fields.reads(field, constant).items if field else scopes.uses_of(target) if target else ()

    def _key_of(self, read: Node, depth: int = 0) -> tuple[str, ...]:
        """In lower case, with the sections that it is read from. Empty if it is no setting's."""
        if depth > _DEEPEST:
            return ()
        if not (key := _key_in(read)):
            value = self._value_of(read)
            return self._key_of(value, depth + 1) if value else ()
        owner = read.get("object") or calls.receiver(read)
        section = self._key_of(owner, depth + 1) if owner else ()
        own = tuple(_STEP.split(self._text_of(key).lower()))
        is_of_settings = section or own[1:] or (owner and "config" in owner.text.lower())
        return (*section, *own) if is_of_settings or calls.method_name(read) in _OPENS_A_SECTION else ()

    def _text_of(self, key: Node, depth: int = 0) -> str:
        if key.kind is Kind.STRING:
            return key.name
        if key.kind is Kind.TEMPLATE:
            return "".join(self._text_of(one, depth) for one in key.children)
        if calls.method_name(key) == "nameof" and (named := key.get("arg")):
            return named.name
        value = self._value_of(key) if depth < _DEEPEST else None
        return self._text_of(value, depth + 1) if value else "?"

    def _value_of(self, name: Node) -> Node | None:
        """The one value that a variable or a field is given."""
        field = self._fields.at(name)
        local = scopes.bindings_of(name) if name.kind is Kind.NAME else []
        statements = (one.within(Kind.ASSIGN) for one in (self._fields.targets(field, name) if field else local))
        values = [value for one in statements if one and (value := one.get("value"))]
        return values[0] if len(values) == 1 else None

    def _bindings(self, near: Node) -> dict[tuple[str, ...], list[str]]:
        """Each section that is bound to classes, with their names."""
        found: dict[tuple[str, ...], list[str]] = {}
        paths = dict.fromkeys(path for name in _OPENS_A_SECTION for path in self._names.paths(name, near))
        for document in self._names.project.documents(path for path in paths if not is_test(path)):
            words = (word for name in _OPENS_A_SECTION for word in document.around(name))
            for call in filter(None, (word.within(Kind.CALL, "callee") for word in words)):
                around = (one for one in (call, *call.ancestors()) if one.kind is Kind.CALL)
                names = next(filter(None, (_BOUND_TYPE.findall(one.text) for one in around)), [])
                found.setdefault(self._key_of(call), []).extend(names[-1:])
        return {section: names for section, names in found.items() if section and "?" not in "".join(section)}


def _key_in(read: Node) -> Node | None:
    """As in `section["Model"]` and `section.GetValue<string>("Model")`."""
    if read.kind in (Kind.MEMBER, Kind.INDEX):
        return read.get("key") if read.slot != "target" else None
    is_a_getter = read.kind is Kind.CALL and calls.method_name(read) in ("GetValue", *_OPENS_A_SECTION)
    return read.get("arg") if is_a_getter else None


def _with_its_value(read: Node) -> Node:
    """`GetSection(key).Value` is the setting, and the section is not."""
    member = read.within(Kind.MEMBER, "object") if calls.method_name(read) in _OPENS_A_SECTION else None
    return (member.within(Kind.CALL, "callee") or member) if member else read


def _ends_with(steps: Sequence[str], key: Sequence[str]) -> bool:
    """A file such as Compose's has keys of its own around the setting's."""
    return bool(key) and tuple(steps[-len(key) :]) == tuple(key) and (len(key) > 1 or len(steps) == 1)


def _can_be_bound(field: Node) -> bool:
    """The binder sets only public properties that have a setter, and the parameters of a record."""
    code = field.document.code
    line = code.slice(code.line_span(code.line(field.start))[0], field.end + len(" =>"))
    return not _IS_NOT_BOUND.search(line)


def _is_csharp(node: Node) -> bool:
    return node.document.language == "csharp"


def _raised(name: str) -> str:
    return name[:1].upper() + name[1:]
