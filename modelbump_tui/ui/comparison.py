"""What the target picker says about one model, set against the old one."""

from collections import Counter
from collections.abc import Sequence

from modelbump_tui.review.targets import MOST_TRIED
from modelbump_tui.text import phrases
from modelbump_tui.ui.blocks import BLANK, Block, labelled, paragraph
from modelbump_tui.ui.cards import card, cards
from modelbump_tui.ui.diff import CONTEXT_LINES
from modelbump_tui.ui.look import CAUTION, MUTED, WHY
from modelbump_tui.ui.pages import pages_of
from registry.compare import compare
from registry.model import Calendar, Model
from rewriters.results import Fix, Plan, Safety

_GENERATIONS = {-1: "older generation", 0: "same generation", 1: "newer generation"}


def facts(old: Model, new: Model | None, calendar: Calendar) -> list[Block]:
    if new is None:
        return labelled(
            "Warning", CAUTION, ["▲ The registry does not know this ID, nor its price, limits or end date."]
        )
    change = compare(old, new)
    prices = f"{_price(old.input_price, new.input_price)} in · {_price(old.output_price, new.output_price)} out"
    context, output = (
        _limit(old.context_tokens, new.context_tokens),
        _limit(old.max_output_tokens, new.max_output_tokens),
    )
    standing = [
        f"{phrases.old_to_new(change.old_tier or phrases.UNKNOWN, change.new_tier)} tier" if change.new_tier else "",
        "" if change.generation_change is None else _GENERATIONS[change.generation_change],
        _end(new, calendar),
    ]
    return [
        *labelled("Price", WHY, [prices]),
        *labelled("Limits", WHY, [f"{context} context · {output} output"]),
        *labelled("Model", WHY, [" · ".join(filter(None, standing))]),
        *labelled("Warning", CAUTION, [" ".join(f"▲ {text}" for text in change.warnings)] if change.warnings else []),
    ]


def tally(results: Sequence[Fix | str | None]) -> list[Block]:
    """What a target makes of all of a model's fixes, as far as they have been tried."""
    levels = Counter(result.safety for result in results if isinstance(result, Fix))
    parts = [f"{levels[safety]:,} {safety}" for safety in Safety if levels[safety]]
    if left := len(results) - levels.total():
        parts.append(f"{left:,} {'not tried' if len(results) > MOST_TRIED else 'being tried'}")
    return labelled("Fixes", WHY, [", ".join(parts)])


def outcome(plan: Plan, fix: Fix, *, has_room: bool) -> list[Block]:
    """The fix as it would be. Another target may edit a file that the plan does not hold: that one is only named."""
    unseen = [path for path in fix.paths if path not in plan.sources]
    files = [] if unseen else pages_of(plan, fix).listings(0, CONTEXT_LINES if has_room else 0)
    blocks = labelled("Edits", WHY, [", ".join(fix.paths), *fix.request_changes] if unseen else [])
    for listing in files:
        blocks += [paragraph(listing.path, "bold")] if len(files) > 1 else []
        blocks += listing.blocks(split=False)
    if files and (more := len(pages_of(plan, fix).parts) - len(files)):
        blocks.append(paragraph(f"and {more:,} more parts, which the review shows", MUTED))
    if not fix.edits:
        return [*cards(fix.diagnostics), BLANK, *blocks]
    if fix.safety is Safety.REVIEW and fix.diagnostics:
        return [*card(fix.diagnostics, 0), *blocks, *cards(fix.diagnostics, 1)]
    return [*blocks, *cards(fix.diagnostics)]


def _end(model: Model, calendar: Calendar) -> str:
    if not model.shutdown:
        return phrases.model_deadline(model, model.severity(calendar), calendar.today)
    return f"ends {model.shutdown}{' or later' if model.shutdown_is_earliest else ''}"


def _price(old: float | None, new: float | None) -> str:
    rise = f" ({new / old - 1:+.0%})" if old and new is not None and new != old else ""
    return phrases.old_to_new(phrases.price(old), phrases.price(new)) + rise


def _limit(old: int | None, new: int | None) -> str:
    return phrases.old_to_new(phrases.tokens(old), phrases.tokens(new))
