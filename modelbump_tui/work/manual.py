"""Manual fixes as jobs for a person. Fixes that one cause blocks are one job, since one change settles them all."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import by_cause, has_same_cause, is_check, message, places, says_as_much, some
from modelbump_tui.text.places import location, place_list, placed
from registry.records import record
from rewriters.diagnostics import Code, Diagnostic, Location
from rewriters.results import Finding, Fix, Safety

_TITLES_NAMED = 4


@record
class ManualJob:
    fixes: tuple[Fix, ...]  # the most urgent first
    diagnostics: tuple[Diagnostic, ...]  # those of all its fixes, each cause once and the most serious first
    repeats: frozenset[Diagnostic] = frozenset()  # the steps that stand earlier in the same list of work

    @property
    def findings(self) -> list[Finding]:
        return [finding for fix in self.fixes for finding in fix.findings]

    @property
    def steps(self) -> list[Diagnostic]:
        """Everything that is known to need a change."""
        return [one for one in self.diagnostics if one.is_work]

    @property
    def checks(self) -> list[Diagnostic]:
        return [one for one in self.diagnostics if is_check(one)]

    @property
    def guides(self) -> list[Diagnostic]:
        """The provider's instructions. The other notes tell of a change that has not been made, and can wait."""
        return [one for one in self.diagnostics if one.code is Code.MIGRATION_GUIDE]

    def heading(self, name: Callable[[str], str] = str, prose: Callable[[str], str] = str) -> str:
        """Its places, then each "old → new", rejected request or notice. `name` spells a place or an ID."""
        titles = [phrases.move_title(move, name) for fix in self.fixes for move in fix.moves]
        titles += [prose(fix.lead.title) for fix in self.fixes if not fix.moves]
        return f"{place_list(map(location, self.findings), name)}: {some(titles, _TITLES_NAMED)}"

    def item(self, one: Diagnostic, name: Callable[[str], str] = str, prose: Callable[[str], str] = str) -> str:
        """One of its diagnostics, as it reads below the heading."""
        return placed("As above." if one in self.repeats else prose(message(one)), self._places_of(one), name)

    @property
    def sentence(self) -> str:
        """The job and all its steps in one paragraph, which can be read alone."""
        whole = replace(self, repeats=frozenset())
        return " ".join([f"{self.heading()}.", *map(whole.item, (*self.steps, *self.guides))])

    def _places_of(self, diagnostic: Diagnostic) -> tuple[Location, ...]:
        is_in_heading = set(diagnostic.places) == set(map(location, self.findings))
        return () if is_in_heading and diagnostic not in self.repeats else places(diagnostic)


def manual_jobs(fixes: Iterable[Fix], after: Iterable[Diagnostic] = ()) -> Iterator[ManualJob]:
    """The jobs, in the order of their first fixes. `after` is the work that is listed before them."""
    listed = list(after)
    for group in _by_blocker(fix for fix in fixes if fix.safety is Safety.MANUAL):
        # The job's heading says which model goes to which, so one message can speak of them all.
        diagnostics = by_cause((one for fix in group for one in fix.diagnostics), across_models=True)
        steps = [one for one in diagnostics if one.is_work and places(one)]
        repeats = (one for one in steps if any(said.at == one.at and says_as_much(said, one) for said in listed))
        yield ManualJob(tuple(group), tuple(diagnostics), frozenset(repeats))
        listed += steps


def _by_blocker(fixes: Iterable[Fix]) -> list[list[Fix]]:
    groups: list[list[Fix]] = []
    for fix in fixes:
        if group := next((group for group in groups if _has_same_blocker(group[0], fix)), None):
            group.append(fix)
        else:
            groups.append([fix])
    return groups


def _has_same_blocker(one: Fix, other: Fix) -> bool:
    return bool(one.diagnostics and other.diagnostics) and has_same_cause(one.diagnostics[0], other.diagnostics[0])
