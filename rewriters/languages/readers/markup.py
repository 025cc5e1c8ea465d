"""Read XML settings, and pages (HTML, Vue, Svelte) with the scripts in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.languages import limits
from rewriters.languages.config.lines import Spans, inside
from rewriters.languages.document import Document, Family
from rewriters.languages.embedded import Embedded, Extract
from rewriters.languages.grammar import Grammar, blank
from rewriters.languages.javascript.read import JAVASCRIPT, TSX, TYPESCRIPT
from rewriters.languages.nodes import FIXED, Kind, Node, string
from rewriters.source import Source

_ATTRIBUTES = rb"""((?:"[^"]*"|'[^']*'|=>|[^<>"'])*+)"""
_TOKEN = lazy_pattern(rb"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z_][\w:.-]*+)%s>" % _ATTRIBUTES, re.S)
_ATTRIBUTE = lazy_pattern(rb"""([\w:@.-]++)\s*=\s*(\{?(?:"'|["'])?)((?<=")[^"]*|(?<=')[^']*|[^\s>]*)""")
_SCRIPT_END = lazy_pattern(rb"(?i)</script\s*>|\Z")
_NOT_CODE = lazy_pattern(rb"""(?i)\btype\s*=\s*["']?(?!["']|module|\w+/(?:\w*script|babel|jsx))""")
_TYPED = lazy_pattern(rb"""\blang\s*=\s*["']?(?:ts|typescript)(x?)""")
_TEXT = lazy_pattern(rb"\s*(?:<!\[CDATA\[\s*)?(.*?)\s*(?:\]\]>\s*)?\Z", re.S)
_TEMPLATE_TAG = lazy_pattern(rb"\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|\{#.{0,300}?#\}|<%.{0,300}?%>|<\?.{0,300}?\?>")
_NAMING_ATTRIBUTES = ("name", "key")


def _attributes(tag: re.Match[bytes]) -> Iterator[tuple[str, Node, Node]]:
    """Each one's name, value and pair."""
    for found in _ATTRIBUTE.finditer(tag.string, *tag.span(3)):
        name, value = found[1].decode().lstrip(":"), string(found.span(3), tag.string, *found.span(3))
        yield name, value, Node(Kind.PAIR, found.span(), name, "attribute", value=value)


def _text(code: bytes, start: int, end: int) -> Node:
    span = found.span(1) if end - start < 2000 and (found := _TEXT.match(code, start, end)) else (start, end)
    return string(span, code, *span)


def _document(source: Source, language: str, body: Node, comments: Spans) -> Document:
    return Document(source, language, Family.DATA, Node(Kind.MODULE, body, body=body), inside(comments))


def read_page(source: Source) -> Document:
    code, extract, grammar = source.utf8, Extract(), JAVASCRIPT
    comments: Spans = []
    items: list[Node] = []
    done = 0
    while tag := _TOKEN.search(code, done):
        done = tag.end()
        if not tag[2]:
            comments.append(tag.span())
        elif tag[2].lower() == b"script" and not tag[1] and not tag[3].endswith(b"/"):
            done = closing.start() if (closing := _SCRIPT_END.search(code, done)) else len(code)
            if not _NOT_CODE.search(tag[3]):
                extract.add(code[tag.end() : done], tag.end(), done)
                extract.add(source.newline_at(done).encode(), done, done)
            if typed := _TYPED.search(tag[3]):
                grammar = TSX if typed[1] else TYPESCRIPT
        elif not tag[1]:
            items.append(_element(tag))
    host = _document(source, "html", Node(Kind.PROSE, (0, len(code)), body=items), comments)
    return Embedded(host, extract, partial(_parse_scripts, grammar))


def _parse_scripts(grammar: Grammar, scripts: Source) -> Document:
    """A server's template tags are hidden only where they are in the way, since `{{ a }}` is also JavaScript."""
    as_written = grammar.parse(scripts)
    if not as_written.errors or not _TEMPLATE_TAG.search(scripts.utf8):
        return as_written
    rendered = replace(grammar, mask=partial(_TEMPLATE_TAG.sub, _rendered)).parse(scripts)
    return rendered if rendered.errors < as_written.errors else as_written


def _rendered(tag: re.Match[bytes]) -> bytes:
    """A tag that gives a value reads as a name, and any other as nothing."""
    return b"_" * len(tag[0]) if tag[0].startswith((b"{{", b"<%=", b"<%-", b"<?=", b"<?php echo")) else blank(tag)


def _element(tag: re.Match[bytes]) -> Node:
    """A tag calls its component with one object, as in JSX. An option's text is one more argument."""
    code, name = tag.string, tag[2].decode()
    props = Node(Kind.MAP, tag.span(3), form="props", item=[pair for _, _, pair in _attributes(tag)])
    closing = code.find(b"<", tag.end()) if name.lower().endswith("option") else -1
    label = _text(code, tag.end(), closing) if closing >= 0 else None
    callee = Node(Kind.NAME, tag.span(2), name)
    return Node(Kind.CALL, (tag.start(), max(tag.end(), closing)), form="element", callee=callee, arg=[props, label])


@record
class _Setting:
    span: tuple[int, int]
    name: str
    value: Node

    def as_pair(self) -> Node:
        return Node(Kind.PAIR, self.span, self.name, value=self.value)


@dataclass
class _Open:
    tag: re.Match[bytes]
    items: list[_Setting] = field(default_factory=list)

    def close(self, inner_end: int, end: int) -> _Setting:
        """An element is a setting, named by its `name` or `key` if it has one."""
        tag, attributes = self.tag, list(_attributes(self.tag))
        values = {name.rpartition(":")[2].lower(): value for name, value, _ in attributes}
        title = next((values[key].name for key in _NAMING_ATTRIBUTES if key in values), tag[2].decode())
        span = (tag.start(), end)
        if not self.items and (text := _text(tag.string, tag.end(), inner_end)).name:
            return _Setting(span, title, text)
        if not self.items and "value" in values:
            return _Setting(span, title, values["value"])
        if len(self.items) > 1 and len({item.name for item in self.items}) == 1:
            return _Setting(span, title, Node(Kind.LIST, span, form=FIXED, item=[item.value for item in self.items]))
        pairs = [*(pair for _, _, pair in attributes), *(item.as_pair() for item in self.items)]
        return _Setting(span, title, Node(Kind.MAP, span, form="tags", item=pairs))


def read_xml(source: Source) -> Document:
    code = source.utf8
    comments: Spans = []
    top: list[_Setting] = []
    stack: list[_Open] = []
    for tag in _TOKEN.finditer(code):
        if not tag[2]:
            comments.append(tag.span())
        elif not tag[1]:
            stack.append(_Open(tag))
            limits.check_depth(len(stack))
        if stack and tag[2] and (tag[1] or tag[3].endswith(b"/")):
            element = stack.pop().close(tag.start() if tag[1] else tag.end(), tag.end())
            (stack[-1].items if stack else top).append(element)
    top += [item for unclosed in stack for item in unclosed.items]
    table = Node(Kind.MAP, (0, len(code)), form="tags", item=[item.as_pair() for item in top])
    document = _document(source, "xml", table, comments)
    document.refusal = "its tags are not closed" if stack else ""
    return document
