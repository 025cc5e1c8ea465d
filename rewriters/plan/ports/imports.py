"""Add the imports that a port's new code needs, and remove those that only its old code used."""

import sys
from collections.abc import Iterator, Sequence

from rewriters.flow.names import scopes
from rewriters.languages.document import Document
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.nodes import IMPORTS, Kind, Node
from rewriters.plan.dependents import imports as named_imports
from rewriters.plan.ports.port import Port
from rewriters.source import Edit

_WHY = "The imports follow the ported code."


def edits_for(ports: Sequence[Port]) -> list[Edit]:
    needed = dict.fromkeys(one for port in ports for one in port.imports)
    added = [edit for document, module in needed for edit in _added(document, module)]
    return [*added, *_removed([node for port in ports for node in port.removed])]


def _added(document: Document, module: str) -> Iterator[Edit]:
    """A module of Python's standard library, in order among the others at the top of the file."""
    tops = [one for one in document.imports if one.parent and one.parent.parent is document.root]
    if any(one.name == module and not one.form and one.text == module for one in tops):
        return
    own = [one for one in tops if one.name != "__future__"]
    standard = [one for one in own if one.name.partition(".")[0] in sys.stdlib_module_names]
    earlier = [one.parent for one in standard if one.parent and one.text == one.name < module]
    if earlier:
        yield line_below(earlier[-1], f"import {module}", _WHY)
        return
    first = next((one.parent for one in (*standard, *own) if one.parent), document.root.children[0])
    yield document.edit(first.start, first.start, f"import {module}{document.code.newline_at(first.start)}", _WHY)


def _removed(gone: Sequence[Node]) -> Iterator[Edit]:
    names = (node for one in gone for node in one.walk() if node.kind is Kind.NAME)
    bindings = dict.fromkeys(one for name in names for one in scopes.bindings_of(name) if one.within(Kind.IMPORT))
    unused = [one for one in bindings if all(any(node.contains(use) for node in gone) for use in scopes.uses_of(one))]
    imports = {one.parent for one in unused}
    for statement in dict.fromkeys(one.parent for one in imports if one and one.parent and one.parent.form == IMPORTS):
        if not imports.issuperset(statement.children):
            yield from _without(statement, [one for one in statement.children if one in imports])
        elif statement.parent is statement.document.root and (edit := statements.remove(statement, _WHY)):
            yield edit


def _without(statement: Node, items: list[Node]) -> Iterator[Edit]:
    """Each name goes with the comma after it. Those at the end of one line go with the commas before them."""
    kept = [one for one in statement.children if one not in items]
    last = [one for one in items if one.start > kept[-1].start and layout.indent_of(one) is None]
    if last and statement.document.code.slice(kept[-1].end, last[0].start).strip() == ",":
        yield statement.document.edit(kept[-1].end, last[-1].end, "", _WHY)
    for item in (one for one in items if one not in last):
        yield from named_imports.renamed(item, [])
