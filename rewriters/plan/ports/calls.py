"""What ports ask of the call itself: its parameters, and the name that it is called by."""

from collections.abc import Iterator

from rewriters.flow.names import calls
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Change, Pair, Remove, Rename, Value
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests import destinations
from rewriters.requests.entries import Entry
from rewriters.requests.request import Request


def own_entry(port: Port, request: Request, name: str, may_be_absent: bool = False) -> Entry | None:
    """The one place that gives a parameter, by the library's own word for it. No other call may share that place."""
    found = request.at((*request.root, name))
    if not found:
        return None
    entry = found[0]
    is_a_pair = entry.node.kind is Kind.PAIR
    is_usable = entry.is_certain and is_a_pair
    if may_be_absent:  # it may also be set later, as in `options["name"] = value`
        is_usable = is_a_pair or (entry.node.kind is Kind.MEMBER and entry.node.slot == "target")
    if found[1:] or not is_usable or not entry.node.parent:
        raise CannotPortError(entry.node, f"{name} is not always given in the same way")
    if not request.call.contains(entry.node):
        owners = [entry.node.parent] if is_a_pair else request.fields(request.root).containers
        for owner in (one for one in owners if one is not request.call):
            require_only_for(port, owner, request.call, f"the options that hold {name}")
    return entry


def require_only_for(port: Port, made: Node, call: Node, what: str) -> None:
    """An object that is written apart from the call can change only if it goes nowhere else."""
    reach, recogniser = port.analysis.flow.reach(made), port.analysis.recogniser
    others = [
        one.call for one in reach.arrivals if one.call not in (call, *port.calls) and recogniser.request(one.call)
    ]
    lost = [gap.at for gap in destinations.of_object(reach, recogniser).gaps_in_code]
    if made.kind not in (Kind.MAP, Kind.LIST) and not calls.makes_map(made):
        raise CannotPortError(made, f"{what} come from a caller")
    if others or lost:
        raise CannotPortError([*others, *lost][0], f"{what} also go to other code")


def beside(port: Port, pair: Node, name: str, value: Value) -> Add:
    """One more parameter, in the call or the object that has this one."""
    assert pair.parent
    return Add(pair.parent, Pair(name, value), port.why)


def assign_below(port: Port, target: Node, name: str, code: str) -> None:
    """One more parameter, on the line after the assignment to `target` and in its spelling."""
    statement = target.parent
    indent = layout.indent_of(statement) if statement else None
    if not statement or indent is None or (not statement.within(Kind.BLOCK) and not statement.within(Kind.MODULE)):
        raise CannotPortError(target, f"{target.name} is set by no statement of its own")
    before, _, after = target.text.rpartition(target.name)
    end = ";" * target.document.code.slice(*statement.outer).endswith(";")
    port.edits.append(line_below(statement, f"{indent}{before}{name}{after} = {code}{end}", port.why))


def renamed(port: Port, request: Request) -> Iterator[Change]:
    """The parameters that the port's table gives a new name."""
    for old, new in port.facts.tables["renamed"].items():
        if entry := own_entry(port, request, old):
            yield Rename(entry.node, new, port.why)


def without_an_equal(port: Port, request: Request) -> Iterator[Change]:
    """Those that the new call lacks can go only where they do nothing."""
    for name, idle_values in port.facts.tables["no_equal"].items():
        if entry := own_entry(port, request, name):
            given = request.read([entry])
            if given.is_open or any(one not in (None, *idle_values) for one in given.constants):
                raise CannotPortError(entry.node, f"the new call has nothing like {name}")
            yield Remove(entry.node, port.why)


def only_literal(port: Port, expression: Node | None) -> Node | None:
    """The one literal that an expression stands for, if no code changes it."""
    origin, *others = port.analysis.origins.of(expression) or [None]
    if others or not isinstance(origin, Node) or origin.form == "comprehension":
        return None
    return None if origin.kind in (Kind.LIST, Kind.MAP) and port.analysis.flow.changes_to(origin) else origin


def require_all_in_view(request: Request) -> None:
    if request.unseen:
        raise CannotPortError(request.unseen[0], "some of its options are only known at run time")


def warn_of_other_models(port: Port, request: Request) -> None:
    """A port has no guard, so a setting that still names an old model stops working with it."""
    if request.read(request.model_entries()).is_open:
        port.warn(request, port.facts.tables["other_models"])


def rename_callee(port: Port, call: Node) -> None:
    """Give the call the new name that the port's table has for its old one."""
    callee = call.get("callee")
    old = next((one for one in port.facts.calls if f".{calls.dotted(callee)}".endswith(f".{one}")), "")
    members: list[Node] = []
    while callee and callee.kind is Kind.MEMBER and not callee.form and len(members) <= old.count("."):
        members.append(callee)
        callee = callee.get("object")
    if not old or len(members) <= old.count("."):
        raise CannotPortError(call, "it is not called by its usual name")
    old_words, new_words = old.split("."), port.facts.calls[old].split(".")
    while len(old_words) > 1 and old_words[-1] == new_words[-1]:
        del old_words[-1], new_words[-1], members[0]
    port.put(call, members[-1].end - len(members[-1].name), members[0].end, ".".join(new_words))
    port.calls.append(call)


def is_streamed(request: Request) -> bool:
    stream = request.param("stream")
    truths = {bool(one) for one in stream.constants}
    if len(truths) > 1 or stream.is_open or (True in truths and not stream.is_certain):
        raise CannotPortError(stream.spots[0].node, "it may or may not stream")
    return True in truths


def reply_root(request: Request) -> Path:
    """Where the reply, or each piece of a stream, lies in what the call returns."""
    is_an_http_response = calls.method_name(request.call).endswith(("Completion", "Image"))  # as in openai 3 for Node
    if is_an_http_response and is_streamed(request):
        raise CannotPortError(request.call, "the program reads the stream's bytes itself")
    return ("data",) if is_an_http_response else (ANY,) if is_streamed(request) else ()


def is_on_the_old_python_sdk(request: Request) -> bool:
    """There a reply is a dictionary, which lacks the keys that were not sent."""
    return "Completion." in calls.dotted(request.call.get("callee"))
