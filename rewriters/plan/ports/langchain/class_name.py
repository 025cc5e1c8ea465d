"""Import the chat class in place of the old one, and name it wherever the file named that."""

from collections.abc import Mapping

from registry.records import record
from rewriters.flow.names import calls, scopes
from rewriters.flow.values import External
from rewriters.languages.document import Family
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import imports
from rewriters.plan.ports import library_names
from rewriters.plan.ports.port import CannotPortError, Port


@record
class OldImport:
    binding: Node
    item: Node  # `OpenAI`, or `OpenAI as Other`
    statement: Node
    module: str
    facts: Mapping[str, str]  # the module's row in the table


def import_of(port: Port, call: Node) -> OldImport:
    callee, tables = call.get("callee"), port.facts.tables
    bindings = scopes.bindings_of(callee) if callee else []
    binding = bindings[0] if len(bindings) == 1 else None
    item, statement = (binding.parent, scopes.binder(binding)) if binding else (None, None)
    module = ""
    if item and item.kind is Kind.IMPORT and item.form == tables["old_class"]:
        module, statement = item.name, item.parent
    elif item and statement and item.form == "shorthand" and (source := statement.get("value")):
        module = (calls.first_text(source) or "") if calls.method_name(source) == "require" else ""
    if not binding or not item or not statement or module not in tables["modules"]:
        raise CannotPortError(call, "the class is not imported by name from a module whose chat class is known to work")
    return OldImport(binding, item, statement, module, tables["modules"][module])


def rename(port: Port, old: OldImport) -> None:
    """A file has one import for all its calls of the class, so they move together."""
    old_name, new_name = port.facts.tables["old_class"], port.facts.tables["new_class"]
    for use in scopes.uses_of(old.binding):
        if call := use.within(Kind.CALL, "callee"):
            port.partners.update([] if call in port.calls else [call])
        elif all(one.slot != "type" for one in (use, *use.ancestors())):
            raise CannotPortError(use, f"the code uses the class {old_name} itself")
        if use.name == old_name:
            port.put(use, use.start, use.end, new_name)
    is_imported_already = old.binding.name == old_name and _has_the_new_class(port, old, new_name)
    _change_import(port, old, "" if is_imported_already else old.item.text.replace(old_name, new_name, 1))


def _has_the_new_class(port: Port, old: OldImport, name: str) -> bool:
    """In a notebook, a later cell's import would come too late."""
    document = old.binding.document
    first_use = min(use.start for use in scopes.uses_of(old.binding))
    wanted = f"{old.facts['chat']}.{name}"
    bindings = library_names.bindings_named(document, name)
    for binding in bindings:
        uses = [binding, *scopes.uses_of(binding)]
        names = {one.name for use in uses for one in port.analysis.origins.of(use) if isinstance(one, External)}
        imported = binding.within(Kind.IMPORT)
        if wanted not in names and not (imported and f"{imported.name}.{imported.form}" == wanted):
            raise CannotPortError(binding, f"the file has a {name} from another module")
    return any(scopes.scope_of(one) is document.root and one.start < first_use for one in bindings)


def _change_import(port: Port, old: OldImport, new_item: str) -> None:
    item, statement, chat = old.item, old.statement, old.facts["chat"]
    has_company = item.parent is not None and len(item.parent.children) > 1
    if new_item and (chat == old.module or not has_company):
        port.put(item, item.start, item.end, new_item)
        _change_module(port, old)
    elif has_company:
        port.edits += imports.renamed(item, [])
        if new_item:
            line = library_names.import_line(statement, chat, new_item)
            port.edits.append(line_below(statement, (layout.indent_of(statement) or "") + line, port.why))
    elif statement.parent is statement.document.root and (edit := statements.remove(statement, port.why)):
        port.edits.append(edit)
    else:
        raise CannotPortError(statement, "the old class's import cannot be taken out")


def _change_module(port: Port, old: OldImport) -> None:
    statement, module = old.statement, old.module.encode()
    code = statement.document.code.utf8
    find = code.index if statement.document.family is Family.PYTHON else code.rindex
    if old.facts["chat"] != old.module:
        start = find(module, statement.start, statement.end)
        port.put(statement, start, start + len(module), old.facts["chat"])
