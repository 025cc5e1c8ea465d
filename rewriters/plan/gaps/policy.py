"""A gap is a doubt, unless a named assumption covers it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from registry.rules.rulebook import Action, Rule
from rewriters.analysis import Analysis
from rewriters.diagnostics import Assumption, Code, Diagnostic, Location, report
from rewriters.flow.evidence import Evidence, Search, Topic
from rewriters.flow.forward.unread import is_an_unread_default
from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.reach import Reach
from rewriters.flow.values import External
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft, Use
from rewriters.plan.gaps import ordinary_request
from rewriters.plan.gaps.left_behind import LeftBehind
from rewriters.plan.gaps.spelled import Spelled
from rewriters.plan.gaps.unparsed import unparsed_parts
from rewriters.plan.gaps.unread_files import UnreadFiles
from rewriters.plan.gaps.untraced_requests import UntracedRequests
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.unfollowed.by_name import is_sent_as_an_object
from rewriters.requests import destinations
from rewriters.requests.destinations import Destinations
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.requests.sinks import Sink

_MOST_NAMED = 3
_CODES = {
    GapKind.UNKNOWN_CALL: Code.UNKNOWN_CALLEE,
    GapKind.UNREAD_SYNTAX: Code.VALUE_LOST,
    GapKind.OPEN_CALLERS: Code.VALUE_LOST,
    GapKind.READ_BY_NAME: Code.VALUE_LOST,
    GapKind.NO_REQUEST: Code.REQUEST_UNSEEN,
    GapKind.UNPARSED_FILE: Code.FILE_UNPARSED,
    GapKind.LIMIT: Code.SEARCH_LIMIT,
}


class GapPolicy:
    def __init__(self, analysis: Analysis, old_ids: OldIdIndex, rulings: Rulings) -> None:
        self._analysis = analysis
        self._rulings = rulings
        self._untraced = UntracedRequests(analysis, rulings)
        self._left_behind = LeftBehind(analysis, old_ids)
        self._spelled = Spelled(analysis.recogniser)
        self._unread = UnreadFiles(analysis)

    def requests_to_guard(self, use: Use) -> list[Visit]:
        """The requests that the value is likely to reach unseen, and that its target would reject."""
        profile = self._analysis.rulebook.profile(use.names[1])
        return self._untraced.to_guard(use, profile.api) if profile else []

    def requests_at_risk(self, use: Use) -> list[Request]:
        """Some of the requests that the value may reach unseen, and that its target would reject."""
        profile = self._analysis.rulebook.profile(use.names[1])
        return self._untraced.at_risk(use, profile.api) if profile else []

    def is_in_doubt(self, use: Use) -> bool:
        """Whether the value is lost from sight, and its target may fail an ordinary request."""
        profile = self._analysis.rulebook.profile(use.names[1])
        return bool(profile and not profile.takes_ordinary_request and use.sighting.destinations.gaps_in_code)

    def judge(self, draft: Draft, evidence: Evidence) -> None:
        """Judge the search for each value, those behind each of its requests, and those in `evidence`."""
        for use in draft.uses:
            draft.add(use, self._of_the_value(draft, use))
            for file in self._unread.touched_by(use):
                draft.report(use, Code.FILE_UNREAD, Location(file.group or file.path or "./", 1), reason=file.reason)
            for visit in use.visits:
                draft.add(use, self._of_a_request(draft, use, visit))
        self.judge_searches(draft, evidence)
        for use in draft.one_use_per_move:
            self._of_dependents(draft, use, evidence)

    def judge_searches(self, draft: Draft, evidence: Evidence) -> None:
        for search, reach in evidence.searches.items():
            if search.question.topic is not Topic.DEPENDENTS:
                draft.add(draft.uses[0], self._of_a_search(draft, search, reach))

    def judge_together(self, drafts: Sequence[Draft]) -> None:
        self._untraced.warn_of_clashes([draft for draft in drafts if not draft.is_blocked])

    def _of_the_value(self, draft: Draft, use: Use) -> Iterator[Diagnostic]:
        """The value may reach a request that it was not followed to."""
        sighting = use.sighting
        if use.is_only_asked_about:
            return
        gaps = _uncovered(draft, sighting.destinations)
        gaps += unparsed_parts(sighting)
        # What a stopped search hides may be in plain sight, so no assumption about hidden code covers it.
        yield from _doubts(gap for gap in gaps if gap.stops_the_search)

        profile = self._analysis.rulebook.profile(use.names[1])
        if not profile:
            return  # the target itself is in doubt
        lost = [gap for gap in gaps if not gap.stops_the_search]
        is_in_sight = not gaps and Sink.STORES not in sighting.destinations.sinks
        if is_in_sight and is_an_unread_default(sighting.reach, self._analysis.origins):
            return
        comes_back = bool(use.possible_visits or use.relies_on) and Sink.STORES in sighting.destinations.sinks
        if not lost and not comes_back and all(visit.trail.is_guess for visit in sighting.visits):
            lost = [Gap(GapKind.NO_REQUEST, sighting.node)]
        to_the_same_target = (one for one in draft.uses if one.names[1] == use.names[1])
        planned = {visit.request.site for one in to_the_same_target for visit in one.visits}
        # For these, the doubt about the gap says more than a request of the repository's would, picked by chance.
        ends_elsewhere = bool(lost) and (self._is_a_key_unread(use) or self._is_only_given_to_libraries(use))
        may_be_anywhere = bool(lost) and (profile.takes_ordinary_request or not ends_elsewhere)
        objections = list(self._untraced.that_may_get(use, profile.api, may_be_anywhere, planned))
        if lost and not profile.takes_ordinary_request:
            pitfall = f"{use.new_text} {profile.pitfall}"
            objections += (one.with_details(pitfall=pitfall) for one in _doubts(lost, not is_sent_as_an_object(use)))
        elif lost:
            objections += ordinary_request.objections(use, profile.api, self._analysis)
            if not objections:
                draft.assumptions.add(Assumption.ORDINARY_REQUEST)
        yield from objections

    def _is_a_key_unread(self, use: Use) -> bool:
        """Whether it is a setting in a data file, under a key that no code spells."""
        sighting, code = use.sighting, (one for one in Family if one is not Family.DATA)
        pair = sighting.node.within(Kind.PAIR, "value")
        if not pair or sighting.document.family is not Family.DATA or sighting.reach.gaps or sighting.reach.arrivals:
            return False
        return pair.name.islower() and not self._analysis.project.holding(pair.name, *code)

    def _is_only_given_to_libraries(self, use: Use) -> bool:
        """Whether all its gaps are calls of imported packages, which take it as their model."""
        found, origins = use.sighting.destinations, self._analysis.origins
        takers = {one.call for one in found.strangers if one.path == ("model",)}
        lost_at = {one.at for one in found.gaps_in_code}
        if not lost_at or not lost_at <= takers or found.sinks - {Sink.SHOWS}:
            return False
        callees = [value for call in takers for value in origins.of(call.get("callee")) or [None]]
        return all(isinstance(one, External) and one.is_imported and not one.calls for one in callees)

    def _of_a_request(self, draft: Draft, use: Use, visit: Visit) -> Iterator[Diagnostic]:
        request = visit.request
        rules = self._rulings.rules(request, use.names, use.sighting.match.platform)
        objecting = [rule for rule in rules if rule.action is not Action.NOTE and not rule.still_accepted]
        facts = {"", *(name for rule in objecting for name in rule.when)}
        shared = (request.evidence, self._rulings.view(visit).evidence, self._analysis.clients.of(visit).evidence)
        for search, reach in [one for evidence in shared for one in evidence.searches.items()]:
            if search.question.topic is Topic.PARAMETERS:
                yield from self._of_parameters(draft, search, reach, request, objecting)
            elif search.question.fact in facts:
                yield from self._of_a_search(draft, search, reach)

    def _of_parameters(
        self, draft: Draft, search: Search, reach: Reach, request: Request, rules: Sequence[Rule]
    ) -> Iterator[Diagnostic]:
        """A model object or its options may be given a parameter out of sight."""
        if not (gaps := self._gaps_of(draft, reach)):
            return
        is_stopped = any(gap.stops_the_search for gap in gaps)
        givers = list(self._spelled.givers(request, _refused(rules, request), search.start, reach, is_stopped))
        yield from (report(Code.PARAMETER_ELSEWHERE, node, request, param=node.name) for node in givers)
        if not givers:
            draft.assumptions.add(Assumption.NOTHING_TO_FIND)

    def _of_a_search(self, draft: Draft, search: Search, reach: Reach) -> Iterator[Diagnostic]:
        question = search.question
        if question.topic is Topic.ALIASES:
            if reach.stop:
                yield from _doubts([reach.stop])
            elif reach.gaps or reach.arrivals:
                draft.assumptions.add(Assumption.UNCHANGED_OUT_OF_SIGHT)
        elif self._gaps_of(draft, reach):
            readers = list(islice(self._spelled.readers(question.field, search.start, reach), _MOST_NAMED))
            if not readers:
                draft.assumptions.add(Assumption.NOTHING_TO_FIND)
            elif question.topic is Topic.OPTION_READERS:
                yield report(Code.OPTIONS_LOST, *readers, search.start, param=question.field[0])
            else:
                field = (
                    f"the first item of its {question.field[0]}" if question.field[1:] else f"its {question.field[0]}"
                )
                yield report(Code.REPLY_LOST, *readers, search.start, field=field)

    def _of_dependents(self, draft: Draft, use: Use, evidence: Evidence) -> None:
        """The value, or the model that a reply names, may be tested or looked up out of sight."""
        alike = [one for one in draft.uses if one.whole_texts == use.whole_texts]
        is_lost = any(one.may_go_further for one in alike)
        is_kept = any(Sink.KEEPS in one.sighting.destinations.sinks for one in alike)
        lost_replies = {
            search: reach
            for search, reach in evidence.searches.items()
            if search.question.topic is Topic.DEPENDENTS and self._gaps_of(draft, reach)
        }
        if not is_lost and not is_kept and not lost_replies:
            return
        leftovers = self._left_behind.find(draft, use, evidence)
        if not is_lost:
            # The value itself is in sight, so only code that may be given a copy of it matters.
            family = use.sighting.document.family
            leftovers = [
                one
                for one in leftovers
                if one.subject
                and one.subject.document.family is family
                and (is_kept or self._may_get(one.subject, lost_replies))
            ]
        if not leftovers:
            draft.assumptions.add(Assumption.NOTHING_LEFT_BEHIND)
        self._left_behind.settle(draft, use, leftovers)

    def _may_get(self, subject: Node, lost_replies: Mapping[Search, Reach]) -> bool:
        """Whether it comes from code that reads the model of an object which may be one of these replies."""
        for search, reach in lost_replies.items():
            for reader in self._spelled.readers(search.question.field, search.start, reach):
                if self._analysis.flow.may_reach(reader, subject):
                    return True
        return False

    def _gaps_of(self, draft: Draft, reach: Reach) -> list[Gap]:
        return _uncovered(draft, destinations.of_object(reach, self._analysis.recogniser))


def _uncovered(draft: Draft, found: Destinations) -> list[Gap]:
    """Leave out what the two assumptions that hold for every search cover."""
    gaps = found.gaps_in_code
    if found.sinks:
        draft.assumptions.add(Assumption.KNOWN_SINK)
    if len(gaps) < len(found.gaps):
        draft.assumptions.add(Assumption.TEST_CODE)
    return gaps


def _doubts(gaps: Iterable[Gap], is_known_by_name: bool = True) -> Iterator[Diagnostic]:
    for gap in gaps:
        if gap.why is GapKind.UNPARSED_FILE:
            yield report(Code.FILE_UNPARSED, gap.at, trouble=gap.at.document.trouble)
        elif is_known_by_name and gap.at.document.family is Family.OTHER_CODE and not gap.stops_the_search:
            yield report(Code.REQUEST_BY_NAME, gap.at)
        else:
            yield report(_CODES[gap.why], gap.at)


def _refused(rules: Sequence[Rule], request: Request) -> frozenset[str]:
    """This library's keywords for the parameters that the rules may object to."""
    names = {name for rule in rules if rule.action is not Action.ADD for name in rule.params}
    names |= {
        name for rule in rules if rule.action is Action.PERSON for name, test in rule.when.items() if test == "set"
    }
    if "forces_tool" in names:
        names.add("tool_choice")
    keywords = (path[-1] for name in names for path in request.paths(name))
    return frozenset(one for one in keywords if len(one) > 1 and one.isidentifier())
