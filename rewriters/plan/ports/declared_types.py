"""Give code that declares a request or a reply with one of the old call's types the type that the new call has."""

import re
from collections.abc import Iterator, Mapping

from registry.patterns import lazy_pattern
from rewriters.flow.names import calls as call_names
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.request import Request

_IN_A_COMMENT = lazy_pattern(r"^\s*/?\*|(?:^|\s)(?://|#\s)")


def move(port: Port, request: Request) -> None:
    table = port.facts.tables["declared"]
    names = {**table["names"], **(table.get("in_a_stream", {}) if calls.is_streamed(request) else {})}
    reply = port.analysis.flow.reach(request.call)
    near = (request.call, *reply.places, *request.fields(request.root).containers)
    for document in dict.fromkeys(one.document for one in near):
        edits_before = len(port.edits)
        _move_qualified(port, document, names)
        _move_imported(port, document, names)
        if len(port.edits) > edits_before:
            port.partners.update(one for one in _calls_like(port, request, document) if one not in port.calls)


def _move_qualified(port: Port, document: Document, names: Mapping[str, str]) -> None:
    for old, new in port.facts.tables["declared"]["qualifiers"].items():
        for found in _in_code(document, rf"{old}\.({'|'.join(names)})"):
            port.put(document.root, *found.span(), f"{new}.{names[found[1].decode()]}")


def _move_imported(port: Port, document: Document, names: Mapping[str, str]) -> None:
    table = port.facts.tables["declared"]
    for item in document.imports_with(table["package"]):
        if item.form not in names or not item.name.startswith(table["package"]) or not item.parent:
            continue
        module = table["modules"].get(item.name)
        if module == item.name or (module and all(one.form in names for one in item.parent.children)):
            _rename_import(port, item, item.parent, module, names[item.form])
        elif document.language == "typescript":  # elsewhere, an annotation that is out of date stops nothing
            raise CannotPortError(item, f"the code imports the type {item.form}, which the new call does not fit")


def _rename_import(port: Port, item: Node, statement: Node, module: str, name: str) -> None:
    document = item.document
    if any(_in_code(document, name)):
        raise CannotPortError(item, f"the new code needs the name {name}, which is taken")
    for found in _in_code(document, item.form):
        port.put(item, *found.span(), name)
    if module != item.name:
        start = document.code.utf8.index(item.name.encode(), statement.start, statement.end)
        port.put(item, start, start + len(item.name), module)


def _in_code(document: Document, pattern: str) -> Iterator[re.Match[bytes]]:
    """Some types have no node in the tree, so they are found in the text."""
    code = document.code
    for found in re.finditer(rf"(?<![\w.]){pattern}\b".encode(), code.utf8):
        before = code.slice(code.line_span(code.line(found.start()))[0], found.start())
        if document.root.at(found.start()).kind not in (Kind.STRING, Kind.PROSE) and not _IN_A_COMMENT.search(before):
            yield found


def _calls_like(port: Port, request: Request, document: Document) -> Iterator[Node]:
    """A file's types change for all its calls of the old kind."""
    for other in port.analysis.recogniser.requests_in(document, {call_names.method_name(request.call)}):
        if other.api == request.api:
            yield other.call
