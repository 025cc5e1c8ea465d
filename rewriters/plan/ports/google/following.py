"""What both languages' ports ask about an application, its names and its calls."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from rewriters.diagnostics import Code, Location, report
from rewriters.diagnostics.diagnostic import Located
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.values import External, Instance, is_inside
from rewriters.languages.document import Document, Family
from rewriters.languages.editing import statements
from rewriters.languages.nodes import Kind, Node
from rewriters.notices.imports import is_code
from rewriters.plan.ports.google.splicing import Splicer
from rewriters.plan.ports.port import CannotPortError, Port


def paths_with(port: Port, word: str, family: Family) -> list[str]:
    """The application's files that hold a word."""
    project = port.analysis.project
    return [path for path in project.holding(word, family) if not project.applications.are_apart(path, port.at.path)]


def documents_with(port: Port, word: str, family: Family) -> list[Document]:
    return list(port.analysis.project.documents(paths_with(port, word, family)))


def require_readable(documents: Iterable[Document]) -> None:
    for document in documents:
        if document.trouble:
            raise CannotPortError(Location(document.path, 1), "a file that uses the old SDK cannot be parsed")


def call_of(member: Node, known: Collection[str], what: str) -> Node:
    call = member.within(Kind.CALL, "callee")
    if not call or member.name not in known:
        raise CannotPortError(member, f"the port has no equal for {member.name} of {what}")
    return call


def groups_of(calls_by_maker: Mapping[Node, Sequence[Node]]) -> list[tuple[list[Node], list[Node]]]:
    """Model objects that share a call must take one form. Each group is its makers, and their calls."""
    groups: list[tuple[list[Node], list[Node]]] = []
    for maker, own in calls_by_maker.items():
        joined = [group for group in groups if not set(group[1]).isdisjoint(own)]
        makers = [*(one for group in joined for one in group[0]), maker]
        shared = dict.fromkeys([*(one for group in joined for one in group[1]), *own])
        groups = [*(group for group in groups if group not in joined), (makers, list(shared))]
    return groups


def require_no_other_calls(port: Port, family: Family, ported: Collection[Node]) -> None:
    """A call by one of the old SDK's names must be ported, or be known to belong to something else."""
    for name in port.facts.tables["telltale_methods"]:
        for document in documents_with(port, name, family):
            for call in filter(None, (node.within(Kind.CALL, "callee") for node in document.around(name))):
                owner = calls.receiver(call)
                if not owner or owner.name == "models" or is_test(document.path):
                    continue
                is_foreign = any(_is_foreign(port, one, name, call) for one in port.analysis.origins.of(owner))
                if is_foreign == (call in ported):
                    raise CannotPortError(call, f"it cannot be told which model object this {name} is called on")


def _is_foreign(port: Port, value: object, method: str, at: Node) -> bool:
    if isinstance(value, Instance):
        return any(isinstance(one, Node) for one in port.analysis.origins.member([value], method, at))
    return isinstance(value, External) and any(is_inside(value.name, one) for one in port.facts.tables["lookalikes"])


def report_mocks(port: Port, family: Family, ported: Collection[Document]) -> None:
    """A test that names the old SDK without importing it stands in for it."""
    places: dict[str, Location] = {}
    for word in port.facts.tables["mocked_as"]:
        for document in documents_with(port, word, family):
            for offset in document.offsets(word) if is_test(document.path) else ():
                if not document.is_comment(offset) and (document not in ported or not is_code(document, offset)):
                    places.setdefault(document.path, document.location(offset))
    if places:
        port.diagnostics.append(report(Code.MOCK_NOT_PORTED, *places.values()))


def doubt(port: Port, at: Located, sentence: str) -> None:
    """Name something that the reviewer has to act on."""
    port.diagnostics.append(report(Code.PORTED, at, why=sentence))


def free_name(wanted: Sequence[str], places: Iterable[Node], taken: Collection[str] = ()) -> str:
    """The first name that no code in these places uses."""
    inside = list(places)
    for name in (*wanted, *(f"{wanted[-1]}_{number}" for number in range(2, 100))):
        found = (node for place in inside for node in place.document.around(name, place))
        if name not in taken and not any(_takes_up(node, name) for node in found):
            return name
    raise CannotPortError(inside[0], "there is no free name for the new client or its settings")


def _takes_up(node: Node, name: str) -> bool:
    owner = node.get("object") if node.kind is Kind.MEMBER else None
    is_own_attribute = owner is not None and owner.name in ("self", "cls", "this")
    return node.name == name and (is_own_attribute or (node.kind is Kind.NAME and node.slot != "key"))


def is_seen_from(name: Node, place: Node) -> bool:
    """Whether a name that is read in one place would mean the same variable in another."""
    bindings = scopes.bindings_of(name)
    if not bindings or name.document is not place.document:
        return False
    scope = scopes.scope_of(bindings[0])
    others = (node for node in name.document.around(name.name, scope) if node.kind is Kind.NAME and scopes.binder(node))
    inner = (one for one in map(scopes.scope_of, others) if one is not scope)
    return scope.contains(place) and not any(one.contains(place) for one in inner)


def value_of(pair: Node) -> Node:
    if not (value := pair.get("value")) or pair.kind is not Kind.PAIR or not pair.name:
        raise CannotPortError(pair, "some of its options are only known at run time")
    return value


def arguments(call: Node, names: Sequence[str], skipped: int = 0) -> dict[str, Node]:
    """A call's arguments by name. `names` are all that the port knows, in the order of their positions."""
    found: dict[str, Node] = {}
    for index, argument in enumerate(call.all("arg")[skipped:]):
        if argument.kind in (Kind.PAIR, Kind.SPREAD):
            name, argument = argument.name, value_of(argument)
        else:
            name = names[index] if index < len(names) else "one of its arguments"
        if name not in names:
            raise CannotPortError(argument, f"the port has no equal for {name}")
        if argument.text not in ("None", "undefined"):
            found[name] = argument
    return found


def required(given: Mapping[str, Node], name: str, call: Node) -> Node:
    if name not in given:
        raise CannotPortError(call, f"the call is given no {name}")
    return given[name]


def semicolon(statement: Node) -> str:
    return ";" if statement.document.code.slice(*statement.outer).endswith(";") else ""


def named_above(splicer: Splicer, value: Node, wanted: Sequence[str]) -> str:
    """Move an expression into a variable, in a statement above its own. Return the variable's name."""
    if not (statement := statements.statement_around(value)):
        raise CannotPortError(value, "the model object needs a name here, and there is no line to give it one in")
    is_python = value.document.family is Family.PYTHON
    scope = (value.enclosing(Kind.FUNCTION) if is_python else statement.parent) or value.document.root
    name = free_name(wanted, [scope], splicer.new_names[scope])
    splicer.new_names[scope].append(name)
    splicer.code_above(statement, [f"{name} = " if is_python else f"const {name} = ", value, semicolon(statement)])
    return name
