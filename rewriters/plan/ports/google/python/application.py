"""Port the code of one application, for either of the old Python SDKs."""

from collections.abc import Sequence

from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python import constructors, errors, models, names, services, settings
from rewriters.plan.ports.google.python.clients import Clients
from rewriters.plan.ports.google.python.names import Reference
from rewriters.plan.ports.google.python.work import Work
from rewriters.plan.ports.port import CannotPortError


def take_imports(work: Work, documents: Sequence[Document], module: str) -> list[Reference]:
    """Mark the imports of a module to go, and return all uses of it."""
    imports = [one for document in documents for one in names.imports_of(document, module)]
    work.imports.old += imports
    found = [one for each in imports for one in names.references(each, module, work.tables["submodules"])]
    return list(dict.fromkeys([*found, *(one for each in imports for one in names.in_return_types(each, module))]))


def port_code(work: Work, documents: Sequence[Document], references: Sequence[Reference]) -> None:
    work.imports.require_not_passed_on()
    errors.port_handlers(work)
    _port_references(work, [one for one in references if not constructors.port_reference(work, one)])
    work.imports.write()
    work.splicer.finish()
    following.report_mocks(work.port, Family.PYTHON, documents)


def _port_references(work: Work, references: Sequence[Reference]) -> None:
    called = {call: one.name for one in references if (call := one.node.within(Kind.CALL, "callee"))}
    for call, name in called.items():
        if name not in ("configure", "GenerativeModel", "GenerationConfig", *work.tables["functions"]):
            raise CannotPortError(call, f"the port has no equal for {name}")
    work.config_calls += (call for call, name in called.items() if name == "GenerationConfig")
    used_in = {call: models.calls_on(work, call) for call, name in called.items() if name == "GenerativeModel"}
    groups = [models.Models(work, *group) for group in following.groups_of(used_in)]
    following.require_no_other_calls(work.port, Family.PYTHON, work.port.calls)

    functions = {call: name for call, name in called.items() if name in work.tables["functions"]}
    users = list(dict.fromkeys([*(call for own in used_in.values() for call in own), *functions]))
    configures = [call for call, name in called.items() if name == "configure"]
    clients = Clients(work, configures, users, [call for group in groups for call in group.lasting])
    config_names: dict[Node, list[str]] = {}
    for group in groups:
        group.write(clients, config_names)
    for call, name in functions.items():
        services.port_call(work, call, name, clients.at(call))
    settings.rename_config_classes(work)
    for one in (one for one in references if one.node.slot != "callee"):
        _rename(work, one, groups)


def _rename(work: Work, reference: Reference, groups: Sequence[models.Models]) -> None:
    """A name of the old SDK that is not called: an enum, a type, or a test of whether it could be imported."""
    name, node = reference.name, reference.node
    is_a_type = not node.parent or any(one.slot == "type" for one in (node, *node.ancestors()))
    inner = node.within(Kind.MEMBER, "object")
    if name in work.tables["enums"]:
        work.splicer.replace(node, work.type_named(name, node))
    elif inner and inner.name in work.tables["enums"]:  # as in `SafetySetting.HarmCategory`
        work.splicer.replace(inner, work.type_named(inner.name, node))
    elif name == "GenerativeModel" and is_a_type:
        forms = dict.fromkeys("str" if group.is_an_id else "dict" for group in groups)
        work.splicer.replace(node, " | ".join(forms) or "str")
    elif name in work.tables["types"] and is_a_type:
        module, _, new = work.tables["types"][name].partition(".")
        work.splicer.replace(node, f"{work.imports.module(module, node)}.{new}")
    elif name == "generativeai" and node.text == "genai" and node.slot not in ("value", "arg", "item"):
        work.imports.module("genai", node)
    else:
        raise CannotPortError(node, f"the port has no equal for this use of {name}")
