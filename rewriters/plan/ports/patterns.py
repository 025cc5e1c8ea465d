"""Change a part that JavaScript takes with a pattern, as in `const { url } = image`."""

from rewriters.languages.editing import layout
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import library_names
from rewriters.plan.ports.port import CannotPortError, Port


def take_instead(port: Port, pair: Node, key: str, value: str) -> Node:
    """Take `key`, and set the old variable to `value` on the next line. Return that variable."""
    name, statement = pair.get("value"), pair.parent.parent if pair.parent else None
    is_declared = statement and statement.kind is Kind.ASSIGN and statement.form == "block" and statement.slot == "body"
    indent = layout.indent_of(statement) if statement and is_declared else None
    is_simple = name and name.kind is Kind.NAME and "=" not in pair.text
    if not statement or indent is None or not name or not is_simple or library_names.bindings_named(pair.document, key):
        raise CannotPortError(pair, f"{pair.name} is taken by a pattern that cannot be changed")
    written = pair.document.code.slice(*statement.outer)
    line = f"{written.split()[0]} {name.name} = {value}{';' * written.endswith(';')}"
    port.put(pair, pair.start, pair.end, key)
    port.edits.append(line_below(statement, indent + line, port.why))
    return name
