"""Wording that the screen, the reports and the commit messages share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date

from registry.compare import compare
from registry.model import Model, Severity
from rewriters.diagnostics.wording import listed
from rewriters.results import Finding, Fix, FixKind, Move, Skipped

UNKNOWN = "unknown"
SAFE_MEANS = '"safe" means that the request stays valid. It says nothing about the quality of the answers.'
_IDS_IN_A_TITLE = 3

REJECTED_TITLE = "REJECTED REQUESTS"
SEVERITY_TITLES = {
    Severity.RETIRED: "RETIRED",
    Severity.RETIRING_SOON: "RETIRING SOON",
    Severity.DEPRECATED: "DEPRECATED",
    Severity.ACTIVE: "ACTIVE",
    Severity.UNKNOWN: "UNKNOWN",
}


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`count(2, "fix", "fixes")` is "2 fixes"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def fix_count(number: int) -> str:
    return count(number, "fix", "fixes")


def when(days_left: int) -> str:
    """Such as "in 20 days", "today" or "249 days ago"."""
    if days_left == 0:
        return "today"
    days = count(abs(days_left), "day")
    return f"in {days}" if days_left > 0 else f"{days} ago"


def deadline(days_left: int | None, severity: Severity, *, earliest: bool | None = False) -> str:
    """Such as "shut down 249 days ago" or "shuts down in 20 days"."""
    if days_left is None:
        return {
            Severity.RETIRED: "shut down, date unknown",
            Severity.ACTIVE: "no shutdown announced",
            Severity.UNKNOWN: "not in the registry",
        }.get(severity, "deprecated, no shutdown date yet")
    if earliest:
        # The provider promised only not to shut it down before this day.
        if days_left > 0:
            return f"shuts down {when(days_left)} at the earliest"
        return f"may be shut down: its earliest date {'was' if days_left else 'is'} {when(days_left)}"
    return f"{'shuts' if days_left > 0 else 'shut'} down {when(days_left)}"


def finding_deadline(finding: Finding) -> str:
    """An SDK is not shut down: it goes on running without support."""
    days = finding.days_left
    if finding.kind != "sdk":
        return deadline(days, finding.severity, earliest=finding.shutdown_is_earliest)
    if days is None:
        return "deprecated, no end of support announced"
    return f"support {'ends' if days > 0 else 'ended'} {when(days)}"


def model_deadline(model: Model, severity: Severity, today: date) -> str:
    """`deadline`, and whether the ID goes on answering."""
    phrase = deadline(model.days_left(today), severity, earliest=model.shutdown_is_earliest)
    if not model.still_answers:
        return phrase
    return f"{phrase}; another model {'now answers' if severity is Severity.RETIRED else 'will answer'} under this ID"


def sentence(phrase: str) -> str:
    """With a capital first letter. Only for phrases that do not begin with an ID or a path."""
    return phrase[:1].upper() + phrase[1:]


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def move_title(move: Move, spell: Callable[[str], str] = str) -> str:
    return f"{spell(move.old_id)} → {spell(move.new_id)}" if move.new_id else spell(move.old_id)


def distinct_moves(fixes: Iterable[Fix]) -> list[Move]:
    """One for each old and new model, in the first of the ways that the repository spells them."""
    distinct: dict[object, Move] = {}
    for move in (move for fix in fixes for move in fix.moves if move.new_id):
        distinct.setdefault(move_key(move), move)
    return list(distinct.values())


def move_key(move: Move) -> tuple[str, str, str | None]:
    """The same for every spelling of a move."""
    return move.old.platform, move.old.id, move.new.id if move.new else move.new_id


def replacement_title(moves: Iterable[Move], longest: int) -> str:
    """Such as "Replace a and b with c", as the repository spells them. Of three or more, it names those that fit."""
    by_target: dict[str | None, list[str]] = defaultdict(list)
    for old, new in dict.fromkeys((move.old_id, move.new_id) for move in moves):
        by_target[new].append(old)
    *others, last = (f"{listed(olds)} with {new}" for new, olds in by_target.items())
    whole = f"Replace {', '.join(others)}, and {last}" if others else f"Replace {last}"
    old_ids = list(dict.fromkeys(old for olds in by_target.values() for old in olds))
    if len(whole) <= longest or len(old_ids) <= 2:
        return whole
    for most in range(min(len(old_ids), _IDS_IN_A_TITLE), 0, -1):
        rest = len(old_ids) - most
        title = f"Replace {listed([*old_ids[:most], *([count(rest, 'more model')] if rest else [])])}"
        if len(title) <= longest:
            break
    return title


def rejected_count(number: int) -> str:
    return count(number, "rejected request")


def rejected_requests(findings: Iterable[Finding]) -> int:
    """A call that two of its models reject has two findings, and is one request to repair."""
    return len({(one.path, one.line, one.column) for one in findings if one.is_rejected})


def repair_title(repairs: Sequence[Fix], longest: int) -> str:
    """Such as "Repair 2 requests that a and b reject". Where the models do not fit, it only counts."""
    models = list(dict.fromkeys(finding.subject for fix in repairs for finding in fix.findings))
    requests = "a request" if len(repairs) == 1 else count(len(repairs), "request")
    title = f"Repair {requests} that {listed(models)} {'rejects' if len(models) == 1 else 'reject'}"
    return title if len(title) <= longest else f"Repair {rejected_count(len(repairs))}"


def fix_title(fix: Fix) -> str:
    """Such as "app/llm.py:14 old → new"."""
    if fix.kind is FixKind.IGNORE:
        return f"{fix.lead.place} {fix_action(fix)}"
    return f"{fix.lead.place} {move_title(fix.moves[0]) if fix.moves else fix.lead.title}"


def fix_action(fix: Fix) -> str:
    """Such as "change old to new"."""
    if fix.kind is FixKind.IGNORE:
        return f"ignore {'that ' * fix.lead.is_rejected}{fix.lead.title}"
    if fix.is_a_repair:
        return f"repair the request, since {fix.lead.title}"
    if fix.is_only_a_port:
        return f"port the code that uses {fix.lead.subject}"
    steps = dict.fromkeys(f"{move.old_id} to {move.new_id}" for move in fix.moves if move.new_id)
    return f"change {', and '.join(steps) or fix.lead.subject}"


def check_verdict(status: int | None) -> str:
    if status is None:
        return "did not finish"
    if status < 0:
        return f"was ended by signal {-status}"
    return f"failed with exit code {status}" if status else "passed"


def price(dollars: float | None) -> str:
    """Cents always, and further digits only where they say something."""
    if dollars is None:
        return UNKNOWN
    whole, _, fraction = f"{dollars:.4f}".partition(".")
    return f"${whole}.{fraction.rstrip('0').ljust(2, '0')}"


def tokens(number: int | None) -> str:
    if number is None:
        return UNKNOWN
    if number >= 999_500:
        return f"{round(number / 1_000_000, 2):g}M"
    return f"{round(number / 1000)}k" if number >= 1000 else str(number)


def price_change(move: Move) -> str:
    """Such as "$0.25 → $1.00 in · $1.25 → $5.00 out", in dollars per million tokens."""
    old, new = move.old, move.new
    sides = {
        "in": old_to_new(price(old.input_price), price(new.input_price if new else None)),
        "out": old_to_new(price(old.output_price), price(new.output_price if new else None)),
    }
    return " · ".join(f"{text} {side}" for side, text in sides.items() if text != UNKNOWN) or f"price {UNKNOWN}"


def context_change(move: Move) -> str:
    """Such as "128k → 1.05M context", or "200k context" when it stays."""
    change = old_to_new(tokens(move.old.context_tokens), tokens(move.new.context_tokens if move.new else None))
    return f"context {UNKNOWN}" if change == UNKNOWN else f"{change} context"


def tier_change(move: Move) -> str | None:
    """Such as "large → small", or "small" when it stays. None unless both are known."""
    if move.new is None:
        return None
    tiers = compare(move.old, move.new)
    return old_to_new(tiers.old_tier, tiers.new_tier) if tiers.old_tier and tiers.new_tier else None


def cost_and_tier(move: Move) -> str:
    tier = tier_change(move)
    return cost_line(move) + (f" · {tier} tier" if tier else "")


def cost_line(move: Move) -> str:
    """Price and context size on one line, with the unit."""
    prices = price_change(move)
    return f"{prices}{' per million tokens' if '$' in prices else ''} · {context_change(move)}"


def old_to_new(old: str, new: str) -> str:
    return old if old == new else f"{old} → {new}"


def not_read(skipped: Sequence[Skipped]) -> str:
    """What qualifies a result that would otherwise be clean."""
    return f"{count(len(skipped), 'file')} that may hold a use could not be read in full"
