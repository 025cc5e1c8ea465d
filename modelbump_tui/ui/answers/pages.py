"""The pages of the answers' screen. Prompts and answers are untrusted, and reach it only through `plain`."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from textual.content import Content

from modelbump_tui.text import comparing, phrases
from modelbump_tui.ui.blocks import BLANK, Block, paragraph, section
from modelbump_tui.ui.diff import differences
from modelbump_tui.ui.look import BAD, CAUTION, DOT, GOOD, MUTED, WHY, plain
from rewriters.masking.masks import masked_text
from rewriters.verify.compare.answers import Answer, in_one_spelling
from rewriters.verify.compare.changes import WORD, Fault, Verdict
from rewriters.verify.compare.prompts import conversation
from rewriters.verify.compare.result import Compared, Comparison

VERDICT_STYLES = {
    Verdict.BROKEN: BAD,
    Verdict.FAILED: BAD,
    Verdict.CHANGED: CAUTION,
    Verdict.DIFFERS: CAUTION,
    Verdict.VARIES: "$text-secondary",
    Verdict.REWORDED: MUTED,
    Verdict.UNPAIRED: "$text-accent",
    Verdict.SAME: GOOD,
}
_REMOVED, _ADDED = "underline on $error 22%", "underline on $success 22%"
_PIECE = re.compile(rf"(?:{WORD.pattern}) ?|.", re.S)
_LONGEST = 20_000  # characters of one text
_MOST_MARKED = 0.6  # where a larger share differs, marks would only hinder reading
_SPACE = plain(" ")


def first_run(request: Compared) -> int:
    """The one that best shows what the list says of the request."""
    runs, known = request.runs, {_shown(one) for one in request.runs.old}
    order = [(not runs.faults(one), _shown(one) in known) for one in runs.new]
    return order.index(min(order))


def question(request: Compared) -> str:
    """The start of the last thing that the model was told, on one line."""
    turns = conversation(request.trial.call.fields)
    return " ".join(masked_text(turns[-1][1][:1000]).split())[:200] if turns else ""


def side_by_side(request: Compared, run: int) -> list[Block]:
    """Where one model has fewer runs, its last stands in."""
    runs, move = request.runs, request.trial.move
    old, new = (side[min(run, len(side) - 1)] if side else None for side in (runs.old, runs.new))
    recorded = plain(" recorded", MUTED) if request.is_old_gone and old else Content()
    left = [plain(move.old.shown, "bold") + recorded, _facts(request, old), Content()]
    right = [plain(move.new.shown, f"bold {GOOD}"), _facts(request, new), Content()]
    before, after = (_PIECE.findall(_shown(one)) if one else [] for one in (old, new))
    spans = _marked_spans(before, after)
    left += _lines(before, [one[:2] for one in spans], _REMOVED) if old else [plain(_no_answer(request), MUTED)]
    right += _lines(after, [one[2:] for one in spans], _ADDED)
    pairs = zip_longest(left, right, fillvalue=Content())
    return [Block(one, beside=Block(other, _SPACE)) for one, other in pairs]


def prompt_page(request: Compared) -> list[Block]:
    blocks = []
    for role, said in conversation(request.trial.call.fields):
        blocks += [paragraph(role, f"bold {WHY}"), *map(paragraph, _fit(said).split("\n")), BLANK]
    return [*blocks[:-1], *section("For the new model", WHY, request.trial.changes)]


def table_page(result: Comparison) -> list[Block]:
    blocks = [paragraph(comparing.headline(result), "bold")]
    blocks += [paragraph(one, CAUTION) for one in comparing.unfinished(result)]
    for table in result.tables:
        blocks += [BLANK, paragraph(comparing.title(table), f"bold {WHY}"), paragraph(_row("", "old", "new"), MUTED)]
        blocks += [paragraph(_row(*one)) for one in comparing.rows(table)]
        blocks += [paragraph(one, MUTED) for one in comparing.remarks(table)]
    blocks += section("Skipped", CAUTION, comparing.skipped(result.skipped))
    return [*blocks, BLANK, paragraph(comparing.HOW_TO_READ, MUTED)]


def _row(name: str, old: str, new: str) -> str:
    return f"{name:<20}{old:>14}{new:>14}"


def _no_answer(request: Compared) -> str:
    return "The model is gone, and its answer was not recorded." if request.is_old_gone else "It was not asked."


def _facts(request: Compared, answer: Answer | None) -> Content:
    if answer is None:
        return Content()
    facts = [plain(fault, f"bold {BAD}") for fault in request.runs.faults(answer)]
    if answer.output_tokens is not None and Fault.ERROR not in request.runs.faults(answer):
        facts.append(plain(phrases.count(answer.output_tokens, "token"), MUTED))
    return DOT.join([*facts, *([plain(f"{answer.seconds:.1f} s", MUTED)] if answer.seconds else [])])


def _shown(answer: Answer) -> str:
    calls = (f"Calls {one.name} {in_one_spelling(one.arguments, indent=2)}" for one in answer.calls)
    return _fit("\n".join(filter(None, [answer.error, in_one_spelling(answer.text, indent=2), *calls])))


def _fit(text: str) -> str:
    rest = f"\n… and {len(text) - _LONGEST:,} more characters" if text[_LONGEST:] else ""
    return masked_text(text[:_LONGEST]).replace("\r\n", "\n") + rest


def _marked_spans(before: list[str], after: list[str]) -> list[tuple[int, int, int, int]]:
    spans = differences([one.rstrip(" ") for one in before], [one.rstrip(" ") for one in after])
    differing = sum(b - a + d - c for a, b, c, d in spans)
    return spans if before and after and differing <= _MOST_MARKED * len(before + after) else []


def _lines(pieces: Sequence[str], spans: Sequence[tuple[int, int]], style: str) -> Iterator[Content]:
    marked = {index for start, end in spans for index in range(start, end)}
    line: list[Content] = []
    for index, piece in enumerate([*pieces, "\n"]):
        if piece == "\n":
            yield Content.assemble(*line)
            line = []
        elif index in marked:
            word = piece if index + 1 in marked else piece.rstrip(" ")
            line += [plain(word, style), plain(piece[len(word) :])]
        else:
            line.append(plain(piece))
