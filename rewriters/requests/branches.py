"""Work out which branches of a program run when a request is given one particular model."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from registry.patterns import lazy_pattern
from registry.rules.view import Truth, strongest
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import linked_calls
from rewriters.flow.values import nodes
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.conditions import conditions_over

_DEEPEST = 6
_MOST_CALLS_UP = 2
_LONGEST_PATTERN = 200
_KEEPS_AN_ID = lazy_pattern(r"(?i)(?:to_?)?lower(?:_?case|Invariant)?|casefold|downcase|strip|trim|toString")
_GENERATION = lazy_pattern(r"([a-z]+)-(\d+)")
_CONVERTERS = frozenset(["str", "String", "strtolower", "trim", "lower", "ToLower", "TrimSpace"])
_TEXT_TESTS = {
    "startswith": str.startswith,
    "endswith": str.endswith,
    "includes": str.__contains__,
    "has": str.__contains__,
    "contains": str.__contains__,
    "hasprefix": str.startswith,
    "hassuffix": str.endswith,
    "include": str.__contains__,
    "startwith": str.startswith,
    "endwith": str.endswith,
    "strstartswith": str.startswith,
    "strendswith": str.endswith,
    "strcontains": str.__contains__,
}
_TESTS_OF_MEMBERSHIP = ("includes", "has", "include", "contains")
_TESTS_OF_A_PATTERN = ("test", "match", "pregmatch")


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
    `ids` spells the ID of a library's model object that the request is given, as in `model.modelId`.
    """

    def __init__(
        self,
        origins: Origins,
        model: Node,
        text: str,
        former_text: str,
        joined: tuple[Node, ...],
        ids: Sequence[str] = (),
    ) -> None:
        self._ids = ids
        self.lists_without_it: dict[Node, None] = {}  # those that it was tested against, in order
        self._joined = joined
        self._origins = origins
        self._model = model
        self._text = text
        self._former_text = former_text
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

    def is_avoided(self, node: Node) -> bool:
        """Whether the program's tests of the model kept it from here before the move, and still do."""
        if not self._former_text or not self._never_gets_to(node, 0):
            return False
        return Branches(self._origins, self._model, self._former_text, "", (), self._ids)._never_gets_to(node, 0)

    def _never_gets_to(self, node: Node, depth: int) -> bool:
        if self.runs(node) is Runs.NEVER:
            return True
        function = node.enclosing(Kind.FUNCTION)
        if not function or depth >= _MOST_CALLS_UP:
            return False
        callers = self._origins.callers(function)
        are_known = bool(callers.calls) and not callers.is_open
        return are_known and all(
            one.document is node.document and self._never_gets_to(one, depth + 1) for one in callers.calls
        )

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
        if test.slot == "case" and test.parent:
            return self._is_the_arm_taken(test, test.parent, depth)
        if test.kind is Kind.BLOCK and (result := test.get("option")):
            return self._truth(result, depth)
        if test.kind is Kind.CONSTANT:
            return {"true": True, "false": False}.get(test.name.lower())
        if test.kind is Kind.OTHER and (test.name == "not_operator" or test.text.startswith("!")) and test.children:
            return _negated(self._truth(test.children[0], depth))
        if test.kind is Kind.CHOICE and (test.form == "fallback" or len(test.all("option")) == 1):
            decisive = test.form == "fallback"  # true for `or`, and false for `and`
            truths = [self._truth(one, depth) for one in test.children]
            return decisive if decisive in truths else None if None in truths else not decisive
        if test.kind is Kind.SWITCH and (arms := self._arms_that_may_run(test, depth)):
            return _only([self._truth(arm.get("option") or arm, depth + 1) for arm in arms])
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

    def _arms_that_may_run(self, switch: Node, depth: int) -> list[Node]:
        arms = switch.all("case") if switch.document.is_linked_by_name else []
        has_values = all(arm.get("option") for arm in arms)
        return [arm for arm in arms if has_values and self._is_the_arm_taken(arm, switch, depth) is not False]

    def _is_the_arm_taken(self, arm: Node, switch: Node, depth: int) -> Truth:
        """An arm with no label is the default, wherever it stands."""
        if any(one.get("target") for one in switch.all("case")):  # a pattern that binds a name may match anything
            self._look_for_the_model(switch.all("test"))
            return None
        rivals = (one for one in switch.all("case") if _labels(one) and (one.start < arm.start or not _labels(arm)))
        is_taken_by_another = strongest([self._fits(one, switch, depth) for one in rivals])
        fits = self._fits(arm, switch, depth) if _labels(arm) else True
        return _negated(strongest([is_taken_by_another, _negated(fits)]))

    def _fits(self, arm: Node, switch: Node, depth: int) -> Truth:
        subject = switch.get("test")
        if not subject or subject.name == "true":
            return strongest([self._truth(label, depth + 1) for label in _labels(arm)])
        return strongest([self._equal(subject, label, subject) for label in _labels(arm)])

    def _compared(self, test: Node) -> Truth:
        left, right = test.children[0], test.children[-1]
        truth: Truth = None
        if self._holds_the_model(left) and test.name.endswith("in"):
            truth = self._is_among(right)
        elif self._holds_the_model(right) and test.name.endswith("in"):
            truth = _only([part in self._text for part in self._texts(left)])
        elif left.kind is Kind.CALL and calls.method_name(left) in ("strpos", "stripos"):
            truth = self._is_found_at(left, right)
        else:
            truth = strongest([self._equal(left, other, test) for other in test.children[1:]])
        return _negated(truth) if test.name.startswith(("!", "not")) else truth

    def _is_found_at(self, search: Node, position: Node) -> Truth:
        """PHP's `strpos` gives `false` for a text that is missing, and `0` for one at the start."""
        arguments = calls.positional(search)
        if len(arguments) != 2 or not self._holds_the_model(arguments[0]):
            self._look_for_the_model(arguments)
            return None
        wanted = {"0": 0, "false": -1}.get(position.name.lower())
        return None if wanted is None else _only([self._text.find(one) == wanted for one in self._texts(arguments[1])])

    def _equal(self, left: Node, right: Node, test: Node) -> Truth:
        if other := right if self._holds_the_model(left) else left if self._holds_the_model(right) else None:
            if other.kind is Kind.PATTERN:  # Ruby's `=~` and `when`
                return _matches(other.name, self._text)
            return _only([text in self._equal_texts for text in self._texts(other)])
        self._look_for_the_model(test.children)
        return None

    def _called(self, call: Node, depth: int) -> Truth:
        name = calls.method_name(call).lower().replace("_", "").rstrip("?")
        owner, arguments = calls.receiver(call), calls.positional(call)
        is_linked = call.document.is_linked_by_name
        if is_linked and arguments[1:] and not (owner and self._holds_the_model(owner)):
            owner, *arguments = arguments  # as in `strings.HasPrefix(model, "gpt")`
        if owner and arguments and name in ("in", "inarray") and self._holds_the_model(owner):
            return self._is_among(arguments[0])
        if owner and name == "equals" and len(arguments) == 1:
            return self._equal(owner, arguments[0], call)
        if owner and name in _TEXT_TESTS and len(arguments) == 1:
            if self._holds_the_model(owner):
                texts = self._items(arguments[0]) or self._texts(arguments[0])
                passes = any(_TEXT_TESTS[name](self._text, text) for text in texts)
                if name in ("startswith", "startwith") and not passes and self._names_an_earlier_generation(texts):
                    if call in self._joined:
                        return True
                    self.lists_without_it[call] = None
                return passes if texts else None
            if name in _TESTS_OF_MEMBERSHIP and self._holds_the_model(arguments[0]):
                return self._is_among(owner)
        if owner and arguments and name in (_TESTS_OF_A_PATTERN if is_linked else ("test",)):
            for pattern, subject in ((owner, arguments[0]), (arguments[0], owner)):
                if self._holds_the_model(subject):
                    patterns = nodes(self._origins.of(pattern), Kind.PATTERN)
                    return _only([_matches(one.name, self._text) for one in patterns])
        self._look_for_the_model([*arguments, *filter(None, [owner])])
        called = linked_calls.callees(call, self._origins.packages) if is_linked else []
        functions = nodes(tuple(called) or self._origins.of(call.get("callee")), Kind.FUNCTION)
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
        node = _without_tidying(parts.bare(node))
        if node.kind not in (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.CALL):
            return False
        wanted = set(self._origins.of(self._model))
        is_it = bool(wanted) and wanted <= set(self._origins.of(node))
        is_it |= node.text in self._ids
        if node.document.is_linked_by_name:
            is_it |= node.text == parts.bare(self._model).text or self._is_read_from_the_request(node)
            is_it |= self._model in self._origins.request_objects.clients.models_read_by(node)
        if not is_it and (value := _only_value_of(node)) and _without_tidying(value) is not value:
            return self._holds_the_model(value)
        self._has_met_the_model |= is_it
        return is_it

    def _is_read_from_the_request(self, node: Node) -> bool:
        """As in `request.model` and `body["model"]`."""
        given, owner, objects = parts.giving(self._model), node.get("object"), self._origins.objects
        if not given or not owner or node.kind is not Kind.MEMBER or parts.wire_name(node.name) != given.name:
            return False
        return bool(makers := objects.makers(owner)) and makers == objects.makers(given.owner)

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


def _labels(arm: Node) -> list[Node]:
    return [label for label in arm.all("operand") if label.text != "_"]


def _without_tidying(node: Node) -> Node:
    """An ID has no capitals and no spaces, so lowering or trimming it changes nothing."""
    node = parts.bare(node)
    if node.kind is not Kind.CALL:
        return node
    name, owner, arguments = calls.method_name(node), calls.receiver(node), calls.positional(node)
    if owner and _KEEPS_AN_ID.fullmatch(name) and not arguments:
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
