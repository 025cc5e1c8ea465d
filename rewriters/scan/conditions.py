"""Comparisons and matches, seen from either side."""

import re

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.flow.names import calls
from rewriters.languages.document import Family
from rewriters.languages.nodes import WRAPPER, Kind, Node

_METHODS = {
    **dict.fromkeys(["startswith", "hasprefix", "startwith"], "starts"),
    **dict.fromkeys(["endswith", "hassuffix", "endwith"], "ends"),
    **dict.fromkeys(
        [
            "includes",
            "include",
            "contains",
            "has",
            "index",
            "indexof",
            "lastindexof",
            "find",
            "rfind",
            "count",
            "strcontains",
            "strpos",
            "stripos",
            "inarray",
            "containskey",
            "tocontain",
        ],
        "in",
    ),
    **dict.fromkeys(
        ["match", "fullmatch", "search", "test", "matches", "ismatch", "fnmatch", "regex", "tomatch", "assertregex"],
        "matches",
    ),
    "pregmatch": "matches",
    **dict.fromkeys(["equals", "equalsignorecase", "equalfold", "eq", "localecompare"], "=="),
}
_ASSERTS_EQUAL = lazy_pattern(
    r"(?i)(?:assert_?eq(?:uals?)?|assertsame|tobe|to(?:strict)?equal|(?:strict|deep|deepstrict)?equal|areequal)"
)
_ORDERINGS = frozenset(["<", "<=", ">", ">=", "comparison_operator"])  # the last is a chain of comparisons
_BRANCHES = ("if_statement", "elif_clause", "if_expression", "if", "if_modifier")
_LONGEST_UPGRADE = 600
_MAKES_A_ROW = lazy_pattern(rb"\s*(?:\?\?|\|\|)=")


@record
class Test:
    """`subject` is tested against `against`. With "in", `against` is a list that holds it or a text inside it."""

    node: Node
    how: str  # "==", "in", "starts", "ends" or "matches"
    subject: Node
    against: tuple[Node, ...]
    is_inside: bool = False  # for "in": whether the subject is the one looked for


def tests_on(subject: Node) -> list[Test]:
    """The tests that this expression takes part in."""
    parent = subject.parent
    if not parent:
        return []
    if parent.form == WRAPPER:
        return tests_on(parent)
    if parent.kind is Kind.COMPARE:
        others = tuple(node for node in parent.children if node is not subject)
        how = "in" if parent.name.endswith("in") else "matches" if parent.name == "=~" else "=="
        return [Test(parent, how, subject, others, is_inside=parent.children[0] is subject)]
    if parent.kind is Kind.SWITCH and subject.slot == "test":
        return [Test(case, "==", subject, tuple(case.all("operand"))) for case in parent.all("case")]
    if parent.kind is Kind.CASE and subject.slot == "operand":
        test = parent.parent.get("test") if parent.parent else None
        return [Test(parent, "==", subject, (test,) if test else ())]
    if (method := subject.within(Kind.MEMBER, "object")) and (call := method.within(Kind.CALL, "callee")):
        how = _how(call)
        return [Test(call, how, subject, tuple(calls.positional(call)[:1]))] if how else []
    if call := subject.within(Kind.CALL, "arg"):
        return _as_argument(subject, call)
    return []


def table_keyed_by(key: Node) -> Node | None:
    """The table in which this expression is looked up."""
    if index := key.within(Kind.INDEX, "key"):
        return index.get("object") if index.slot != "target" or _reads_its_target(index.parent) else None
    if (pair := key.within(Kind.PAIR, "key")) and (pattern := pair.parent) and pattern.slot == "target":
        return pattern.parent.get("value") if pattern.parent else None
    if not (getter := key.within(Kind.CALL, "arg")) or calls.method_name(getter) not in calls.GETTERS:
        return None
    table, *arguments = calls.receiver(getter), *calls.positional(getter)
    if table and table.name in ("Reflect", "_") and arguments[1:]:
        table, *arguments = arguments
    return table if arguments[:1] == [key] else None


def checks_on(node: Node) -> list[Test]:
    """A look-up counts as a test of whether the table has the key."""
    table = table_keyed_by(node)
    return [*tests_on(node), *([Test(node.parent or node, "in", node, (table,), is_inside=True)] if table else [])]


def replaces_its_match(test: Node, subject: Node) -> bool:
    """Whether the code puts another value in the place of one that passes this test, as an upgrade of settings does."""
    branching = next((one for one in test.ancestors() if one.kind is Kind.CHOICE or one.name in _BRANCHES), None)
    if not branching or subject.kind in (Kind.STRING, Kind.CONSTANT) or branching.end - test.end > _LONGEST_UPGRADE:
        return False
    if branching.kind is Kind.CHOICE:
        return any(option.text == subject.text for option in branching.all("option"))
    assigned = (one.get("target") for one in branching.walk() if one.kind is Kind.ASSIGN and one.start > test.end)
    return any(target is not None and target.text == subject.text for target in assigned)


def is_ordered(node: Node) -> bool:
    return node.parent is not None and node.parent.kind is Kind.OTHER and node.parent.name in _ORDERINGS


def _reads_its_target(statement: Node | None) -> bool:
    """`+=` needs a row, and `??=` makes one."""
    target = statement.get("target") if statement and statement.form == "update" else None
    return target is not None and not _MAKES_A_ROW.match(target.document.code.utf8, target.outer[1])


def _how(call: Node) -> str:
    name = calls.method_name(call)
    return "==" if _ASSERTS_EQUAL.fullmatch(name) else _METHODS.get(re.sub(r"[_?]|^str(?=_)", "", name.lower()), "")


def _as_argument(subject: Node, call: Node) -> list[Test]:
    if calls.method_name(call) == "expect":
        matcher = call.parent
        while matcher and matcher.kind is Kind.MEMBER:
            matcher = matcher.parent
        how = _how(matcher) if matcher and matcher.kind is Kind.CALL else ""
        return [Test(matcher, how, subject, tuple(calls.positional(matcher)))] if matcher and how else []
    if not (how := _how(call)):
        return []
    arguments = calls.positional(call)
    receiver = calls.receiver(call)
    if receiver and receiver.kind is Kind.CALL and calls.method_name(receiver) == "expect":
        receiver = receiver.get("arg")
    others = [node for node in arguments[:2] if node is not subject] or list(filter(None, [receiver]))
    # PHP's in_array takes what it looks for first; Go's and Terraform's contains take it last.
    sought = arguments[:1] if calls.method_name(call) == "in_array" else arguments[-1:]
    is_inside = sought == [subject] and (len(arguments) == 1 or call.document.family is Family.OTHER_CODE)
    return [Test(call, how, subject, tuple(others), is_inside)]
