"""The history's summary as text: the histogram, and the tables by provider and by model."""

import math
from collections.abc import Iterator

from modelbump_tui.history.intervals import FEWEST_CASES, Share, Spread
from modelbump_tui.history.summary import CAVEATS, Group, Summary, Window
from modelbump_tui.reports.lines import styled, titled
from modelbump_tui.reports.tables import table
from modelbump_tui.text import phrases

_LONGEST_BAR = 20
_TOO_FEW = "too few"
_SPREAD_TITLES = ("CASES", "MEDIAN", "95% INTERVAL", "QUARTILES")
_SHARE_TITLES = {
    "late": "on or after the shutdown",
    "has_target": "with a target",
    "same_provider": "to the same provider",
    "recommendation_exact": "to the recommended model",
    "recommendation_same_line": "to another model of its line",
    "recommendation_no": "to neither",
    "tier_up": "to a higher tier",
    "tier_same": "to the same tier",
    "tier_down": "to a lower tier",
    "generation_up": "to a newer generation",
    "generation_same": "to the same generation",
    "generation_down": "to an older generation",
    "target_retiring_now": "to a model retired or retiring today",
    "target_already_announced": "to a model already under notice",
    "target_shut_down_before": "to a model already shut down",
    "ai_assisted": "marked as AI-assisted",
}


def histogram(summary: Summary) -> list[str]:
    overall = summary.overall
    if not overall.all.cases:
        return ["None of these left a model with a shutdown date, so none is early or late."]
    tallest = max(window.migrations.count for window in overall.windows)
    dated = {name: group for name, group in summary.providers.items() if group.all.cases}
    providers = dated if len(dated) > 1 else {}
    rows = (
        (
            _window_title(window),
            "█" * math.ceil(_LONGEST_BAR * window.migrations.count / tallest),
            f"{window.migrations.count:,}",
            *_share_cells(window.migrations),
            *(_percent(group.windows[index].migrations.share) for group in providers.values()),
        )
        for index, window in enumerate(overall.windows)
    )
    head = ("DAYS", "", "CASES", "SHARE", "95% INTERVAL", *(name.upper() for name in providers))
    titles, *lines = table(head, rows, right={2, 3, *range(5, len(head))})
    lines.insert([window.from_day for window in overall.windows].index(0), styled("  -- shutdown --", "red"))
    return [styled("Around the shutdown day", bold=True), titles, *lines]


def figures(summary: Summary) -> Iterator[list[str]]:
    everything = {"All providers": summary.overall} if len(summary.providers) > 1 else {}
    groups = everything | summary.providers
    yield _timing(groups)
    yield _model_lines(summary)
    yield _notice_periods(summary)
    yield _shares(groups)
    yield [f'"{_TOO_FEW}": with fewer than {FEWEST_CASES} cases there is no interval.', *CAVEATS]


def _timing(groups: dict[str, Group]) -> list[str]:
    rows = [
        (name if spread is group.all else "", title, *_spread_cells(spread))
        for name, group in groups.items()
        for title, spread in (("all", group.all), ("first per model", group.first), ("late only", group.late))
        if group.all.cases
    ]
    lines = table(("PROVIDER", "MIGRATIONS", *_SPREAD_TITLES), rows, right={2, 3})
    return titled("Days from shutdown (- before, + after)", lines)


def _model_lines(summary: Summary) -> list[str]:
    if not summary.overall.all.cases:
        return []
    least = phrases.count(summary.min_cases, "case")
    rows = (
        (line.model, line.provider, *_spread_cells(line.days_from_shutdown), *_share_cells(line.late))
        for line in summary.models
    )
    lines = table(("MODEL", "PROVIDER", *_SPREAD_TITLES, "LATE", "95% INTERVAL"), rows, right={2, 3, 6})
    return titled(f"Models with at least {least}", lines or ["  None. --min-cases lowers the limit."])


def _notice_periods(summary: Summary) -> list[str]:
    rows = (
        (
            *(period.model, period.provider, str(period.announced), str(period.shutdown)),
            *(f"{period.notice_days:,}", f"{period.notice_used.cases:,}", _percent(period.notice_used.median)),
        )
        for period in summary.notice_periods
    )
    head = ("MODEL", "PROVIDER", "ANNOUNCED", "SHUTDOWN", "DAYS", "CASES", "MEDIAN USED")
    title = "Notice periods (used: below 0% is before the notice, over 100% is after the shutdown)"
    return titled(title, table(head, rows, right={4, 5, 6}))


def _shares(groups: dict[str, Group]) -> list[str]:
    rows = []
    for name, group in groups.items():
        known = [(key, share) for key, share in group.shares.items() if share.cases]
        rows += [
            ("" if index else name, _SHARE_TITLES[key], f"{share.count:,} of {share.cases:,}", *_share_cells(share))
            for index, (key, share) in enumerate(known)
            # Beside the totals, a provider's empty rows would only add length.
            if share.count or not index or name == next(iter(groups))
        ]
    head = ("PROVIDER", "MIGRATIONS", "CASES", "SHARE", "95% INTERVAL")
    return titled("Shares, where the answer is known", table(head, rows, right={2, 3}))


def _window_title(window: Window) -> str:
    start, end = window.from_day, window.until_day
    if start is None:
        return f"over {-(end or 0)} before"
    if end is None:
        return f"{start} or more after"
    return f"{-start} to {1 - end} before" if start < 0 else f"{start} to {end - 1} after"


def _spread_cells(spread: Spread) -> tuple[str, str, str, str]:
    if spread.median is None or spread.quartiles is None:
        return "0", "-", "-", "-"
    interval = " to ".join(map(signed, spread.interval)) if spread.interval else _TOO_FEW
    return f"{spread.cases:,}", signed(spread.median), interval, " to ".join(map(signed, spread.quartiles))


def _share_cells(share: Share) -> tuple[str, str]:
    return _percent(share.share), " to ".join(map(_percent, share.interval)) if share.interval else _TOO_FEW


def _percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{round(fraction * 100):,}%"


def signed(days: float) -> str:
    return f"{days:+,g}" if days else "0"
