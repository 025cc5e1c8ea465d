"""What a struct, record or class says about how it is written as JSON."""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node

_WIRE_NAME = lazy_pattern(
    rb"""(?:json:|(?:JsonProperty(?:Name)?|Serial(?:ized)?Name|\bJson)\((?:\w+ ?= ?)?|\brename ?= ?)"([^",]+)"""
)
_OMITS = lazy_pattern(
    r"omitempty|omitzero|skip_serializing_if|NON_(?:NULL|EMPTY)|WhenWriting|NullValueHandling\.Ignore"
)
_NEVER_SENT = lazy_pattern(
    r'json:"-"|JsonIgnore(?![(\w])|[@ ][Tt]ransient\b|\bskip(?:_serializing)?[,)]|\b(?:static|const)\b'
)
_NUMBER_TYPE = lazy_pattern(r"(?<![*<?\w])(?:u?int\d*|float\d*|double|long|decimal)\b(?![?\[])")
_TEXT_TYPE = lazy_pattern(r"\sstring\s|: (?:Option<String>|String\?)")
_HOLDS_OTHERS = lazy_pattern(r"flatten|JsonAny(?:Getter)|JsonExtensionData|JsonUnwrapped|\bMarshalJSON\b")


@record
class WireField:
    name: str  # as the code has it
    wire: str
    declaration: Node
    start: int  # of its annotations, or of the declaration if it has none
    wire_span: tuple[int, int] | None  # where an annotation spells the name on the wire
    value: Node | None  # its default, or what a computed one gives
    omits_nothing: bool  # it is left out when it has no value
    is_a_number: bool  # it is zero when it has no value

    @property
    def is_computed(self) -> bool:
        return self.declaration.kind is Kind.FUNCTION or "=>" in self.declaration.text.partition("?")[0]


def fields_of(cls: Node) -> list[WireField]:
    if (key := (cls, "wire fields")) not in cls.document.memo:
        cls.document.memo[key] = list(_read_fields(cls))
    found: list[WireField] = cls.document.memo[key]
    return found


def may_send_others(cls: Node) -> bool:
    """Whether it can send keys that are none of its fields."""
    return bool(_HOLDS_OTHERS.search(cls.text)) or cls.document.holds(f"{cls.name}) MarshalJSON")


def holds_text(field: WireField) -> bool:
    return bool(_TEXT_TYPE.search(field.declaration.text))


def _read_fields(cls: Node) -> Iterator[WireField]:
    code, members = cls.document.code, cls.all("body")
    heading = code.slice(cls.start, members[0].outer_start) if members else ""
    # Gson and kotlinx.serialization leave out what has no value, unless they are told otherwise.
    all_omit = bool(_OMITS.search(heading)) or cls.document.holds("com.google.gson")
    start = None
    for member in members:
        start = member.outer_start if start is None else start
        if member.kind not in (Kind.ASSIGN, Kind.FUNCTION, Kind.CLASS) and member.text.startswith("#["):
            continue  # in Rust, an attribute stands beside its field
        target, value = member.get("target"), _value_of(member)
        marks = code.slice(start, value.outer_start if value else member.outer_end)
        named = _WIRE_NAME.search(code.utf8, start, member.outer_end)
        is_a_field = member.kind is Kind.ASSIGN or (member.kind is Kind.FUNCTION and named and value)
        if target and is_a_field and not _NEVER_SENT.search(marks):
            wire = named[1].decode() if named else parts.wire_name(target.name)
            omits = all_omit or bool(_OMITS.search(marks)) or (cls.document.language == "kotlin" and "null" in marks)
            span, is_a_number = named.span(1) if named else None, bool(_NUMBER_TYPE.search(marks))
            yield WireField(target.name, wire, member, start, span, value, omits, is_a_number)
        start = None


def _value_of(member: Node) -> Node | None:
    if member.kind is not Kind.FUNCTION:
        return member.get("value")
    results = [one for one in member.walk() if one.kind is Kind.RETURN]
    value = results[0].get("value") if len(results) == 1 else None
    return value if value and value.kind is not Kind.NAME else None  # a plain getter only repeats its field
