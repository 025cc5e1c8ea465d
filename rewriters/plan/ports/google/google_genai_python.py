"""Move all of one application from google-generativeai to google-genai."""

from collections.abc import Iterator, Sequence

from rewriters.files.kinds import is_test
from rewriters.flow.values import is_inside
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind
from rewriters.plan.ports.google import following, manifests
from rewriters.plan.ports.google.python import application, names
from rewriters.plan.ports.google.python.work import Work
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.results import Fix

_MODULE = "google.generativeai"


def port_application(port: Port, notices: Sequence[Fix]) -> None:
    work, documents = Work(port), list(_users(port))
    following.require_readable(documents)
    _require_no_library_to_load_it(port)
    manifests.swap(port, notices, is_imported=bool(documents))
    if documents:
        references = application.take_imports(work, documents, _MODULE)
        application.port_code(work, documents, references)
    _require_what_it_brought(work)


def _users(port: Port) -> Iterator[Document]:
    """A notebook or script that installs the old SDK for itself keeps it."""
    for document in following.documents_with(port, "generativeai", Family.PYTHON):
        for node in document.around(_MODULE):
            if node.kind is Kind.STRING and is_inside(node.name, _MODULE) and not is_test(document.path):
                raise CannotPortError(node, "the old SDK is loaded by its name")
        own = port.analysis.manifests.declared("python", port.facts.tables["package"]["old"], document.path)
        if names.imports_of(document, _MODULE) and not any(one.path == document.path for one in own):
            yield document


def _require_no_library_to_load_it(port: Port) -> None:
    for word in port.facts.tables["loaded_by"]:
        for document in following.documents_with(port, word, Family.PYTHON):
            for offset in (one for one in document.offsets(word) if not document.is_comment(one)):
                raise CannotPortError(document.location(offset), f"{word} may load the old SDK too")


def _require_what_it_brought(work: Work) -> None:
    """The application may import a package that only the old SDK installed."""
    declared = work.port.analysis.manifests.declared
    for module, packages in work.tables["brought"].items():
        for document in following.documents_with(work.port, module.rpartition(".")[2], Family.PYTHON):
            kept = [one for one in names.imports_of(document, module) if one not in work.imports.old]
            if kept and not any(declared("python", package, document.path) for package in packages):
                raise CannotPortError(kept[0], f"{packages[0]} is installed only by the old SDK, so declare it first")
