"""Sort the places where a search ends: requests, look-ups, harmless calls, and gaps."""

import re
from dataclasses import dataclass, field, replace

from rewriters.files.kinds import is_test
from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.names import calls
from rewriters.flow.reach import Arrival, Reach, Trail
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.enum_arms import is_for_other_models
from rewriters.requests.recognise import Recogniser, Visit
from rewriters.requests.request import Request
from rewriters.requests.sinks import Sink

_DEEPEST_DERIVATION = 3


@dataclass
class Destinations:
    visits: list[Visit] = field(default_factory=list)
    carriers: list[Node] = field(default_factory=list)  # calls that make a library's model of the name
    lookups: list[Arrival] = field(default_factory=list)  # tokenizers and cost tables
    strangers: list[Arrival] = field(default_factory=list)  # calls outside tests that we know nothing about
    gaps: list[Gap] = field(default_factory=list)  # those calls, and every other place where sight is lost
    sinks: set[Sink] = field(default_factory=set)  # the kinds of harmless call that it is given to
    is_asked_about: bool = False  # a call asks the provider about the model, as to try a key

    @property
    def gaps_in_code(self) -> list[Gap]:
        """The gaps outside tests. A search that stopped in a test has still stopped."""
        return [gap for gap in self.gaps if gap.why is GapKind.LIMIT or not is_test(gap.at.document.path)]


def of_model(reach: Reach, model: str, prefix: str, recogniser: Recogniser) -> Destinations:
    """Sort the ends of a search for a model's name. `prefix` is the route that is written before the name."""
    sorting = _Sorting(recogniser, model, prefix)
    sorting.take(reach)
    return sorting.found


def of_object(reach: Reach, recogniser: Recogniser) -> Destinations:
    """Sort the ends of a search for a reply, a model object or an object of options."""
    return of_model(reach, "", "", recogniser)


class _Sorting:
    def __init__(self, recogniser: Recogniser, model: str, prefix: str, depth: int = 0) -> None:
        self._recogniser = recogniser
        self._sinks = recogniser.sinks
        self._model, self._prefix, self._depth = model, prefix, depth
        self.found = Destinations()

    def take(self, reach: Reach, carrier: Node | None = None, trail: Trail | None = None) -> None:
        for gap in dict.fromkeys(reach.gaps):
            self._sort_gap(gap, reach)
        for arrival in reach.arrivals:
            self._sort_arrival(replace(arrival, trail=trail) if trail else arrival, reach, carrier)

    def _sort_arrival(self, arrival: Arrival, reach: Reach, carrier: Node | None) -> None:
        found, call = self.found, arrival.call
        request = self._recogniser.request(call, self._model, self._prefix + arrival.trail.prefix, carrier=carrier)
        if request and request.takes_model_at(arrival.path):
            if request.form.carries_model:
                self._follow_carrier(arrival, carrier)
            else:
                visits = (Visit(one, self._settled(arrival.trail), carrier) for one in _as_called(request, reach))
                found.visits += (visit for visit in visits if not self._is_ruled_out(visit, reach))
        elif self._sinks.is_lookup(call):
            found.lookups.append(arrival)
        elif not request and self._model and self._sinks.asks_about_a_model(call):
            found.is_asked_about = True
        elif not request and not self._is_harmless(call, reach) and not self._is_in_a_record(arrival, reach):
            self._lose_to(arrival)

    def _is_ruled_out(self, visit: Visit, reach: Reach) -> bool:
        """Only a value that arrives just as it is written can be compared with an enum's members."""
        start, trail = next(iter(reach.places), None), visit.trail
        if not start or start.kind is not Kind.STRING or trail.is_cut or trail.is_extended or trail.prefix:
            return False
        return visit.model is not None and is_for_other_models(visit.model, start.name, self._recogniser.flow.origins)

    def _settled(self, trail: Trail) -> Trail:
        """Splitting `provider:model` is no guess when the separator stands once, just before the ID."""
        separator = trail.split_at
        if separator and self._prefix.endswith(separator) and (self._prefix + self._model).count(separator) == 1:
            return replace(trail, is_guess=False)
        return trail

    def _follow_carrier(self, arrival: Arrival, outer: Node | None) -> None:
        self.found.carriers.append(arrival.call)
        onward = self._recogniser.flow.reach(arrival.call)
        if outer or not onward.arrivals:
            self._lose_to(arrival)
        else:
            self.take(onward, arrival.call, arrival.trail)

    def _lose_to(self, arrival: Arrival) -> None:
        is_only_reworded = _text_method_owner(arrival.call) is not None
        self.found.gaps.append(Gap(GapKind.UNREAD_SYNTAX if is_only_reworded else GapKind.UNKNOWN_CALL, arrival.call))
        if not is_only_reworded and not is_test(arrival.call.document.path):
            self.found.strangers.append(arrival)

    def _sort_gap(self, gap: Gap, reach: Reach) -> None:
        if self._is_covered_by(self._sinks.of_gap(gap)):
            return
        if gap.why is GapKind.UNKNOWN_CALL:
            if not self._is_harmless(gap.at, reach):
                is_own_method = calls.receiver(gap.at) in reach.places
                self.found.gaps.append(Gap(GapKind.UNREAD_SYNTAX, gap.at) if is_own_method else gap)
        elif gap.why is not GapKind.UNREAD_SYNTAX or not self._makes_harmless_text(gap.at, reach):
            self.found.gaps.append(gap)

    def _is_harmless(self, call: Node, reach: Reach) -> bool:
        return self._is_covered_by(self._sinks.of(call)) or self._makes_harmless_text(call, reach)

    def _is_in_a_record(self, arrival: Arrival, reach: Reach) -> bool:
        return self._is_covered_by(self._sinks.of_a_record(arrival, reach))

    def _is_covered_by(self, sink: Sink | None) -> bool:
        """A name that comes back is looked for from the requests' side. Nothing looks for an object that does."""
        if sink is None or (sink is not Sink.SHOWS and not self._model):
            return False
        self.found.sinks.add(sink)
        return True

    def _makes_harmless_text(self, node: Node, reach: Reach) -> bool:
        """Whether this makes a sentence of the name, or some other text that ends only in harmless calls."""
        pattern = node.children[0] if node.kind is Kind.OTHER and node.name == "%" else _text_method_owner(node)
        if pattern and pattern.kind is Kind.STRING and re.search(r"\s|\\n", pattern.name) and '{"' not in pattern.name:
            return True
        is_derived = pattern or (calls.receiver(node) or node.get("object")) in reach.places
        if not self._model or not is_derived or self._depth >= _DEEPEST_DERIVATION:
            return False
        onward = _Sorting(self._recogniser, self._model, self._prefix, self._depth + 1)
        onward.take(self._recogniser.flow.reach(node))
        self.found.sinks |= onward.found.sinks
        return not onward.found.visits and not onward.found.gaps_in_code


def _as_called(request: Request, reach: Reach) -> list[Request]:
    """A wrapper's request, as each caller that gives it this value makes it."""
    if request.by_caller == [request]:
        return [request]
    given = [one for one in request.by_caller if any(entry.value in reach.places for entry in one.model_entries())]
    return given or [request]


def _text_method_owner(call: Node) -> Node | None:
    """The string in `"...".format(x)` or `", ".join(x)`."""
    owner = calls.receiver(call) if calls.method_name(call) in ("format", "join") else None
    return owner if owner and owner.kind is Kind.STRING else None
