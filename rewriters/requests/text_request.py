"""A request whose body is JSON text. A hole among its items is read as the texts that this model puts there."""

from functools import cached_property
from typing import cast

from rewriters.flow.names import text_bodies
from rewriters.flow.values import nodes
from rewriters.languages.json_text.characters import characters_of
from rewriters.languages.json_text.read import Text, TextNode, read_items
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.branches import Runs
from rewriters.requests.entries import Entry
from rewriters.requests.plain_request import PlainRequest


class TextRequest(PlainRequest):
    @cached_property
    def unseen(self) -> list[Node]:
        return [*self._unseen_parts(), *text_bodies.later_changes(cast(TextNode, self.call))]

    def model_entries(self) -> list[Entry]:
        model = text_bodies.model_of(self.call)
        return [Entry(one.name, one.node, model or one.value) for one in super().model_entries()]

    def _spread(self, spread: Node) -> Node | None:
        hole = spread.get("value")
        if hole is None or isinstance(hole, TextNode):
            return super()._spread(spread)
        values = self.flow.origins.of(hole)
        texts = sorted(nodes(values, Kind.STRING, Kind.TEMPLATE), key=lambda one: one.start)
        if not texts or len(texts) < len(values) or any(map(_is_appended, texts)):
            return None
        possible: list[TextNode | None] = []
        for text in (one for one in texts if self.runs(one) is not Runs.NEVER):
            possible = [*(() if self.runs(text) is Runs.ALWAYS else possible), _items_in(text)]
        choice = TextNode(Kind.CHOICE, cast(TextNode, spread).written_in, 0, 0)
        for items in filter(None, possible):
            choice.borrow("option", items)
        return choice if all(possible) else None


def _is_appended(text: Node) -> bool:
    statement = text.within(Kind.ASSIGN, "value")
    return statement is not None and "+=" in text.document.code.slice(statement.start, text.start)


def _items_in(text: Node) -> TextNode | None:
    memo = text.document.memo
    if (key := (text, "items of a body")) not in memo:
        memo[key] = read_items(Text(text, characters_of(text)))
    items: TextNode | None = memo[key]
    return items
