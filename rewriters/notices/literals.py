"""Match endpoint URLs, query parameters and object IDs, which need no import, in any code or config file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from registry.notices import Notice
from registry.patterns import lazy_pattern
from rewriters.files.text_search import matcher
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.notices.spot import Spot

_PATH_END = rb"(?![\w-])"
_BASE_URL = rb"""(\w+)["']?(?::[ \t]*\w+)?[ \t]*:?=[^\r\n=]{0,80}?\w+://%s((?:/[\w.-]+)*)(/?)(?=["'`\s]|\Z)"""
_JOINED = rb"""\b%s(?:\}|[ \t]*[+.][ \t]*["'`])?%s"""
_COMMAND = lazy_pattern(
    r"""(?:^|[;&|(]|\b(?:RUN|CMD|sudo|exec|then|do))[ \t@]*(?:curl|wget|https?|xh|Invoke-\w+)[ \t]""", re.M
)
_WORD = lazy_pattern(r"(?<!\S)(?!(?:GET|POST|PUT|PATCH|DELETE)\b)[^\W\d_]{2,}[.,:;!?]?(?!\S)")
_HOLE = lazy_pattern(r"\{[^{}]*\}+")
_WINDOW = 2000


@dataclass(frozen=True, eq=False)
class Literal:
    notice: Notice
    gate: str  # text that every match contains
    pattern: re.Pattern[bytes]
    path: str = ""  # of an endpoint, whose gate is its host
    is_parameter: bool = False

    def spans(self, data: bytes) -> Iterator[tuple[int, int]]:
        yield from (match.span() for match in self.pattern.finditer(data))
        if self.path and self.path.rpartition("/")[2].encode() in data:
            yield from self._after_a_base(data)

    def _after_a_base(self, data: bytes) -> Iterator[tuple[int, int]]:
        """Such as `BASE + "/threads"`, where the same file sets BASE to the start of the endpoint."""
        host, path = self.gate.encode(), self.path.encode()
        pattern = lazy_pattern(rb"\b" + _BASE_URL % re.escape(host))
        for at in (start for _, start, _ in matcher([self.gate])(data)):
            base = pattern.search(data, max(at - 200, 0), at + 200)
            if base and path.startswith(base[2] + b"/"):
                rest = re.escape(path[len(base[2] + base[3]) :])
                yield from (match.span() for match in re.finditer(_JOINED % (base[1], rest) + _PATH_END, data))


def literals_of(notice: Notice) -> Iterator[Literal]:
    # Each pattern starts with its text, which makes the search fast, and looks behind from there.
    for endpoint in notice.endpoints:
        host, slash, path = endpoint.rstrip("/").partition("/")
        pattern = _whole(host, rb"[\w-]") + re.escape((slash + path).encode()).replace(b"/", rb"\\?/") + _PATH_END
        yield Literal(notice, host, lazy_pattern(pattern), slash + path)
    for name in notice.parameters:
        given = rb"""(?=\\?["']?\]?[ \t]*(?:=(?!=)|:))"""
        set_by_call = rb"""(?<=\(["']%s)(?=["'],)""" % re.escape(name.encode())
        pattern = _whole(name, rb"[\w$]") + b"(?:%s|%s)" % (given, set_by_call)
        yield Literal(notice, name, lazy_pattern(pattern), is_parameter=True)
    for prefix in notice.id_prefixes:
        yield Literal(notice, prefix, lazy_pattern(_whole(prefix, rb"\w") + rb"(?=[A-Za-z]*\d)[A-Za-z\d]{3,}\b"))


def _whole(text: str, not_before: bytes) -> bytes:
    escaped = re.escape(text.encode())
    return b"%s(?<!%s%s)" % (escaped, not_before, escaped)


def spots(document: Document, literals: Iterable[Literal]) -> Iterator[Spot]:
    for literal in literals:
        for start, end in literal.spans(document.code.utf8):
            node = document.at(end - 1)
            # `name = ...` sets a variable. Only a key or a string is sent.
            if node.kind in (Kind.NAME, Kind.PARAM, Kind.PROSE, Kind.PATTERN) or document.is_comment(start):
                continue
            if not _is_docstring(node) and not _is_in_sentence(node, start, end):
                yield Spot(literal.notice, document.to_file(start), document.to_file(end - 1) + 1, literal.is_parameter)


def _is_docstring(node: Node) -> bool:
    whole = node.within(Kind.TEMPLATE) or node
    is_statement = any(whole.within(kind, "body") for kind in (Kind.MODULE, Kind.CLASS, Kind.BLOCK))
    return node.kind is Kind.STRING and is_statement and node.document.family is Family.PYTHON


def _is_in_sentence(node: Node, offset: int, match_end: int) -> bool:
    code = node.document.code
    line_start, line_end = code.line_span(code.line(offset))
    if node.kind is Kind.STRING:
        template = node.within(Kind.TEMPLATE)
        parts = [part for part in template.children if part.kind is Kind.STRING] if template else [node]
        start, end, fewest = parts[0].inner[0], parts[-1].inner[1], 1
    elif node.document.family in LINKED_BY_IMPORT:
        return False
    else:
        # Outside quotes, one word is a directive or a command.
        start, end, fewest = line_start, line_end, 2
    before = code.slice(max(start, offset - _WINDOW), offset)
    after = code.slice(match_end, min(end, match_end + _WINDOW))
    command = re.sub(r"\\\r?\n", " ", before).rpartition("\n")[2]
    return not _COMMAND.search(command) and len(_WORD.findall(_HOLE.sub("{}", f"{before}/{after}"))) >= fewest
