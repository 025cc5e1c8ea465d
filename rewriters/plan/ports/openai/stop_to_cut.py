"""`stop` to a cut in the program, at the place where the server used to end the reply."""

from rewriters.flow.values import ANY
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Remove
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, readers, turns
from rewriters.plan.ports.openai import stop_in_place
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.request import Request


def port_call(port: Port, request: Request) -> None:
    stop = calls.own_entry(port, request, "stop")
    if not stop or not stop.value:
        raise CannotPortError(request, "stop is not among the call's own options")
    if calls.is_streamed(request):
        raise CannotPortError(request, "it streams, so the stop text can be split between two pieces")
    if request.param("tools").is_given or request.param("functions").is_given:
        raise CannotPortError(request, "its reply may be a tool call, with no text to cut")
    texts, can_cut_in_place = _literals(port, stop.value), stop_in_place.is_possible(port, request.call)
    if can_cut_in_place and (texts is None or not _suits_its_readers(port, request, texts)):
        stop_in_place.cut(port, request, stop.value, texts)
    elif texts is None:
        raise CannotPortError(stop.value, "the stop text is only known at run time")
    else:
        _cut_where_it_is_read(port, request, texts)
    port.change(stop.node, [Remove(stop.node, port.why)])
    port.calls.append(request.call)


def _literals(port: Port, value: Node) -> list[Node] | None:
    origin = calls.only_literal(port, value)
    if not origin or origin.kind not in (Kind.STRING, Kind.LIST):
        return None
    holder = next((one for one in origin.ancestors() if one.kind not in (Kind.LIST, Kind.MAP, Kind.PAIR)), None)
    if origin is not value and holder and holder.kind is Kind.CALL:  # one caller gives it, and others may give none
        return None
    if origin.kind is Kind.STRING:
        return [origin]
    items = [_literals(port, item) for item in origin.children]
    return None if None in items else [literal for item in items for literal in item or ()]


def _suits_its_readers(port: Port, request: Request, texts: list[Node]) -> bool:
    """Whether a cut at each read would do all, and touch no other call's reply."""
    trial = Port(port.facts, port.analysis, port.at)
    try:
        reads = _cut_where_it_is_read(trial, request, texts)
    except CannotPortError:
        return False
    is_awkward = request.call.document.family is Family.PYTHON and any(_may_be_null(port, read) for read in reads)
    return not (trial.partners or trial.diagnostics or is_awkward)


def _cut_where_it_is_read(port: Port, request: Request, texts: list[Node]) -> list[Read]:
    message = (*calls.reply_root(request), "choices", ANY, "message")
    reads = readers.reads_named(port, request.call, message, "content")
    for read in (one for one in reads if not readers.is_only_tested(one.node)):
        _cut(port, read, texts)
    for kept in filter(turns.adding, port.analysis.flow.reach(request.call, message).places):
        port.warn(kept, port.facts.tables["kept_whole"])
    return reads


def _may_be_null(port: Port, read: Read) -> bool:
    """Whether the code is ready for a reply with no text."""
    places = port.analysis.flow.reach(read.node).places
    return any(readers.null_test_of(one) or one.within(Kind.CHOICE, "option") for one in places)


def _cut(port: Port, read: Read, texts: list[Node]) -> None:
    node = read.node
    if read.spelling is Spelling.PATTERN:
        raise CannotPortError(node, "the reply's text is taken by a pattern")
    if node.document.family is Family.PYTHON:
        before, after = ("(", f" or {readers.empty_text(node)})") if _may_be_null(port, read) else ("", "")
        port.wrap(node, before, after + "".join(f".partition({_as_written_at(node, text)})[0]" for text in texts))
        return
    is_typed = node.document.language == "typescript"
    is_optional = "?." in node.text or node.document.code.utf8.startswith(b"?.", node.end)
    is_careful = is_typed or is_optional or _may_be_null(port, read)
    cuts = "".join(f"{'?' * is_careful}.split({text.text})[0]" for text in texts)
    keeps_its_type = " ?? null" if is_typed and readers.stands_alone(node) else ""
    port.wrap(node, after=cuts + keeps_its_type)


def _as_written_at(place: Node, literal: Node) -> str:
    """Before Python 3.12, an f-string's fields hold neither its own quote nor a backslash."""
    if not any(one.form == "interpolated" for one in place.ancestors()):
        return literal.text
    if not set(literal.name).isdisjoint("\\\"'#\n"):
        raise CannotPortError(place, "the reply is read inside an f-string, which cannot hold the stop text")
    return layout.quoted(literal.name, layout.quote_near(place))
