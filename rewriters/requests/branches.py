"""Work out which branches of a program run when a request is given one particular model."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from registry.patterns import lazy_pattern
from registry.rules.view import Truth
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls, scopes
from rewriters.flow.values import nodes
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node

_DEEPEST = 6
_LONGEST_PATTERN = 200
_LEAVING = ("raise_statement", "throw_statement", "continue_statement")
_KEEPS_AN_ID = frozenset(["lower", "casefold", "strip", "toLowerCase", "trim", "toString"])
_GENERATION = lazy_pattern(r"([a-z]+)-(\d+)")
_CONVERTERS = frozenset(["str", "String"])
_TEXT_TESTS = {
    "startswith": str.startswith,
    "endswith": str.endswith,
    "includes": str.__contains__,
    "has": str.__contains__,
    "contains": str.__contains__,
    "hasprefix": str.startswith,
    "startwith?": str.startswith,
    "strstartswith": str.startswith,
    "strcontains": str.__contains__,
}

Condition = tuple[Node, bool]  # a test, and how it must come out


class Runs(Enum):
    NEVER = auto()
    ALWAYS = auto()  # the model decides every condition on the way
    SOMETIMES = auto()  # the model allows it, and something else decides
    UNCLEAR = auto()  # a condition on the model cannot be worked out
    REGARDLESS = auto()  # no condition on the way is about the model


class Branches:
    """`model` is the expression that a request takes its model from, and `text` is what that holds.

    A fix keeps the outcome of a test for equality or membership, so such a test also passes for `former_text`.
    The model counts as a member of the `joined` lists, and passes the `joined` tests of its start.
    """

    def __init__(self, origins: Origins, model: Node, text: str, former_text: str, joined: tuple[Node, ...]) -> None:
        self.lists_without_it: dict[Node, None] = {}  # those that it was tested against, in order
        self._joined = joined
        self._origins = origins
        self._model = model
        self._text = text
        self._equal_texts = {text, former_text or text}
        self._has_met_the_model = False
        self._known: dict[Node, tuple[Truth, bool]] = {}

    def runs(self, node: Node, apart_from: Node | None = None) -> Runs:
        """The conditions that `apart_from` is under too are left out."""
        shared = set(conditions_over(apart_from)) if apart_from else set()
        judged = [
            (*self._judge(test), wanted) for test, wanted in conditions_over(node) if (test, wanted) not in shared
        ]
        outcomes = [None if truth is None else truth is wanted for truth, is_about_it, wanted in judged if is_about_it]
        if not outcomes:
            return Runs.REGARDLESS
        if False in outcomes:
            return Runs.NEVER
        if None in outcomes:
            return Runs.UNCLEAR
        return Runs.ALWAYS if len(outcomes) == len(judged) else Runs.SOMETIMES

    def _judge(self, test: Node) -> tuple[Truth, bool]:
        """Return how a test comes out, and whether it is about the model at all."""
        if test not in self._known:
            self._has_met_the_model = False
            truth = self._truth(test, 0)
            self._known[test] = truth, self._has_met_the_model
        return self._known[test]

    def _truth(self, test: Node, depth: int) -> Truth:
        if depth > _DEEPEST:
            return None
        if test.kind is Kind.CONSTANT:
            return {"true": True, "false": False}.get(test.name.lower())
        if test.kind is Kind.OTHER and (test.name == "not_operator" or test.text.startswith("!")) and test.children:
            return _negated(self._truth(test.children[0], depth))
        if test.kind is Kind.CHOICE and (test.form == "fallback" or len(test.all("option")) == 1):
            decisive = test.form == "fallback"  # true for `or`, and false for `and`
            truths = [self._truth(one, depth) for one in test.children]
            return decisive if decisive in truths else None if None in truths else not decisive
        if test.kind is Kind.COMPARE:
            return self._compared(test)
        if test.kind is Kind.CALL:
            return self._called(test, depth)
        if value := _only_value_of(test):
            return self._truth(value, depth + 1)
        if self._holds_the_model(test):
            return True
        self._look_for_the_model(test.children)
        return None

    def _compared(self, test: Node) -> Truth:
        left, right = test.children[0], test.children[-1]
        truth: Truth = None
        if self._holds_the_model(left) and test.name.endswith("in"):
            truth = self._is_among(right)
        elif self._holds_the_model(right) and test.name.endswith("in"):
            truth = _only([part in self._text for part in self._texts(left)])
        else:
            truth = self._equal(left, right, test)
        return _negated(truth) if test.name.startswith(("!", "not")) else truth

    def _equal(self, left: Node, right: Node, test: Node) -> Truth:
        if other := right if self._holds_the_model(left) else left if self._holds_the_model(right) else None:
            return _only([text in self._equal_texts for text in self._texts(other)])
        self._look_for_the_model(test.children)
        return None

    def _called(self, call: Node, depth: int) -> Truth:
        name = calls.method_name(call).lower().replace("_", "")
        owner, arguments = calls.receiver(call), calls.positional(call)
        if len(arguments) == 2 and call.document.is_linked_by_name:  # as in `strings.HasPrefix(model, "gpt")`
            owner, *arguments = arguments
        if owner and name == "equals" and len(arguments) == 1:
            return self._equal(owner, arguments[0], call)
        if owner and name in _TEXT_TESTS and len(arguments) == 1:
            if self._holds_the_model(owner):
                parts = self._items(arguments[0]) or self._texts(arguments[0])
                passes = any(_TEXT_TESTS[name](self._text, part) for part in parts)
                if name == "startswith" and not passes and self._names_an_earlier_generation(parts):
                    if call in self._joined:
                        return True
                    self.lists_without_it[call] = None
                return passes if parts else None
            if name in ("includes", "has") and self._holds_the_model(arguments[0]):
                return self._is_among(owner)
        if owner and name == "test" and arguments and self._holds_the_model(arguments[0]):
            return _only([_matches(one.name, self._text) for one in nodes(self._origins.of(owner), Kind.PATTERN)])
        self._look_for_the_model([*arguments, *filter(None, [owner])])
        functions = nodes(self._origins.of(call.get("callee")), Kind.FUNCTION)
        return self._returned(functions[0], depth + 1) if len(functions) == 1 else None

    def _names_an_earlier_generation(self, prefixes: list[str]) -> bool:
        """Such a test is the application's switch for newer models, written before this one came."""
        own = _GENERATION.match(self._text)
        named = filter(None, map(_GENERATION.fullmatch, prefixes))
        return own is not None and any(one[1] == own[1] and int(one[2]) < int(own[2]) for one in named)

    def _returned(self, function: Node, depth: int) -> Truth:
        """The truth that a helper such as `is_reasoning(model)` gives, if all the returns that can run agree."""
        truths = []
        for statement in (one for one in function.walk((Kind.FUNCTION,)) if one.kind is Kind.RETURN):
            is_barred = any(self._truth(test, depth) is (not wanted) for test, wanted in conditions_over(statement))
            if not is_barred:
                value = statement.get("value")
                truths.append(self._truth(value, depth) if value else False)
        return _only(truths)

    def _is_among(self, container: Node) -> Truth:
        if not (items := self._items(container)):
            return None
        (listed,) = nodes(self._origins.of(container), Kind.LIST)
        is_member = listed in self._joined or not self._equal_texts.isdisjoint(items)
        if not is_member:
            self.lists_without_it[listed] = None
        return is_member

    def _items(self, container: Node) -> list[str]:
        """The texts in a list that is written out whole and never changed. Otherwise, none."""
        values = self._origins.of(container)
        lists = [one for one in nodes(values, Kind.LIST) if one.form != "comprehension"]
        if len(values) != 1 or not lists:
            return []
        items = [self._texts(item) for item in lists[0].children]
        return [texts[0] for texts in items] if all(len(texts) == 1 for texts in items) else []

    def _texts(self, node: Node) -> list[str]:
        """All that it can be, if each is a plain string. Otherwise, none."""
        values = self._origins.of(node)
        strings = nodes(values, Kind.STRING)
        return [one.name for one in strings] if len(strings) == len(values) else []

    def _holds_the_model(self, node: Node) -> bool:
        node = _without_tidying(node)
        if node.kind not in (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.CALL):
            return False
        wanted = set(self._origins.of(self._model))
        is_it = bool(wanted) and wanted <= set(self._origins.of(node))
        is_it |= node.document.is_linked_by_name and node.text == parts.bare(self._model).text
        if not is_it and (value := _only_value_of(node)) and _without_tidying(value) is not value:
            return self._holds_the_model(value)
        self._has_met_the_model |= is_it
        return is_it

    def _look_for_the_model(self, pieces: list[Node]) -> None:
        """A test that cannot be worked out still has to be known for one about the model."""
        named = (node for piece in pieces for node in piece.walk() if node.kind in (Kind.NAME, Kind.MEMBER))
        for node in named:
            if node.slot != "callee" and (node.name == self._model.name or "model" in node.name.lower()):
                self._holds_the_model(node)


def generation_of(model: str) -> str:
    """The start of an ID up to its major version, as `gpt-6`. Empty if it has none."""
    match = _GENERATION.match(model)
    return match[0] if match else ""


def conditions_over(node: Node) -> Iterator[Condition]:
    """The tests in its own function that decide whether this runs."""
    child = node
    for parent in node.ancestors():
        if parent.kind is Kind.FUNCTION:
            return
        if parent.kind is Kind.CHOICE and child.slot == "option":
            yield from _of_a_choice(parent, child)
        elif parent.name in ("if_statement", "elif_clause") and parent.kind is Kind.OTHER:
            yield from _of_an_if(parent, child)
        elif parent.kind is Kind.SWITCH and child.kind is Kind.CASE:
            yield parent, True
        elif parent.kind is Kind.BLOCK:
            earlier = (one for one in parent.children if one.end <= child.start and one.name == "if_statement")
            yield from ((one.children[0], False) for one in earlier if _leaves(one))
        child = parent


def _of_a_choice(choice: Node, option: Node) -> Iterator[Condition]:
    first = choice.all("option")[0]
    if test := choice.get("test"):
        yield test, option is first


def _of_an_if(statement: Node, part: Node) -> Iterator[Condition]:
    test, *branches = statement.children
    if part is not test:
        yield test, part is branches[0]
        earlier = (one for one in branches[1:] if one.name == "elif_clause" and one.end <= part.start)
        yield from ((one.children[0], False) for one in earlier)


def _leaves(statement: Node) -> bool:
    """Whether the first branch of an `if` ends by returning or raising."""
    branch = statement.children[1] if statement.children[1:] else None
    last = branch.children[-1] if branch and branch.kind is Kind.BLOCK and branch.children else branch
    return last is not None and (last.kind is Kind.RETURN or last.name in _LEAVING)


def _without_tidying(node: Node) -> Node:
    """An ID has no capitals and no spaces, so lowering or trimming it changes nothing."""
    if node.kind is not Kind.CALL:
        return node
    name, owner, arguments = calls.method_name(node), calls.receiver(node), calls.positional(node)
    if owner and name in _KEEPS_AN_ID and not arguments:
        return _without_tidying(owner)
    return _without_tidying(arguments[0]) if name in _CONVERTERS and len(arguments) == 1 else node


def _only_value_of(name: Node) -> Node | None:
    bindings = scopes.bindings_of(name) if name.kind is Kind.NAME else []
    statement = bindings[0].within(Kind.ASSIGN, "target") if len(bindings) == 1 else None
    return statement.get("value") if statement and statement.form != "update" else None


def _matches(pattern: str, text: str) -> Truth:
    # Nested repetition could take for ever, even on a short ID.
    if len(pattern) > _LONGEST_PATTERN or re.search(r"[*+}]\)+[*+{]", pattern):
        return None
    try:
        return bool(re.search(pattern, text, re.IGNORECASE))
    except re.error:
        return None


def _only(truths: list[Truth] | list[bool]) -> Truth:
    return truths[0] if len(set(truths)) == 1 else None


def _negated(truth: Truth) -> Truth:
    return None if truth is None else not truth
