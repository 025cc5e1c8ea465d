"""Anthropic's Text Completions to Messages."""

from rewriters.flow.names import scopes
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Change, Copy, Keep, Remove, Rename, SetValue, Value
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, declared_types, patterns, readers
from rewriters.plan.ports.anthropic.transcript import Turn, marker_in, turns_of
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling
from rewriters.requests.entries import Entry
from rewriters.requests.request import Request


def port_call(port: Port, request: Request) -> None:
    calls.require_all_in_view(request)
    calls.rename_callee(port, request.call)
    prompt = calls.own_entry(port, request, "prompt")
    if not prompt or not prompt.value:
        raise CannotPortError(request, "its prompt is not in view")
    changes = [*_prompt_changes(port, prompt.node, prompt.value), *calls.renamed(port, request)]
    if stops := calls.own_entry(port, request, "stop_sequences"):
        changes += _without_the_marker(port, stops)
    port.change(prompt.node, changes)
    root = calls.reply_root(request)
    for read in readers.reads_named(port, request.call, root, "completion"):
        if read.spelling is Spelling.ATTRIBUTE:
            (_read_the_event if root else _join_the_blocks)(port, read)
        elif read.spelling is Spelling.PATTERN and not root:
            patterns.take_instead(port, read.node, "content", _joined_in_javascript(read.node))
        else:
            raise CannotPortError(read.node, "the reply's text is not read as an attribute")
    for read in readers.reads_named(port, request.call, root, "stop_reason"):
        if root:
            raise CannotPortError(read.node, "the stream's pieces are asked why the reply ended")
        port.warn(read.node, port.facts.tables["stop_reason"])
    declared_types.move(port, request)
    port.need_release(request)


def _prompt_changes(port: Port, pair: Node, value: Node) -> list[Change]:
    """A prompt that is kept in a variable stays there, as the text of its one turn."""
    written = _definition_of(value) or value
    turns = turns_of(port, written)
    port.removed += (node for node in written.walk() if node.kind is not Kind.STRING and marker_in(port, node))
    if written is not value and len(turns) > 1:
        raise CannotPortError(written, "a prompt of several parts is put together away from the call")
    if written is not value:
        port.put(written, written.start, written.end, turns[0].code)
    system = [turn for turn in turns if turn.role == "system"]
    messages: Value = [
        {"role": turn.role, "content": Keep(value) if written is not value else _as_value(turn, value)}
        for turn in turns[len(system) :]
    ]
    added = [calls.beside(port, pair, "system", _as_value(turn, value)) for turn in system]
    return [Rename(pair, "messages", port.why), SetValue(value, messages, port.why), *added]


def _definition_of(value: Node) -> Node | None:
    bindings = scopes.bindings_of(value) if value.kind is Kind.NAME else []
    statement = bindings[0].within(Kind.ASSIGN, "target") if len(bindings) == 1 else None
    if not statement or statement.form == "update":
        return None
    if scopes.uses_of(bindings[0]) != [value]:
        raise CannotPortError(statement, "other code uses the prompt too")
    return statement.get("value")


def _as_value(turn: Turn, near: Node) -> Value:
    return Copy(near, [(near.start, near.end, turn.code)])


def _without_the_marker(port: Port, stops: Entry) -> list[Change]:
    """Messages ends a reply where the next human turn would begin."""
    items = stops.value.all("item") if stops.value else []
    markers = [item for item in items if marker_in(port, item) == "user"]
    port.removed += markers
    if markers and markers == items:
        return [Remove(stops.node, port.why)]
    return [Remove(item, port.why) for item in markers]


def _join_the_blocks(port: Port, read: Read) -> None:
    node, start = read.node, read.node.end - len(read.key)
    empty, text = (layout.quoted(word, layout.quote_near(node)) for word in ("", "text"))
    if node.document.family is Family.PYTHON:
        port.wrap(node, before=f"{empty}.join(block.text for block in ")
        port.put(node, start, node.end, f"content if block.type == {text})")
    else:
        port.put(node, start, node.end, _joined_in_javascript(node))


def _joined_in_javascript(near: Node) -> str:
    empty, text = (layout.quoted(word, layout.quote_near(near)) for word in ("", "text"))
    return f"content.map((block) => (block.type === {text} ? block.text : {empty})).join({empty})"


def _read_the_event(port: Port, read: Read) -> None:
    """Most of a stream's events have no text."""
    node, event = read.node, read.owner.text
    if read.owner.kind is not Kind.NAME:
        raise CannotPortError(node, "a piece of the stream is read without being given a name")
    words = ("", "content_block_delta", "text_delta")
    empty, kind, delta = (layout.quoted(word, layout.quote_near(node)) for word in words)
    if node.document.family is Family.PYTHON:
        code = f"{event}.delta.text if {event}.type == {kind} and {event}.delta.type == {delta} else {empty}"
    else:
        code = f"{event}.type === {kind} && {event}.delta.type === {delta} ? {event}.delta.text : {empty}"
    port.put(node, node.start, node.end, code if readers.stands_alone(node) else f"({code})")
