"""Find the addresses that name a model, as Gemini's do. The body that is sent there names none."""

import re
from collections.abc import Iterator

from registry.libraries import bundled_libraries
from registry.records import record
from rewriters.languages.document import Document
from rewriters.languages.json_text import placeholders
from rewriters.languages.json_text.characters import characters_of, whole_text
from rewriters.languages.nodes import Kind, Node


@record
class ModelUrl:
    model: Node  # the expression in the model's place, or the string that spells it out
    text: Node
    api: str


def urls_in(document: Document) -> list[ModelUrl]:
    """Python's and JavaScript's are followed to the call that is given them."""
    if "model urls" not in document.memo:
        is_by_name = document.is_linked_by_name or document.language == "shell"
        document.memo["model urls"] = list(_find(document)) if is_by_name else []
    urls: list[ModelUrl] = document.memo["model urls"]
    return urls


def urls_beside(body: Node) -> list[ModelUrl]:
    """Those in its function, or else those of its file that a constant or a helper brings to it."""
    urls, function = urls_in(body.document), body.enclosing(Kind.FUNCTION)
    own = [one for one in urls if one.text.enclosing(Kind.FUNCTION) is function]
    if own[1:]:  # a script that makes several requests, one after another
        return [min(own, key=lambda one: _lines_between(one.text, body))]
    return own or [one for one in urls if not function or _meet(one.text, function)]


def _meet(url: Node, function: Node) -> bool:
    """Whether some function has both the address and the body, as its own code or by their names."""
    holder = url.enclosing(Kind.ASSIGN)
    target = holder.get("target") if holder else None
    is_local = target is not None and target.kind is Kind.NAME and url.enclosing(Kind.FUNCTION) is not None
    with_the_url = _users(url.enclosing(Kind.FUNCTION)) | _users(None if is_local else holder)
    return not with_the_url.isdisjoint(_users(function))


def _users(definition: Node | None) -> set[Node]:
    """The functions that name it, and for a function, itself."""
    title = definition.get("target") if definition else None
    places = title.document.around(title.name) if title else ()
    own = [definition] if definition and definition.kind is Kind.FUNCTION else []
    return {*own, *filter(None, (one.enclosing(Kind.FUNCTION) for one in places))}


def _lines_between(one: Node, other: Node) -> int:
    first, second = sorted((one, other), key=lambda node: node.start)
    return one.document.code.line(second.start) - one.document.code.line(first.end)


def _find(document: Document) -> Iterator[ModelUrl]:
    endings = {end: api for form in bundled_libraries().forms for end, api in form.endpoints.items() if end[0] == ":"}
    for ending in filter(document.holds, endings):
        for match in re.finditer(re.escape(ending).encode() + rb"\b", document.code.utf8):
            string = document.at(match.start())
            if (
                string.kind is Kind.STRING
                and " " not in string.name
                and (model := _model_before(string, match.start()))
            ):
                yield ModelUrl(model, whole_text(string), endings[ending])


def _model_before(string: Node, offset: int) -> Node | None:
    text = whole_text(string)
    characters = characters_of(text)
    if filler := placeholders.filler_of(text):
        characters = placeholders.filled(characters, text, filler)
    last = next((one for one in reversed(characters) if one.end <= offset), None)
    return last and (last.value or string.document.at(last.start))
