"""Spell a library's class or function in a file, and import it if the file has no way to name it yet."""

import sys

from rewriters.flow.names import calls, scopes
from rewriters.languages.document import Document, Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.port import CannotPortError, Port


def spelled(port: Port, near: Node, module: str, member: str) -> str:
    """The code that names `member` of `module` at `near`."""
    document, wanted = near.document, f"{module}.{member}."
    for binding, imported in _imported_at_the_top(document):
        # Importing a Python package need not import the modules inside it.
        is_reached = wanted == f"{imported}." or imported == module
        if is_reached and all(one is binding for one in bindings_named(document, binding.name)):
            return binding.name + wanted[len(imported) : -1]
    is_standard = document.family is Family.PYTHON and module in sys.stdlib_module_names
    if taken := bindings_named(document, module if is_standard else member):
        raise CannotPortError(taken[0], f"the new code needs the name {taken[0].name}, which is taken")
    if is_standard:
        port.imports.append((document, module))
        return f"{module}.{member}"
    add_import(port, document, module, member)
    return member


def bindings_named(document: Document, name: str) -> list[Node]:
    return [one for one in document.around(name) if one.kind is Kind.NAME and one.name == name and scopes.binder(one)]


def add_import(port: Port, document: Document, module: str, member: str) -> None:
    """It joins the names that come from its module already, or else gets a line below the first imports."""
    imports = _imported_at_the_top(document)
    siblings = [binding for binding, imported in imports if imported.rpartition(".")[0] == module]
    if siblings and (last := siblings[-1].parent):
        indent = layout.indent_of(last)
        gap = " " if indent is None else document.code.newline_at(last.end) + indent
        port.put(last, last.end, last.end, f",{gap}{member}")
        return
    tops = document.root.children
    importing = [top for top in tops if any(top.contains(binding) for binding, _ in imports)]
    if not importing:
        raise CannotPortError(document.root, f"the file has no imports that {member} could join")
    index = tops.index(importing[0])
    while tops[index + 1 :] and tops[index + 1] in importing:
        index += 1
    end = layout.end_of_line(tops[index])
    newline = document.code.newline_at(end)
    line = import_line(tops[index], module, member)
    port.put(tops[index], end + len(newline), end + len(newline), line + newline)


def import_line(like: Node, module: str, member: str) -> str:
    """An import in the style of the statement `like`."""
    if like.document.family is Family.PYTHON:
        return f"from {module} import {member}"
    source = layout.quoted(module, layout.quote_near(like))
    end = ";" if like.document.code.slice(*like.outer).endswith(";") else ""
    if like.kind is Kind.ASSIGN:
        return f"const {{ {member} }} = require({source}){end}"
    return f"import {{ {member} }} from {source}{end}"


def _imported_at_the_top(document: Document) -> list[tuple[Node, str]]:
    """Each name that is bound for the whole file at run time, with the dotted name of what it stands for."""
    found: list[tuple[Node, str]] = []
    for one in document.imports:
        statement, binding = one.parent, one.get("target")
        if one.kind is not Kind.IMPORT or not statement or not binding or statement.parent is not document.root:
            continue
        if statement.text.startswith(("import type ", "export ")) or one.text.startswith("type "):
            continue
        is_whole = one.form in ("", "default")
        found.append((binding, one.name if is_whole else binding.name if one.form == "." else f"{one.name}.{one.form}"))
    for top in document.root.children if document.family is Family.JAVASCRIPT else ():
        value, target = top.get("value"), top.get("target")
        if top.kind is Kind.ASSIGN and value and target and calls.method_name(value) == "require":
            module = calls.first_text(value) or ""
            pairs = target.all("item")
            found += [(one.get("value") or one, f"{module}.{one.name}") for one in pairs] or [(target, module)]
    return found
