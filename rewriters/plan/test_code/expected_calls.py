"""Tests that expect the old model without being traced to it, as on a mocked client."""

import re
from collections.abc import Sequence

from registry.patterns import lazy_pattern
from registry.rules.rulebook import Action
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.flow.names import calls
from rewriters.languages.choose import writer_of
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.edits import Editor
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.parameters.step import Step
from rewriters.plan.test_code import assertions
from rewriters.plan.test_code.test_files import stems_of
from rewriters.requests.models import values_of
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request, default_root
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.conditions import tests_on
from rewriters.scan.sighting import Sighting

EXPECTS_A_CALL = lazy_pattern(r"(?i)assert_(?:called|awaited|any_call)|calledwith")


def update(draft: Draft, use: Use, others: Sequence[Sighting], analysis: Analysis, rulings: Rulings) -> None:
    moved = {sighting for sighting, _ in draft.linked}
    stems = stems_of(edit.path for edit in draft.edits)
    family = use.sighting.document.family
    for other in others:
        if other.role is not Role.TEST or other in moved or family not in (other.document.family, Family.DATA):
            continue
        if not any(stem in other.document.code.utf8 for stem in stems) or not _asserts_what_is_sent(other, analysis):
            continue
        if _comes_from_a_fixture(other, others):
            continue
        if _rewrite_expected_call(draft, use, other, analysis, rulings):
            draft.report(use, Code.TEST_REWRITTEN, other)
        else:
            draft.report(use, Code.TEST_EXPECTS_OLD, other)


def _comes_from_a_fixture(expected: Sighting, others: Sequence[Sighting]) -> bool:
    """Whether a fixture gives the ID under the same key. A fake reply has a `model` too, so that key shows nothing."""
    names = naming.own_names(expected.node)[:1]
    alike = (one.node for one in others if naming.own_names(one.node)[:1] == names)
    return names != ["model"] and any(assertions.is_set_up_for(expected.node, node) for node in alike)


def _rewrite_expected_call(draft: Draft, use: Use, other: Sighting, analysis: Analysis, rulings: Rulings) -> bool:
    """`create.assert_called_with(...)` repeats the request, so the same rules apply to it."""
    call = other.node.enclosing(Kind.CALL)
    kinds = {(visit.request.form, visit.request.api): visit for visit in use.visits_for_any_model}
    if not call or not EXPECTS_A_CALL.search(calls.method_name(call)) or len(kinds) != 1:
        return False
    (real,) = kinds.values()
    sent = real.request
    expected = Visit(Request(sent.flow, sent.libraries, call, sent.form, sent.api, default_root(call)), real.trail)
    if not any(entry.value is other.node for entry in expected.request.model_entries()):
        return False
    trial = Draft([use])
    editor = Editor(trial, analysis.project)
    for change in rulings.for_use(use, expected).changes:
        if change.action is not Action.READ_TEXT_BLOCKS:
            editor.take(Step(change, use, expected))
    editor.finish()
    if trial.is_blocked:
        return False
    why = f"This expects the request at {sent.place}, which moves."
    writer = writer_of(other.document)
    draft.write(use, writer.replace_text(other.node, other.start, other.end, use.new_text or "", why))
    draft.edits += trial.edits
    draft.linked.append((other, use))
    return True


def _asserts_what_is_sent(other: Sighting, analysis: Analysis) -> bool:
    node = other.node
    if not other.is_whole:
        return False
    for test in tests_on(node):
        if test.how == "==" and not assertions.given_near(test.node, other.written.text):
            return any(values_of(one, analysis.recogniser).is_open for one in test.against)
    call = node.enclosing(Kind.CALL)
    while call and not re.search(r"(?i)assert|calledwith|toequal|tomatch", calls.method_name(call)):
        call = call.enclosing(Kind.CALL)
    is_expected = call is not None or node.enclosing(Kind.COMPARE) is not None
    return is_expected and node.slot == "value" and any(map(naming.names_a_model, naming.own_names(node)))
