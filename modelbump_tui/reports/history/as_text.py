"""The history for a person: a timeline, its figures, and what is still exposed."""

from modelbump_tui.history.migration import Migration
from modelbump_tui.history.study import Study
from modelbump_tui.reports.history.figures import figures, histogram, signed
from modelbump_tui.reports.lines import data_date, paragraphs, styled
from modelbump_tui.reports.tables import table
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable

_SHORT_COMMIT = 8
_LONGEST_ID = 60


def history_text(study: Study) -> str:
    if study.migrations:
        past = [_timeline(study), histogram(study.summary), *figures(study.summary)]
    else:
        past = [[styled("No migrations found.", bold=True)]]
    return paragraphs(*past, _exposed(study), _closing(study))


def _timeline(study: Study) -> list[str]:
    several = len(study.repositories) > 1
    rows = (
        (
            str(one.date),
            one.repo if several else "",
            one.commit[:_SHORT_COMMIT],
            phrases.shortened(one.from_model, _LONGEST_ID),
            phrases.shortened(one.to_model or "(removed)", _LONGEST_ID),
            "-" if one.days_from_shutdown is None else signed(one.days_from_shutdown),
            _remarks(one),
        )
        for one in study.migrations
    )
    title = styled(phrases.count(len(study.migrations), "migration"), bold=True)
    return [
        f"{title}  DAYS counts from the old model's shutdown: - before, + after",
        *table(("DATE", "REPO", "COMMIT", "FROM", "TO", "DAYS", "NOTES"), rows, right={5}),
    ]


def _remarks(migration: Migration) -> str:
    troubles = {
        "target already shut down": migration.target_shut_down_before,
        "target already under notice": migration.target_already_announced,
        "target since given notice": migration.target_retiring_now,
    }
    remarks = {
        "recommended": migration.follows_recommendation == "exact",
        "other provider": migration.same_provider is False,
        next((text for text, holds in troubles.items() if holds), ""): any(troubles.values()),
        "AI-assisted": migration.ai_assisted,
    }
    return ", ".join(text for text, holds in remarks.items() if holds)


def _exposed(study: Study) -> list[str]:
    several = len(study.repositories) > 1
    rows = [
        (
            repository.history.name if several else "",
            one.first.subject,
            one.first.platform or "",
            phrases.finding_deadline(one.first),
            f"{one.uses:,}",
            one.first.place,
        )
        for repository in study.repositories
        for one in repository.exposed or ()
    ]
    lines = table(("REPO", "MODEL", "PROVIDER", "DEADLINE", "USES", "FIRST AT"), rows, right={4})
    if rows:
        lines.append("  Run `modelbump fix` to review them.")
    elif any(repository.exposed is not None for repository in study.repositories):
        doubt = ", as far as old data can tell" if study.data_warning else ""
        lines.append(f"  No retired or retiring model is in use{doubt}.")
    for repository in study.repositories:
        name = printable(repository.history.name)
        if repository.exposed is None:
            lines.append(f"  {name} has no work tree, so it was not scanned.")
        elif repository.files_skipped:
            skipped = phrases.count(repository.files_skipped, "file")
            lines.append(f"  Skipped {skipped} in {name}. `modelbump scan` says which.")
    return [styled("Still exposed today", bold=True), *lines]


def _closing(study: Study) -> list[str]:
    commits = phrases.count(sum(one.history.commits for one in study.repositories), "commit")
    names = [one.history.name for one in study.repositories]
    where = names[0] if len(names) == 1 else f"{len(names):,} repositories"
    limits = (f" ({study.rev})" if study.rev else "") + (f" since {study.since}" if study.since else "")
    lines = [printable(f"Read {commits} in {where}{limits}.")]
    if study.retired_by:
        others = phrases.count(len(study.found) - len(study.migrations), "migration")
        lines.append(f"Only models shut down by {study.retired_by} count, which leaves out {others}.")
    warnings = study.shallow_warnings
    if study.unreadable:
        warnings.append(f"Could not read {', '.join(one.path for one in study.unreadable)}.")
    return [*lines, *(styled(text, "yellow") for text in warnings), *data_date(study.registry_as_of, study.today)]
