"""Follow an image's URL to every place where it ends. One end that cannot do without a link stops the port."""

import re

from registry.records import record
from rewriters.files.kinds import is_test
from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Arrival, Path, Reach
from rewriters.flow.values import External, Unknown, is_nothing
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.images.takers import Taker, resolves_to, taker_of
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.sinks import Sink

_TESTING = ("if_statement", "elif_clause", "assert_statement", "not_operator", "unary_expression")
_HANDING_ON = (Kind.ASSIGN, Kind.PARAM, Kind.RETURN, Kind.CHOICE, Kind.PAIR, Kind.LIST, Kind.CALL, Kind.BLOCK)
_WHY_NOT = {
    Sink.SHOWS: "the URL is printed or logged, and no link exists to take its place",
    Sink.STORES: "the URL is stored, or passed on as a link",
}


@record
class End:
    """A place that needs the image's bytes."""

    taker: Taker
    call: Node
    url: Node


class Ends:
    def __init__(self, port: Port) -> None:
        self._port, self._tables, self._flow = port, port.facts.tables, port.analysis.flow
        self._seen: set[tuple[Node, Path]] = set()
        self.for_bytes: list[End] = []
        self.logged: list[Node] = []
        self.need_a_url = False  # some end is left as it is, and gets a data URL

    def follow(self, start: Node, path: Path = (), is_markup: bool = False) -> None:
        """With `is_markup`, the value is a text that shows the image."""
        if (start, path) in self._seen:
            return
        self._seen.add((start, path))
        reach = self._flow.reach(start, path)
        logged = [] if is_markup else [place for place in reach.places if self._is_logged(place)]
        self.logged += logged
        others = (place for place in reach.places if place not in logged)
        shown = [one for place in others if (one := self._settled_at(place, is_markup))]
        self.need_a_url |= bool(shown)
        settled = [self._flow.reach(one) for one in (*shown, *(one.within(Kind.TEMPLATE) or one for one in logged))]
        for place in reach.places:
            if not is_test(place.document.path) and not any(place in one.places for one in settled):
                _require_no_reading(place, is_markup)
        for arrival in reach.arrivals:
            if not is_test(arrival.call.document.path) and not any(_has(one, arrival) for one in settled):
                self._arrive(arrival, reach, is_markup)
        for gap in reach.gaps:
            is_in_code = gap.stops_the_search or not is_test(gap.at.document.path)
            if is_in_code and not any(gap in one.gaps for one in settled):
                self._close(gap, reach, is_markup)

    def _is_logged(self, place: Node) -> bool:
        """Whether it is an argument of a call that logs, or a part of a text that is one."""
        text = place
        while outer := text.within(Kind.TEMPLATE):
            text = outer
        call = text.within(Kind.CALL, "arg")
        return call is not None and bool(re.search(self._tables["logs"], calls.dotted(call.get("callee"))))

    def _settled_at(self, place: Node, is_markup: bool) -> Node | None:
        """The expression from which on the search has nothing more to say, if the URL is shown at this place."""
        if template := place.within(Kind.TEMPLATE):
            if not is_markup and not re.search(self._tables["before_an_image"], _text_before(place)):
                if len(template.children) == 1:
                    return None
                raise CannotPortError(place, "the URL is put into a text, where a link is needed")
            self.follow(template, is_markup=True)
            return template
        pair, assignment = place.within(Kind.PAIR, "value"), place.within(Kind.ASSIGN, "value")
        if pair and not is_markup and self._is_for_a_vision_model(pair):
            return place
        target = assignment.get("target") if assignment and place.document.family is Family.JAVASCRIPT else None
        properties = self._tables["markup_properties" if is_markup else "url_properties"]
        is_a_property = target and target.kind is Kind.MEMBER and target.name in properties
        owners = self._port.analysis.origins.of(target.get("object")) if target and is_a_property else ()
        return place if owners and all(isinstance(one, External | Unknown) for one in owners) else None

    def _is_for_a_vision_model(self, pair: Node) -> bool:
        outer = pair.parent.within(Kind.PAIR, "value") if pair.name == "url" and pair.parent else pair
        if not outer or not outer.parent or outer.name != self._tables["vision_key"]:
            return False
        kinds = [one.get("value") for one in outer.parent.children if one.name == "type"]
        return any(one and one.name in (outer.name, "input_image") for one in kinds)

    def _arrive(self, arrival: Arrival, reach: Reach, is_markup: bool) -> None:
        port, call = self._port, arrival.call
        if state := state_set_by(call):
            for use in scopes.uses_of(state):
                self.follow(use, arrival.path[1:], is_markup)
            self.need_a_url = True
            return
        taker = taker_of(port, arrival, is_markup)
        if not taker:
            sink = port.analysis.recogniser.sinks.of(call)
            unknown = "the URL is given to code that is not known to take the image itself"
            raise CannotPortError(call, _WHY_NOT.get(sink, unknown) if sink else unknown)
        if taker.does in ("keep", "markup"):
            self.need_a_url = True
            self._check_what_is_kept(taker, call)
            return
        given = [one for one in reach.places if _path_in(call, one) == arrival.path]
        if not given:
            raise CannotPortError(call, "the URL gets to the call inside an object that is made elsewhere")
        self._add(End(taker, call, given[0]))

    def _add(self, end: End) -> None:
        if all(one.url is not end.url for one in self.for_bytes):
            self.for_bytes.append(end)

    def _check_what_is_kept(self, taker: Taker, call: Node) -> None:
        if taker.is_an_answer:
            self._port.warn(call, self._tables["in_an_answer"])
        for place in self._flow.reach(call).places if taker.reads else ():
            member = place.within(Kind.MEMBER, "object")
            if member and member.name not in taker.reads:
                raise CannotPortError(member, f"the code reads the download's {member.name}, which needs a server")

    def _close(self, gap: Gap, reach: Reach, is_markup: bool) -> None:
        """Accept a gap only where a framework that is on record takes what a function returns."""
        port, function = self._port, gap.at
        if gap.why is not GapKind.OPEN_CALLERS:
            raise CannotPortError(gap.at, "the URL goes where it cannot be followed")
        marks = (mark.get("callee") or mark for mark in function.all("decorator"))
        if any(resolves_to(port, mark, self._tables["routes"]) for mark in marks):
            self.need_a_url = True
            port.warn(function, self._tables["in_an_answer"])
            return
        returned = [one for one in reach.places if one.within(Kind.RETURN) and one.enclosing(Kind.FUNCTION) is function]
        if is_markup or not returned or not self._fills_a_gradio_image(function):
            raise CannotPortError(function, "the URL is returned to callers that cannot all be seen")
        gradio = self._tables["gradio"]
        for place in returned:
            if any(map(is_nothing, port.analysis.origins.of(place))):
                raise CannotPortError(place, "what is returned to Gradio may be no image")
            self._add(End(Taker((), "upload", write=gradio["write"], imports=gradio["imports"]), function, place))

    def _fills_a_gradio_image(self, function: Node) -> bool:
        """Whether only Gradio calls it, and each time for one image component."""
        port, gradio, reach = self._port, self._tables["gradio"], self._flow.reach(function)
        for event in (arrival.call for arrival in reach.arrivals):
            output = calls.keyword(event, "outputs") or next(iter(calls.positional(event)[2:]), None)
            output = output.children[0] if output and output.kind is Kind.LIST and len(output.children) == 1 else output
            is_named = output and output.kind is Kind.STRING and re.fullmatch(gradio["image"], output.name)
            is_an_image = is_named or resolves_to(port, output, gradio["image"])
            if not is_an_image or not resolves_to(port, event.get("callee"), gradio["events"]):
                return False
        return bool(reach.arrivals) and not reach.gaps and not self._flow.callers(function).calls


def is_only_tested(place: Node) -> bool:
    """Whether the code only asks if there is a value."""
    parent = place.parent
    if not parent or parent.kind is Kind.SWITCH:
        return False
    if place.slot == "option":
        return is_only_tested(parent)
    if parent.kind is Kind.COMPARE or parent.name in ("is", "is not"):
        return any(is_empty(one) for one in parent.children if one is not place)
    return place.slot == "test" or (parent.kind is Kind.OTHER and parent.name in _TESTING)


def is_empty(node: Node) -> bool:
    return is_nothing(node) or (node.kind is Kind.STRING and not node.name)


def _require_no_reading(place: Node, is_markup: bool) -> None:
    """The search passes over code that cuts a text up or prints it in a page, and a data URL would not suit that."""
    parent = place.parent
    is_handed_on = parent and place.slot != "key" and parent.kind in (*_HANDING_ON, Kind.TEMPLATE, Kind.MODULE)
    is_added_to_a_text = parent and parent.form == "update" and not is_markup
    if not is_only_tested(place) and (is_added_to_a_text or not is_handed_on):
        raise CannotPortError(place, "the code works with the text of the URL")


def _has(reach: Reach, arrival: Arrival) -> bool:
    return any(one.call is arrival.call and one.path == arrival.path for one in reach.arrivals)


def _text_before(part: Node) -> str:
    """The fixed text of a template or a sum of strings, up to this part."""
    earlier = [one for one in part.parent.children if one.start < part.start] if part.parent else []
    pieces = (piece for one in earlier for piece in one.walk(stop_at=(Kind.CALL, Kind.MEMBER)))
    return "".join(one.name if one.kind is Kind.STRING else "x" for one in pieces if one.kind is not Kind.TEMPLATE)


def _path_in(call: Node, place: Node) -> Path | None:
    """Where an expression stands among a call's arguments, if it is written there."""
    parent = place.parent
    if not parent or not call.contains(place):
        return None
    if parent is call:
        return (f"#{call.all('arg').index(place)}",) if place.slot == "arg" else None
    if parent.kind is Kind.PAIR and parent.parent:
        outer, step = () if parent.parent is call else _path_in(call, parent.parent), parent.name
    elif parent.kind is Kind.LIST:
        outer, step = _path_in(call, parent), str(parent.children.index(place))
    else:
        return None
    return None if outer is None else (*outer, step)


def state_set_by(call: Node) -> Node | None:
    """The `value` of React's `const [value, setValue] = useState()`, for a call of `setValue`."""
    callee = call.get("callee")
    for binding in scopes.bindings_of(callee) if callee else ():
        pattern = binding.within(Kind.LIST)
        if pattern and calls.is_state(pattern) and pattern.children[0] is not binding:
            return pattern.children[0]
    return None
