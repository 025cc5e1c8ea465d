"""A request in a language that is linked by name, as the rules see it.

Its reply is not followed. What the rules ask about that is answered from the words of the request's file.
"""

import re
from functools import cached_property
from typing import cast

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from registry.rules.view import Truth, strongest
from rewriters.files.kinds import is_test
from rewriters.flow.values import nodes
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.manifests import Manifests
from rewriters.requests.client import Client
from rewriters.requests.object_request import ObjectRequest
from rewriters.requests.releases import pins_in_the_way
from rewriters.requests.request import Request
from rewriters.requests.view import SourceView

_ROLE = lazy_pattern(
    r"""(?:["':]|Role[.:]*|\b(?:new |New|add|of)|\.|\b(?=\w+?(?:Chat)?Message\())(?i:(assistant|user))(?![a-z ])"""
)


class ObjectView(SourceView):
    def __init__(self, request: Request, client: Client, manifests: Manifests) -> None:
        super().__init__(request, client, manifests)
        self._document = request.call.document
        self._questions |= {
            "prefill": self._has_a_prefill,
            "picks_an_output_item": lambda: bool(first_item_readers(self._document, self._signs.output_items)),
            "reads_content": lambda: False,
        }

    def can_send(self, name: str, value: object = None) -> bool:
        has_a_place = cast(ObjectRequest, self._request).can_add() and super().can_send(name)
        has_an_option = bool(self._request.form.later and self._request.library.pass_through)
        return has_a_place and (has_an_option or not pins_in_the_way(self._request, name, value, self._manifests))

    @cached_property
    def sent_by_others(self) -> dict[str, Node]:
        packages, near = self._origins.packages, self._request.call
        found: dict[str, Node] = {}
        for name, word in ((name, word) for name, words in self._request.library.added_by.items() for word in words):
            for document in packages.project.documents(one for one in packages.paths(word, near) if not is_test(one)):
                offsets = (match.start() for match in re.finditer(re.escape(word.encode()), document.code.utf8))
                found.update((name, document.at(one + 1)) for one in offsets if not document.is_comment(one))
        return found

    def has_unseen_messages(self) -> bool:
        return False

    def _has_a_prefill(self) -> Truth:
        """Code that ends with an answer makes a prefill, unless it only copies a history."""
        truths: list[Truth] = []
        for entry in self._request.param("messages").spots:
            written = [one.children[-1] for one in nodes(self._origins.of(entry.value), Kind.LIST) if one.children]
            if entry.value in nodes(self._origins.of(entry.value), Kind.LIST):
                truths += (_roles(last)[-1:] == ["assistant"] for last in written)
        function = self._request.call.enclosing(Kind.FUNCTION) or self._document.root
        given = (entry.node for entry in self._request.fields(()).entries if function.contains(entry.node))
        before = _roles(function, until=max(one.end for one in (self._request.call, *given)))
        return strongest(truths) if truths else None if before[-1:] == ["assistant"] else False

    def _is_read(self, name: str) -> bool:
        names = {path.rpartition(".")[2] for path in self._signs.reads[name]}
        keys = ("_?".join(words_of(one)) for one in sorted(names))
        readers = re.finditer(rf"""(?i)(?:\.(?:get)?|->|["':])(?:{"|".join(keys)})\b""", self._document.code.text)
        own_keys = sum(bool(self._request.at((key,))) for key in names)
        return len(list(readers)) > own_keys  # the request's own `thinking` reads nothing

    def _forces_tool(self) -> Truth:
        chosen = (entry.value for entry in self._request.param("tool_choice").spots if entry.value)
        return any(set(self._signs.free_tool_choices).isdisjoint(words_of(value.text)) for value in chosen)

    def _rebuilds_tool_calls(self) -> Truth:
        return None if self._request.param("tools").is_set else False

    def _uses_strict_version(self) -> Truth:
        return self._document.holds(self._signs.strict_since)


def first_item_readers(document: Document, listed: str) -> list[Node]:
    """Find code such as `reply.Content[0]` and `reply.content().get(0)`."""
    first = rf"(?i){listed}\W{{0,4}}(?:\[|get\(|, ?)0\W|{listed}\W{{1,4}}(?:get)?first\b"
    found = re.finditer(first.encode(), document.code.utf8)
    return [document.at(match.start()) for match in found if not document.is_comment(match.start())]


def _roles(node: Node, until: int | None = None) -> list[str]:
    return [role.lower() for role in _ROLE.findall(node.document.code.slice(node.start, until or node.end))]
