"""The diagnostics under each model of the scan's text report: work, then checks, then notes, and each cause once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from modelbump_tui.reports.lines import hanging, styled
from modelbump_tui.text.diagnostics import by_cause, is_check, places, says_as_much, some
from modelbump_tui.text.places import location, place_list, placed
from rewriters.diagnostics import Code, Diagnostic, Location, Rank
from rewriters.results import Finding

_BLOCKER, _MUST_DO, _CHECK, _NOTE, _AS_ABOVE = "Blocker", "Must do", "Check", "Note", "As above"
_COLOURS = {_BLOCKER: "magenta", _MUST_DO: "red", _CHECK: "yellow", _NOTE: None, _AS_ABOVE: None}
_LABEL_WIDTH = max(map(len, _COLOURS))


class DiagnosticLister:
    """It remembers what it has listed, since one fix can move several models and one cause can touch many."""

    def __init__(self, width: int | None) -> None:
        self._width = width
        self._listed: dict[Code, list[tuple[Diagnostic, str]]] = defaultdict(list)  # each with its model

    def lines(self, rows: Sequence[Finding]) -> Iterator[str]:
        """`rows` are the findings of one model or notice."""
        causes = by_cause(one for row in rows for one in row.diagnostics)
        own_places = set(map(location, rows))
        above: dict[str, list[Code]] = defaultdict(list)
        for cause in sorted(causes, key=lambda one: list(_COLOURS).index(_label(one))):
            if subject := self._listed_under(cause, own_places):
                above[subject].append(cause.code)
            else:
                self._listed[cause.code].append((cause, rows[0].title))
                yield self._line(_label(cause), _text(cause, rows, own_places))
        for subject, codes in above.items():
            yield self._line(_AS_ABOVE, f"Under {subject}: [{some(codes)}]")

    def _listed_under(self, cause: Diagnostic, own_places: set[Location]) -> str | None:
        """The model that had this cause already, at all the same places but the findings' own."""
        elsewhere = set(cause.places) - own_places
        for said, subject in self._listed[cause.code]:
            if said.at == cause.at and elsewhere <= set(said.places) and says_as_much(said, cause):
                return subject
        return None

    def _line(self, label: str, text: str) -> str:
        colour = _COLOURS[label]
        return hanging(f"      {styled(label.ljust(_LABEL_WIDTH), colour, dim=not colour)}  ", text, self._width)


def _label(diagnostic: Diagnostic) -> str:
    if diagnostic.rank is Rank.BLOCKER:
        return _BLOCKER
    if diagnostic.is_work:
        return _MUST_DO
    return _CHECK if is_check(diagnostic) else _NOTE


def _text(cause: Diagnostic, rows: Sequence[Finding], own_places: set[Location]) -> str:
    """Its places are left out when they are just the rows, and the rows are named when it concerns only some."""
    where = places(cause)
    text = placed(cause.message, () if set(where) == own_places else where)
    concerned = [location(row) for row in rows if any(says_as_much(cause, one) for one in row.diagnostics)]
    if cause.rank > Rank.NOTE and set(concerned) != own_places and not set(concerned) <= set(where):
        text += f" Concerns {place_list(concerned)}."
    return f"{text} [{cause.code}]"
