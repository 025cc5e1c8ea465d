"""An option that is an object on some runs and left out on others. Setting its whole value would lose the switch."""

from collections.abc import Mapping
from typing import cast

from registry.rules.rulebook import Action
from rewriters.flow.evidence import ALIASES
from rewriters.flow.values import External, is_nothing, nodes
from rewriters.languages.choose import writer_of
from rewriters.languages.editing.changes import Copy, SetValue, Value
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.parameters.step import Step
from rewriters.requests.entries import Entry


def of(step: Step, entry: Entry) -> list[Node]:
    """The objects to replace, if the entry can also be `None` or an SDK's `NOT_GIVEN`."""
    if step.change.action is not Action.SET or not isinstance(step.change.value, Mapping):
        return []
    values = step.request.flow.origins.of(entry.value)
    is_switched = any(is_nothing(one) or isinstance(one, External) for one in values)
    return nodes(values, Kind.MAP) if is_switched else []


def copy(step: Step, entry: Entry) -> Copy | None:
    """The switch with its objects replaced, for a guard or a cast to hold. Only if they are written in the entry."""
    objects, switch = of(step, entry), entry.value
    if not (objects and switch and (step.guard or step.is_cast) and all(map(switch.contains, objects))):
        return None
    document = switch.document
    edits = writer_of(document).change_items([SetValue(one, cast(Value, step.change.value), "") for one in objects])
    shift = document.to_file(switch.start) - switch.start
    if isinstance(edits, Cannot) or document.to_file(switch.end) - switch.end != shift:  # not so in a notebook
        return None
    return Copy(switch, sorted((edit.start - shift, edit.end - shift, edit.text) for edit in edits))


def can_be_replaced(step: Step, objects: list[Node]) -> bool:
    """A guard or a cast has no place there, and another call may still need the old object."""
    request = step.request
    reaches = (request.evidence.follow(one, (), ALIASES) for one in objects)
    is_shared = any(reach.gaps or any(one.call is not request.call for one in reach.arrivals) for reach in reaches)
    return not (step.guard or step.is_cast or is_shared)
