"""Lines that an ignore comment silences."""

import re

from registry.patterns import lazy_pattern
from rewriters.source import Source

_COMMENT = lazy_pattern(
    rb"(?:#|//|/\*|<!--|--|;|%|'|\(\*|\{-|\bREM\b|::|^[ \t]*[*!])"
    rb"[^\r\n]*?\b(?:modelbump|arol)-ignore(-next-line)?(?![\w-])",
    re.M,
)


def silenced_lines(source: Source) -> frozenset[int]:
    if b"-ignore" not in source.utf8:
        return frozenset()
    lines = {source.line(match.start()) for match in re.finditer(rb"(?:modelbump|arol)-ignore", source.utf8)}
    matches = ((line, _COMMENT.search(source.utf8[slice(*source.line_span(line))])) for line in lines)
    return frozenset(line + bool(match[1]) for line, match in matches if match)
