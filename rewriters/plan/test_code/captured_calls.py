"""Assertions on the arguments that a mock was called with, which change as the request does."""

import re
from collections.abc import Iterator, Sequence

from registry.patterns import lazy_pattern
from registry.rules.rulebook import Action
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.flow.names import calls, scopes
from rewriters.languages.choose import writer_of
from rewriters.languages.editing.changes import Rename
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.test_code import assertions
from rewriters.requests.recognise import Visit
from rewriters.results import Role
from rewriters.scan.conditions import tests_on
from rewriters.scan.sighting import Sighting

# As unittest.mock, Jest and Vitest keep them.
_ARGUMENTS = lazy_pattern(
    r"[\w.]+\.(?:(?:call|await)_args(?:_list\[-?\d\])?(?:\.kwargs|\[1\])"
    r"|mock\.(?:calls\[\d\]|lastCall)\[0\])"
)


def update(draft: Draft, use: Use, others: Sequence[Sighting], analysis: Analysis, rulings: Rulings) -> None:
    """`others` name the same model, and are no uses."""
    moved = {sighting for sighting, _ in draft.linked}
    visits = [(one, visit) for one in draft.uses if one.old_text == use.old_text for visit in one.visits]
    for other in others:
        arguments = _arguments_whose_model_is(other) if other.role is Role.TEST and other not in moved else None
        case = other.node.enclosing(Kind.FUNCTION)
        if not arguments or not case or _is_given_the_model(case, other, others):
            continue
        tested = [(one, visit) for one, visit in visits if _calls_its_function(case, visit, analysis)]
        if len({visit.request.call for _, visit in tested}) != 1:
            continue
        own, visit = tested[0]
        why = f"This expects the request at {visit.request.place}, which moves."
        writer = writer_of(other.document)
        draft.write(use, writer.replace_text(other.node, other.start, other.end, use.new_text or "", why))
        draft.linked.append((other, use))
        for key, name in _renamed(draft, own, visit, rulings):
            reads = (one for one in _reads_of(key, case) if _captured(one.get("object")) == arguments)
            draft.write(use, writer.change_items([Rename(one, name, why) for one in reads]))
        if _may_be_another_request(visit) or _is_taken_whole(arguments, case):
            draft.report(use, Code.TEST_REWRITTEN, other)


def _arguments_whose_model_is(expected: Sighting) -> str | None:
    for test in tests_on(expected.node) if expected.is_whole else ():
        is_negated = re.search(r"!=|(?i:\bnot\b|notequal)", test.node.text)
        for subject in test.against if test.how == "==" and not is_negated else ():
            if subject.kind is Kind.MEMBER and subject.name == "model":
                return _captured(subject.get("object"))
    return None


def _captured(expression: Node | None) -> str | None:
    """The expression by which a mock gives its arguments, if this is one or a variable that holds one."""
    if expression and expression.kind is Kind.NAME:
        binders = [scopes.binder(one) for one in scopes.bindings_of(expression)]
        expression = binders[0].get("value") if len(binders) == 1 and binders[0] else None
    return expression.text if expression and _ARGUMENTS.fullmatch(expression.text) else None


def _is_given_the_model(case: Node, expected: Sighting, others: Sequence[Sighting]) -> bool:
    given = assertions.given_near(expected.node, expected.written.text)
    return bool(given) or any(assertions.is_set_up_for(case, one.node) for one in others)


def _calls_its_function(case: Node, visit: Visit, analysis: Analysis) -> bool:
    function = visit.request.call.enclosing(Kind.FUNCTION)
    if not function or not function.name:
        return False
    named = (one for one in case.document.around(function.name, case) if one.slot == "callee")
    return any(function in analysis.origins.of(callee) for callee in named)


def _may_be_another_request(visit: Visit) -> bool:
    """Whether the function makes a second call of that name, which the mock would have kept too."""
    call = visit.request.call
    function = call.enclosing(Kind.FUNCTION) or call
    alike = (one for one in function.walk() if one.kind is Kind.CALL and one is not call)
    return any(calls.method_name(one) == calls.method_name(call) for one in alike)


def _is_taken_whole(arguments: str, case: Node) -> bool:
    """Whether the test does more than read single keys, and so may notice one that is added."""
    whole = (one for one in case.walk() if one.slot != "target" and _captured(one) == arguments)
    reads = (one.within(Kind.MEMBER, "object") for one in whole if not one.within(Kind.ASSIGN))
    return any(read is None or read.slot == "callee" for read in reads)


def _renamed(draft: Draft, use: Use, visit: Visit, rulings: Rulings) -> Iterator[tuple[str, str]]:
    """The keywords that keep their place under a new name. One that moves into `extra_body` does not."""
    path = visit.request.call.document.path
    if any(edit.path == path and "extra_body" in edit.text for edit in draft.edits):
        return
    for change in rulings.for_use(use, visit).changes:
        if change.action is Action.RENAME and change.to.isidentifier():
            yield from ((spot.node.name, change.to) for spot in change.spots if spot.node.name == change.param)


def _reads_of(key: str, case: Node) -> Iterator[Node]:
    for word in case.document.around(key, case):
        read = word.within(Kind.MEMBER, "key") or word
        if read.kind is Kind.MEMBER and read.name == key:
            yield read
