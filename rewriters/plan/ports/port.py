"""One port while it is being written. It changes the call and keeps the model, which the planner moves afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from registry.ports import PortFacts
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.diagnostics.diagnostic import Located
from rewriters.languages.choose import writer_of
from rewriters.languages.document import Document
from rewriters.languages.editing.changes import Change
from rewriters.languages.editing.writer import Cannot, Written
from rewriters.languages.nodes import Node
from rewriters.manifests.locks import refresh_command
from rewriters.requests.pins import pins_below
from rewriters.requests.request import Request
from rewriters.source import Edit


class CannotPortError(Exception):
    def __init__(self, at: Located, why: str) -> None:
        """`why` completes "It is not ported for you, because"."""
        super().__init__(why)
        self.at, self.why = at.location, why


@dataclass(eq=False)
class Port:
    facts: PortFacts
    analysis: Analysis
    at: Location
    calls: list[Node] = field(default_factory=list)  # every retiring model that reaches one of these moves with it
    edits: list[Edit] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    partners: set[Node] = field(default_factory=set)  # other calls whose replies go to the readers that it changes
    handled: set[Node] = field(default_factory=set)  # what would be a gap in a search, had the port not seen to it
    imports: list[tuple[Document, str]] = field(default_factory=list)  # Python modules that its new code needs
    removed: list[Node] = field(default_factory=list)  # code that goes, and with it any import that only it used

    @property
    def why(self) -> str:
        return self.facts.change

    def write(self, written: Written) -> None:
        if isinstance(written, Cannot):
            raise CannotPortError(written.at, written.why)
        self.edits += written

    def change(self, near: Node, changes: Sequence[Change]) -> None:
        """All that one container gains and loses must be given at once."""
        self.write(writer_of(near.document).change_items(changes))

    def put(self, near: Node, start: int, end: int, text: str) -> None:
        """Write code over a span of the file that `near` is in."""
        self.edits.append(near.document.edit(start, end, text, self.why))

    def replace(self, node: Node, text: str) -> None:
        self.put(node, node.start, node.end, text)
        self.removed.append(node)

    def forget_inside(self, node: Node) -> None:
        """Take back the edits to code that is about to go whole."""
        path = node.document.path
        first, last = node.document.to_file(node.start), node.document.to_file(node.end - 1) + 1
        self.edits = [one for one in self.edits if one.path != path or not first <= one.start <= one.end <= last]

    def wrap(self, node: Node, before: str = "", after: str = "") -> None:
        """Texts that are put at one place stand in the order in which they were given."""
        for offset, text in ((node.start, before), (node.end, after)):
            if text:
                self.put(node, offset, offset, text)

    def warn(self, at: Located, sentence: str) -> None:
        """Say what else behaves differently, for this call only."""
        self.diagnostics.append(report(Code.PORT_DIFFERS, at, source=self.facts.source, why=sentence))

    def need_release(self, request: Request) -> None:
        """Raise the pin if its release lacks the new call."""
        manifests, needed = self.analysis.manifests, self.facts.needs.get(request.call.document.ecosystem)
        for pin in pins_below(request, request.library.package, needed, manifests):
            if not (edits := manifests.raising(pin.dependency, pin.raised_to)):
                raise CannotPortError(pin, f"the new call needs {pin.package} {pin.needed} or later")
            self.edits += edits
            details = {"package": pin.package, "version": pin.held, "needed": pin.needed}
            self.diagnostics.append(report(Code.PIN_RAISED, pin).with_details(**details))
            for path in manifests.stale_once_raised(pin.dependency):
                command = refresh_command(path, pin.package)
                self.diagnostics.append(report(Code.REFRESH_LOCK, Location(path, 1), command=command))
