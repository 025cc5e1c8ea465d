"""Questions about how the code around a change is written."""

from registry.patterns import lazy_pattern
from rewriters.languages.nodes import Kind, Node

_QUOTE = lazy_pattern(rb"""(?<![\w"'])(["'])(?!\1\1)""")
_FIRST_INDENT = lazy_pattern(rb"[:{(][ \t]*(?:\r?\n)+(\t| {2,4})[^\s*-]")
_FURTHEST_QUOTE = 2000


def items_of(container: Node) -> list[Node]:
    return container.all("arg" if container.kind is Kind.CALL else "item")


def has_brackets(container: Node) -> bool:
    """Whether its items stand between brackets, with commas between them."""
    if container.kind is Kind.CLASS or (container.kind is Kind.UNION and not container.form):
        return False
    closing = container.document.code.utf8[container.end - 1 : container.end]
    is_generator = any(item.form == "comprehension" and item.end == container.end for item in container.children)
    return container.form in ("", "listed", "enum") and closing in (b")", b"]", b"}") and not is_generator


def is_tuple(container: Node) -> bool:
    return container.kind is Kind.LIST and container.document.code.utf8.endswith(b")", 0, container.end)


def line_before(node: Node) -> str:
    code = node.document.code
    return code.slice(code.line_span(code.line(node.outer[0]))[0], node.outer[0])


def end_of_line(node: Node) -> int:
    """Where the last line with any of the node's text ends."""
    code = node.document.code
    length = len(code.utf8[node.start : node.end].rstrip())
    return code.line_span(code.line(node.start + max(length - 1, 0)))[1]


def indent_of(node: Node) -> str | None:
    """None unless the node is the first thing on its line."""
    before = line_before(node)
    return None if before.strip() else before


def indent_if_too_long(text: str, container: Node, widest: int) -> str | None:
    """The indent of a container that has an item on each line, if this new item is too long for one."""
    items = items_of(container)
    indent = indent_of(items[-1]) if items else None
    return indent if indent is not None and len(indent) + len(text) >= widest else None


def indent_step(near: Node, usual: str) -> str:
    """One level of indentation, as the file has it."""
    match = _FIRST_INDENT.search(near.document.code.utf8)
    return match[1].decode() if match else usual


def quote_near(node: Node) -> str:
    """The quote that the code around uses, unless that would end a Python f-string which the node is in."""
    code = node.document.code.utf8
    template = next((one for one in node.ancestors() if one.form == "interpolated"), None)
    if template and (closing := code[template.end - 1 : template.end]) in (b'"', b"'"):
        return "'" if closing == b'"' else '"'
    for scope in (node, *node.ancestors()):
        if match := _QUOTE.search(code[scope.start : min(scope.end, scope.start + _FURTHEST_QUOTE)]):
            return match[1].decode()
    return '"'


def quoted(text: str, quote: str) -> str:
    escaped = text.replace("\\", "\\\\").replace(quote, "\\" + quote).replace("\n", "\\n").replace("\r", "\\r")
    return quote + escaped + quote
