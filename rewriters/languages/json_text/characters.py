"""The characters that an expression of strings stands for, each with its place in the file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.languages.nodes import Kind, Node

HOLE = "\0"

_ESCAPED = lazy_pattern(r"\\\r?\n|\\.|.", re.S)
_SINGLE_QUOTED = lazy_pattern(r"\\[\\']|.", re.S)
_IN_A_HEREDOC = lazy_pattern(r"\\\r?\n|\\[\\$`]|.", re.S)
_IN_SHELL_QUOTES = lazy_pattern(r'\\\r?\n|\\[\\$`"]|.', re.S)
_VERBATIM = lazy_pattern(r'""|.', re.S)
_RAW = lazy_pattern(r".", re.S)
_MEANINGS = {"\\n": "\n", "\\r": "\r", "\\t": "\t", "\\\n": "", "\\\r\n": ""}
_OPENING = lazy_pattern(r"""[A-Za-z$@#]*(?:"{3,}|'{3}|["'`])$""")


@record
class Quoting:
    """How one string is written. Code can be cut from one string to another only if they agree in this."""

    opening: str  # with its prefix, as in `f"`. A heredoc has none.
    units: re.Pattern[str]  # matches what stands for one character
    doubles_braces: bool = False
    interpolates: bool = False

    def spell(self, json: str) -> str:
        """For JSON without backslashes."""
        if self.doubles_braces:
            json = json.replace("{", "{{").replace("}", "}}")
        if self.units is _VERBATIM:
            return json.replace('"', '""')
        is_closed_by_one = self.opening.endswith('"') and not self.opening.endswith('"""')
        return json.replace('"', '\\"') if is_closed_by_one and self.units is not _RAW else json


class Character(NamedTuple):
    """One character of the text, or a hole where code puts in a value."""

    text: str
    start: int
    end: int
    quoting: Quoting | None  # None for a hole that is code, and no placeholder
    value: Node | None = None  # what fills a hole, if that is known
    argument: Node | None = None  # what must be removed with a placeholder, if it can be


def whole_text(node: Node) -> Node:
    """All that a string is joined with."""
    while template := node.within(Kind.TEMPLATE):
        node = template
    return node


def characters_of(expression: Node) -> list[Character]:
    found: list[Character] = []
    pending = [expression]
    while pending:
        piece = pending.pop()
        if piece.kind is Kind.TEMPLATE:
            pending += reversed(piece.children)
        elif piece.kind is Kind.STRING:
            found += _of_a_string(piece)
        else:
            found.append(Character(HOLE, *piece.outer, None, piece))
    return found


def new_characters(text: str) -> list[Character]:
    """For text that has no place in the file yet."""
    return [Character(one, 0, 0, None) for one in text]


def text_of(characters: list[Character]) -> str:
    return "".join(one.text for one in characters)


def _of_a_string(string: Node) -> Iterator[Character]:
    quoting, offset = _quoting(string), string.inner[0]
    units = quoting.units.findall(string.document.code.slice(*string.inner))
    while units:
        unit = units.pop(0)
        is_doubled = quoting.doubles_braces and unit in "{}" and units[:1] == [unit]
        end = offset + len(unit.encode()) + (len(units.pop(0)) if is_doubled else 0)
        if meaning := _MEANINGS.get(unit, unit[-1]):
            yield Character(meaning, offset, end, quoting)
        offset = end


def _quoting(string: Node) -> Quoting:
    template = string.parent if string.parent and string.parent.form == "interpolated" else None
    first = template.children[0] if template else string
    text_start = first.inner[0] if first.kind is Kind.STRING else first.outer_start
    before = string.document.code.slice((template or string).start, text_start)
    language = string.document.language
    if before.startswith("<<<"):  # PHP's heredoc
        return Quoting("", _RAW if "'" in before else _ESCAPED, interpolates="'" not in before)
    opening = match[0] if (match := _OPENING.search(before)) else before
    prefix = opening.rstrip("\"'`").lower()
    is_a_format = "f" in prefix or "format!" in before or (language == "csharp" and "$" in prefix)
    is_a_template = language in ("shell", "kotlin", "ruby", "php") and opening != "'"
    interpolates = is_a_format or is_a_template or (opening == "`" and language != "go")
    return Quoting(
        opening, _units(language, opening, prefix), is_a_format and not prefix.startswith("$$"), interpolates
    )


def _units(language: str, opening: str, prefix: str) -> re.Pattern[str]:
    if language == "shell":
        return _IN_SHELL_QUOTES if opening == '"' else _RAW if opening == "'" else _IN_A_HEREDOC
    if language in ("php", "ruby"):
        return _SINGLE_QUOTED if opening == "'" else _ESCAPED
    if "@" in prefix:
        return _VERBATIM
    is_a_raw_block = opening.endswith('"""') and language in ("kotlin", "csharp")
    return _RAW if "r" in prefix or is_a_raw_block or (opening, language) == ("`", "go") else _ESCAPED
