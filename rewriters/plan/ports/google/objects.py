"""Follow a client, model object, chat or reply, also through the holders that the general search does not enter."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Arrival, Attribute, Path, Reach
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.images.ends import state_set_by
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import lost_reply
from rewriters.requests import destinations


@dataclass
class Followed:
    places: list[Node] = field(default_factory=list)
    patterns: list[Node] = field(default_factory=list)  # those that take it apart
    gaps: list[Gap] = field(default_factory=list)  # without the calls of its own methods
    strangers: list[Arrival] = field(default_factory=list)

    @property
    def members(self) -> list[Node]:
        return [one.parent for one in self.places if one.slot == "object" and one.parent]


def follow(port: Port, start: Node, path: Path = ()) -> Followed:
    """Where the object at `path` inside `start` goes."""
    found, pending = Followed(), [(start, path)]
    for node, inside in pending:
        reach = port.analysis.flow.reach(node, inside)
        ends = destinations.of_object(reach, port.analysis.recogniser)
        bridges = list(_bridges(port, reach))
        pending += (one for one in dict.fromkeys((to, way) for _, to, way in bridges) if one not in pending)
        texts = [port.analysis.flow.reach(one) for one in reach.places if _makes_text(one)]
        seen_to = {at for at, _, _ in bridges} | {gap.at for text in texts for gap in text.gaps}
        seen_to |= {one.call for text in texts for one in text.arrivals}
        seen_to |= {
            call for call in (one.within(Kind.CALL, "arg") for one in reach.places) if call and _only_asks(call)
        }
        found.places += (one for one in reach.places if not any(one in text.places for text in texts))
        found.patterns += (one for one in reach.holders if one.kind is Kind.MAP)
        found.gaps += (gap for gap in ends.gaps_in_code if gap.stops_the_search or gap.at not in seen_to)
        found.strangers += (one for one in ends.strangers if one.call not in seen_to)
    found.places = list(dict.fromkeys(found.places))
    own_calls = {one.parent for one in found.members if one.slot == "callee"}
    found.gaps = [gap for gap in found.gaps if gap.stops_the_search or gap.at not in own_calls]
    return found


def _bridges(port: Port, reach: Reach) -> Iterator[tuple[Node, Node, Path]]:
    """Each place where the search ended, with where the value turns up again."""
    for arrival in reach.arrivals:
        call = arrival.call
        if state := state_set_by(call):
            yield from ((call, use, arrival.path[1:]) for use in scopes.uses_of(state))
        elif calls.dotted(call.get("callee")) in ("Promise.race", "Promise.any"):
            yield call, call, arrival.path[2:]
    for holder in reach.holders:
        if holder.kind is Kind.INDEX:  # as in `chats[user] = ...`
            reads = (gap.at for gap in reach.gaps if gap.at.kind is Kind.INDEX and gap.at.slot != "target")
            yield from ((one, one, ()) for one in reads if _name_of_owner(one) == _name_of_owner(holder))
        elif is_of_a_session(holder):
            yield from ((holder.get("object") or holder, one, ()) for one in _reads_of_the_session(port, holder))


def _name_of_owner(access: Node) -> str:
    return (access.get("object") or access).name


def is_of_a_session(node: Node) -> bool:
    """As `st.session_state.chat` is, which Streamlit keeps from one run of the script to the next."""
    return node.kind is Kind.MEMBER and _name_of_owner(node) == "session_state"


def _reads_of_the_session(port: Port, slot: Node) -> Iterator[Node]:
    project = port.analysis.project
    for document in project.documents(project.holding("session_state", Family.PYTHON)):
        for node in () if project.applications.are_apart(document.path, port.at.path) else document.around(slot.name):
            read = node.parent if node.slot == "key" and node.parent else node
            if is_of_a_session(read) and read.name == slot.name and read.slot != "target":
                yield read


def _makes_text(place: Node) -> bool:
    return place.kind is Kind.CALL and calls.dotted(place.get("callee")) in ("str", "String")


def _only_asks(call: Node) -> bool:
    """The port checks the name that is asked for, as it checks a read."""
    asked = calls.positional(call)[1:]
    return calls.dotted(call.get("callee")) == "hasattr" and all(one.kind is Kind.STRING for one in asked)


def members_of(port: Port, made: Node, what: str) -> list[Node]:
    """Each `object.member` of a client or model object. `require_no_other_calls` finds those past a gap."""
    return _members(follow(port, made), what)


def members_of_a_chat(port: Port, start: Node) -> list[Node]:
    """Many libraries send messages, so a call past a gap could not be told from theirs."""
    found = follow(port, start)
    members = _members(found, "a chat")
    project, family = port.analysis.project, start.document.family
    gaps = [gap for gap in found.gaps if gap.why is not GapKind.UNKNOWN_CALL]  # `_members` has judged those
    for name in port.facts.tables["sends"] if gaps else ():
        for document in project.documents(project.holding(name, family)):
            named = (one for one in document.around(name) if one.kind is Kind.MEMBER and one.name == name)
            if not project.applications.are_apart(document.path, port.at.path) and not set(named) <= set(members):
                raise CannotPortError(gaps[0].at, "a chat goes where it cannot be followed")
    return members


def _members(found: Followed, what: str) -> list[Node]:
    """A library that is given one of the application's own objects does not call what that holds."""
    lost = [one.call for one in found.strangers if not any(isinstance(step, Attribute) for step in one.path[1:])]
    unknown = [gap.at for gap in found.gaps if gap.why is GapKind.UNKNOWN_CALL]
    lost += (call for call in unknown if _is_given_one(call, found.places))
    if lost := lost or [gap.at for gap in found.gaps if gap.stops_the_search]:
        raise CannotPortError(lost[0], f"{what} is given to code that cannot be seen")
    if found.patterns:
        raise CannotPortError(found.patterns[0], f"{what} is taken apart by a pattern")
    return found.members


def _is_given_one(call: Node, places: list[Node]) -> bool:
    return any((argument.get("value") or argument) in places for argument in call.all("arg"))


def whole_reply(port: Port, call: Node, path: Path = ()) -> Followed:
    """A port needs every reader, so a gap ends it."""
    found = follow(port, call, path)
    if found.gaps:
        raise lost_reply(found.gaps[0])
    return found
