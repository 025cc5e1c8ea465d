"""Calls that name no model, and so get their library's default."""

from collections.abc import Iterator

from registry.index import Registry
from registry.libraries import bundled_libraries
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.files.text_search import matcher
from rewriters.flow.names import calls
from rewriters.flow.reach import Trail
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.requests.recognise import Visit
from rewriters.scan.sighting import Sighting, stand_in


class Defaults:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        forms = [form for form in analysis.libraries.forms if form.default_model]
        self._names = {name.rpartition(".")[2] for form in forms for name in form.names}
        names = {name for form in forms for name in form.names}
        others = {name for form in analysis.libraries.forms for name in form.names} - names
        self._tells = sorted({name.partition(".")[0] for name in names})
        # `chat.completions.create` is another call than `completions.create`, and far commoner.
        longer = {
            other.rpartition(".")[0] for other in others for name in names if "." in name and other.endswith(name)
        }
        self._find_tells = matcher([*self._tells, *sorted(longer)])

    @staticmethod
    def needles(registry: Registry) -> list[str]:
        forms = [form for form in bundled_libraries().forms if form.default_model]
        tells = [tell for form in forms for tell in (form.names if form.distinctive else form.library.modules)]
        inner = (module for form in forms if form.library.language == "python" for module in form.library.modules)
        return [*tells, *(f"from {module.rpartition('.')[0]} import" for module in inner if "." in module)]

    def may_hold(self, code: bytes) -> bool:
        found = self._find_tells(code)
        of_other_calls = {end for index, _, end in found if index >= len(self._tells)}
        return any(end not in of_other_calls for _, _, end in found)

    def find(self, document: Document) -> Iterator[Sighting]:
        if document.family not in LINKED_BY_IMPORT:
            return
        if self._analysis.project.is_bundle(document.path):
            return  # such calls there are the libraries' own, or are found in the files that it is built from
        for request in self._analysis.recogniser.requests_in(document, self._names):
            default = request.form.default_model
            if not default or request.model_entries() or request.fields(request.root).unseen:
                continue
            if document.family is Family.PYTHON and calls.positional(request.call):
                continue
            if written := self._analysis.registry.read(default):
                sighting = stand_in(request.call, written)
                sighting.is_default = True
                sighting.destinations.visits.append(Visit(request, Trail()))
                sighting.diagnostics.append(report(Code.DEFAULT_MODEL, sighting, library=request.library.name))
                yield sighting
