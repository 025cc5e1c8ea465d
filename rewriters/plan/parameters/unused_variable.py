"""A variable that loses its last use with a dropped parameter, where that stops the build or a linter."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.flow.names import scopes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project
from rewriters.requests.entries import Entry

_FORBIDS_UNUSED = lazy_pattern(rb'"noUnused(?:Locals|Parameters)"\s*:\s*true')


def left_unused(dropped: Entry, project: Project) -> Iterator[Node]:
    """Find the variables that only this parameter used, if the project forbids unused ones."""
    if not dropped.value or dropped.node.document.language != "typescript":
        return
    for name in (node for node in dropped.value.walk() if node.kind is Kind.NAME):
        for binding in scopes.bindings_of(name):
            is_last_use = all(map(dropped.node.contains, scopes.uses_of(binding)))
            if is_last_use and not _is_exported(binding) and _is_strict(binding, project):
                yield binding


def flags_left_unused(removed: Node) -> Iterator[Node]:
    """The statements that set a Python function's own variables, which nothing but this `if` tests."""
    is_a_condition = removed.name == "if_statement" and removed.document.family is Family.PYTHON
    tested = (one for one in removed.children[0].walk() if one.kind is Kind.NAME) if is_a_condition else ()
    for bindings in dict.fromkeys(tuple(scopes.bindings_of(name)) for name in tested):
        statement = bindings[0].within(Kind.ASSIGN, "target") if len(bindings) == 1 else None
        if not statement or statement.parent is not removed.parent:
            continue
        is_local = scopes.scope_of(bindings[0]).kind is Kind.FUNCTION
        if is_local and all(map(removed.contains, scopes.uses_of(bindings[0]))):
            yield statement


def _is_exported(binding: Node) -> bool:
    code = binding.document.code
    before = code.slice(code.line_span(code.line(binding.start))[0], binding.start)
    return bool(re.fullmatch(r"\s*export\s+(?:const|let|var)\s+", before))


def _is_strict(binding: Node, project: Project) -> bool:
    for path in project.holding("noUnused", Family.DATA):
        folder, _, name = path.rpartition("/")
        is_above = name.startswith("tsconfig") and binding.document.path.startswith(f"{folder}/".lstrip("/"))
        if is_above and _FORBIDS_UNUSED.search(project.code(Family.DATA)[path]):
            return True
    return False
