"""Tell an ID that a test expects from one that it gives to the code."""

import re
from collections.abc import Container, Iterator

from registry.patterns import lazy_pattern
from rewriters.flow.names import calls, scopes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.scan.conditions import tests_on

_ASSERTS = lazy_pattern(r"(?i)(?:^|\.)_*(?:assert|expect\b|should|verify\(|require\.)")
_BUILDS_AN_EXPECTATION = frozenset(["call", "dict", "list", "set", "sorted", "tuple", "dumps", "stringify", "snapshot"])
# The matchers of NUnit, Hamcrest and RSpec, and the makers of plain lists and tables.
_MATCHER = lazy_pattern(
    r"(?i)(?:not_?)?(?:eq|eql|equal_?to|is|be|contains?(?:string)?|include|match|hash_including|(?:list|map|set)?of)"
)
_CASE = lazy_pattern(r"[Tt]est|(?:it|specify|Fact|Theory|ParameterizedTest|tokio\.test)\b")
_STATEMENT_LISTS = (Kind.BLOCK, Kind.MODULE, Kind.FUNCTION, Kind.CLASS)


def assertion_of(node: Node) -> Node | None:
    """The whole assertion that the node is part of."""
    found = None
    for above in node.ancestors():
        if above.kind in _STATEMENT_LISTS:
            break
        if _is_assertion(above):
            found = above
    return found


def spots_of(literal: Node) -> list[Node]:
    """Where it takes effect: where it stands, or where the constant or test case that holds it is read."""
    names = list(_names_for(literal))
    return [use for name in names for use in scopes.uses_of(name)] if names else [literal]


def is_expected(spot: Node) -> bool:
    """It is in an assertion, and not handed to anything there."""
    if not (assertion := assertion_of(spot)):
        return False
    while spot is not assertion and (above := spot.parent):
        is_argument = above.kind is Kind.CALL and spot.slot == "arg"
        if is_argument and not _is_assertion(above) and not _builds_an_expectation(above):
            return bool(tests_on(spot))
        if spot.slot == "object" and spot.kind is not Kind.CALL:
            return bool(tests_on(spot))
        if spot.slot == "key" and above.kind is not Kind.PAIR:
            return False
        spot = above
    return True


def _builds_an_expectation(call: Node) -> bool:
    name = calls.method_name(call)
    return name in _BUILDS_AN_EXPECTATION or (call.document.is_linked_by_name and bool(_MATCHER.fullmatch(name)))


def builds_what_is_expected(spot: Node, held: Container[Node]) -> bool:
    """As in `assert Bot() == Bot("old")`, where only the other side holds the value that moves."""
    made = (spot.within(Kind.PAIR, "value") or spot).within(Kind.CALL, "arg")
    others = (other for test in tests_on(made) if test.how == "==" for other in test.against) if made else ()
    return any(other in held and spot.text not in other.text for other in others)


def is_given(spot: Node) -> bool:
    return not is_expected(spot) and spot.slot != "object" and not spot.within(Kind.PAIR, "key")


def is_set_up_for(check: Node, literal: Node) -> bool:
    """Whether a fixture or helper that the check may rely on gives this ID to the code."""
    folder, _, name = literal.document.path.rpartition("/")
    is_shared = name == "conftest.py" and check.document.path.startswith(folder)
    if literal.kind is not Kind.STRING or not (is_shared or literal.document is check.document):
        return False
    return any(is_given(spot) and not any(map(is_a_case, spot.ancestors())) for spot in spots_of(literal))


def is_a_case(function: Node) -> bool:
    if function.kind is not Kind.FUNCTION:
        return False
    call = function.within(Kind.CALL, "arg")
    names = [
        function.name,
        calls.dotted(call),
        *(mark.name or calls.dotted(mark) for mark in function.all("decorator")),
    ]
    return any(map(_CASE.match, names))


def given_near(check: Node, old: str) -> list[Node]:
    """`assert make("old").model == "old"` holds whatever the default becomes."""
    scope = check.enclosing(Kind.FUNCTION, Kind.MODULE)
    written = (node for node in check.document.around(old, scope) if node.kind is Kind.STRING)
    return [node for node in written if not tests_on(node) and node.slot in ("arg", "value")]


def given_by_name(use: Use, check: Node) -> list[Node]:
    """Where a test case gives the code the old model's constant or enum member, which keeps its value."""
    named, case = use.sighting.references, check.enclosing(Kind.FUNCTION)
    near = (one for one in (named.others if named else ()) if case and case.contains(one))
    return list(filter(is_given, near))


def bears_on(given: Node, check: Node) -> bool:
    """False if it is in another assertion, or only makes a variable that the check does not depend on."""
    if assertion := assertion_of(given):
        return assertion.contains(check)
    pending, seen = [given], {given}
    for node in pending:
        statement = node.enclosing(Kind.ASSIGN, *_STATEMENT_LISTS)
        target = statement.get("target") if statement and statement.kind is Kind.ASSIGN else None
        if check.contains(node) or (not (target and target.kind is Kind.NAME) and not assertion_of(node)):
            return True
        uses = [use for use in scopes.uses_of(target) if use not in seen] if target else []
        seen.update(uses)
        pending += uses
    return False


def is_edited(spot: Node, draft: Draft) -> bool:
    """Its assertion is rewritten, or its list gains the new model."""
    around = assertion_of(spot) or spot.within(Kind.LIST) or spot
    return any(edit.path == spot.document.path and around.start <= edit.start <= around.end for edit in draft.edits)


def _is_assertion(node: Node) -> bool:
    if node.kind is Kind.CALL:
        is_a_stub = calls.dotted(node).startswith("stub_request") and calls.method_name(node) == "with"
        return is_a_stub or bool(_ASSERTS.search(calls.dotted(node)))
    if node.kind is Kind.OTHER and node.name == "infix_expression":  # Kotest's `shouldBe`
        return any(one.kind is Kind.NAME and one.name.startswith("should") for one in node.children)
    return node.kind is Kind.COMPARE or (node.kind is Kind.OTHER and node.name == "assert_statement")


def _names_for(literal: Node) -> Iterator[Node]:
    holder = literal
    while holder.parent and holder.parent.kind in (Kind.LIST, Kind.MAP, Kind.PAIR):
        holder = holder.parent
    if not (statement := holder.parent):
        return
    names: list[Node] = []
    if statement.kind in (Kind.ASSIGN, Kind.LOOP) and holder.slot == "value" and (target := statement.get("target")):
        names = target.all("item") if target.kind is Kind.LIST else [target]
    elif (function := statement.within(Kind.FUNCTION, "decorator")) and calls.method_name(statement) == "parametrize":
        params = {param.name: param.get("target") for param in function.all("param")}
        names = [param for name in re.findall(r"\w+", calls.first_text(statement) or "") if (param := params.get(name))]
    case = next((item for item in holder.children if item.kind is Kind.LIST and item.contains(literal)), None)
    if case and len(names) == len(case.children) > 1:
        names = [name for name, cell in zip(names, case.children, strict=True) if cell.contains(literal)]
    yield from (name for name in names if name.kind is Kind.NAME)
