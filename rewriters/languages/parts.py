"""The ways in which code gives an object a named value: as an item, a link of a chain, or a statement."""

from enum import Enum, auto

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from registry.records import record
from rewriters.languages.nodes import RECEIVER, WRAPPER, Kind, Node

_SETTER = lazy_pattern(r"(?:[sS]et|[wW]ith|using)(?:_|(?=[A-Z]))")
_PUTTER = lazy_pattern(r"(?i)put\w*|(?:try)?add(?:property)?|set|insert|store")
_REMOVER = lazy_pattern(r"(?i)remove|delete|unset")
_TYPE_NAME = lazy_pattern(r"[A-Za-z_][\w.:\\]*")
_NO_TYPE = frozenset(["new", "builder", "Builder", "newBuilder", "default", "struct", "mut", "await"])


class Style(Enum):
    ITEM = auto()  # `model: x` in a literal, or among a call's arguments
    LINK = auto()  # `.model(x)` or `.put("model", x)` in a chain of calls
    STATEMENT = auto()  # `request.Model = x` or `body.put("model", x)`, by itself


@record
class Part:
    name: str  # as on the wire: `max_tokens` for `setMaxTokens`
    node: Node  # the pair, call or assignment
    owner: Node  # the expression for the object
    key: tuple[int, int]  # where its name is written, without quotes
    value: Node | None  # None for a part that takes the name out again
    style: Style

    @property
    def written_key(self) -> str:
        return self.node.document.code.slice(*self.key)

    @property
    def is_quoted(self) -> bool:
        return self.node.document.code.utf8[self.key[1] : self.key[1] + 1] in (b'"', b"'", b"\\")

    @property
    def verb(self) -> str:
        """The `set` of `setModel`."""
        match = None if self.is_quoted else _SETTER.match(self.written_key)
        return match[0] if match else ""


def wire_name(written: str) -> str:
    verb = _SETTER.match(written)
    return "_".join(words_of(written[verb.end() if verb else 0 :]))


def giving(value: Node) -> Part | None:
    """The part whose value this is."""
    part = part_at(value.parent) if value.parent and value.slot in ("value", "arg") else None
    return part if part and part.value is value else None


def part_at(node: Node) -> Part | None:
    if node.kind is Kind.PAIR and node.name and node.parent:
        key = node.get("key")
        span = key.inner if key else (node.start, node.start)  # a shorthand has no key of its own
        return Part(wire_name(node.name), node, node.parent, span, node.get("value"), Style.ITEM)
    if node.kind is Kind.ASSIGN and (target := node.get("target")):
        if target.kind is Kind.NAME and not node.form and (block := _receiver_of(node)):
            return Part(wire_name(target.name), node, block, target.outer, node.get("value"), Style.STATEMENT)
        return _of_a_member(node, target, node.get("value"))
    return _of_a_call(node) if node.kind is Kind.CALL else None


def _receiver_of(statement: Node) -> Node | None:
    if statement.document.ecosystem != "maven":
        return None
    return next((one for one in statement.ancestors() if one.form == RECEIVER), None)


def is_a_switch(call: Node) -> bool:
    """A builder's link that takes no value, such as `.thinkingDisabled()`."""
    callee = call.get("callee")
    owner = callee.get("object") if callee and not call.all("arg") else None
    return bool(callee and owner and ".builder()" in owner.text and ".build()" not in call.text)


def _of_a_member(statement: Node, member: Node, value: Node | None) -> Part | None:
    owner, key = member.get("object"), member.get("key")
    if member.kind is not Kind.MEMBER or not owner:
        return None
    span = key.inner if key else (member.end - len(member.name.encode()), member.end)
    return Part(wire_name(member.name), statement, owner, span, value, Style.STATEMENT)


def _of_a_call(call: Node) -> Part | None:
    callee, arguments = call.get("callee"), call.all("arg")
    if callee and is_a_switch(call) and (owner := callee.get("object")):
        return Part(wire_name(callee.name), call, owner, (callee.end - len(callee.name), callee.end), call, Style.LINK)
    if not callee or not arguments:
        return None
    block = _receiver_of(call) if callee.kind is Kind.NAME else None
    if (
        not block and callee.kind is Kind.NAME and _REMOVER.fullmatch(callee.name)
    ):  # `delete(body, "n")` or `unset($body["n"])`
        key = bare(arguments[-1])
        if arguments[1:] and key.kind is Kind.STRING:
            return Part(wire_name(key.name), call, arguments[0], key.inner, None, Style.STATEMENT)
        return _of_a_member(call, key, None)
    owner, key = block or callee.get("object"), bare(arguments[0])
    if not owner or not (block or callee.kind is Kind.MEMBER):
        return None
    is_alone = owner.kind is not Kind.CALL and call.parent is not None and call.parent.kind in (Kind.BLOCK, Kind.MODULE)
    style = Style.STATEMENT if is_alone or block else Style.LINK
    if key.kind is Kind.STRING and _PUTTER.fullmatch(callee.name):
        return Part(wire_name(key.name), call, owner, key.inner, arguments[1] if arguments[1:] else call, style)
    if key.kind is Kind.STRING and _REMOVER.fullmatch(callee.name):
        return Part(wire_name(key.name), call, owner, key.inner, None, style)
    span = (callee.end - len(callee.name.encode()), callee.end)
    return Part(wire_name(callee.name), call, owner, span, arguments[0], style)


def has_a_computed_key(call: Node) -> bool:
    """As in `body.put(name, value)`, which may set any part."""
    callee, arguments = call.get("callee"), call.all("arg")
    is_putting = callee is not None and bool(_PUTTER.fullmatch(callee.name))
    return is_putting and bool(arguments) and bare(arguments[0]).kind is not Kind.STRING


def bare(value: Node) -> Node:
    """The value inside conversions such as `Some(x)` and `x.clone()`."""
    while value.kind is Kind.CHOICE and value.form == WRAPPER and (inner := value.get("option")):
        value = inner
    return value


def written_type(made: Node) -> str:
    """The type that a literal or a call makes, with its package: `openai.ChatCompletionRequest`. Empty for none."""
    code, first = made.document.code, next(iter(made.all("item") or made.all("arg")), None)
    opening = code.slice(made.outer_start, first.outer_start if first else made.end)
    if made.kind is Kind.MAP and made.document.language == "go" and "{" not in opening:
        return opening  # `var request T` makes one with no literal
    if made.kind is Kind.MAP and "{" not in opening:
        return ""  # `Map.of(` and `[` make plain tables
    names = (name for name in _TYPE_NAME.findall(opening.partition("<")[0]) if name not in _NO_TYPE)
    steps = next(names, "").replace("::", ".").replace("\\", ".").split(".")
    return ".".join(step for step in steps if step and step not in _NO_TYPE)
