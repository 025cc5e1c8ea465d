"""What `verify` found on a new branch, for the pull request text, the terminal and the last screen."""

from collections.abc import Callable, Iterator, Sequence

from modelbump_tui.git.outcome import Draft, Verified
from modelbump_tui.reports.markdown import code, prose, row, table_head
from modelbump_tui.text import phrases, verifying
from modelbump_tui.text.diagnostics import some
from modelbump_tui.text.places import placed
from rewriters.diagnostics import Diagnostic, Rank
from rewriters.masking.masks import masked_command
from rewriters.results import Fix
from rewriters.verify.tally import Requests

_UNFINISHED = "Not verified: the command did not finish."
_MOST_ITEMS = 20


def headline(verified: Verified) -> str:
    return verifying.headline(verified.result) if verified.result else _UNFINISHED


def items(
    verified: Verified, draft: Draft, spell: Callable[[str], str] = str, say: Callable[[str], str] = str
) -> list[str]:
    """Each refusal and warning, and what was not covered. `spell` writes a name, and `say` a sentence."""
    if not (result := verified.result):
        return []
    found = [
        placed(say(one.message), verifying.places(one), spell) + _origin(_fixes_behind(one, requests, draft), spell)
        for requests in result.requests
        for one in requests.diagnostics
        if one.rank is not Rank.NOTE
    ]
    found += (f"Not judged: {say(one)}" for one in verifying.not_judged(result))
    more = [f"And {len(found) - _MOST_ITEMS:,} more, which {spell('modelbump verify')} lists."]
    unreached = [f"No request reached {some((one.model for one in result.unreached), spell=spell)}."]
    return [
        *found[:_MOST_ITEMS],
        *(more if found[_MOST_ITEMS:] else []),
        *(unreached if result.unreached else []),
        *map(say, [*verifying.advice(result), *result.warnings]),
    ]


def markdown(verified: Verified, draft: Draft) -> Iterator[str]:
    """Paragraphs that name models, parameters and places, and nothing that a request said."""
    where = "in a fresh checkout of this branch" if verified.in_worktree else "on this branch"
    local = ", with uncommitted changes that are not part of it" if verified.with_local_changes else ""
    ran = f"{code(masked_command(verified.command))} ran under {code('modelbump verify')} {where}{local}."
    yield f"**{headline(verified)}** {ran} {verifying.JUDGED_BY}"
    if requests := verified.result.requests[:_MOST_ITEMS] if verified.result else ():
        rows = (row([code(one.name), code(one.api), f"{one.count:,}", one.verdict]) for one in requests)
        yield "\n".join([table_head(["Model", "API", "Requests", "Verdict"]), *rows])
    if listed := items(verified, draft, code, prose):
        yield "\n".join(f"- {one}" for one in listed)


def _fixes_behind(diagnostic: Diagnostic, requests: Requests, draft: Draft) -> list[Fix]:
    """Those that brought in the request's model. If some of them edit the diagnostic's file, only those."""
    moving = [
        fix
        for fix in draft.fixes
        if any(requests.name == move.new_id or (move.new and move.new == requests.model) for move in fix.moves)
    ]
    paths = {one.path for one in verifying.places(diagnostic)}
    return [fix for fix in moving if paths.intersection(fix.paths)] or moving


def _origin(fixes: Sequence[Fix], spell: Callable[[str], str]) -> str:
    if not fixes:
        return ""
    moves = some(dict.fromkeys(phrases.move_title(fix.moves[0], spell) for fix in fixes), 2)
    places = some((fix.lead.place for fix in fixes), 3, spell)
    return f" It comes from {'the fix' if len(fixes) == 1 else 'one of the fixes'} {moves} at {places}."
