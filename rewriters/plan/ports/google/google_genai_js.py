"""Move all of one application from @google/generative-ai to @google/genai."""

from collections.abc import Iterator, Sequence

from rewriters.files.kinds import is_test
from rewriters.flow.names import scopes
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.notices.imports import is_code
from rewriters.plan.ports.google import following, manifests, objects
from rewriters.plan.ports.google.javascript import models, names
from rewriters.plan.ports.google.javascript.names import Imported
from rewriters.plan.ports.google.splicing import Group, Pieces, Splicer
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.results import Fix


def port_application(port: Port, notices: Sequence[Fix]) -> None:
    splicer, package = Splicer(port), port.facts.tables["package"]
    documents = following.documents_with(port, package["old"], Family.JAVASCRIPT)
    following.require_readable(documents)
    imported = [one for document in documents for one in _imports(port, splicer, document)]
    manifests.swap(port, notices, is_imported=bool(imported))
    if not imported:
        return
    classes = [use for one in imported if one.name == "GoogleGenerativeAI" for use in one.uses]
    clients = list(filter(None, (use.within(Kind.CALL, "callee") for use in classes)))
    makers = dict.fromkeys(maker for client in clients for maker in _port_client(port, splicer, client))
    used_in = {maker: models.calls_on(port, maker) for maker in makers}
    groups = [models.Models(port, splicer, *group) for group in following.groups_of(used_in)]
    for group in groups:
        group.write()
    following.require_no_other_calls(port, Family.JAVASCRIPT, port.calls)
    for one in imported:
        _rename(port, splicer, one, groups)
    splicer.finish()
    following.report_mocks(port, Family.JAVASCRIPT, {one.item.document for one in imported})


def _imports(port: Port, splicer: Splicer, document: Document) -> Iterator[Imported]:
    package = port.facts.tables["package"]
    found = dict(names.specifiers(document, package["old"]))
    for offset in document.offsets(package["old"]):
        if offset in found:
            splicer.put(document.root, offset, offset + len(package["old"]), package["new"])
            yield from found[offset]
        elif not document.is_comment(offset) and not is_test(document.path):
            raise CannotPortError(document.location(offset), "the old SDK is named outside an import")


def _port_client(port: Port, splicer: Splicer, client: Node) -> list[Node]:
    """Return the calls that make model objects with it."""
    if not (key := client.get("arg")) or client.all("arg")[1:] or key.kind in (Kind.MAP, Kind.SPREAD):
        raise CannotPortError(client, "the client is not given just a key")
    pair: Pieces = [key] if client.text.endswith("(apiKey)") else ["apiKey: ", key]
    entry = Group("{ ", [pair], " }")
    splicer.rebuild(client, ["new ", client.get("callee") or client, "(", entry, ")"])
    members = objects.members_of(port, client, "the client")
    return [following.call_of(one, ["getGenerativeModel"], "the client") for one in members]


def _rename(port: Port, splicer: Splicer, imported: Imported, groups: Sequence[models.Models]) -> None:
    tables = port.facts.tables
    if imported.name == "GenerativeModel":
        _retype_model_objects(splicer, imported, groups)
        return
    if imported.name not in tables["names"]:
        raise CannotPortError(imported.item, f"the port has no equal for {imported.name}")
    if imported.name in tables["error_classes"]:
        _require_known_fields(imported, tables["error_fields"])
    names.rename(splicer, imported, tables["names"][imported.name])


def _require_known_fields(error_class: Imported, fields: Sequence[str]) -> None:
    tested = (use.parent.children[0] for use in error_class.uses if use.parent and use.parent.name == "instanceof")
    for use in (use for one in tested for binding in scopes.bindings_of(one) for use in scopes.uses_of(binding)):
        if (member := use.within(Kind.MEMBER, "object")) and member.name not in fields:
            raise CannotPortError(member, f"the new SDK's errors have no {member.name}")


def _retype_model_objects(splicer: Splicer, imported: Imported, groups: Sequence[models.Models]) -> None:
    item, name = imported.item, imported.binding.name
    others = [one for one in (item.parent or item).children if one is not item]
    uses = [
        one for one in item.document.offsets(name) if is_code(item.document, one) and not item.start <= one < item.end
    ]
    types = {group.type_name for group in groups} if uses else {""}
    new = next(iter(types), "")
    lacks_the_client = "GoogleGenAI" in new and not any(one.text == "GoogleGenerativeAI" for one in others)
    if len(types) != 1 or lacks_the_client or not others or item.kind is not Kind.IMPORT:
        raise CannotPortError(item, "the type of the model objects cannot be written anew")
    for offset in uses:
        splicer.put(item, offset, offset + len(name), new)
    if "GenerateContentConfig" in new and not any(one.text == "GenerationConfig" for one in others):
        splicer.put(item, next(item.document.offsets(imported.name, item)), item.end, "GenerateContentConfig")
    elif later := [one for one in others if one.start > item.start]:
        splicer.put(item, item.start, later[0].start, "")
    else:
        splicer.put(item, others[-1].end, item.end, "")
