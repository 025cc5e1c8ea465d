"""Make a test for a constant that keeps the old ID admit the new model too, in Python and JavaScript."""

from rewriters.diagnostics import Code
from rewriters.flow.backward.origins import Origins
from rewriters.flow.values import nodes
from rewriters.languages.document import LINKED_BY_IMPORT, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.guards import is_plain
from rewriters.scan.conditions import Test

_EQUALITIES = ("==", "===", "!=", "!==")


def widen(draft: Draft, use: Use, constant: Node, new: str) -> bool:
    """`new` is the code for the new model. False unless the constant is compared with the moving value."""
    test = constant.within(Kind.COMPARE)
    if not test or test.name not in _EQUALITIES or len(test.children) != 2 or test in draft.widened:
        return False
    subject = next(one for one in test.children if one is not constant)
    is_written = test.document.family in LINKED_BY_IMPORT
    if not is_written or subject not in use.sighting.reach.places or not is_plain(subject) or not is_plain(constant):
        return False
    why = f"What this does for {use.old_text} is done for the model that takes its place."
    draft.edits.append(test.document.edit(test.start, test.end, _admitting(test, subject, constant.text, new), why))
    draft.widened.add(test)
    draft.report(use, Code.COMPARISON_WIDENED, test)
    return True


def admits_only_the_old(test: Test, use: Use, origins: Origins) -> bool:
    """Whether it is a test of equality or membership that the old ID passes as it is written, and the new one fails."""
    if test.how != "==" and not (test.how == "in" and test.is_inside):
        return False
    values = tuple(value for one in test.against for value in origins.of(one))
    items = tuple(value for listed in nodes(values, Kind.LIST) for one in listed.children for value in origins.of(one))
    texts, (old, new) = {one.name for one in nodes((*values, *items), Kind.STRING)}, use.whole_texts
    return old in texts and new not in texts


def _admitting(test: Node, subject: Node, old: str, new: str) -> str:
    is_negated = test.name.startswith("!")
    if test.document.family is Family.PYTHON:
        return f"{subject.text} {'not in' if is_negated else 'in'} ({old}, {new})"
    both = f"{test.text} {'&&' if is_negated else '||'} {subject.text} {test.name} {new}"
    return both if test.parent and test.parent.name == "if_statement" else f"({both})"
