"""Import the constants that a fix starts to read, in place of those that it reads no more."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from registry.patterns import lazy_pattern
from rewriters.flow.names import scopes
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Edit

_COMMA_AFTER = lazy_pattern(rb"\s*,[ \t]*")
_COMMA_BEFORE = lazy_pattern(rb",\s*\Z")
_WHY = "The import follows the constant that is read."


def updated(needed: Mapping[Node, Set[str]], gone: Set[Node]) -> Iterator[Edit]:
    """`needed` has the new names that are read where an old one was. `gone` are the reads that the fix takes away."""
    wanted: dict[Node, set[str]] = defaultdict(set)
    for reference in {*needed, *gone}:
        for binding in scopes.bindings_of(reference):
            if binding.within(Kind.IMPORT):
                wanted[binding] |= needed.get(reference, set())
    imported: set[tuple[Node | None, str]] = set()
    for binding in sorted(wanted, key=lambda one: (one.document.path, one.start)):
        statement = binding.parent.parent if binding.parent else None
        imported |= {(statement, one.form) for one in (statement.children if statement else ())}
        names = sorted(name for name in wanted[binding] if (statement, name) not in imported)
        imported |= {(statement, name) for name in names}
        is_unused = gone >= set(scopes.uses_of(binding))
        yield from renamed(binding, names if is_unused else [binding.name, *names])


def renamed(binding: Node, names: list[str]) -> Iterator[Edit]:
    """Write these names where the import has this one."""
    document, code, indent = binding.document, binding.document.code, layout.indent_of(binding)
    if names == [binding.name]:
        return
    if names:
        separator = ", " if indent is None else f",{code.newline_at(binding.start)}{indent}"
        yield document.edit(binding.start, binding.end, separator.join(names), _WHY)
    elif after := _COMMA_AFTER.match(code.utf8, binding.end):
        line = code.line(binding.start)
        has_its_line = indent is not None and after.end() == code.line_span(line)[1]
        span = (code.line_span(line - 1)[1], after.end()) if has_its_line else (binding.start, after.end())
        yield document.edit(*span, "", _WHY)
    elif before := _COMMA_BEFORE.search(code.utf8, max(binding.start - 200, 0), binding.start):
        yield document.edit(before.start(), binding.end, "", _WHY)
