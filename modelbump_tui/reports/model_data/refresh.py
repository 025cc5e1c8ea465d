"""What `registry update` changed, and what `registry status` says is in use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from modelbump_tui.config.model_data import Facts, data_age_warning
from modelbump_tui.reports.lines import paragraphs, section
from modelbump_tui.reports.model_data.models import as_json
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from registry.feeds.changes import Change
from registry.feeds.feed import Claim, Copy, catalogue
from registry.feeds.overlay import Conflict
from registry.load import bundled_registry
from registry.model import Calendar, Model, Severity, Status

if TYPE_CHECKING:
    from modelbump_tui.config.refresh import Refresh

_SHOWN = 20


def update_report(refresh: "Refresh", *, list_all: bool) -> str:
    """Every change of a date or a successor is listed. The long lists of lesser things are cut short."""
    ends, live, figures = [], [], []
    for change in refresh.changes:
        model = change.new
        if steps := list(_lifecycle_steps(change)):
            ends.append(f"{_title(model)}: {'; '.join(steps)}")
        if change.old is None and not steps:
            live.append(_title(model))
        if change.old and (steps := list(_figure_steps(change.old, model))):
            figures.append(f"{_title(model)}: {'; '.join(steps)}")
    # A disputed date matters more than a disputed successor.
    ordered = sorted(refresh.conflicts, key=lambda one: (one.subject, one.model.platform, one.claim.id))
    conflicts = list(dict.fromkeys(map(_conflict, ordered)))
    limit = None if list_all else _SHOWN
    changed = f"{phrases.count(len(refresh.changes), 'model')} changed" if refresh.changes else "No model changed"
    closing = [f"{changed}. The data is from {refresh.as_of}.", f"It is kept in {printable(str(refresh.place))}."]
    if refresh.damaged_store:
        closing.append(f"The file that was there was damaged, and is now {printable(str(refresh.damaged_store))}.")
    return paragraphs(
        section("Read", map(_copy_line, refresh.copies)),
        _listed("Retirements and successors", ends, None),
        _listed("New live models", live, limit),
        _listed("Prices and limits", figures, limit),
        _listed("Conflicts, where the known fact stays", conflicts, limit),
        closing,
    )


def status_report(facts: Facts, copies: Sequence[Copy], store: Path, calendar: Calendar, form: str) -> str:
    registry, read = facts.registry, {copy.feed: copy for copy in copies}
    tally = Counter(model.severity(calendar) for model in registry.models)
    counts = {severity.value: tally[severity] for severity in Severity if severity is not Severity.UNKNOWN}
    age = (calendar.today - registry.as_of).days
    feeds = [(feed, read.get(feed.id)) for feed in catalogue().feeds.values()]
    if form == "json":
        return as_json(
            registry,
            calendar,
            age_days=age,
            is_stale=data_age_warning(registry.as_of, calendar.today) is not None,
            bundled_as_of=bundled_registry().as_of,
            store=str(store),
            feeds=[
                {
                    "name": feed.name,
                    "url": feed.url,
                    "as_of": copy and copy.as_of,
                    "verified_on": copy and copy.verified_on,
                    "read_on": copy and copy.read_on,
                }
                for feed, copy in feeds
            ],
            models=len(registry.models),
            by_severity=counts,
            notices=len(facts.notices),
            warnings=facts.warnings,
        )
    platforms = phrases.count(len({model.platform for model in registry.models}), "platform")
    spread = ", ".join(f"{number:,} {severity.replace('_', ' ')}" for severity, number in counts.items())
    sources = [
        f"{feed.name}: " + (f"read on {copy.read_on}, {_dated(copy)}" if copy else "never read") for feed, copy in feeds
    ]
    return paragraphs(
        [
            f"The data is from {registry.as_of} ({phrases.when(-age)}).",
            f"{phrases.count(len(registry.models), 'model')} on {platforms}: {spread}.",
            f"{phrases.count(len(facts.notices), 'notice')} of retired APIs and SDKs.",
        ],
        section("Sources", [f"Bundled: dated {bundled_registry().as_of}", *sources]),
        [f"`modelbump registry update` keeps its results in {printable(str(store))}."],
    )


def _listed(title: str, items: list[str], limit: int | None) -> list[str]:
    shown = items[:limit]
    rest = [f"… and {len(items) - len(shown):,} more (--all lists them)"] if len(shown) < len(items) else []
    return section(f"{title} ({len(items):,})", [*shown, *rest])


def _dated(copy: Copy) -> str:
    if copy.verified_on:
        return f"last verified on {copy.verified_on}"
    return "with no day of verification" if copy.as_of else "undated, so it only adds facts"


def _copy_line(copy: Copy) -> str:
    left_out = f"; {phrases.count(copy.left_out, 'other record')} left out" if copy.left_out else ""
    name = catalogue().feeds[copy.feed].name
    return f"{name}: {phrases.count(len(copy.claims), 'record')}, {_dated(copy)}{left_out}"


def _title(model: Model) -> str:
    return f"{model.id} ({model.platform})"


def _end(fact: Model | Claim) -> str:
    if fact.shutdown:
        return f"{fact.shutdown}{' at the earliest' if fact.shutdown_is_earliest else ''}"
    return "gone" if fact.status is Status.GONE else "no date yet" if fact.status is Status.ANNOUNCED else "none"


def _lifecycle_steps(change: Change) -> Iterator[str]:
    old, new = change.old or Model(change.new.platform, change.new.id), change.new
    for label, was, now in (
        ("shutdown", _end(old), _end(new)),
        ("successor", ", ".join(old.successors) or "none", ", ".join(new.successors) or "none"),
    ):
        if was != now:
            yield f"{label} {was} → {now}" if change.old else f"{label} {now}"


def _figure_steps(old: Model, new: Model) -> Iterator[str]:
    for label, was, now in (
        ("input price", old.input_price, new.input_price),
        ("output price", old.output_price, new.output_price),
    ):
        if was != now:
            yield f"{label} {phrases.price(was)} → {phrases.price(now)}"
    for label, was, now in (
        ("context", old.context_tokens, new.context_tokens),
        ("output limit", old.max_output_tokens, new.max_output_tokens),
        ("dimensions", old.embedding_dims, new.embedding_dims),
    ):
        if was != now:
            yield f"{label} {f'{was:,}' if was else phrases.UNKNOWN} → {f'{now:,}' if now else phrases.UNKNOWN}"


def _conflict(conflict: Conflict) -> str:
    claim, model = conflict.claim, conflict.model
    if conflict.subject == "shutdown":
        ours, theirs = f"shutdown {_end(model)}", _end(claim)
    else:
        ours, theirs = f"successor {', '.join(model.successors) or 'none'}", ", ".join(claim.successors)
    return f"{claim.id} ({model.platform}): {ours}; {conflict.feed.name} says {theirs}, but {conflict.reason}"
