"""What `modelbump explain` prints. docs/codes.md is generated in the same groups."""

from modelbump_tui.reports.lines import hanging, paragraphs, styled
from registry.records import record
from rewriters.diagnostics import Assumption, Code, Rank
from rewriters.diagnostics.explanations import explain_assumption, explain_code
from rewriters.diagnostics.kinds import KNOWN_WORK

ASSUMPTIONS_MEAN = "Where a search loses sight of something, this condition stands in for a doubt."


@record
class Group:
    """The codes that usually ask the same of a person."""

    title: str
    rank: Rank
    effect: str

    @property
    def codes(self) -> list[Code]:
        return [code for code in Code if group_of(code) is self]


_BLOCKERS = Group("Blockers", Rank.BLOCKER, "Something fails and has no edit, so the fix is `manual`.")
_WORK = Group("Doubts that name work", Rank.DOUBT, "The edits are not enough, so the fix is `review`.")
_CHECKS = Group("Doubts to check", Rank.DOUBT, "Something is unknown, so the fix is `review`.")
_TO_DOS = Group("To-dos", Rank.TO_DO, "Something is left to do. The fix's safety does not change.")
_NOTES = Group("Notes", Rank.NOTE, "Something is good to know. The fix's safety does not change.")
GROUPS = (_BLOCKERS, _WORK, _CHECKS, _TO_DOS, _NOTES)


def group_of(code: Code) -> Group:
    if code.rank is Rank.DOUBT:
        return _WORK if code in KNOWN_WORK else _CHECKS
    return {Rank.BLOCKER: _BLOCKERS, Rank.TO_DO: _TO_DOS, Rank.NOTE: _NOTES}[code.rank]


def explanation(name: Code | Assumption, width: int | None) -> str:
    if isinstance(name, Assumption):
        parts = {"Assumes": explain_assumption(name), "Effect": ASSUMPTIONS_MEAN}
    else:
        explained, rank = explain_code(name), f"{name.rank.label}. {group_of(name).effect}"
        parts = {"Means": explained.means, "To settle": explained.settle, "Usual rank": rank}
    return paragraphs([styled(name, bold=True), *_columns(parts, width)])


def index(width: int | None) -> str:
    blocks = [
        [styled(group.title, bold=True), *_columns({code: explain_code(code).means for code in group.codes}, width)]
        for group in GROUPS
    ]
    assumptions = _columns({one: explain_assumption(one) for one in Assumption}, width)
    hint = "`modelbump explain CODE` also says how to settle one."
    return paragraphs(*blocks, [styled("Assumptions", bold=True), *assumptions], [hint])


def _columns(rows: dict[str, str], width: int | None) -> list[str]:
    longest = max(map(len, rows), default=0)
    return [hanging(f"  {name:{longest}}  ", text, width) for name, text in rows.items()]
