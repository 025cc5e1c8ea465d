"""The steps that a Go library takes as an option of the call that sends the request, and not as a field."""

from collections.abc import Sequence
from typing import cast

from registry.rules.rulebook import Action
from rewriters.flow.names import calls
from rewriters.languages.editing.changes import Value
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.nodes import Kind
from rewriters.languages.writers import go_options
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.go import WRITER
from rewriters.plan.parameters.step import Step, nested
from rewriters.requests.object_request import ObjectRequest
from rewriters.source import Edit


def is_an_option(step: Step) -> bool:
    """Where the pinned release has no field for it, or the object is a client that has no fields at all."""
    request = step.request
    if "option" not in request.library.values or step.change.action is not Action.ADD:
        return False
    return bool(step.detour) or request.call.kind is Kind.CALL


def edits(steps: Sequence[Step]) -> list[Edit]:
    request = cast(ObjectRequest, steps[0].request)
    senders = [call for call in request.built.takers if calls.method_name(call) in request.form.later]
    if not senders:
        raise CannotWriteError(request.call, "the call that sends it is out of sight")
    changes = []
    for step in steps:
        name, *inside = step.detour[1:] or step.path
        value = nested(tuple(inside), cast(Value, step.change.value))
        changes.append(PartChange(None, name, value, step.why, step.guard.names if step.guard else ()))
    guard = next((step.guard for step in steps if step.guard), None)
    model = (guard.variable or WRITER.model_text(guard.model)) if guard else ""
    change = ObjectChange(
        request.call, request.built.parts, changes, False, model=model, tested=guard.model if guard else None
    )
    return [edit for sender in senders for edit in go_options.add(change, request.library.values["option"], sender)]
