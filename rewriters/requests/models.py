"""The other models that a request may be sent with."""

from collections.abc import Container
from dataclasses import dataclass, field

from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.flow.names.linked import bound_settings
from rewriters.flow.values import Change, External, Unknown, Value, Variable, is_nothing
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.entries import Entry
from rewriters.requests.recognise import Recogniser
from rewriters.requests.request import Request

_DEEPEST = 3


@dataclass
class Served:
    moving: Container[Node] = ()  # these count as literals, however they are put together
    literals: list[Node] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    unknown: list[Node] = field(default_factory=list)  # where a model that we cannot see comes in
    sources: list[str] = field(default_factory=list)  # the code that stands there, or the library's name for it
    gave_up: bool = False  # the search stopped at a limit, so any literal may be missing

    @property
    def is_open(self) -> bool:
        return bool(self.variables or self.unknown)


def served_by(request: Request, recogniser: Recogniser, moving: Container[Node] = ()) -> Served:
    served = Served(moving)
    entries = request.model_entries()
    for entry in entries[-1:] if entries and _overrides_a_spread(entries[-1]) else entries:
        _collect(entry.value, recogniser, served, 0)
    return served


def sharing_parameters(request: Request, recogniser: Recogniser, moving: Container[Node]) -> Served:
    """Its own models, and those of other requests that inherit its parameters."""
    served = served_by(request, recogniser, moving)
    for model in request.inheriting_models():
        _collect(model, recogniser, served, 0)
    return served


def _overrides_a_spread(entry: Entry) -> bool:
    """As in `{**defaults, "model": other}`."""
    table = entry.node.within(Kind.MAP)
    earlier = (item for item in table.children if item.start < entry.node.start) if table else ()
    return entry.is_certain and any(item.kind is Kind.SPREAD for item in earlier)


def values_of(node: Node, recogniser: Recogniser) -> Served:
    served = Served()
    _collect(node, recogniser, served, 0)
    return served


def _collect(node: Node | None, recogniser: Recogniser, served: Served, depth: int) -> None:
    if node is None:
        return
    for value in recogniser.flow.origins.of(node) or [Unknown(node)]:
        _sort(value, node, recogniser, served, depth)


def _sort(value: Value, at: Node, recogniser: Recogniser, served: Served, depth: int) -> None:
    origin = value if isinstance(value, Node) else value.node if isinstance(value, Unknown) else at
    if (
        is_nothing(value)
        or isinstance(value, Change)
        or (is_test(origin.document.path) and not is_test(at.document.path))
    ):
        return
    carrier = recogniser.request(value.calls[-1]) if isinstance(value, External) and value.calls else None
    if isinstance(value, Node) and value.document.is_jvm_settings:
        served.variables += bound_settings.variables_in(value)
    if (isinstance(value, Node | Unknown) or at.document.is_linked_by_name) and origin in served.moving:
        served.literals.append(origin)
    elif isinstance(value, Variable):
        served.variables.append(value.name)
    elif isinstance(value, Node) and value.kind is Kind.STRING:
        served.literals += [value] if value.name else []
    elif carrier and carrier.form.carries_model and depth < _DEEPEST:
        _collect(
            next(iter(calls.positional(carrier.call)), None) or calls.keyword(carrier.call, "model_name"),
            recogniser,
            served,
            depth + 1,
        )
    elif isinstance(value, Unknown) and calls.route_separator(origin) and depth < _DEEPEST:
        _collect(calls.receiver(origin), recogniser, served, depth + 1)
    elif isinstance(value, Node) and value.kind is Kind.TEMPLATE and depth < _DEEPEST:
        _in_template(value, recogniser, served, depth + 1)
    else:
        served.unknown.append(origin)
        served.gave_up |= isinstance(value, Unknown) and value.gave_up
        served.sources.append(value.name if isinstance(value, External) else calls.dotted(origin))


def _in_template(template: Node, recogniser: Recogniser, served: Served, depth: int) -> None:
    """In a URL or behind a prefix, only the part that names the model matters."""
    parts = []
    for part in template.children:
        parts.append(one := Served())
        _collect(part, recogniser, one, depth)
        one.literals = [node for node in one.literals if recogniser.finder.find(node.name.encode())]
    for one in [one for one in parts if one.literals] or parts:
        served.literals += one.literals
        served.variables += one.variables
        served.unknown += one.unknown
        served.sources += one.sources
        served.gave_up |= one.gave_up
