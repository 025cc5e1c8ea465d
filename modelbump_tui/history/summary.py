"""What a list of migrations adds up to: how late, by provider and by model, and to what."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from modelbump_tui.history.intervals import Share, Spread, share, spread
from modelbump_tui.history.migration import Migration
from modelbump_tui.text.phrases import UNKNOWN
from registry.model import Model

CAVEATS = (
    "Recommendations are today's. The provider may have named another successor at the time.",
    "Tiers come from the models' names, not from any measure of quality.",
)
_EDGES = (None, -180, -90, -30, 0, 30, 90, 180, 365, None)


def _is(value: str | None, wanted: str) -> bool | None:
    return None if value is None else value == wanted


def _is_late(migration: Migration) -> bool | None:
    """The shutdown day itself is late, as it is `retired` in a scan."""
    return None if migration.days_from_shutdown is None else migration.days_from_shutdown >= 0


_QUESTIONS: dict[str, Callable[[Migration], bool | None]] = {
    "late": _is_late,
    "has_target": lambda one: one.to_model is not None,
    "same_provider": lambda one: one.same_provider,
    "recommendation_exact": lambda one: _is(one.follows_recommendation, "exact"),
    "recommendation_same_line": lambda one: _is(one.follows_recommendation, "same_line"),
    "recommendation_no": lambda one: _is(one.follows_recommendation, "no"),
    "tier_up": lambda one: _is(one.tier_change, "up"),
    "tier_same": lambda one: _is(one.tier_change, "same"),
    "tier_down": lambda one: _is(one.tier_change, "down"),
    "generation_up": lambda one: _is(one.generation_change, "up"),
    "generation_same": lambda one: _is(one.generation_change, "same"),
    "generation_down": lambda one: _is(one.generation_change, "down"),
    "target_retiring_now": lambda one: one.target_retiring_now,
    "target_already_announced": lambda one: one.target_already_announced,
    "target_shut_down_before": lambda one: one.target_shut_down_before,
    "ai_assisted": lambda one: one.ai_assisted,
}


@dataclass(frozen=True)
class Window:
    from_day: int | None  # included
    until_day: int | None  # not included
    migrations: Share


@dataclass(frozen=True)
class Group:
    migrations: int
    all: Spread  # of days from shutdown, like the next two
    first: Spread
    late: Spread
    notice_used: Spread
    windows: tuple[Window, ...]
    shares: dict[str, Share]


@dataclass(frozen=True)
class NoticePeriod:
    provider: str
    model: str
    announced: date
    shutdown: date
    notice_days: int
    notice_used: Spread


@dataclass(frozen=True)
class ModelLine:
    provider: str
    model: str
    days_from_shutdown: Spread
    late: Share


@dataclass(frozen=True)
class Summary:
    min_cases: int
    overall: Group
    providers: dict[str, Group]
    notice_periods: tuple[NoticePeriod, ...]
    models: tuple[ModelLine, ...]


def summarise(migrations: Sequence[Migration], min_cases: int) -> Summary:
    by_provider: dict[str, list[Migration]] = defaultdict(list)
    by_model: dict[Model, list[Migration]] = defaultdict(list)
    for migration in migrations:
        by_provider[migration.old.platform if migration.old else UNKNOWN].append(migration)
        if migration.old:
            by_model[migration.old].append(migration)
    models = sorted(by_model, key=lambda model: (model.platform, model.shutdown or date.max, model.id))
    lines = (_model_line(model, by_model[model]) for model in models)
    return Summary(
        min_cases,
        _group(migrations),
        {name: _group(by_provider[name]) for name in sorted(by_provider)},
        tuple(filter(None, (_notice_period(model, by_model[model]) for model in models))),
        tuple(line for line in lines if line.days_from_shutdown.cases >= min_cases),
    )


def left_model_retired_by(migration: Migration, day: date) -> bool:
    return bool(migration.old and migration.old.shutdown and migration.old.shutdown <= day)


def _group(migrations: Sequence[Migration]) -> Group:
    days = _days(migrations)
    windows = (
        Window(start, end, share((start is None or start <= day) and (end is None or day < end) for day in days))
        for start, end in pairwise(_EDGES)
    )
    return Group(
        migrations=len(migrations),
        all=spread(days),
        first=spread(_days(_firsts(migrations))),
        late=spread(_days(filter(_is_late, migrations))),
        notice_used=_notice_used(migrations),
        windows=tuple(windows),
        shares={name: share(map(question, migrations)) for name, question in _QUESTIONS.items()},
    )


def _firsts(migrations: Sequence[Migration]) -> Iterable[Migration]:
    """Each repository's first dated move from each model, so that a long clean-up counts once."""
    firsts: dict[tuple[str, Model | None], Migration] = {}
    for migration in sorted(migrations, key=lambda one: one.date):
        if migration.days_from_shutdown is not None:
            firsts.setdefault((migration.repo, migration.old), migration)
    return firsts.values()


def _days(migrations: Iterable[Migration]) -> list[int]:
    return [one.days_from_shutdown for one in migrations if one.days_from_shutdown is not None]


def _notice_used(migrations: Iterable[Migration]) -> Spread:
    return spread(one.notice_used for one in migrations if one.notice_used is not None)


def _notice_period(model: Model, migrations: Sequence[Migration]) -> NoticePeriod | None:
    if not (model.announced and model.shutdown):
        return None
    days = (model.shutdown - model.announced).days
    return NoticePeriod(model.platform, model.id, model.announced, model.shutdown, days, _notice_used(migrations))


def _model_line(model: Model, migrations: Sequence[Migration]) -> ModelLine:
    return ModelLine(model.platform, model.id, spread(_days(migrations)), share(map(_is_late, migrations)))
