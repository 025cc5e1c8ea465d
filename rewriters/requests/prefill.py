"""Whether the last of a request's messages is one from the model."""

from collections.abc import Iterator, Sequence

from registry.records import record
from registry.rules.view import Truth, strongest
from rewriters.flow.evidence import Evidence
from rewriters.flow.names import calls
from rewriters.flow.values import Change, External, Reordered, Stack, Value, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import entries, wrappers
from rewriters.requests.request import Request

_DEEPEST = 3
_APPENDERS = ("append", "push", "add")


@record
class _Turn:
    """A message that is added to a list."""

    way: tuple[Node, ...]  # the calls that lead to the addition, outermost first, and the addition itself
    is_answer: Truth

    @property
    def site(self) -> Node:
        return self.way[0]


class Prefill:
    def __init__(self, request: Request, evidence: Evidence) -> None:
        self._evidence = evidence
        self._request = request
        self._flow = request.flow
        self._origins = request.flow.origins
        self._open: set[Value] = set()

    def truth(self) -> Truth:
        prompts = (self._ends(one, one) for one in self._prompted_messages())
        return strongest([*self._of_its_messages(), *self._of_its_inputs(), *prompts])

    def _inputs(self) -> Iterator[tuple[Node, Node]]:
        """What each method of a model object is given to send, with its call."""
        signs = self._request.libraries.signs
        for call in self._request.later_calls if self._request.form.later else ():
            given = next(iter(calls.positional(call)), None) or calls.keyword(call, *signs.inputs)
            if given and not calls.method_name(call).startswith(signs.rebinding):
                yield given, call

    def _of_its_inputs(self) -> Iterator[Truth]:
        for given, call in self._inputs():
            yield self._ends(given, call)
            for batch in nodes(self._origins.of(given), Kind.LIST):
                yield from (self._ends(one, call) for one in batch.all("item") if one.kind is not Kind.SPREAD)

    def _prompted_messages(self) -> Iterator[Node]:
        """Those of a prompt that is piped into the model, filled in for it, or given to a chain beside it."""
        request = self._request
        models = (request.call, *request.later_calls) if request.form.later else ()
        prompts = [_piped_into(node) for made in models for node in request.aliases(made)]
        prompts += [given for given, _ in self._inputs()]
        prompts += [one.get("value") or one for chain in wrappers.takers(request) for one in chain.all("arg")]
        for value in (one for prompt in prompts for one in self._origins.of(prompt)):
            for call in value.calls if isinstance(value, External) else ():
                if calls.method_name(call) in request.libraries.signs.prompt_makers:
                    yield from calls.positional(call)[:1] or filter(None, [calls.keyword(call, "messages")])

    def _of_its_messages(self) -> Iterator[Truth]:
        request = self._request
        return (
            self._ends(
                entry.value, next((one for one in request.later_calls if one.contains(entry.node)), request.call)
            )
            for path in request.paths("messages")
            for entry in request.at(path)
            if entry.value
        )

    def is_answer(self, message: Node | None, stack: Stack = ()) -> Truth:
        """An object with the model's role, a (role, text) pair, or a class that stands for it."""
        answering = self._request.libraries.signs.answering_roles
        if message and message.kind is Kind.CALL:
            maker = calls.receiver(message)  # as in `AIMessagePromptTemplate.from_template(...)`
            if calls.method_name(message) in answering or (
                maker and maker.name[:1].isupper() and maker.name in answering
            ):
                return True
            stack = (*stack, message)
        fields = entries.of_value(self._origins, message)
        truths: list[Truth] = []
        for entry in (*fields.named("role"), *fields.named("0")):
            values = self._origins.of(entry.value, stack)
            members = (one.name.rpartition(".")[2] for one in values if isinstance(one, External))
            roles = {
                name in answering
                for name in (*(one.name for one in nodes(values, Kind.STRING)), *filter(str.isupper, members))
            }
            truths.append(None if len(roles) > 1 else True in roles)
        return strongest(truths)

    def _ends(self, messages: Node, use: Node) -> Truth:
        """Whether the list ends with an answer by the time of `use`."""
        values = self._origins.of(messages)
        updates = [one for one in nodes(values, Kind.LIST) if _is_an_update(one)]
        own = [*updates, *(one.node for one in values if isinstance(one, Change))]
        truths: list[Truth] = []
        for value in values:
            if not isinstance(value, Change) and value not in updates and value not in self._open:
                self._open.add(value)
                changes = own
                if isinstance(value, Node) and value.kind in (Kind.LIST, Kind.TEMPLATE) and not use.contains(value):
                    changes = [*updates, *self._evidence.changes_to(value)]
                turns = [turn for change in dict.fromkeys(changes) for turn in self._turns((change,))]
                truths.append(self._before(use, turns, value, 0))
                self._open.remove(value)
        return strongest(truths)

    def _before(self, use: Node, turns: list[_Turn], value: Value, depth: int) -> Truth:
        """Goes back from `use`, and then from each call of its function, to the message that was added last."""
        function = use.enclosing(Kind.FUNCTION)
        here = [turn for turn in turns if _is_beside(turn.site, use) and turn.site is not use]
        here.sort(key=lambda turn: [node.end for node in turn.way], reverse=True)
        for turn in (turn for turn in here if turn.site.end <= use.end and not _is_in_another_arm(turn.site, use)):
            loop = turn.site.enclosing(Kind.LOOP)
            if turn.is_answer is False:
                if _always_precedes(turn, use):
                    return False
            elif not loop or loop.contains(use):
                return turn.is_answer
            elif turn.is_answer and not _copies_a_chat(loop, here):
                return None
        if loop := use.enclosing(Kind.LOOP):
            looped = [turn.is_answer for turn in here if loop.contains(turn.site)]
            if looped and all(looped):
                return None  # the next round goes on from the answer
        is_made_here = isinstance(value, Node) and function is not None and function.contains(value)
        callers = self._flow.callers(function).calls if function and turns and not is_made_here else ()
        if callers and depth < _DEEPEST:
            return strongest(self._before(call, turns, value, depth + 1) for call in callers)
        if callers and any(turn.is_answer is not False for turn in turns):
            return None  # the way back is too long to tell
        return self._as_written(value)

    def _as_written(self, value: Value) -> Truth:
        if isinstance(value, Reordered):
            return self._ends(value.source, value.source) if _keeps_the_last(value) else False
        node = value if isinstance(value, Node) else getattr(value, "node", None)
        if not isinstance(node, Node):
            return False
        if node.form == "comprehension":
            loops = (one for one in node.all("body") if one.kind is Kind.LOOP)
            tables = (table for loop in loops for table in nodes(self._origins.of(loop.get("value")), Kind.LIST))
            return strongest(self._last_of(table.all("item"), table) for table in tables)
        if node.kind is Kind.CALL and calls.method_name(node) == "concat":
            return self._last_of([*filter(None, [calls.receiver(node)]), *calls.positional(node)], node, are_lists=True)
        is_joined = node.kind is Kind.MODULE or (node.kind is Kind.TEMPLATE and not node.form)
        return self._last_of(node.children, node, is_joined) if is_joined or node.kind is Kind.LIST else False

    def _last_of(self, parts: Sequence[Node], use: Node, are_lists: bool = False) -> Truth:
        """A part that may be empty lets the one before it be last."""
        truths: list[Truth] = []
        for part in reversed(parts):
            listed = part.get("value") if part.kind is Kind.SPREAD else part if are_lists else None
            if not listed:
                return strongest([*truths, self.is_answer(part)])
            truths.append(self._ends(listed, use))
            values = self._origins.of(listed)
            is_filled = any(isinstance(one, Change) for one in values)
            if is_filled or all(one.children for one in nodes(values, Kind.LIST)):
                break
        return strongest(truths)

    def _turns(self, way: tuple[Node, ...]) -> Iterator[_Turn]:
        """The addition where it stands, and at each call of the function that makes it."""
        change, name = way[-1], calls.method_name(way[-1])
        added = calls.positional(change)[-1:]
        if change.kind is Kind.LIST:
            yield _Turn(way, self._as_written(change))
        elif added and name in _APPENDERS:
            yield _Turn(way, self.is_answer(added[0], way[:-1]))
        elif added and name == "extend":
            yield _Turn(way, self._ends(added[0], change))
        else:
            return
        if len(way) < _DEEPEST and (function := way[0].enclosing(Kind.FUNCTION)):
            for call in self._flow.callers(function).calls:
                yield from self._turns((call, *way))


def _piped_into(model: Node) -> Node | None:
    if (call := model.within(Kind.CALL, "arg")) and calls.method_name(call) == "pipe":
        return calls.receiver(call)
    pipe = model.parent.within(Kind.MAP) if model.parent else None
    before = pipe.children[0].get("value") if pipe and pipe.form == "merge" else None
    while before and before.form == "merge":
        before = before.children[-1].get("value")
    return before if before is not model else None


def _is_an_update(listed: Node) -> bool:
    return listed.parent is not None and listed.parent.form == "update"


def _keeps_the_last(items: Reordered) -> bool:
    return items.keeps_the_end or (items.source.parent is not None and items.source.parent.name == "filter")


def _is_beside(one: Node, other: Node) -> bool:
    return one.document is other.document and one.enclosing(Kind.FUNCTION) is other.enclosing(Kind.FUNCTION)


def _is_in_another_arm(earlier: Node, use: Node) -> bool:
    """Whether one `if` runs either of them, and never both in a round."""
    shared = next((one for one in earlier.ancestors() if one.contains(use)), None)
    block = earlier.enclosing(Kind.BLOCK)
    if not shared or not block or shared.name != "if_statement" or use.enclosing(Kind.LOOP):
        return False
    return shared.contains(block)


def _always_precedes(turn: _Turn, use: Node) -> bool:
    outer, *inner = (node.enclosing(Kind.BLOCK, Kind.MODULE) for node in turn.way)
    return outer is not None and outer.contains(use) and all(one and one.within(Kind.FUNCTION) for one in inner)


def _copies_a_chat(loop: Node, turns: list[_Turn]) -> bool:
    """A loop that adds either kind of message by turns of its own, and not a question and then its answer."""
    inside = [turn for turn in turns if loop.contains(turn.site)]
    blocks = {turn.site.enclosing(Kind.BLOCK) for turn in inside}
    return len(blocks) > 1 and any(turn.is_answer is False for turn in inside)
