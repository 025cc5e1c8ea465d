"""What a class says about its own attributes."""

from collections import defaultdict

from registry.patterns import lazy_pattern
from rewriters.flow.names import calls, scopes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

# Apart, each starts with a literal, which lets `re` skip ahead quickly.
_SETS_ANY_ATTRIBUTE = [
    lazy_pattern(one) for one in (rb"setattr_*\(\s*self\b", rb"self\.__dict__\.update", rb"Object\.assign\(\s*this\b")
]
_AFTER_SELF = lazy_pattern(rb"\.([A-Za-z_\x80-\xff][\w$\x80-\xff]*)|,|\)(?![\s)]*[.\[])")
_FIRST_PARAMETER = lazy_pattern(rb"def \w+\(\s*\Z")
_NOT_BY_POSITION = lazy_pattern(r"\b(?:ClassVar|KW_ONLY|init\s*=\s*False|kw_only\s*=\s*True)\b")
_ENV_PREFIX = lazy_pattern(r"""env_prefix["']?\s*[=:]\s*["'](\w*)""")


def own_class(name: Node) -> Node | None:
    """The class that `self`, `cls` or `this` stands for."""
    return name.enclosing(Kind.CLASS) if name.kind is Kind.NAME and name.name in calls.SELF else None


def selves(cls: Node, attribute: str) -> list[Node]:
    """Each `self` that stands alone, or before this attribute."""
    key = (cls, attribute, "selves")
    if (found := cls.document.memo.get(key)) is None:
        offsets = _self_offsets(cls)
        nodes = _selves_at(cls, sorted([*offsets.get("", ()), *offsets.get(attribute, ())]))
        found = cls.document.memo[key] = [
            node for node in nodes if not (access := node.within(Kind.MEMBER, "object")) or access.name == attribute
        ]
    selves: list[Node] = found
    return selves


def accesses(cls: Node, attribute: str) -> list[Node]:
    """Each `self.attribute`."""
    offsets = _self_offsets(cls)
    nodes = _selves_at(cls, sorted([*offsets.get("[", ()), *offsets.get(attribute, ())]))
    return [access for node in nodes if (access := node.within(Kind.MEMBER, "object")) and access.name == attribute]


def _selves_at(cls: Node, places: list[tuple[int, int]]) -> list[Node]:
    nodes = (cls.at(offset) for _, offset in places)
    return [node for node in nodes if node.slot != "target" and own_class(node) is cls]


def _self_offsets(cls: Node) -> dict[str, list[tuple[int, int]]]:
    """By the attribute that follows in the text. "" has those with none, and "[" those of them that may hide one."""
    key = (cls, "", "self offsets")
    if (found := cls.document.memo.get(key)) is None:
        found = cls.document.memo[key] = defaultdict(list)
        code, is_python = cls.document.code.utf8, cls.document.family is Family.PYTHON
        for rank, word in enumerate(calls.SELF):
            for offset in cls.document.offsets(word, cls):
                after = _AFTER_SELF.match(code, offset + len(word))
                if after and after[1]:
                    found[after[1].decode(errors="replace")].append((rank, offset))
                elif not (is_python and _FIRST_PARAMETER.search(code, max(offset - 120, 0), offset)):
                    found[""].append((rank, offset))
                    found["["] += [] if after and is_python else [(rank, offset)]
    offsets: dict[str, list[tuple[int, int]]] = found
    return offsets


def assigned(cls: Node, name: str) -> list[Node]:
    """Each target that gives the attribute a value: in the class body, through `self`, or as a marked parameter."""
    written = filter(scopes.binder, accesses(cls, name))
    constructor = own_constructor(cls) if cls.document.family is not Family.PYTHON else None
    params = constructor.all("param") if constructor else []
    marked = [param.get("target") for param in params if param.form == "field" and param.name == name]
    return [*scopes.bindings_in(cls, name), *written, *filter(None, marked)]


def own_constructor(cls: Node) -> Node | None:
    memo, key = cls.document.memo, (cls, "constructor")
    if key not in memo:
        members = cls.all("body", lambda statement: statement.defines not in calls.CONSTRUCTORS)
        memo[key] = next((one for one in members if one.kind is Kind.FUNCTION and one.name in calls.CONSTRUCTORS), None)
    found: Node | None = memo[key]
    return found


def super_calls(cls: Node) -> list[Node]:
    """Its calls of its base's constructor."""
    found = []
    for call in filter(None, (node.within(Kind.CALL, "callee") for node in cls.document.around("super", cls))):
        method = call.within(Kind.MEMBER, "object")
        found.append(call if not method else method.within(Kind.CALL, "callee") if method.name == "__init__" else None)
    return list(filter(None, found))


def assignments(cls: Node) -> list[Node]:
    return [item for item in cls.all("body", lambda statement: bool(statement.defines)) if item.kind is Kind.ASSIGN]


def fields(cls: Node) -> list[str]:
    """The annotated names of the class body."""
    targets = (item.get("target") for item in assignments(cls) if item.get("type"))
    return [target.name for target in targets if target]


def positional_fields(lineage: list[Node]) -> list[str]:
    """Those that a generated constructor takes by position. A field that is declared again keeps its place."""
    taken: dict[str, bool] = {}
    for cls in reversed(lineage):
        for item in assignments(cls):
            if (target := item.get("target")) and item.get("type"):
                taken[target.name] = not _NOT_BY_POSITION.search(item.text)
    return [name for name, is_taken in taken.items() if is_taken]


def blind_writes(cls: Node) -> int:
    """How many places in the class may set any of its attributes."""
    memo, key = cls.document.memo, (cls, "blind writes")
    if key not in memo:
        memo[key] = sum(len(one.findall(cls.document.code.utf8, cls.start, cls.end)) for one in _SETS_ANY_ATTRIBUTE)
    return int(memo[key])


def is_callable(lineage: list[Node]) -> bool:
    return any(cls.document.holds("__call__") and scopes.bindings_in(cls, "__call__") for cls in lineage)


def is_enum(cls: Node) -> bool:
    return cls.form == "enum" or any(base.name.endswith("Enum") for base in cls.all("base"))


def is_property(function: Node) -> bool:
    return function.form == "getter" or any(mark.name.endswith("property") for mark in function.all("decorator"))


def is_setter(function: Node) -> bool:
    return function.form == "setter" or any(mark.name == "setter" for mark in function.all("decorator"))


def settings_variable(cls: Node, field: Node) -> str:
    """The environment variable behind a field of a pydantic settings class."""
    statement = field.parent
    value = statement.get("value") if statement else None
    alias = calls.keyword(value, "validation_alias", "alias", "env") if value and value.kind is Kind.CALL else None
    if alias and alias.kind is Kind.STRING:
        return alias.name.upper()
    prefix = _ENV_PREFIX.search(cls.text)
    return ((prefix[1] if prefix else "") + field.name).upper()
