"""The ways in which a shell script's names get values that no assignment shows."""

from collections.abc import Iterator

from rewriters.flow.names import calls, scopes
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_SOURCES = ("source", ".")


def may_be_inherited(name: Node) -> bool:
    """Whether the environment, or a file that is sourced, may give this variable its value."""
    if name.document.language != "shell" or not name.name.isupper() or name.slot == "callee":
        return False
    statements = filter(None, map(scopes.binder, scopes.bindings_of(name)))
    settled = [one.end for one in statements if _always_sets(one, name)]
    return not settled or any(min(settled) <= one.start < name.start for one in _sourcings(name.document))


def _always_sets(statement: Node, name: Node) -> bool:
    if statement.kind is Kind.LOOP:
        return statement.contains(name)
    is_earlier = statement.end <= name.start or (name.enclosing(Kind.FUNCTION) and not statement.contains(name))
    block = statement.within(Kind.BLOCK) or statement.within(Kind.MODULE)
    return bool(is_earlier) and statement.form != "update" and block is not None and block.contains(name)


def _sourcings(document: Document) -> list[Node]:
    if "sourcings" not in document.memo:
        commands = (one for one in document.root.walk() if one.kind is Kind.CALL)
        document.memo["sourcings"] = [one for one in commands if calls.method_name(one) in _SOURCES]
    found: list[Node] = document.memo["sourcings"]
    return found


def are_strangers(one: Document, other: Document, project: Project) -> bool:
    """Whether both are scripts, and none sources or runs them together. Variables then do not pass between them."""
    if one.language != "shell" or other.language != "shell":
        return False
    first, second = (
        {own.path, *project.holding(own.path.rpartition("/")[2], Family.OTHER_CODE)} for own in (one, other)
    )
    return one is other or first.isdisjoint(second)


def arguments_for(name: Node) -> list[Node]:
    """What the callers of a function give for its `$1`. Empty if that is not known of them all."""
    function = name.enclosing(Kind.FUNCTION) if name.document.language == "shell" and name.name.isdecimal() else None
    title = function.get("target") if function else None
    if not function or not title or not _keeps_its_positions(function):
        return []
    given = [_words(use.parent if use.slot == "callee" else None) for use in scopes.uses_of(title)]
    position = int(name.name) - 1
    return [words[position] for words in given] if all(0 <= position < len(words) for words in given) else []


def readers_of(argument: Node) -> Iterator[Node]:
    """Each `$1` that stands for this argument of a function in the same script."""
    call = argument.within(Kind.CALL, "arg") if argument.document.language == "shell" else None
    callee, words = call.get("callee") if call else None, _words(call)
    titles = scopes.bindings_of(callee) if callee and argument in words else []
    for function in filter(None, (title.within(Kind.FUNCTION) for title in titles)):
        number = str(words.index(argument) + 1)
        if _keeps_its_positions(function):
            yield from (one for one in function.document.around(number, function) if one.kind is Kind.NAME)


def _words(call: Node | None) -> list[Node]:
    arguments = call.all("arg") if call else []
    return [] if any(one.kind is Kind.PAIR or "$@" in one.text for one in arguments) else arguments


def _keeps_its_positions(function: Node) -> bool:
    return not any(function.document.offsets("shift", function)) and "$@" not in function.text
