"""A wrapper's callers, where each of them makes a request of its own through `**kwargs`.

A wrapper's `**kwargs` are fully seen when every caller is known, the wrapper only spreads them into one call, and any
decorator of the repository's own passes them on untouched.
"""

from rewriters.flow.backward.origins import Origins
from rewriters.flow.values import Keywords, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import entries
from rewriters.requests.entries import Fields

# No rule rewrites these, so callers can share them and still be changed one by one.
_SHAREABLE = ("messages", "input", "system", "instructions", "stream", "timeout")


def separate_callers(call: Node, origins: Origins) -> tuple[Node, ...]:
    """Empty unless each caller names its model, and a change at one of them cannot be felt by another."""
    own = [arg for arg in call.all("arg") if not (arg.kind is Kind.PAIR and arg.name in _SHAREABLE)]
    values = origins.of(own[0].get("value")) if len(own) == 1 and own[0].form == "**" else ()
    if len(values) != 1 or not isinstance(values[0], Keywords):
        return ()
    function = values[0].function
    found = origins.callers(function).calls
    is_taken = any(param.name == "model" for param in function.all("param"))
    are_apart = len(found) > 1 and not is_taken and all(_stands_alone(one, function, origins) for one in found)
    return found if are_apart else ()


def _stands_alone(caller: Node, function: Node, origins: Origins) -> bool:
    fields = entries.of_call(origins, caller)
    options = (one for one in fields.entries if one.name not in _SHAREABLE and not one.name.startswith("#"))
    objects = [made for entry in options for made in nodes(origins.of(entry.value), Kind.MAP, Kind.CALL)]
    names_its_model = [entry.node.parent for entry in fields.named("model")] == [caller]
    is_its_own = all(map(caller.contains, (*fields.sources, *objects)))
    return names_its_model and is_its_own and origins.callees(caller) == [function]


def given_by(caller: Node, whole: Fields, call: Node, origins: Origins) -> Fields:
    """The part of a wrapper's request that is sent when this caller calls it."""
    own = [entry for entry in whole.entries if entry.node.parent is call]
    passed = entries.of_call(origins, caller)
    given = [entry for entry in passed.entries if entry in whole.entries]
    return Fields([*own, *given], whole.containers, whole.unseen, [call, *passed.sources])
