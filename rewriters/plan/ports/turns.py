"""The turns that a program writes into a conversation itself, such as the results of tools."""

from collections.abc import Iterator

from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.port import Port


def written_with_role(port: Port, near: Node, role: str) -> Iterator[Node]:
    """The objects in this application, outside its tests, that have this role."""
    project = port.analysis.project
    paths = (path for path in project.holding("role", near.document.family) if not is_test(path))
    for document in project.documents(
        one for one in paths if not project.applications.are_apart(near.document.path, one)
    ):
        for word in document.around(role):
            pair = word.within(Kind.PAIR, "value") if word.kind is Kind.STRING and word.name == role else None
            if pair and pair.name == "role" and pair.parent:
                yield pair.parent


def pair_in(turn: Node, key: str) -> Node | None:
    return next((item for item in turn.children if item.kind is Kind.PAIR and item.name == key), None)


def value_in(turn: Node, key: str) -> Node | None:
    pair = pair_in(turn, key)
    return pair.get("value") if pair else None


def adding(turn: Node) -> Node | None:
    """The list, or the call of `append` or `push`, that takes this expression as a turn."""
    call = turn.within(Kind.CALL, "arg")
    return call if call and calls.method_name(call) in ("append", "push") else turn.within(Kind.LIST, "item")


def is_returned_with_others(value: Node) -> bool:
    """As in `return message, history`, which is no list of turns."""
    listed = value.within(Kind.LIST, "item")
    return listed is not None and listed.within(Kind.RETURN) is not None and not listed.text.startswith("[")


def is_plain(expression: Node) -> bool:
    """Whether it can be written a second time, since it only reads names and their parts."""
    return all(one.kind in (Kind.NAME, Kind.MEMBER, Kind.STRING, Kind.CONSTANT) for one in expression.walk())
