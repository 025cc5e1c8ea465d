"""Move all of one application from the Vertex AI SDK's generative models to google-genai."""

from collections.abc import Sequence
from dataclasses import replace

from registry.ports import port_facts
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind
from rewriters.plan.ports.google import following, manifests
from rewriters.plan.ports.google.python import application, names
from rewriters.plan.ports.google.python.names import Reference
from rewriters.plan.ports.google.python.work import Work
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.results import Fix

_PACKAGE = "vertexai"


def port_application(port: Port, notices: Sequence[Fix]) -> None:
    port.facts = replace(port.facts, tables={**port_facts("google-genai-python").tables, **port.facts.tables})
    work = Work(port)
    named = following.documents_with(port, _PACKAGE, Family.PYTHON)
    documents = [one for one in named if names.imports_of(one, _PACKAGE)]
    following.require_readable(documents)
    for other in (one for document in documents for one in names.imports_of(document, "google.generativeai")):
        raise CannotPortError(other, "the file uses google-generativeai too")
    references = [one for module in work.tables["modules"] for one in application.take_imports(work, documents, module)]
    references += _take_init(work, documents)
    manifests.add_beside(port, [notice.lead.path for notice in notices])
    application.port_code(work, documents, references)


def _take_init(work: Work, documents: Sequence[Document]) -> list[Reference]:
    """The rest of the SDK is not retired. Where it is in use, `init` stays, and the client is made beside it."""
    imports = [one for each in documents for one in names.imports_of(each, _PACKAGE) if one not in work.imports.old]
    uses = [use for one in imports for use in names.references(one, _PACKAGE, ())]
    inits = [one for one in uses if one.name == "init" and one.node.within(Kind.CALL, "callee")]
    if not inits:
        raise CannotPortError(work.port.at, "no vertexai.init gives the project and the location")
    platform = following.documents_with(work.port, "aiplatform", Family.PYTHON)
    work.keeps_configure = uses != inits or any(names.imports_of(one, "google.cloud.aiplatform") for one in platform)
    if not work.keeps_configure:
        work.imports.old += imports
    return [Reference("configure", one.node) for one in inits]
