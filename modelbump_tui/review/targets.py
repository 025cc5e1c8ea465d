"""The models that a fix could move to, and what each would make of it."""

from collections.abc import Container, Iterable
from dataclasses import replace

from modelbump_tui.review.session import Workbench
from registry.compare import Candidate
from registry.model import Model
from registry.records import record
from rewriters.options import InputError
from rewriters.results import Fix, FixKind

# Trials take time, so of a whole model's fixes only this many are tried in advance.
MOST_TRIED = 50


@record
class Option:
    name: str
    model: Model | None  # None for a typed ID
    note: str


class TargetSearch:
    def __init__(self, bench: Workbench, fix: Fix, model: Model) -> None:
        """`model` is one of those that `fix` moves."""
        self.fix = _led_by(fix, model)
        self.move = self.fix.moves[0]
        others = (other for other in bench.review.plan.fixes if other.id != fix.id and model in models_of(other))
        self.siblings = (self.fix, *(_led_by(other, model) for other in others))
        models = models_of(fix)
        self.next_model = models[(models.index(model) + 1) % len(models)] if len(models) > 1 else None
        self._bench = bench
        self._trials: dict[tuple[str, str], Fix | str] = {}
        cheapest = {name for one in fix.diagnostics for name in one.detail("cheaper")}
        self._options = [
            Option(one.name, one.model, _note(one, cheapest)) for one in bench.survey.candidates(self.move)
        ]
        if self.current and all(option.name != self.current for option in self._options):
            self._options.append(Option(self.current, self.move.new, "typed"))

    @property
    def current(self) -> str | None:
        return target_of(self.fix)

    def options(self, query: str) -> list[Option]:
        """Those that have every word of the query, then the query itself as an ID."""
        words = query.casefold().split()
        found = [option for option in self._options if all(word in option.name.casefold() for word in words)]
        if exact := [option for option in found if [option.name.casefold()] == words]:
            return [*exact, *(option for option in found if option not in exact)]
        return [*found, Option(query.strip(), None, "as typed")] if len(words) == 1 else found

    def result(self, fix: Fix, name: str) -> Fix | str | None:
        """The fix with that target, or why it cannot have it. None until it has been tried."""
        return fix if target_of(fix) == name else self._trials.get((fix.id, name))

    def untried(self, wanted: Iterable[tuple[Fix, str]]) -> tuple[Fix, str] | None:
        return next((pair for pair in wanted if self.result(*pair) is None), None)

    def try_out(self, fix: Fix, name: str) -> None:
        """Slow."""
        try:
            tried = self._bench.survey.trial(fix, name, self._bench.review.planned.choices)
            self._trials[fix.id, name] = _led_by(tried, self.move.old)
        except InputError as error:
            self._trials[fix.id, name] = str(error)


def _note(candidate: Candidate, cheapest: Container[str]) -> str:
    if candidate.is_recommended:
        return "recommended"
    return "cheapest" if candidate.name in cheapest else "same line" * candidate.is_same_line


def models_of(fix: Fix) -> list[Model]:
    """Those whose target can be chosen."""
    return list(dict.fromkeys(move.old for move in fix.moves)) if fix.kind is FixKind.MODEL else []


def _led_by(fix: Fix, model: Model) -> Fix:
    """A trial moves a fix's first model, so the one in question is put first."""
    if fix.moves[0].old == model:
        return fix
    findings = sorted(fix.findings, key=lambda finding: finding.registry_id != model.id)
    return replace(fix, findings=tuple(findings), moves=tuple(sorted(fix.moves, key=lambda move: move.old != model)))


def target_of(fix: Fix) -> str | None:
    move = fix.moves[0]
    return move.new.id if move.new else move.new_id
