"""Find the names that a file takes from the old SDK, and import the new SDK's in their place."""

from collections.abc import Iterator

from registry.records import record
from rewriters.flow.names import modules, scopes
from rewriters.languages.document import Document
from rewriters.languages.nodes import IMPORTS, Kind, Node
from rewriters.notices.imports import is_code
from rewriters.plan.ports.google.splicing import Splicer
from rewriters.plan.ports.port import CannotPortError


@record
class Imported:
    name: str  # as the old SDK exports it
    item: Node  # its place in the import, or in the pattern before `require`
    binding: Node

    @property
    def uses(self) -> list[Node]:
        return scopes.uses_of(self.binding)


def specifiers(document: Document, package: str) -> Iterator[tuple[int, list[Imported]]]:
    """Where each import of the package names it, with what it takes."""
    for offset in document.offsets(package):
        node = document.at(offset)
        statement = node if node.form == IMPORTS else node.within(Kind.CALL, "arg")
        if document.is_comment(offset) or not statement or (statement is not node and not modules.required(statement)):
            continue
        if document.code.utf8[offset + len(package) :][:1] not in (b'"', b"'", b"`"):
            raise CannotPortError(node, "the port has no equal for this part of the old SDK")
        yield offset, list(_taken(statement))


def _taken(statement: Node) -> Iterator[Imported]:
    if statement.form == IMPORTS:
        items = statement.children if statement.name == "import_statement" else []
        named = [(one.form, one, one.get("target")) for one in items if one.form not in ("", "default", "*")]
    else:
        pattern = statement.parent.get("target") if statement.parent and statement.slot == "value" else None
        items = pattern.children if pattern and pattern.kind is Kind.MAP else []
        named = [(one.name, one, one.get("value")) for one in items if one.kind is Kind.PAIR]
    if not named or len(named) < len(items):
        raise CannotPortError(statement, "the old SDK is not imported name by name")
    yield from (Imported(name, item, binding) for name, item, binding in named if binding)


def rename(splicer: Splicer, imported: Imported, new: str) -> None:
    document, start = imported.item.document, next(imported.item.document.offsets(imported.name, imported.item))
    if new != imported.name and any(is_code(document, offset) for offset in document.offsets(new)):
        raise CannotPortError(imported.item, f"the name {new} has another meaning in this file")
    splicer.put(imported.item, start, start + len(imported.name), new)
    for use in imported.uses if imported.binding.name == imported.name else ():
        is_passed_on = use.parent is not None and use.parent.form in ("shorthand", "export")
        if is_passed_on and new != imported.name:
            raise CannotPortError(use, f"{imported.name} is passed on under its own name")
        splicer.replace(use, new)
    seen = {start, *(use.start for use in imported.uses)}
    for offset in document.offsets(imported.name) if imported.binding.name == imported.name else ():
        if offset not in seen and is_code(document, offset) and new != imported.name:  # types that the tree leaves out
            splicer.put(imported.item, offset, offset + len(imported.name), new)
