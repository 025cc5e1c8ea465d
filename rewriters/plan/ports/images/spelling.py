"""Write the code for an image: its data URL, and its bytes."""

from collections.abc import Mapping
from string import Template

from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import library_names, readers
from rewriters.plan.ports.port import Port

_ATOMS = (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.CALL)


class Speller:
    """New text for an expression waits in `swaps`, since the code around it may be moved or rewritten too."""

    def __init__(self, port: Port) -> None:
        self._port = port
        self._prefix: str = port.facts.tables["prefix"]
        self._taken: set[Node] = set()
        self.swaps: dict[Node, str] = {}
        self.plain: set[Node] = set()  # the places that have base64 alone, and no data URL

    def data_url(self, base64: str, at: Node) -> str:
        if at.document.family is not Family.PYTHON:
            return f"`{self._prefix}${{{base64}}}`"
        quote = layout.quote_near(at)
        is_in_a_text = any(one.form == "interpolated" for one in at.ancestors())
        if not is_in_a_text and set(base64).isdisjoint(f"{quote}\\\n#{{"):
            return f"f{quote}{self._prefix}{{{base64}}}{quote}"
        joined = f"{quote}{self._prefix}{quote} + {base64}"
        return joined if readers.stands_alone(at) else f"({joined})"

    def bytes_of(self, url: Node, near: Node) -> str:
        """The code at `near` for the bytes of the image that `url` stands for."""
        text, quote = self._take(url), layout.quote_near(near)
        is_python = url.document.family is Family.PYTHON
        if url not in self.plain:
            is_atom = url.kind in _ATOMS and url.outer_start == url.start and " as " not in text
            operand = text if is_atom else f"({text})"
            cut = '.partition(",")[2]' if is_python else f'.replace("{self._prefix}", "")'
            text = operand + cut.replace('"', quote)
        if is_python:
            return f"{library_names.spelled(self._port, near, 'base64', 'b64decode')}({text})"
        return f"Buffer.from({text}, {quote}base64{quote})"

    def filled(self, template: str, imports: Mapping[str, str], url: Node, near: Node) -> str:
        """One of the table's texts, in the file's own quotes and with its own names for what is imported."""
        used = (name for name in imports if f"${name}" in template)
        values = {name: library_names.spelled(self._port, near, imports[name], name) for name in used}
        if "$bytes" in template:
            values["bytes"] = self.bytes_of(url, near)
        return Template(template.replace('"', layout.quote_near(near))).substitute(values)

    def put(self, near: Node, start: int, end: int, text: str) -> None:
        """Write over a span, but around a request in it, whose own parameters may change."""
        for call in self._port.calls:
            if call.document is near.document and start <= call.start and call.end <= end and call.text in text:
                before, _, text = text.partition(call.text)
                self._port.put(near, start, call.start, before)
                start = call.end
        self._port.put(near, start, end, text)

    def write_the_rest(self) -> None:
        for node, text in self.swaps.items():
            if node not in self._taken:
                is_shorthand = node.parent is not None and node.parent.form == "shorthand"
                is_never_null = text.endswith("`") and node.document.code.slice(node.end, node.outer_end) == "!"
                end = node.outer_end if is_never_null else node.end
                self.put(node, node.start, end, f"{node.name}: {text}" if is_shorthand else text)

    def _take(self, url: Node) -> str:
        """The expression with its swaps made, which are then not written in their own places."""
        code, text, done = url.document.code, "", url.outer_start
        for node in sorted(filter(url.contains, self.swaps), key=lambda one: one.start):
            text, done = text + code.slice(done, node.start) + self.swaps[node], node.end
            self._taken.add(node)
        return text + code.slice(done, url.outer_end)
