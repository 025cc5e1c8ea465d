"""Move the ID that a test expects along with the default, in the languages that are linked by name.

Their tests mostly see a value through JSON or a mock, where flow is lost. But a test that passes gets the old ID from
somewhere, so if it gives none itself and every other copy moves, it is about to get the new one.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from registry.patterns import lazy_pattern
from rewriters.diagnostics import Code
from rewriters.files.kinds import is_test, record_kind
from rewriters.flow.names import calls, scopes
from rewriters.languages.choose import writer_of
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft, Use
from rewriters.plan.test_code import assertions
from rewriters.plan.test_code.test_files import names_any, stems_of
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting

_NEGATED = lazy_pattern(r"(?i)(?:\b|_|should|assert|is|are|does)not(?:\b|_|be|eq|same|contain)|assert_ne\b|refute")
_ASKS_FOR_A_MEMBER = lazy_pattern(r"(?i)contain|include|has_?key|have_?key|assert_?(?:true|false)|be_?(?:true|false)")
_EXPECTED_COLUMN = lazy_pattern(r"(?i)want|expect")
_REPORTS_A_FAILURE = lazy_pattern(r"(?:Error|Fatal|Log)f?")
_REPLY = lazy_pattern(r"choices|stop_reason|finish_reason|\"usage")
_ABOUT_A_REPLY = lazy_pattern(r"(?i)resp|reply|result|completion")
_SETS_UP = lazy_pattern(r"(?i)constructor|initialize|set_?up|before|let!?$|subject|testmain|\w+initialize")


class _Outcome(Enum):
    MOVES = auto()
    STAYS = auto()
    UNCLEAR = auto()


def is_in_a_linked_test(sighting: Sighting) -> bool:
    return sighting.document.is_linked_by_name and _is_in_a_test(sighting)


class ExpectedDefaults:
    """For one fix and one of its old IDs."""

    def __init__(self, draft: Draft, use: Use, old_ids: OldIdIndex) -> None:
        self._draft = draft
        self._use = use
        own = [one for one in draft.uses if one.old_text == use.old_text]
        reaches = [one.sighting.reach for one in own]
        self._held = {node for reach in reaches for node in (*reach.places, *reach.passages)}
        self._stems = stems_of({*(node.document.path for node in self._held), *(edit.path for edit in draft.edits)})
        # A constant that is named after its model keeps its value, and only the code that chose it moves.
        moving = {one.sighting for one in own if not one.sighting.references} | {one for one, _ in draft.linked}
        copies = (one for one in old_ids.sightings if one.written.text == use.old_text and one not in moving)
        self._staying = [one for one in copies if not one.document.is_comment(one.start)]
        self._has_two_targets = len({one.new_text for one in own}) > 1

    def update(self) -> None:
        for one in filter(is_in_a_linked_test, self._staying):
            spots = _spots(one)
            outcomes = {self._outcome(spot, one) for spot in spots if _is_expected(spot)}
            if outcomes == {_Outcome.MOVES} and not any(map(_is_given, spots)) and not self._has_two_targets:
                self._move(one)
            elif outcomes - {_Outcome.STAYS} and not any(map(_is_given, spots)):
                self._draft.report(self._use, Code.TEST_EXPECTS_OLD, one)

    def _move(self, expected: Sighting) -> None:
        """The message of its failure goes with it."""
        use, check = self._use, expected.node.enclosing(Kind.BLOCK, Kind.FUNCTION) or expected.node
        messages = [one for one in self._staying if _is_a_message(one.node) and check.contains(one.node)]
        why = f"This asserts the value at {use.sighting.place}, which moves."
        for one in (expected, *messages):
            if all(one is not moved for moved, _ in self._draft.linked):
                writer = writer_of(one.document)
                self._draft.write(use, writer.replace_text(one.node, one.start, one.end, use.new_text or "", why))
                self._draft.linked.append((one, use))

    def _outcome(self, spot: Node, expected: Sighting) -> _Outcome:
        check = assertions.assertion_of(spot) or spot
        words = [
            calls.dotted(check),
            _call_around(spot),
            *(one.name for one in check.children if one.kind is Kind.NAME),
        ]
        if any(map(_NEGATED.search, words)):
            return _Outcome.STAYS
        is_held = any(node in self._held for node in check.walk())
        given = list(self._given_to(spot))
        inputs = [node for node in given if not _is_a_reply(node)]
        if inputs:
            is_apart = all(_is_in_a_case(node) and not assertions.bears_on(node, check) for node in inputs)
            return _Outcome.UNCLEAR if is_apart and is_held else _Outcome.STAYS
        if given and not is_held:  # only a fake reply names the model
            return _Outcome.STAYS if _ABOUT_A_REPLY.search(check.text) else _Outcome.UNCLEAR
        if expected.frame or expected.node.kind is not Kind.STRING:
            return _Outcome.UNCLEAR if is_held else _Outcome.STAYS
        sources = [one for one in self._staying if self._may_be_a_source(one, spot)]
        if not sources and not given:
            return _Outcome.MOVES
        is_equality = expected.is_whole and not _ASKS_FOR_A_MEMBER.search(calls.dotted(check) + _call_around(spot))
        # Objects are not told apart, so a field that holds the default may also hold what a file gives it.
        if is_held and is_equality and not any(one.role is Role.USE or _is_in_a_test(one) for one in sources):
            return _Outcome.MOVES
        is_near = is_held or self._use.may_go_further or names_any(spot.document.code.utf8, self._stems)
        return _Outcome.UNCLEAR if is_near or spot.document is self._use.sighting.document else _Outcome.STAYS

    def _given_to(self, spot: Node) -> Iterator[Node]:
        """Where the test case gives the old model to the code: by itself, by a helper, or by its class's setup."""
        case = _case_of(spot)
        yield from assertions.given_by_name(self._use, spot)
        own = (one for one in self._staying if one.document is spot.document and _is_in_a_test(one))
        for given in (node for one in own for node in _spots(one) if _is_given(node)):
            if case.contains(given):
                yield from [] if _are_other_rows(given, spot) else [given]
            elif not _is_in_a_case(given):
                yield from _ways_into(case, given)

    def _may_be_a_source(self, copy: Sighting, spot: Node) -> bool:
        """Whether a copy of the ID that stays may be what this assertion sees."""
        path, test = copy.document.path, spot.document
        if not _is_in_a_test(copy):
            return copy.role not in (Role.PROSE, Role.CONDITION) and not record_kind(path)
        if not copy.document.is_linked_by_name:  # a fixture, which may be read under any name
            return copy.role is not Role.PROSE
        shared = [node for node in _spots(copy) if _is_given(node) and not _is_in_a_case(node)]
        if copy.document is test or not shared:
            return False
        holders = (above for node in shared for above in node.ancestors())
        has_cases = any(map(assertions.is_a_case, copy.document.root.walk((Kind.FUNCTION,))))
        kinds = (Kind.CLASS,) if has_cases and shared[0].enclosing(Kind.CLASS) else (Kind.CLASS, Kind.FUNCTION)
        names = {one.name.encode() for one in holders if one.kind in kinds and one.name}
        return not names or names_any(test.code.utf8, names)


def _is_in_a_test(sighting: Sighting) -> bool:
    return sighting.role is Role.TEST or is_test(sighting.document.path)


def _spots(sighting: Sighting) -> list[Node]:
    """An object with the ID in it gives the ID where it is made, unless tests only compare with that object."""
    node, uses = sighting.node, assertions.spots_of(sighting.node)
    is_in_an_object = node.within(Kind.PAIR) or node.within(Kind.LIST)
    is_only_compared = all(map(assertions.is_expected, uses))
    return [node] if not uses or _is_an_expected_column(node) or (is_in_an_object and not is_only_compared) else uses


def _is_expected(spot: Node) -> bool:
    return not _is_a_message(spot) and (_is_an_expected_column(spot) or assertions.is_expected(spot))


def _is_given(spot: Node) -> bool:
    return not _is_an_expected_column(spot) and not _is_a_message(spot) and assertions.is_given(spot)


def _is_an_expected_column(spot: Node) -> bool:
    """As `want: "id"` in a table of test cases."""
    keys = (one.name for one in spot.ancestors() if one.kind is Kind.PAIR)
    return any(map(_EXPECTED_COLUMN.match, keys))


def _is_a_message(spot: Node) -> bool:
    call = spot.within(Kind.CALL, "arg")
    is_a_title = call is not None and calls.method_name(call) in ("it", "test", "describe", "context", "Run")
    return call is not None and (is_a_title or bool(_REPORTS_A_FAILURE.fullmatch(calls.method_name(call))))


def _is_a_reply(given: Node) -> bool:
    is_in_a_text = given.kind in (Kind.STRING, Kind.TEMPLATE) and _REPLY.search(given.text)
    return bool(is_in_a_text) or any(map(naming.is_a_reply, given.ancestors()))


def _call_around(spot: Node) -> str:
    return calls.dotted(spot.within(Kind.CALL, "arg"))


def _is_in_a_case(node: Node) -> bool:
    return any(map(assertions.is_a_case, node.ancestors()))


def _case_of(spot: Node) -> Node:
    cases = filter(assertions.is_a_case, spot.ancestors())
    return next(cases, None) or spot.function_or_file


def _are_other_rows(given: Node, expected: Node) -> bool:
    column = next((one for one in expected.ancestors() if _EXPECTED_COLUMN.match(one.name)), None)
    row = column.parent if column and column.kind is Kind.PAIR else None
    table = row.parent if row else None
    return row is not None and table is not None and table.contains(given) and not row.contains(given)


def _ways_into(case: Node, given: Node) -> Sequence[Node]:
    """The names by which a case gets at what a helper, a field or a setup method was given."""
    function, statement = given.enclosing(Kind.FUNCTION), given.enclosing(Kind.ASSIGN)
    target = statement.get("target") if statement and not function else None
    name = function.name if function else target.name if target else ""
    marks = [name, *map(calls.dotted, function.all("decorator") if function else ())]
    if not name or any(map(_SETS_UP.match, marks)):
        scope = (function or given).enclosing(Kind.CLASS, Kind.FUNCTION)
        return [given] if not scope or scope.contains(case) else []
    mentions = [one for one in case.document.around(name) if one.name == name and not scopes.binder(one)]
    by_helpers = (one for one in mentions if one.slot != "target" and not _is_in_a_case(one))
    onward = (one for one in by_helpers if one.enclosing(Kind.FUNCTION) is not function and one.start != given.start)
    return [one for one in mentions if case.contains(one)] or list(onward)
