"""What a comparison found."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from registry.records import record
from registry.replay import bundled_replay
from rewriters.verify.compare import figures
from rewriters.verify.compare.changes import Change, Runs, Verdict, change_of
from rewriters.verify.compare.costs import price_of
from rewriters.verify.compare.moving import Move
from rewriters.verify.compare.places import first_found
from rewriters.verify.compare.planning import Trial
from rewriters.verify.compare.replaying import MOST_RUNS, Replay
from rewriters.verify.compare.stopping import Stop


@record
class Compared:
    """One request."""

    trial: Trial
    runs: Runs
    change: Change
    is_old_gone: bool  # so its answers, if it has any, are the recorded ones


@record
class Table:
    move: Move
    requests: int
    old: figures.Figures
    new: figures.Figures
    from_recording: int  # the requests whose baseline is a recorded answer
    without_baseline: int  # those whose old model is gone, and whose answer was not recorded
    changes: Mapping[str, int]  # the number of requests that each change was made to


@record
class Comparison:
    requests: tuple[Compared, ...]  # the most changed first
    tables: tuple[Table, ...]
    skipped: Mapping[str, int]
    runs: int
    made: int  # this and the next two count calls
    reused: int
    left: int
    spent: float
    budget: float
    stop: Stop | None
    file: Path
    is_at_the_providers: bool

    @property
    def verdicts(self) -> dict[Verdict, int]:
        return Counter(one.change.verdict for one in self.requests)

    @property
    def passed(self) -> bool:
        """A change is for a person to judge, and does not fail."""
        return bool(self.requests) and not self.stop and not self.verdicts.keys() & {Verdict.BROKEN, Verdict.FAILED}


def comparison_of(replay: Replay) -> Comparison:
    found = [one for trial in replay.plan.trials if (one := _compared(trial, replay))]
    by_move = defaultdict(list)
    for one in found:
        by_move[one.trial.move].append(one)
    return Comparison(
        requests=tuple(sorted(found, key=lambda one: (list(Verdict).index(one.change.verdict), -one.change.distance))),
        tables=tuple(_table(move, requests) for move, requests in by_move.items()),
        skipped=replay.plan.skipped,
        runs=replay.runs,
        made=replay.made,
        reused=replay.reused,
        left=len(replay.pending),
        spent=replay.spent,
        budget=replay.budget,
        stop=replay.stop,
        file=replay.saved.path,
        is_at_the_providers=all(one.new.destination.is_the_providers for one in replay.plan.trials),
    )


def _compared(trial: Trial, replay: Replay) -> Compared | None:
    """None for a request that the new model has not been asked."""
    old, new = replay.answers(trial.old), replay.answers(trial.new)
    is_gone = trial.old is None or (not old and (trial.old.url, trial.old.side.name) in replay.missing)
    asks_for_json = bool(first_found(trial.call.body, bundled_replay().apis[trial.call.api].asks_for_json))
    runs = Runs(trial.recorded[:MOST_RUNS] if is_gone else tuple(old), tuple(new), asks_for_json)
    return Compared(trial, runs, change_of(runs), is_gone) if new else None


def _table(move: Move, requests: list[Compared]) -> Table:
    runs = [one.runs for one in requests]
    return Table(
        move=move,
        requests=len(requests),
        old=figures.of_old(runs, price_of(move.old.model)),
        new=figures.of_new(runs, price_of(move.new.model)),
        from_recording=sum(one.is_old_gone and bool(one.runs.old) for one in requests),
        without_baseline=sum(one.is_old_gone and not one.runs.old for one in requests),
        changes=Counter(change for one in requests for change in one.trial.changes),
    )
