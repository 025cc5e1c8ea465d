"""Take out the imports of Java and Kotlin that lose their last use."""

import re
from collections.abc import Iterator, Sequence

from registry.patterns import lazy_pattern
from rewriters.source import Edit, Source

_IMPORT = lazy_pattern(rb"(?m)^import (?:static )?[\w.]+\.(\w+);?[ \t]*\r?\n")
_BLANK_LINE = lazy_pattern(rb"\r?\n")
_WHY = "Nothing uses this import any more."


def removals(before: Source, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Edits to the result. An import that had no use before is left alone."""
    after = before.apply(edits).utf8
    for line in _IMPORT.finditer(after):
        word = re.compile(rb"\b%s\b" % line[1])
        if len(word.findall(after)) == 1 and len(word.findall(before.utf8)) > 1:
            is_alone = not line.start() or after.endswith((b"\n\n", b"\n\r\n"), 0, line.start())
            blank = _BLANK_LINE.match(after, line.end()) if is_alone else None
            yield Edit(before.path, line.start(), (blank or line).end(), "", _WHY)
