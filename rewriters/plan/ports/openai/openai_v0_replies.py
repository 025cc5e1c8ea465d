"""openai 0.x gave replies as dictionaries. Later releases give objects, which have attributes and no keys."""

from rewriters.flow.names import calls as call_names
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY, is_nothing, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import readers
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.plan.ports.readers import Read, Spelling


def move_readers(port: Port, call: Node) -> None:
    stream = call_names.keyword(call, "stream")
    if stream and stream.kind is not Kind.CONSTANT:
        raise CannotPortError(stream, "it may or may not stream")
    _move_readers_of(port, call, (ANY,) if stream and stream.name == "True" else ())


def _move_readers_of(port: Port, start: Node, path: Path) -> None:
    """Of one object in the reply, and then of each object inside that."""
    if not path and _stays_a_dictionary(port, start):
        port.wrap(start, after=".to_dict()")
        return
    for place in port.analysis.flow.reach(start, path).places:
        _keep_as_data(port, place)
        _move_membership_test(port, place)
    for read in readers.reads_of(port, start, path):
        if read.spelling is not Spelling.ATTRIBUTE:
            _as_an_attribute(port, read)
        if read.key in port.facts.tables["objects"]:
            _move_readers_of(port, read.node, ())
        elif read.key in port.facts.tables["lists"]:
            _move_readers_of(port, read.node, (ANY,))


def _stays_a_dictionary(port: Port, start: Node) -> bool:
    """A message that joins the program's own turns is read by key, as they are."""
    reads = readers.reads_of(port, start, ()) if start.kind is not Kind.CALL else []
    is_flat = all(read.spelling is not Spelling.ATTRIBUTE and read.key in port.facts.tables["values"] for read in reads)
    return is_flat and any(_is_shared_with_dictionaries(port, read) for read in reads)


def _is_shared_with_dictionaries(port: Port, read: Read) -> bool:
    return any(table.children for table in nodes(port.analysis.origins.of(read.owner), Kind.MAP))


def _keep_as_data(port: Port, place: Node) -> None:
    """What is written as JSON must still be a dictionary."""
    taker = place.within(Kind.CALL, "arg")
    if taker and call_names.method_name(taker) in port.facts.tables["take_data"]:
        port.wrap(place, after=".to_dict()")
        port.handled.add(taker)


def _move_membership_test(port: Port, owner: Node) -> None:
    test = owner.within(Kind.COMPARE)
    if not test or test.name not in ("in", "not in") or (key := test.children[0]) is owner:
        return
    if key.kind is not Kind.STRING or not key.name.isidentifier():
        raise CannotPortError(test, "the reply is asked for a key that is only known at run time")
    port.put(test, test.start, owner.outer_start, "")
    port.put(test, test.end, test.end, f".{key.name} is {'not ' * (test.name == 'in')}None")


def _as_an_attribute(port: Port, read: Read) -> None:
    node = read.node
    is_known = any(read.key in port.facts.tables[kind] for kind in ("objects", "lists", "values"))
    if not is_known or node.slot == "target":
        raise CannotPortError(node, f"the code uses the reply as a dictionary, for {read.key}")
    if _is_shared_with_dictionaries(port, read):
        raise CannotPortError(node, "the same code reads replies and dictionaries of the program's own")
    fallback = next(iter(call_names.positional(node)[1:]), None) if read.spelling is Spelling.GETTER else None
    port.put(node, read.owner.outer_end, node.end, f".{read.key}")
    if fallback and fallback.kind is Kind.MAP and read.key == "function_call":
        raise CannotPortError(node, "a dictionary stands in for a call that may be missing")
    # An empty dictionary only kept the next step from failing, and the other objects are always there.
    if fallback and not is_nothing(fallback) and fallback.kind is not Kind.MAP and read.key != "choices":
        readers.or_else(port, read, fallback.text)
