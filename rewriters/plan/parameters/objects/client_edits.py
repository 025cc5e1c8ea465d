"""Edits to a call whose model is its client's: options for one that has none, and a guard that asks the client."""

from collections.abc import Sequence

from rewriters.flow.names import calls
from rewriters.languages import parts
from rewriters.languages.choose import object_writer_of
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Spelled
from rewriters.languages.editing.writer import CannotWriteError, Written
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.writers import csharp, csharp_guards
from rewriters.languages.writers.changes import PartChange
from rewriters.plan.parameters.step import Guard, Step
from rewriters.requests.object_request import ObjectRequest
from rewriters.source import Edit

_READS = (Kind.NAME, Kind.MEMBER)


def guard_for(step: Step, names: tuple[str, ...]) -> Guard | None:
    """Test the model where the call has it at hand, or else the client's own record of it."""
    call, attribute = step.request.call, step.request.library.id_attribute
    model = parts.bare(step.visit.model) if step.visit.model else None
    is_at_hand = model is not None and model.document is call.document and _is_in_the_same_function(model, call)
    if model and is_at_hand and all(one.kind in _READS for one in model.walk()):
        return Guard(model, names)
    client = calls.receiver(call)
    is_plain = client is not None and all(one.kind in _READS for one in client.walk())
    return Guard(client, names, attribute=attribute) if client and attribute and is_plain else None


def new_options(request: ObjectRequest, changes: Sequence[PartChange], model: str) -> Written:
    """`model` is the code that a guard tests."""
    try:
        return _new_options(request, changes, model)
    except CannotWriteError as error:
        return error.answer


def _new_options(request: ObjectRequest, changes: Sequence[PartChange], model: str) -> Written:
    call, writer, change = request.call, object_writer_of(request.call.document), changes[0]
    arguments = call.all("arg")
    if changes[1:] or not isinstance(change.value, Spelled) or not arguments:
        raise CannotWriteError(call, "options cannot be made for this call")
    text = csharp.shortened(change.value.text, call.document)
    if change.models:
        csharp_guards.check_that_it_is_declared(model, call)
        text = f"{writer.test_text(model, change.models, call)} ? {text} : null"
    if nothing := request.flow.origins.request_objects.clients.options_of(call, request.form):
        if nothing.text != "null":
            raise CannotWriteError(nothing, "these options are made out of sight")
        return [call.document.edit(*nothing.outer, text, change.why)]
    named = any(one.kind is Kind.PAIR for one in arguments)
    text = f"{request.form.options}: {text}" if named else text
    if _takes_loose_messages(request):
        return _with_its_messages_listed(request, text, change.why)
    return writer.change_items([Add(call, Spelled(text), change.why)])


def _takes_loose_messages(request: ObjectRequest) -> bool:
    """Such a call has to be given a list of them before it takes options."""
    first, *others = request.call.all("arg")
    if "messages" not in request.library.values or any(one.kind is Kind.PAIR for one in others):
        return False
    is_one = bool(others) or request.flow.origins.request_objects.clients.holds_one_message(_value_of(first))
    if is_one is None:
        raise CannotWriteError(first, "it does not show whether this is one message or a list")
    return is_one


def _with_its_messages_listed(request: ObjectRequest, options: str, why: str) -> list[Edit]:
    call, document = request.call, request.call.document
    first, last = _value_of(call.all("arg")[0]), call.all("arg")[-1]
    template = request.library.values["messages"]
    listed = template if _has_a_namesake(template, request) else csharp.shortened(template, document)
    before, _, after = listed.partition("{}")
    indent = layout.indent_of(first)
    if indent is None:
        return [
            document.edit(first.outer_start, first.outer_start, before, why),
            document.edit(last.outer_end, last.outer_end, f"{after}, {options}", why),
        ]
    line, step = document.code.newline_at(first.start) + indent, layout.indent_step(call, "    ")
    starts = [one.outer_start for one in call.all("arg") if one is not first and layout.indent_of(one) is not None]
    opening = before.removesuffix(" { ") + f"{line}{{{line}{step}"
    return [
        document.edit(first.outer_start, first.outer_start, opening, why),
        *(document.edit(start, start, step, why) for start in starts),
        document.edit(last.outer_end, last.outer_end, f"{line}{after.strip()},{line}{options}", why),
    ]


def _value_of(argument: Node) -> Node:
    return (argument.get("value") if argument.kind is Kind.PAIR else None) or argument


def _has_a_namesake(template: str, request: ObjectRequest) -> bool:
    """Applications and other libraries often have a type of messages with the same name."""
    names, call = request.flow.origins.packages, request.call
    name = template.partition("[")[0].rpartition(".")[2]
    return names.is_own_type(name, call.document) or bool(names.paths("using Microsoft.Extensions.AI", call))


def _is_in_the_same_function(model: Node, call: Node) -> bool:
    return model.enclosing(Kind.FUNCTION, Kind.CLASS) is call.enclosing(Kind.FUNCTION, Kind.CLASS)
