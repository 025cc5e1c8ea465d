"""Read env files with python-dotenv's parser. A line that it does not take for a variable is a command."""

from io import StringIO

from dotenv.parser import Binding, parse_stream

from registry.patterns import lazy_pattern
from rewriters.languages.config.lines import COMMENT_LINE, Spans, document_of
from rewriters.languages.document import Document, Family
from rewriters.languages.grammar import blank
from rewriters.languages.nodes import Kind, Node, string
from rewriters.source import Source

# What other shells and tools put before a name, where python-dotenv knows only `export`.
_OTHER_EXPORTS = lazy_pattern(
    rb"(?<![^\r\n])[ \t]*(?:(?:(?:declare|typeset)[ \t]+-\w+|readonly|set|SET|-)[ \t]+|\$env:)"
)
_COLON_FOR_EQUALS = lazy_pattern(rb"(?<![^\r\n])([ \t]*[\w.-]+[ \t]*):(?!=)")  # as Compose and Node's dotenv allow
_SIGN = lazy_pattern(rb"[^=]*=[ \t]*")
_QUOTES = (b'"', b"'", b"`")


def read_env(source: Source) -> Document:
    code = source.utf8
    visible = _COLON_FOR_EQUALS.sub(rb"\1=", _OTHER_EXPORTS.sub(blank, code))
    comments: Spans = []
    items: list[Node] = []
    end = 0
    for binding in parse_stream(StringIO(visible.decode(), newline="")):
        written = binding.original.string.encode()
        end = visible.index(written, end) + len(written)
        first = end - len(written.lstrip())
        last = max(first, end - len(written) + len(written.rstrip()))
        if COMMENT_LINE.match(visible, first, last):
            comments.append((first, last))
        elif pair := _variable(binding, code, visible, first, last):
            items.append(pair)
            comments.append((pair.end, last))
        elif first < last:
            items.append(string((first, last), code, first, last))
    return document_of(source, "env", Family.DATA, items, comments)


def _variable(binding: Binding, code: bytes, visible: bytes, first: int, last: int) -> Node | None:
    """The parser gives the text of a whole binding, in which the name and the value are looked up."""
    sign = _SIGN.match(visible, first, last)
    if binding.key is None or binding.value is None or not sign:
        return None
    name, meant, start = binding.key.strip('"').encode(), binding.value.encode(), sign.end()
    quote = code[start : start + 1]
    if quote in _QUOTES and (close := code.rfind(quote, start + 1, last)) >= 0:
        # Without escapes, the value is as long as it is written, and a later quote is the comment's.
        close = start + 1 + len(meant) if code.startswith(meant + quote, start + 1) else close
        value = string((start, close + 1), code, start + 1, close)
    else:
        end = start + len(meant.partition(b" ;")[0].rstrip())
        value = string((start, end), code, start, end)
    at = max(visible.rfind(name, first, start), first)
    key = string((at, at + len(name)), code, at, at + len(name))
    return Node(Kind.PAIR, (first, value.end), key.name, key=key, value=value)
