"""Hide the syntax that is newer than the grammar, keeping every offset."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages.grammar import blank

# Both patterns begin with a plain word or sign, which is searched for quickly.
_LAZY_IMPORT = lazy_pattern(rb"lazy(?<![^\s;]lazy)[ \t]+(import|from)(?=[ \t])")  # Python 3.15
_TYPE_PARAMETERS = [  # Python 3.13 gives them defaults
    lazy_pattern(word + rb"[ \t]+\w+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]")
    for word in (b"def", b"class", b"type")
]
_DEFAULT = lazy_pattern(rb"=(?:[^\[\](),]|\([^()]*+\)|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])++")


def hide_new_syntax(code: bytes) -> bytes:
    # The keyword moves to where `lazy` stood, so that the statement keeps its indentation.
    code = _LAZY_IMPORT.sub(lambda match: match[1].ljust(len(match[0])), code)
    for pattern in _TYPE_PARAMETERS:
        code = pattern.sub(_without_defaults, code)
    return code


def _without_defaults(parameters: re.Match[bytes]) -> bytes:
    """Such words may also stand in a comment or a string, whose quotes must stay."""
    return _DEFAULT.sub(lambda one: one[0] if re.search(rb"""["'#]""", one[0]) else blank(one), parameters[0])
