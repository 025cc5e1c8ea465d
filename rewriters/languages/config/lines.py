"""Read files by line rules: Dockerfiles, Makefiles, SQL, and source with no usable grammar."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node, string
from rewriters.source import Source

LINE = lazy_pattern(rb"[^\r\n]+")
COMMENT_LINE = lazy_pattern(rb"[ \t]*(?:[#;!]|//)")
SPACED_SETTING = lazy_pattern(rb"[ \t]*()([\w.-]+)[ \t]+")
_VALUE = lazy_pattern(rb"""(["'`])(.*?)(?<!\\)\1|(?:[^ \t\n]++|[ \t]++(?![#;]|$))*+""")
_DOCKER_VARIABLES = lazy_pattern(rb"(?i)[ \t]*(?:ENV|ARG)[ \t]+")
VALUE_BELOW = lazy_pattern(rb"\\[ \t]*(?:\r\n?|\n)[ \t]*([^\s#][^\r\n]*)")
_DOCKER_KEY_ALONE = lazy_pattern(rb"([\w.-]+)[ \t]+" + VALUE_BELOW.pattern)
_DOCKER_PAIR = lazy_pattern(rb"""([\w.-]+)=(?:(["'])(.*?)\2|([^\s]*))""")
_TOKEN = lazy_pattern(
    rb"""(?P<comment>/\*.*?\*/|<!--.*?-->|(?:(?<![:\w])//|(?<![^\s])(?:\#|--[ \t])|^[ \t]*(?:;|%|REM\b|::))[^\r\n]*)"""
    rb'''|(?P<long>"""(?:(?!""").)*""")|(?P<string>"(?:\\.|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n])*'|`[^`\r\n]*`)'''
    rb"""|(?<=[=:>])[ \t]*+(?P<bare>[A-Za-z$][\w./:@${}-]*[-.][\w.:@}-]*)|\\["'`]""",
    re.S | re.M,
)
_NAME_BEFORE = lazy_pattern(
    rb"""([A-Za-z_][\w.-]*)["'\]]?[ \t]*(?::[ \t]*[\w&?<>.]+[ \t]*)?(?:[:?]?=|:|=>|<-|>|\()[ \t]*@?\Z"""
)
_PAIR_IN_BRACKETS = lazy_pattern(rb"""[{(][ \t]*["']([\w.-]+)["'][ \t]*,[ \t]*\Z""")
_SCHEMA_FIELD = lazy_pattern(rb"(\w+)[ \t]+\w+\??[ \t]+@default\(\Z")
_COMPARED = lazy_pattern(rb"(?:[=!]=|\b(?:case|when|is|(?i:equals|starts_?with|contains|hasprefix))\(?)[ \t]*\Z")
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()  # pasted from a page, it is often why a file does not parse
_NAME_WINDOW = 120
_MAKE_VARIABLE = lazy_pattern(rb"(?:[\w.%/-]+:[ \t]+)?(?:(?:export|override)[ \t]+)*([\w.-]+)[ \t]*[:?+]{0,2}=[ \t]*")
_RECIPE = lazy_pattern(rb"[ \t]*[@+-]?(?!-)")
_SQL_TOKEN = lazy_pattern(rb"(--[^\r\n]*|/\*.*?\*/)|'(?:[^']|'')*'", re.S)
_SQL_DEFAULT = lazy_pattern(
    rb"""(?i)(?:[(,]|\bCOLUMN|\bADD)\s*(?!COLUMN)["`]?(\w+)["`]? (?:[\w ]|\(\d+\))*DEFAULT\s*\Z"""
)
_SQL_SET = lazy_pattern(rb"""(?i)\bSET\s+["`]?(\w+)["`]?\s*=\s*\Z""")
_SQL_COMPARED = lazy_pattern(rb"(?i)(?:[=>]|\b(?:LIKE|WHEN)|\bIN\s*\([^()]*)\s*\Z")

Spans = list[tuple[int, int]]


def value_at(code: bytes, start: int, end: int) -> Node:
    match = _VALUE.match(code, start, end)
    if match and match[1]:
        return string(match.span(), code, *match.span(2))
    span = match.span() if match else (start, end)
    return string(span, code, *span)


def read_dockerfile(source: Source) -> Document:
    code = source.utf8
    comments: Spans = []
    items: list[Node] = []
    continues_variables, inside_until = False, 0
    for line in LINE.finditer(code):
        start, end = line.span()
        if line[0].lstrip().startswith(b"#"):
            comments.append((start, end))
            continue
        instruction = _DOCKER_VARIABLES.match(code, start, end)
        if start < inside_until:
            continue
        if instruction and (split := _DOCKER_KEY_ALONE.match(code, instruction.end())):
            value = value_at(code, *split.span(2))
            items.append(pair_of(split, 1, split.span(), value))
            inside_until = split.end()
            continue
        if instruction or continues_variables:
            items += _docker_variables(code, instruction.end() if instruction else start, end)
        else:
            items.append(string((start, end), code, start, end))
        continues_variables = bool(instruction or continues_variables) and line[0].rstrip().endswith(b"\\")
    return document_of(source, "dockerfile", Family.DATA, items, comments)


def _docker_variables(code: bytes, start: int, end: int) -> Iterator[Node]:
    if spaced := SPACED_SETTING.match(code, start, end):
        value = value_at(code, spaced.end(), end)
        yield pair_of(spaced, 2, (start, end), value)
        return
    for match in _DOCKER_PAIR.finditer(code, start, end):
        value = string((match.end(1) + 1, match.end()), code, *match.span(3 if match[2] else 4))
        yield pair_of(match, 1, match.span(), value)


def read_makefile(source: Source) -> Document:
    """Variables are settings, and each other line is a command."""
    code = source.utf8
    comments: Spans = []
    items: list[Node] = []
    for line in LINE.finditer(code):
        start, end = line.span()
        if (mark := code.find(b"#", start, end)) >= 0 and not code[start:mark][-1:].strip():
            comments.append((mark, end))
            end = mark
        if key := _MAKE_VARIABLE.match(code, start, end):
            value = value_at(code, key.end(), end)
            items.append(pair_of(key, 1, (start, end), value))
        elif recipe := _RECIPE.match(code, start, end):
            items.append(string((recipe.end(), end), code, recipe.end(), end))
    return document_of(source, "make", Family.DATA, items, comments)


def read_sql(source: Source) -> Document:
    """A string is a setting when it is a column's default, or what a column is set to."""
    code = source.utf8
    comments: Spans = []
    items: list[Node] = []
    for token in _SQL_TOKEN.finditer(_without_unclosed(code)):
        start, end = token.span()
        value, before = string((start, end), code, start + 1, end - 1), code[max(start - _NAME_WINDOW, 0) : start]
        if token[1]:
            comments.append((start, end))
        elif column := _SQL_DEFAULT.search(before) or _SQL_SET.search(before):
            items.append(Node(Kind.PAIR, value, _text(column[1]), value=value))
        else:
            items.append(Node(Kind.COMPARE, value, "==", operand=value) if _SQL_COMPARED.search(before) else value)
    return document_of(source, "sql", Family.OTHER_CODE, items, comments, Kind.OTHER)


def read_source(source: Source) -> Document:
    """Strings and comments in the common styles, each string with the name that stands before it."""
    code = source.utf8
    comments: Spans = []
    items: list[Node] = []
    for token in _TOKEN.finditer(_without_unclosed(code)):
        if not (group := token.lastgroup):  # an escaped quote, which opens no string
            continue
        start, end = token.span(group)
        if group == "comment":
            comments.append((start, end))
            continue
        quote = {"long": 3, "string": 1, "bare": 0}[group]
        value = string((start, end), code, start + quote, end - quote)
        before = code[max(start - _NAME_WINDOW, 0) : start].replace(_NO_BREAK_SPACE, b" ")
        if _COMPARED.search(before):
            items.append(Node(Kind.COMPARE, value, "==", operand=value))
        elif re.match(rb"[ \t]*(?::(?!:)|=>|->)", code[end : end + 8]) and not before.rstrip().endswith(b"?"):
            items.append(Node(Kind.PAIR, value, value.name, key=value))
        else:
            name = _SCHEMA_FIELD.search(before) or _NAME_BEFORE.search(before) or _PAIR_IN_BRACKETS.search(before)
            items.append(Node(Kind.PAIR, value, _text(name[1]), value=value) if name else value)
    return document_of(source, "text", Family.OTHER_CODE, items, comments, Kind.OTHER)


def _without_unclosed(code: bytes) -> bytes:
    """Each comment that never ends would be searched to the end of the file."""
    for opening, closing in ((b"/*", b"*/"), (b"<!--", b"-->")):
        last = code.rfind(closing) + 1
        code = code[:last] + code[last:].replace(opening, opening[:-1] + b"_")
    return code


def document_of(
    source: Source, language: str, family: Family, items: list[Node], comments: Spans, kind: Kind = Kind.MAP
) -> Document:
    whole = (0, len(source.utf8))
    root = Node(Kind.MODULE, whole, body=Node(kind, whole, form="bare", item=items))
    return Document(source, language, family, root, inside(comments))


def inside(spans: Spans) -> Callable[[int], bool]:
    def test(offset: int) -> bool:
        index = bisect_right(spans, offset, key=lambda span: span[0])
        return index > 0 and offset < spans[index - 1][1]

    return test


def pair_of(match: re.Match[bytes], group: int, span: tuple[int, int], value: Node) -> Node:
    """A setting whose name is this group of the match."""
    key = string(match.span(group), match.string, *match.span(group))
    return Node(Kind.PAIR, span, key.name, key=key, value=value)


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")
