"""Write the guard that several calls of one file need as one function, and add to such a function later."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from registry.records import record
from rewriters.flow.names import calls
from rewriters.languages.document import Family
from rewriters.languages.editing import statements
from rewriters.languages.editing.changes import ByModel, Copy, Helper, HelperCall, Keep, Mapped, Value
from rewriters.languages.nodes import Kind, Node

_NAMES = {
    Family.PYTHON: ("_model_options", "_options_for_model", "_model_parameters"),
    Family.JAVASCRIPT: ("modelOptions", "optionsForModel", "modelParameters"),
}
_MODEL = "model"


@record
class SharedGuard:
    helper: Helper
    above: Node  # the statement at the top of the file that the helper is written above
    calls: Mapping[Node, HelperCall]  # by the call or object that spreads it


def shared(guards: Mapping[Node, ByModel]) -> Iterator[SharedGuard]:
    """Guards are alike when they differ only in the model's expression and in the values that their calls gave."""
    alike: dict[object, list[Node]] = defaultdict(list)
    for container, guard in guards.items():
        shape = _with_values(guard, {node: name for name, node in _given(guard).items()})
        untyped = sorted(guard.untyped)
        alike[container.document, repr((shape.cases, shape.otherwise, untyped))].append(container)
    for containers in (sorted(one, key=lambda node: node.start) for one in alike.values() if len(one) > 1):
        above, name = statements.place_for_a_function(containers[0]), _free_name(containers[0])
        given = {container: _given(guards[container]) for container in containers}
        is_named = all(set(_kept(guards[one])) == set(given[one].values()) for one in containers)
        if not above or not name or not is_named:
            continue
        first = given[containers[0]]
        varying = [key for key in first if not _is_one_constant([own[key] for own in given.values()])]
        body = _with_values(guards[containers[0]], {first[key]: key for key in varying})
        body = replace(body, model=_as_word(body.model.node, _MODEL))
        made = {
            one: HelperCall(name, guards[one].model, {key: Keep(given[one][key]) for key in varying})
            for one in containers
        }
        yield SharedGuard(Helper(name, [_MODEL, *varying], body), above, made)


def model_of_helper(arm: Node) -> Node | None:
    """Where an object is returned by a function of a helper's shape, the name that this function tests."""
    function = arm.enclosing(Kind.FUNCTION) if arm.kind is Kind.MAP and arm.within(Kind.RETURN) else None
    params = function.all("param") if function else []
    case = case_of(arm)
    if not params or not case.parent or case.parent.parent is not function:
        return None
    *cases, last = [one for one in case.parent.children if one.kind not in (Kind.STRING, Kind.PROSE)]
    tests = [one.children[0] for one in cases if one.name == "if_statement" and len(one.children) == 2]
    read = [node for test in tests for node in test.walk() if node.kind is Kind.NAME]
    is_by_id = not any(node.kind is Kind.CALL for test in tests for node in test.walk())
    is_plain = all(one.kind is Kind.PAIR and one.name for one in arm.children) and last.kind is Kind.RETURN
    is_a_helper = is_plain and is_by_id and len(tests) == len(cases) and {one.name for one in read} == {params[0].name}
    return read[0] if is_a_helper else None


def is_given(arm: Node, model: Node, request_call: Node) -> bool:
    """Whether a request spreads the helper of this arm, called with the request's own model."""
    function = arm.enclosing(Kind.FUNCTION)
    spread = (one for one in request_call.walk() if one.kind is Kind.CALL and one.within(Kind.SPREAD))
    given = (calls.positional(one)[:1] for one in spread if function and calls.method_name(one) == function.name)
    return [argument.text for arguments in given for argument in arguments] == [model.text]


def case_of(arm: Node) -> Node:
    """The statement of a helper's body that returns this object."""
    around = (one for one in arm.ancestors() if one.parent and one.parent.within(Kind.FUNCTION))
    return next(around, arm)


def _kept(guard: ByModel) -> Iterator[Node]:
    pending: list[Value] = [guard.otherwise, *(entries for _, entries in guard.cases)]
    for value in pending:
        if isinstance(value, Keep):
            yield value.node
        pending += [value.subject] if isinstance(value, Mapped) else ()
        pending += value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ()


def _given(guard: ByModel) -> dict[str, Node]:
    """The values that the call gave, by the names that it gave them under."""
    pairs = ((node.parent.name, node) for node in _kept(guard) if node.parent)
    return {name: node for name, node in pairs if name.isidentifier() and name != _MODEL}


def _is_one_constant(values: Sequence[Node]) -> bool:
    return all(one.kind is Kind.CONSTANT and one.text == values[0].text for one in values)


@record
class _Word(Copy):
    """A parameter's name, in the place of a value."""

    def __repr__(self) -> str:
        return self.text


def _as_word(node: Node, word: str) -> Copy:
    return _Word(node, [(node.start, node.end, word)])


def _with_values(guard: ByModel, words: Mapping[Node, str]) -> ByModel:
    def entries_of(table: Mapping[str, Value]) -> Mapping[str, Value]:
        return {key: swapped(value) for key, value in table.items()}

    def swapped(value: Value) -> Value:
        if isinstance(value, Keep) and value.node in words:
            return _as_word(value.node, words[value.node])
        if isinstance(value, Mapped) and value.subject.node in words:
            return replace(value, subject=_as_word(value.subject.node, words[value.subject.node]))
        return entries_of(value) if isinstance(value, Mapping) else value

    cases = [(names, entries_of(entries)) for names, entries in guard.cases]
    return replace(guard, cases=cases, otherwise=entries_of(guard.otherwise))


def _free_name(first: Node) -> str:
    """Each helper of a file gets its own name, whichever fixes are taken."""
    document = first.document
    given: dict[Node, str] = document.memo.setdefault("new helpers", {})
    free = (name for name in _NAMES[document.family] if name.encode() not in document.code.utf8)
    return given.setdefault(first, next((name for name in free if name not in given.values()), ""))
