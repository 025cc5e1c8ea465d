"""What the parts of the Python port share."""

from collections.abc import Mapping
from typing import Any

from rewriters.flow.names import calls
from rewriters.flow.values import External, Value
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Node
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python.names import Imports
from rewriters.plan.ports.google.splicing import Splicer
from rewriters.plan.ports.port import Port


class Work:
    def __init__(self, port: Port) -> None:
        self.port = port
        self.tables: Mapping[str, Any] = port.facts.tables
        self.flow, self.origins = port.analysis.flow, port.analysis.origins
        self.splicer = Splicer(port)
        self.imports = Imports(port, self.splicer)
        self.config_calls: list[Node] = []  # each `GenerationConfig(...)`
        self.spread_configs: set[Node] = set()  # those of them that are read with `**`
        self.constructed: set[Node] = set()  # calls that now make an object of the new SDK
        self.keeps_configure = False  # other code relies on the old call, so the client is made beside it

    def arguments(self, call: Node, name: str) -> dict[str, Node]:
        return following.arguments(call, self.tables["arguments"][name], skipped=is_in_a_thread(call))

    def is_constructed(self, value: Value) -> bool:
        return isinstance(value, External) and bool(value.calls) and value.calls[-1] in self.constructed

    def type_named(self, name: str, near: Node) -> str:
        return f"{self.imports.module('types', near)}.{name}"


def is_in_a_thread(call: Node) -> bool:
    """As in `asyncio.to_thread(model.generate_content, prompt)`."""
    return calls.method_name(call) == "to_thread"


def quoted(text: str, near: Node) -> str:
    return layout.quoted(text, layout.quote_near(near))
