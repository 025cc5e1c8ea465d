"""The agents and chains that a library's model object is handed to."""

import re
import sys
from collections.abc import Iterator

from registry.libraries import Consumer
from rewriters.flow.names import calls
from rewriters.flow.reach import Arrival
from rewriters.flow.values import External, is_inside
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.request import Request


def sent_by_others(request: Request) -> dict[str, Node]:
    """Each parameter that one of them adds or hands on, with its call."""
    sent: dict[str, Node] = {}
    for arrival in _arrivals(request):
        sent |= {consumer.sends: arrival.call for consumer in _consumers(arrival.call, request)}
        if any(name.startswith(request.library.family) for name in _imported_names(arrival.call, request)):
            sent |= _handed_on(arrival.call, request)
    return sent


def from_other_packages(request: Request) -> Iterator[Arrival]:
    """Find where it is given to a package of which nothing is on record."""
    for arrival in _arrivals(request) if request.library.family else ():
        for name in _imported_names(arrival.call, request):
            package = re.split(r"[.(]", name)[0]
            if not name.startswith(request.library.family) and package not in sys.stdlib_module_names:
                yield arrival


def takers(request: Request) -> list[Node]:
    return [arrival.call for arrival in _arrivals(request)]


def _arrivals(request: Request) -> list[Arrival]:
    if not request.form.later:
        return []
    giving_a_model = request.libraries.signs.rebinding
    models = (request.call, *(one for one in request.later_calls if calls.method_name(one).startswith(giving_a_model)))
    return [one for made in models for one in request.follow(made).arrivals]


def _imported_names(call: Node, request: Request) -> list[str]:
    values = request.flow.origins.of(call.get("callee"))
    return [one.name for one in values if isinstance(one, External) and one.is_imported]


def _consumers(call: Node, request: Request) -> Iterator[Consumer]:
    for name in _imported_names(call, request):
        for consumer in request.libraries.consumers:
            is_its_module = any(is_inside(name, module) for module in consumer.modules)
            is_it = is_its_module and any(f".{one}." in f"{name}." for one in consumer.names)
            if is_it and "()" not in name and not (consumer.unless and re.search(consumer.unless, call.text)):
                yield consumer


def _handed_on(chain: Node, request: Request) -> dict[str, Node]:
    """As in `LLMChain(llm=model).predict(stop=...)`."""
    methods = filter(None, (node.within(Kind.MEMBER, "object") for node in request.aliases(chain)))
    runs = filter(None, (method.within(Kind.CALL, "callee") for method in methods))
    return {
        node.name: call
        for call in (chain, *runs)
        for argument in call.all("arg")
        for node in argument.walk(stop_at=(Kind.CALL, Kind.FUNCTION))
        if node.kind is Kind.PAIR and node.name in request.libraries.signs.passed_to_the_model
    }
