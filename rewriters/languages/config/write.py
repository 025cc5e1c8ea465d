"""Write settings and data files, where a list without brackets has one item on each line."""

from rewriters.languages.editing import layout
from rewriters.languages.editing.text_writer import TextWriter, line_below
from rewriters.languages.nodes import SPACED, Node
from rewriters.source import Edit


class ConfigWriter(TextWriter):
    def _append(self, container: Node, last: Node, text: str, why: str) -> Edit:
        code = container.document.code
        if container.form == SPACED or code.line(last.end - 1) != code.line(last.start):
            return super()._append(container, last, text, why)
        marker = layout.line_before(last) + code.slice(last.outer[0], last.start)  # such as YAML's dash
        return line_below(last, marker + text, why)
