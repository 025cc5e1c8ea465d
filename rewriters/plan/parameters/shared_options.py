"""An object of options that is written outside the call may have other readers, which must not break."""

from collections.abc import Iterator, Mapping, Sequence

from registry.rules.rulebook import Action
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic
from rewriters.files.kinds import is_test
from rewriters.flow.evidence import ALIASES, Evidence, Question, Topic
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Arrival, Path, Reach
from rewriters.flow.values import Unknown, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.parameters.edits import Touch
from rewriters.plan.parameters.step import Step
from rewriters.requests.entries import is_settings_object
from rewriters.requests.recognise import Visit

_STATEMENTS = (Kind.MODULE, Kind.CLASS, Kind.BLOCK)


def check(
    touch: Touch, made: Mapping[Node, Sequence[Step]], evidence: Evidence, analysis: Analysis
) -> Iterator[Diagnostic]:
    """`made` holds the steps of every call in the same fix."""
    step = touch.step
    loses_its_key = step.change.action in (Action.RENAME, Action.DROP)
    question = Question(Topic.OPTION_READERS, (touch.key,)) if loses_its_key else ALIASES
    for start in _objects(touch, analysis):
        if typed := _own_type(start, touch, evidence, analysis):
            yield step.report(Code.OPTIONS_TYPED, start, typed)
        for reach in _reaches(start, (touch.key,), question, evidence, analysis):
            readers = [node for node in (*reach.places, *reach.holders) if _reads_by_name(node, touch.key)]
            readers += [test for node in reach.passages if (test := _tests_for(node, touch.key))]
            if readers and loses_its_key:
                yield step.report(Code.OPTIONS_KEY_READ, *readers, start)
            for arrival in reach.arrivals:
                is_changed_alike = any(other.change.key == step.change.key for other in made.get(arrival.call, ()))
                if touch.key in arrival.path and not is_changed_alike and _would_suffer(arrival, touch, analysis):
                    yield step.report(Code.SHARED_OPTIONS, start, arrival.call)
        if loses_its_key:
            yield from _read_whole(touch, start, evidence.follow(start, (touch.key,), question))


def _read_whole(touch: Touch, start: Node, reach: Reach) -> Iterator[Diagnostic]:
    """Code that takes the object whole, in a file that spells the key, may count on it."""
    for node in filter(_is_taken_whole, reach.passages):
        is_compared = node.within(Kind.COMPARE) is not None
        texts = (one for one in node.document.around(touch.key) if one.kind is Kind.STRING)
        spelled = (one for one in texts if not start.contains(one) and (is_compared or one.slot != "key"))
        if text := next((one for one in spelled if one.parent and one.parent.kind not in _STATEMENTS), None):
            code = Code.MOCK_EXPECTS_OLD if is_test(node.document.path) else Code.OPTIONS_READ_WHOLE
            yield touch.step.report(code, node, text, start)
            return


def _is_taken_whole(node: Node) -> bool:
    spread = node.within(Kind.SPREAD)
    taker = spread.parent if spread else node.parent
    if not taker or taker.kind is Kind.CALL:
        return taker is not None and calls.method_name(taker) in ("format", "format_map", "keys", "entries", "list")
    if taker.kind is Kind.COMPARE:
        return taker.name not in ("in", "not in")
    if taker.kind is Kind.LOOP or taker.kind is Kind.INDEX:
        return node.slot in ("value", "object") and taker.slot != "target"
    return taker.kind in (Kind.OTHER, Kind.MEMBER) and taker.name in ("%", "keys", "items")


def _tests_for(node: Node, key: str) -> Node | None:
    test = node.within(Kind.COMPARE)
    is_for_key = test and test.name in ("in", "not in") and test.children[0].kind is Kind.STRING
    return test if test and is_for_key and test.children[0].name == key else None


def _objects(touch: Touch, analysis: Analysis) -> list[Node]:
    holder, request = touch.holder, touch.step.request
    if holder.kind not in (Kind.MAP, Kind.LIST, Kind.CALL):
        return nodes(analysis.origins.of(holder), Kind.MAP, Kind.CALL)
    is_own = any(call.contains(holder) for call in (request.call, *request.later_calls))
    # Keywords given to a function of the repository go nowhere but into its **kwargs.
    is_passed = holder.kind is Kind.CALL and nodes(analysis.origins.of(holder.get("callee")), Kind.FUNCTION, Kind.CLASS)
    return [] if is_own or is_passed else [holder]


def _own_type(start: Node, touch: Touch, evidence: Evidence, analysis: Analysis) -> Node | None:
    """A TypeScript type of the repository's that would refuse the object once it has changed."""
    if start.document.language != "typescript":
        return None
    reach = evidence.follow(start, (), ALIASES)
    annotations = [holder.parent.get("type") for holder in reach.holders if holder.parent]
    annotations += [
        one.get("type") for node in reach.places if (one := node.enclosing(Kind.FUNCTION)) and node.within(Kind.RETURN)
    ]
    for annotation in filter(None, annotations):
        named = analysis.origins.of(annotation) if annotation.kind is Kind.NAME else ()
        for shape in (annotation, *(value.node for value in named if isinstance(value, Unknown))):
            fields = {item.name: item for item in shape.children if item.kind is Kind.PAIR}
            is_closed = bool(fields) and len(fields) == len(shape.children) and "extends" not in _header(shape)
            if touch.step.change.action is Action.DROP:
                if touch.key in fields and not fields[touch.key].text.startswith(f"{touch.key}?"):
                    return shape
            elif is_closed and (touch.step.change.action is Action.RENAME or touch.key not in fields):
                return shape
    return None


def _header(shape: Node) -> str:
    return shape.document.code.slice(shape.parent.start, shape.start) if shape.parent and shape.slot == "value" else ""


def _reaches(start: Node, path: Path, question: Question, evidence: Evidence, analysis: Analysis) -> Iterator[Reach]:
    """The search goes on through an SDK's own settings objects."""
    pending = [(start, path)]
    for node, inside in pending:
        yield (reach := evidence.follow(node, inside, question))
        onward = ((one.call, one.path) for one in reach.arrivals if _is_wrapping(one.call, analysis))
        pending += [step for step in onward if step not in pending and len(step[1]) < 5]


def _is_wrapping(call: Node, analysis: Analysis) -> bool:
    return is_settings_object(call) and not analysis.recogniser.request(call)


def _reads_by_name(node: Node, key: str) -> bool:
    """Code that goes over every key, such as a logger, does not depend on this one."""
    if node.kind is Kind.CALL:
        return calls.is_getter(node) and calls.first_text(node) == key
    if node.kind is Kind.NAME and (statement := scopes.binder(node)):
        pair = (statement if statement.kind is Kind.PARAM else node).within(Kind.PAIR)
        is_field = statement.within(Kind.CLASS) is not None
        return pair.name == key if pair else (statement.kind is Kind.PARAM or is_field) and node.name == key
    return node.kind is Kind.MEMBER and node.name == key and node.slot != "target"


def _would_suffer(arrival: Arrival, touch: Touch, analysis: Analysis) -> bool:
    request = touch.step.request
    if arrival.call in (request.call, *request.later_calls) or _is_wrapping(arrival.call, analysis):
        return False
    other = analysis.recogniser.request(arrival.call)
    if not other:
        return not analysis.recogniser.sinks.of(arrival.call) and calls.method_name(arrival.call) != "keys"
    is_alike = other.library is request.library and other.api == request.api
    is_direct = not any(analysis.clients.of(Visit(other, arrival.trail)).platforms)
    return not (touch.step.change.rule.suits_older_models and is_alike and is_direct)
