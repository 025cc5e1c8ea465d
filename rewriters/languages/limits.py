"""What a parser is not given, and what is not taken from it. Such a file is read as plain text."""

import tree_sitter

from registry.patterns import lazy_pattern

MOST_BYTES = 20_000_000
DEEPEST_TREE = 1000
# The grammars' scanners crash at about 380 levels of Python and 254 of YAML, where a column can hold two.
MOST_PYTHON_INDENTS = 200
DEEPEST_YAML_COLUMN = 120
MOST_YAML_LINES = 32_000  # its grammar miscounts past 32,767, so a longer file is parsed in parts

_INDENT = lazy_pattern(rb"\n((?:[ \t\f]|\\\r?\n)++)")
_DEEP_YAML = lazy_pattern(rb"(?m)^(?:[ \t]|[-?:](?=[ \t])){%d}" % DEEPEST_YAML_COLUMN)


class OverLimitError(Exception):
    """Its text completes "The file was read as plain text, because"."""


def fault_of(error: Exception) -> str:
    """The same kind of text for any error."""
    if isinstance(error, OverLimitError):
        return str(error)
    if isinstance(error, RecursionError):
        return "an expression is too long or too deeply nested to follow (RecursionError)"
    return f"reading it failed ({type(error).__name__})"


def check_size(code: bytes) -> None:
    """Spaces cost a parser next to nothing, and stand in for a notebook's outputs."""
    if len(code) > MOST_BYTES and len(code) - code.count(b" ") > MOST_BYTES:
        raise OverLimitError(f"it is larger than {MOST_BYTES // 10**6} MB")


def check_python(code: bytes) -> None:
    may_be_deep = b"\t" in code or b" " * MOST_PYTHON_INDENTS in code
    if may_be_deep and len(set(_INDENT.findall(code))) > MOST_PYTHON_INDENTS:
        raise OverLimitError(f"it has more than {MOST_PYTHON_INDENTS} different indentations")


def check_yaml(code: bytes) -> None:
    if _DEEP_YAML.search(code):
        raise OverLimitError(f"it is indented by {DEEPEST_YAML_COLUMN} columns or more")


def check_depth(depth: int) -> None:
    if depth > DEEPEST_TREE:
        raise OverLimitError(f"its nesting, or a chain in one expression, is more than {DEEPEST_TREE:,} levels deep")


def check_tree(root: tree_sitter.Node) -> None:
    """A subtree is no deeper than it is large, so only the large ones are entered."""
    pending = [(root, 0)]
    while pending:
        syntax, depth = pending.pop()
        check_depth(depth)
        if depth + syntax.descendant_count > DEEPEST_TREE:
            pending += [(child, depth + 1) for child in syntax.named_children]
