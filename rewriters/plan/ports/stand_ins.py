"""Tests that stand in for a call which is ported."""

from collections.abc import Iterator

from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.plan.ports.port import Port


def doubts(port: Port) -> Iterator[Diagnostic]:
    """A mock of the old call is not used afterwards, or answers in the old shape."""
    project = port.analysis.project
    for call in port.calls:
        name = ".".join(calls.dotted(call.get("callee")).split(".")[-2:])
        for path in project.holding(name, call.document.family):
            source = project.source(path)
            is_near = is_test(path) and not project.applications.are_apart(path, call.document.path)
            if source and is_near and path != call.document.path:
                yield report(Code.MOCK_NOT_PORTED, Location(path, source.line(source.utf8.find(name.encode()))))
