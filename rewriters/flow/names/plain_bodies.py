"""Tell which JSON texts and plain tables are requests, by their keys and by the addresses in their files."""

from functools import cache

from registry.libraries import bundled_libraries
from rewriters.flow.names import model_urls, text_bodies
from rewriters.flow.names.linked.objects import Built, Objects
from rewriters.languages import parts
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node


class PlainBodies:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects

    def given(self, value: Node) -> list[Node]:
        """The texts whose model this value is, and the bodies that are sent to an address which names it."""
        found: list[Node] = [one for one in text_bodies.bodies_given(value) if self.is_a_request(one)]
        if any(url.model is value for url in model_urls.urls_in(value.document)):
            bodies = self._without_a_model(value.document)
            found += (one for one in bodies if any(url.model is value for url in model_urls.urls_beside(one)))
        return found

    def requests_in(self, document: Document) -> list[Node]:
        texts = filter(self.is_a_request, text_bodies.bodies_in(document))
        return list(dict.fromkeys([*texts, *self._without_a_model(document)]))

    def is_a_request(self, made: Node) -> bool:
        built = self._objects.built(made)
        if not built.named("model"):
            return made in self._without_a_model(made.document)
        return bool(built.named("messages") or apis_by_address(built, made.document.code.text))

    def _without_a_model(self, document: Document) -> list[Node]:
        urls = model_urls.urls_in(document)
        if urls and "bodies without a model" not in document.memo:
            keys = {key for url in urls for key in bundled_libraries().bodies.get(url.api, ())}
            made = [
                *text_bodies.bodies_in(document),
                *(one for key in sorted(keys) for one in self._tables(document, key)),
            ]
            built = map(self._objects.built, dict.fromkeys(made))
            document.memo["bodies without a model"] = [
                one.made
                for one in built
                if one.named(*keys) and not one.named("model") and model_urls.urls_beside(one.made)
            ]
        found: list[Node] = document.memo.get("bodies without a model", [])
        return found

    def _tables(self, document: Document, key: str) -> list[Node]:
        words = document.around(key) if document.is_linked_by_name else ()
        holders = (one for word in words for one in (word.parent, word.parent and word.parent.parent) if one)
        return [
            made
            for part in map(parts.part_at, holders)
            if part and part.name == key
            for made in self._objects.makers(part.owner)
            if is_plain(made, part) and not self._objects.class_of(made)
        ]


def is_plain(made: Node, part: parts.Part) -> bool:
    """Whether the object is sent with the keys that it has."""
    has_plain_keys = part.is_quoted or made.document.language in ("ruby", "php") or made.text.startswith("new")
    return has_plain_keys and not (made.kind is Kind.CALL and part.style is parts.Style.ITEM)


def apis_by_address(built: Built, code: str) -> set[str]:
    """The APIs whose paths this code spells, and whose bodies have a key that this one has."""
    return {api for path, api, keys in _paths() if built.named(*keys) and path in code}


@cache
def _paths() -> list[tuple[str, str, tuple[str, ...]]]:
    """A client often has the start of a path in its base address."""
    libraries = bundled_libraries()
    endings = {end: api for form in libraries.forms for end, api in form.endpoints.items() if end.startswith("/")}
    paths = ((end[1:] if end.count("/") > 1 else end, api) for end, api in endings.items())
    short = ((end.removeprefix("/v1") + quote, api) for end, api in endings.items() for quote in "\"'`")
    unclear = ("/completions", "/messages", "/complete")  # many other addresses end so
    every = [*paths, *((path, api) for path, api in short if not path.startswith(unclear))]
    return [(path, api, tuple(libraries.bodies.get(api, ()))) for path, api in every]
