"""Find the tests that decide whether a piece of code runs."""

from collections.abc import Iterator

from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node

_LEAVING = ("raise_statement", "throw_statement", "throw_expression", "continue_statement")
_LEAVING_CALLS = ("raise", "bail", "panic")
_ELSE_IFS = ("elif_clause", "else_if_clause")

Condition = tuple[Node, bool]  # a test, and how it must come out


def conditions_over(node: Node) -> Iterator[Condition]:
    """The tests in its own function that decide whether this runs. An arm of a switch is its own test."""
    child = node
    for parent in node.ancestors():
        if parent.kind is Kind.FUNCTION:
            return
        if parent.kind is Kind.CHOICE and child.slot == "option":
            yield from _of_a_choice(parent, child)
        elif parent.name in ("if_statement", *_ELSE_IFS) and parent.kind is Kind.OTHER:
            yield from _of_an_if(parent, child)
        elif parent.kind is Kind.SWITCH and child.slot == "case" and _has_separate_arms(parent):
            yield child, True
        elif parent.kind is Kind.SWITCH and child.kind is Kind.CASE:
            yield parent, True
        elif parent.kind is Kind.BLOCK:
            earlier = (one for one in parent.children if one.end <= child.start)
            yield from ((test, False) for test in map(_test_for_leaving, earlier) if test)
        child = parent


def _has_separate_arms(switch: Node) -> bool:
    """Whether only the first arm that matches is run. A `case` statement of C's kind may fall into the next."""
    if not switch.document.is_linked_by_name:
        return False
    if switch.document.language == "go":
        return "fallthrough" not in switch.text
    return not any(case.kind is Kind.CASE and case.all("body") for case in switch.all("case"))


def _of_a_choice(choice: Node, option: Node) -> Iterator[Condition]:
    first = choice.all("option")[0]
    if test := choice.get("test"):
        yield test, option is first


def _of_an_if(statement: Node, part: Node) -> Iterator[Condition]:
    test, *branches = statement.children
    if part is not test:
        yield test, part is branches[0]
        earlier = (one for one in branches[1:] if one.name in _ELSE_IFS and one.end <= part.start)
        yield from ((one.children[0], False) for one in earlier)


def _test_for_leaving(statement: Node) -> Node | None:
    """The test of an `if` whose first branch ends by returning or raising."""
    if statement.name == "if_statement" and statement.children[1:]:
        test, branch = statement.children[0], statement.children[1]
    elif statement.kind is Kind.CHOICE and (condition := statement.get("test")):
        test, branch = condition, statement.get("option") or statement
    else:
        return None
    last = branch.children[-1] if branch.kind is Kind.BLOCK and branch.children else branch
    is_a_leaving_call = last.kind is Kind.CALL and calls.method_name(last) in _LEAVING_CALLS
    return test if last.kind is Kind.RETURN or last.name in _LEAVING or is_a_leaving_call else None
