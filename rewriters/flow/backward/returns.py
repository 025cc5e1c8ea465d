"""What a call can give back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rewriters.flow.backward.members import Members
from rewriters.flow.names import calls, promises, relays
from rewriters.flow.names.modules import required
from rewriters.flow.values import ANY, External, Instance, Reordered, Stack, TableValues, Unknown, Value, Values, nodes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

if TYPE_CHECKING:
    from rewriters.flow.backward.origins import Origins

_LONGEST_STACK = 4
_AWAITED_RUNNERS = frozenset(["run_in_executor", "to_thread", "run_in_threadpool"])


class Returns:
    def __init__(self, origins: "Origins", members: Members) -> None:
        self._origins = origins
        self._members = members

    def of(self, call: Node, stack: Stack) -> Iterator[Value]:
        name, target = calls.method_name(call), calls.receiver(call)
        if module := required(call):
            yield self._members.module(module, call)
            return
        if calls.is_of_a_string(call):
            yield Unknown(call)
            return
        if config := self._origins.loaded(call):
            yield config
            return
        callees, local = self._origins.of(call.get("callee"), stack), self._origins.callees(call, stack)
        if variable := calls.environment_name(call):
            yield from self._members.environment(variable, call)
            yield from (value for node in calls.fallbacks(call) for value in self._origins.of(node, stack))
        elif local:
            for callee in local:
                yield from (
                    [Instance(callee, call)] if callee.kind is Kind.CLASS else self.returned(callee, call, stack)
                )
        elif awaited := self._run_elsewhere(call, stack):
            yield from (value for function in awaited for value in self.returned(function, call, stack))
        elif handed_on := relays.handed_on(call, callees, self._origins):
            yield from handed_on
        elif results := promises.results_of(call):
            yield from (value for node in results for value in self._origins.of(node, stack))
        elif choices := calls.choices_offered(call):
            yield from self._origins.member(self._origins.of(choices, stack), ANY, call)
            if calls.keyword(call, "accept_new_options"):
                yield Unknown(call)
        elif calls.is_getter(call):
            arguments = [*([target] if target else []), *calls.positional(call)]
            key = arguments[1].name if len(arguments) > 1 and arguments[1].kind is Kind.STRING else ANY
            yield from self._origins.member(self._origins.of(arguments[0], stack), key, call) if arguments else ()
            yield from (value for node in calls.fallbacks(call) for value in self._origins.of(node, stack))
        elif calls.makes_map(call):
            yield call
        elif name == "values" and (table := next(iter(calls.positional(call)), target)):
            yield TableValues(table)
        elif name in calls.REORDERERS and (inner := calls.wrapped(call)):
            yield Reordered(inner[0])
        elif name in calls.REORDERING_METHODS and target and nodes(self._origins.of(target, stack), Kind.LIST):
            yield Reordered(target, keeps_the_end=name == "slice" and len(calls.positional(call)) < 2)
        elif inner := calls.wrapped(call):
            for value in (value for node in inner for value in self._origins.of(node, stack)):
                if isinstance(value, Node) and value.kind is Kind.FUNCTION:
                    yield from self.returned(value, call, ())
                else:
                    yield from self._origins.member([value], ANY, call) if name == "choice" else [value]
            if calls.asks_the_user(call) or name == "default":
                yield Unknown(call)
        elif name in calls.KEEPERS and target and not any(isinstance(value, External) for value in callees):
            yield from self._origins.of(target, stack)
        else:
            outer: list[Value] = [
                replace(one, name=f"{one.name}()", calls=(*one.calls, call))
                for one in callees
                if isinstance(one, External)
            ]
            yield from outer
            if not outer or len(outer) < len(callees):
                yield Unknown(call, gave_up=any(isinstance(one, Unknown) and one.gave_up for one in callees))

    def _run_elsewhere(self, call: Node, stack: Stack) -> list[Node]:
        """The functions whose result `await asyncio.to_thread(work)` and its kin give."""
        values = self._origins.of(calls.handed(call)[0], stack) if calls.method_name(call) in _AWAITED_RUNNERS else ()
        functions = nodes(values, Kind.FUNCTION)
        return functions if len(functions) == len(values) else []

    def returned(self, function: Node, call: Node, stack: Stack) -> Values:
        deeper = (*stack, call) if len(stack) < _LONGEST_STACK and call not in stack else ()
        key = ("returns", function)
        if key not in function.document.memo:
            function.document.memo[key] = _returns(function)
        returns: list[Node] = function.document.memo[key]
        return tuple(value for node in returns for value in self._origins.of(node.get("value"), deeper)) or (
            Unknown(call),
        )


def _returns(function: Node) -> list[Node]:
    found: Iterable[Node] = function.walk(stop_at=(Kind.FUNCTION, Kind.CLASS))
    if function.document.family is Family.PYTHON and function.name:  # so that only those statements are parsed
        written = (node for node in function.document.around("return", function) if node.kind is Kind.RETURN)
        found = dict.fromkeys(node for node in written if node.enclosing(Kind.FUNCTION, Kind.CLASS) is function)
    return [node for node in found if node.kind is Kind.RETURN]
