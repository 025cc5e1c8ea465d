"""Read YAML that has more lines than its grammar can count, as runs of entries that are each YAML by themselves."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Range

from registry.patterns import lazy_pattern
from rewriters.languages import limits
from rewriters.languages.config.yaml import YAML
from rewriters.languages.document import Document
from rewriters.languages.grammar import LONE_CARRIAGE_RETURN, is_in_comment, named
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Source

_START = lazy_pattern(rb"( *)(?:(-)(?:\s|$)|[^\s#])")
_NOWHERE = (0, 0)  # rows and columns are never asked for


class _Line(NamedTuple):
    number: int
    depth: float  # a list may stand at its key's own indentation, so its items count as half a column deeper


def read_in_parts(source: Source) -> Document:
    """An entry that is cut from the keys above it loses their names, so the document says that it was read in part."""
    code = source.utf8
    limits.check_size(code)
    visible = LONE_CARRIAGE_RETURN.sub(b"\n", code)
    visible = YAML.mask(visible) if YAML.mask else visible
    limits.check_yaml(visible)
    lines = visible.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, lines))]
    starts = [offsets[number] for number in _cuts(lines)]
    roots = []
    for start, end in zip(starts, [*starts[1:], len(code)], strict=True):
        parser = YAML.parser()
        parser.included_ranges = [Range(_NOWHERE, _NOWHERE, start, end)]
        roots.append(parser.parse(visible).root_node)
        limits.check_tree(roots[-1])

    def is_comment(offset: int) -> bool:
        return is_in_comment(roots[bisect_right(starts, offset) - 1], offset)

    module = Node(Kind.MODULE, (0, len(code)), body=[part for root in roots for part in named(root)])
    errors = sum(map(YAML.count_errors, roots))
    document = Document(
        source, YAML.language, YAML.family, module, is_comment, partial(YAML.read, code), lambda: errors
    )
    document.refusal = f"it has more than {limits.MOST_YAML_LINES:,} lines"
    return document


def _cuts(lines: list[bytes]) -> Iterator[int]:
    """The number of each part's first line. A part ends where its entries do, or else at the shallowest line."""
    starts = (_START.match(line) for line in lines)
    entries = [_Line(number, len(one[1]) + bool(one[2]) / 2) for number, one in enumerate(starts) if one]
    numbers = [entry.number for entry in entries]
    cut = 0
    while True:
        yield cut
        limit = cut + limits.MOST_YAML_LINES
        first, last = bisect_right(numbers, cut - 1), bisect_right(numbers, limit)
        rest = range(first + 1, last)
        outer = next((index for index in rest if entries[index].depth < entries[first].depth), None)
        if outer is not None:
            cut = numbers[outer]
        elif limit >= len(lines):
            return
        else:
            latest = rest[len(rest) // 2 :][::-1]
            cut = numbers[min(latest, key=lambda index: entries[index].depth)] if latest else limit
