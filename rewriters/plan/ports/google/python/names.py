"""Find each use of a module through a file's imports, and write the imports that take their place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from registry.records import record
from rewriters.flow.names import scopes
from rewriters.flow.values import is_inside
from rewriters.languages.document import Document
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.splicing import Splicer, indent_at
from rewriters.plan.ports.port import CannotPortError, Port


@record
class Reference:
    name: str  # inside the module, without its submodules: `configure`, `HarmCategory`
    node: Node


def _imported(one: Node) -> str:
    return one.name if one.form in ("", ".") else f"{one.name}.{one.form}"


def imports_of(document: Document, module: str) -> list[Node]:
    return [one for one in document.imports_with(module.partition(".")[0]) if is_inside(_imported(one), module)]


def references(imported: Node, module: str, submodules: Sequence[str]) -> Iterator[Reference]:
    if not (binding := imported.get("target")):
        raise CannotPortError(imported, "the old SDK is imported with a star")
    for node in scopes.uses_of(binding):
        dotted = binding.name if imported.form == "." else _imported(imported)
        while is_inside(module, dotted) or (is_inside(dotted, module) and dotted.rpartition(".")[2] in submodules):
            if not (member := node.within(Kind.MEMBER, "object")):
                break
            node, dotted = member, f"{dotted}.{member.name}"
        if is_inside(dotted, module):
            yield Reference(dotted.rpartition(".")[2], node)


def in_return_types(imported: Node, module: str) -> Iterator[Reference]:
    """The tree leaves a function's return type out, so these nodes are made from the text."""
    document, binding = imported.document, imported.get("target") or imported
    for start in document.offsets(binding.name):
        around = document.at(start)
        if around.kind is Kind.FUNCTION and around.name != binding.name and not document.is_comment(start):
            written = re.split(r"[^\w.]", document.code.slice(start, around.end), maxsplit=1)[0]
            is_an_attribute = document.code.utf8[start - 1 : start] == b"."
            if not is_an_attribute and (imported.form != "." or is_inside(written, module)):
                node = Node(Kind.OTHER, (start, start + len(written.encode())))
                node.document = document
                yield Reference(written.rpartition(".")[2] if "." in written else imported.form, node)


class Imports:
    """The new SDK's modules, as each file can name them."""

    def __init__(self, port: Port, splicer: Splicer) -> None:
        self._port, self._splicer = port, splicer
        self._wanted: dict[Document, list[tuple[str, Node]]] = defaultdict(list)
        self.old: list[Node] = []  # the imports that go

    def module(self, name: str, near: Node) -> str:
        """`genai`, or one of its modules. Where the file has its own use for that name, it is reached from `genai`."""
        bound = (one for one in near.document.around(name) if one.kind is Kind.NAME and scopes.binder(one))
        others = [one.parent for one in bound if one.parent and one.parent not in self.old and not _is_a_fallback(one)]
        new_name = "google.genai" if name == "genai" else f"google.genai.{name}"
        if any(one.kind is not Kind.IMPORT or _imported(one) != new_name for one in others):
            if name == "genai":
                raise CannotPortError(others[0], "the name genai has another meaning in this file")
            return f"{self.module('genai', near)}.{name}"
        if not any(one.function_or_file.contains(near) for one in others):
            self._wanted[near.document].append((name, near))
        return name

    def write(self) -> None:
        gone = list(dict.fromkeys(one.parent for one in self.old if one.parent))
        for statement in gone:
            if any(one not in self.old for one in statement.children) or layout.indent_of(statement) is None:
                raise CannotPortError(statement, "the old SDK is imported on one line with something else")
        needed: dict[Node, set[str]] = defaultdict(set)
        for document, wanted in self._wanted.items():
            for name, near in wanted:
                homes = [one for one in gone if one.function_or_file.contains(near)]
                needed[homes[0] if homes else _last_import(document, near)].add(name)
        for statement in dict.fromkeys([*gone, *needed]):
            self._write(statement, needed[statement], gone)

    def _write(self, statement: Node, names: set[str], gone: Sequence[Node]) -> None:
        block = statement.within(Kind.BLOCK)
        if not names and block and statement is block.children[0] and all(one in gone for one in block.children):
            names = {"genai"}
        lines = ["from google import genai"] if "genai" in names else []
        if inner := sorted(names - {"genai"}):
            lines.append(f"from google.genai import {', '.join(inner)}")
        text = f"\n{indent_at(statement)}".join(lines)
        if statement not in gone:
            end = layout.end_of_line(statement)
            self._splicer.put(statement, end, end, f"\n{text}")
        elif lines:
            self._splicer.replace(statement, text)
        elif removal := statements.remove(statement, self._port.why):
            self._port.edits.append(removal)

    def require_not_passed_on(self) -> None:
        """Another file may take the old module from one that imports it."""
        modules = self._port.analysis.origins.modules
        for imported in self.old:
            name = (imported.get("target") or imported).name
            for document in following.documents_with(self._port, name, imported.document.family):
                for one in document.imports_with(name, "import*"):
                    takes_it = one.form == name or (one.form == "*" and scopes.unbound_uses(document, name))
                    if takes_it and modules.resolve(one.name, document) == imported.document.path:
                        raise CannotPortError(one, "the old SDK is imported by way of another file")


def _is_a_fallback(binding: Node) -> bool:
    """As in `except ImportError: genai = None`."""
    value = binding.parent.get("value") if binding.parent and binding.parent.kind is Kind.ASSIGN else None
    return value is not None and value.text == "None"


def _last_import(document: Document, near: Node) -> Node:
    tops = [one.parent for one in document.imports if one.parent and one.parent.parent is document.root]
    if not (earlier := [one for one in tops if one.end < near.start]):
        raise CannotPortError(near, "its file has no imports to put the new SDK's beside")
    return earlier[-1]
