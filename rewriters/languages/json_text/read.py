"""Read JSON text, or an object of jq, into neutral nodes that lie at their true places in the file.

These nodes are a tree beside the file's own. They borrow the expressions in the holes, which keep their parents.
"""

import re
from dataclasses import dataclass

from registry.patterns import lazy_pattern
from rewriters.languages.json_text.characters import HOLE, Character, text_of
from rewriters.languages.nodes import WRAPPER, Kind, Node, Skip

_SPACE = lazy_pattern(r"(?:\s|\\n)*")  # printf and echo make a line end of `\n`
_STRING = lazy_pattern(r'"(?:[^"\\]|\\.)*"', re.S)
_CONSTANT = lazy_pattern(r"-?\d[\d.]*(?:[eE][-+]?\d+)?|true|false|null")
_TEMPLATE_VALUE = lazy_pattern(r"\$\{\w+\}")  # something fills it in before the text is sent
_WORD = lazy_pattern(r"\w+")
_JQ_NUMBER = lazy_pattern(r"\(\s*\0\s*\|\s*tonumber\s*\)")
_JQ_TOKEN = lazy_pattern(r'"(?:[^"\\]|\\.)*"|.', re.S)
_JQ_TEST = lazy_pattern(r'(?:(?:el)?if| or) (\0|"\0") == (?=")')
_DEEPEST = 30


@dataclass(frozen=True, eq=False)
class Text:
    expression: Node  # the strings and holes, as the file's own tree has them
    characters: list[Character]
    filler: Node | None = None  # the call that fills its placeholders
    is_jq: bool = False


class TextNode(Node):
    """`first:last` are the characters of its text that it covers."""

    __slots__ = ("_held", "first", "last", "written_in")

    def __init__(self, kind: Kind, text: Text, first: int, last: int, name: str = "") -> None:
        characters = text.characters
        span = (characters[first].start, characters[last - 1].end) if first < last else text.expression.outer
        super().__init__(kind, span, name)
        self.written_in, self.first, self.last = text, first, last
        self.document, self.parent, self.slot = text.expression.document, text.expression, "text"
        self._held: list[tuple[str, Node]] = []

    def hold(self, slot: str, *children: Node) -> "TextNode":
        for child in children:
            self.borrow(slot, child)
            if isinstance(child, TextNode):
                child.parent, child.slot = self, slot
        return self

    def borrow(self, slot: str, child: Node) -> None:
        self._held.append((slot, child))

    @property
    def children(self) -> list[Node]:
        return [child for _, child in self._held]

    def get(self, slot: str) -> Node | None:
        return next(iter(self.all(slot)), None)

    def all(self, slot: str, skip: Skip | None = None) -> list[Node]:
        return [child for own, child in self._held if own == slot]


class _NotJsonError(Exception):
    pass


def read_object(text: Text) -> TextNode | None:
    """None unless the whole text is one object."""
    try:
        return _Reader(text).whole_object()
    except _NotJsonError:
        return None


def read_items(text: Text) -> TextNode | None:
    """Read some of an object's items, which are to be put into a hole."""
    try:
        return TextNode(Kind.MAP, text, 0, len(text.characters)).hold("item", *_Reader(text).items(closing=""))
    except _NotJsonError:
        return None


class _Reader:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._plain = text_of(text.characters)
        self._at = self._depth = 0

    def whole_object(self) -> TextNode:
        if self._next() != "{":
            raise _NotJsonError
        table = self._container(Kind.MAP)
        while self._text.is_jq and self._next():
            table.hold("item", self._jq_addition())
        if self._next():
            raise _NotJsonError
        return table

    def _next(self) -> str:
        """Skips white space, and looks at the character after it."""
        self._take(_SPACE)
        return self._plain[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._plain, self._at):
            self._at = match.end()
        return match

    def _skip(self, word: str) -> bool:
        self._next()
        is_there = self._plain.startswith(word, self._at)
        self._at += len(word) if is_there else 0
        return is_there

    def _node(self, kind: Kind, first: int, name: str = "") -> TextNode:
        return TextNode(kind, self._text, first, self._at, name)

    def _container(self, kind: Kind) -> TextNode:
        first = self._at
        self._at, self._depth = self._at + 1, self._depth + 1
        if self._depth > _DEEPEST:
            raise _NotJsonError
        items = self.items("}" if kind is Kind.MAP else "]")
        self._at, self._depth = self._at + 1, self._depth - 1
        return self._node(kind, first).hold("item", *items)

    def items(self, closing: str) -> list[Node]:
        """Commas are not counted, since a hole may bring its own."""
        found: list[Node] = []
        while self._next() != closing:
            if not self._skip(","):
                found.append(self._value() if closing == "]" else self._item())
        return found

    def _item(self) -> TextNode:
        first, is_a_hole = self._at, self._next() == HOLE
        if is_a_hole:
            key = self._hole()
        elif self._text.is_jq and (word := self._take(_WORD)):
            key = self._node(Kind.STRING, first, word[0])
        else:
            key = self._string()
        end = self._at
        if not self._skip(":"):
            self._at = end
            return self._without_a_key(first, key, is_a_hole)
        value = self._value()
        name = key.name if isinstance(key, TextNode) and key.kind is Kind.STRING else ""
        return self._node(Kind.PAIR, first, name).hold("key", key).hold("value", value)

    def _without_a_key(self, first: int, value: Node, is_a_hole: bool) -> TextNode:
        if self._text.is_jq and is_a_hole and self._text.characters[first].quoting:  # `{$model}`
            pair = self._node(Kind.PAIR, first)
            pair.name = pair.text.lstrip("\\$")
            return pair.hold("value", value)
        if not is_a_hole:
            raise _NotJsonError
        return self._node(Kind.SPREAD, first).hold("value", value)

    def _value(self) -> Node:
        self._next()
        first, depth = self._at, self._depth
        if not self._text.is_jq:
            return self._plain_value()
        try:
            value = self._jq_sum() if self._plain.startswith("({", first) else self._plain_value()
            end = self._at
            if self._next() in (",", "}", "]"):
                self._at = end
                return value
        except _NotJsonError:
            self._depth = depth
        return self._jq_expression(first)

    def _plain_value(self) -> Node:
        opening, first = self._next(), self._at
        if opening in ("{", "["):
            return self._container(Kind.MAP if opening == "{" else Kind.LIST)
        if opening == HOLE:
            return self._hole()
        if constant := self._take(_CONSTANT):
            return self._node(Kind.CONSTANT, first, constant[0])
        if self._take(_TEMPLATE_VALUE):
            return self._node(Kind.OTHER, first, "hole")
        if self._text.is_jq and (number := self._take(_JQ_NUMBER)):
            return self._filling(first + number[0].index(HOLE), first)
        return self._string()

    def _hole(self) -> Node:
        self._at += 1
        return self._filling(self._at - 1, self._at - 1)

    def _filling(self, hole: int, first: int) -> Node:
        return self._text.characters[hole].value or self._node(Kind.OTHER, first, "hole")

    def _string(self) -> Node:
        first = self._at
        if not (match := self._take(_STRING)):
            raise _NotJsonError
        words, characters = match[0][1:-1], self._text.characters
        if HOLE in words:
            return self._filling(first + 1, first) if words == HOLE else self._node(Kind.OTHER, first, "text")
        node = self._node(Kind.STRING, first, words)
        opening, closing = characters[first], characters[self._at - 1]
        node._inner = (
            (characters[first + 1].start, characters[self._at - 2].end) if words else (opening.end, closing.start)
        )
        return node

    def _jq_expression(self, first: int) -> TextNode:
        """Anything, up to the comma or bracket that ends it."""
        self._at, depth = first, 0
        while depth or self._plain[self._at : self._at + 1] not in (",", "}", "]"):
            if not (token := self._take(_JQ_TOKEN)):
                raise _NotJsonError
            depth += (token[0] in "{[(") - (token[0] in "}])")
        self._at = first + len(self._plain[first : self._at].rstrip())
        if self._at == first:
            raise _NotJsonError
        return self._node(Kind.OTHER, first, "jq")

    def _jq_sum(self) -> TextNode:
        self._skip("(")
        table = self._container(Kind.MAP).hold("item", self._jq_addition())
        if not self._skip(")"):
            raise _NotJsonError
        return table

    def _jq_addition(self) -> TextNode:
        """What follows the object: `+ (if $model == "id" then {...} else {...} end)`, or something unknown."""
        first = self._at
        try:
            is_added = self._skip("+") and self._skip("(")
            value = self._jq_choice() if is_added else None
            if value and self._skip("end") and self._skip(")"):
                return self._node(Kind.SPREAD, first).hold("value", value)
        except _NotJsonError:
            self._depth = 0
        self._at = len(self._plain)
        return self._node(Kind.SPREAD, first).hold("value", self._node(Kind.OTHER, first, "jq"))

    def _jq_choice(self) -> Node:
        self._next()
        first = self._at
        if self._skip("else"):
            return self._plain_value()
        tests = []
        while start := self._take(_JQ_TEST):
            hole = start.start() + start[0].index(HOLE)
            subject, name = TextNode(Kind.CHOICE, self._text, hole, hole + 1), self._string()
            subject.form = WRAPPER  # a node of this tree, so that the comparison is found from the value
            subject.borrow("option", self._filling(hole, first))
            tests.append(self._node(Kind.COMPARE, start.start(), "==").hold("operand", subject, name))
        test = self._node(Kind.CHOICE, first).hold("option", *tests)
        test.form = "fallback"
        if not tests or not self._skip("then"):
            raise _NotJsonError
        options = self._plain_value(), self._jq_choice()
        return self._node(Kind.CHOICE, first).hold("test", test).hold("option", *options)
