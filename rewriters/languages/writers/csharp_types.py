"""What other C# code counts on in a plain body. An anonymous object's members are its type, so a change alters both."""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import wire_name
from rewriters.languages.writers.changes import ObjectChange
from rewriters.source import Edit

_ANONYMOUS = lazy_pattern(r"new\s*\{")


def is_anonymous(made: Node) -> bool:
    return made.kind is Kind.MAP and bool(_ANONYMOUS.match(made.text))


def check_its_readers(change: ObjectChange) -> None:
    """Code that reads a key which goes would no longer compile, or would throw."""
    gone = {one.old.name for one in change.changes if one.old and (one.value is None or one.name != one.old.name)}
    for use in _uses(change):
        member = use.within(Kind.MEMBER, "object")
        if member and member.slot not in ("target", "callee") and wire_name(member.name) in gone:
            raise CannotWriteError(member, "this reads a key that the request would no longer have")
        if use.parent and use.parent.name == "with_expression":
            raise CannotWriteError(use, "a copy of the request is changed here")
    if is_anonymous(change.made) and _shares_its_type(change):
        raise CannotWriteError(change.made, "another object has to have the same members as this one")


def has_its_members_read(change: ObjectChange) -> bool:
    return any(use.slot == "object" for use in _uses(change))


def cast_among_alternatives(change: ObjectChange) -> list[Edit]:
    """The arms of a conditional need one type, which two anonymous objects have only while their members match."""
    made, choice = change.made, change.made.within(Kind.CHOICE, "option")
    if not choice or not is_anonymous(made) or "(object" in choice.text:
        return []
    if has_its_members_read(change):
        raise CannotWriteError(made, "another object has to have the same members as this one")
    return [made.document.edit(made.start, made.start, "(object)", "The two objects no longer have one type.")]


def _shares_its_type(change: ObjectChange) -> bool:
    """As the items of `new[] { ... }` do, and the values of one `var`."""
    made, code = change.made, change.made.document.code
    if listed := made.within(Kind.LIST):
        return len(listed.children) > 1 and "object" not in code.slice(listed.outer_start, listed.start)
    targets = [one for one in (change.variable, *_uses(change)) if one and one.slot == "target"]
    is_inferred = any(code.slice(max(one.start - len("var "), 0), one.start) == "var " for one in targets)
    return is_inferred and len(targets) > 1


def _uses(change: ObjectChange) -> Iterator[Node]:
    """The other places in its block where its variable is written. An assignment's block is not the variable's own."""
    if not (variable := change.variable):
        return
    statement = variable.within(Kind.ASSIGN)
    is_declared_here = statement is not None and statement.outer_start < variable.start
    scope = variable.enclosing(Kind.BLOCK) if is_declared_here else variable.enclosing(Kind.FUNCTION)
    words = variable.document.around(variable.name, scope)
    yield from (one for one in words if one.kind is Kind.NAME and one.name == variable.name and one is not variable)
