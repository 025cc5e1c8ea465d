"""Which syntax that a parser could not read bears on a fix. It may be valid, and newer than the grammar.

It does if it lies in a statement that the value goes through, in the function that sends the request or in the
setting's table; if it uses a name from there, or speaks of models, messages, parameters or addresses; or if it opens a
quote or a comment, which may hide the code below.
"""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.files.kinds import is_test
from rewriters.flow.gaps import Gap, GapKind
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.scan.sighting import Sighting

_WORD = lazy_pattern(rb"\w+")
_ABOUT_MODELS = lazy_pattern(rb"(?i)model|llm|token|temperature|top_?[pk]|message|base_?url|endpoint|provider|openai")
_OPEN_ENDED = lazy_pattern(rb"""["'`]|/\*""")
_SCOPES = (Kind.BLOCK, Kind.CLASS, Kind.MODULE)

Span = tuple[int, int]


def unparsed_parts(sighting: Sighting) -> Iterator[Gap]:
    """Find the gaps in the files that hold the model, hand it on or send it."""
    holders = [sighting.node, *(visit.request.call for visit in sighting.visits)]
    handing_on = (node for node in sighting.reach.holders if not is_test(node.document.path))
    for document, holder in {node.document: node for node in reversed([*holders, *handing_on])}.items():
        if not document.trouble:
            continue
        if document.refusal:
            yield Gap(GapKind.UNPARSED_FILE, holder)
            continue
        passed = (*holders, *sighting.reach.holders, *sighting.reach.places)
        own = [node for node in passed if node.document is document]
        if (key := "unread syntax") not in document.memo:
            document.memo[key] = document.find_errors()
        spans, words = _what_matters(own, holders[1:], document)
        if any(_bears_on(error, spans, words, document) for error in document.memo[key]):
            yield Gap(GapKind.UNPARSED_FILE, holder)


def _what_matters(own: list[Node], requests: list[Node], document: Document) -> tuple[list[Span], set[bytes]]:
    """The statements that the value goes through, the functions that send it, and the names in those statements."""
    if document.family is Family.DATA:
        return [_entry(node).outer for node in own], set()
    statements = list(dict.fromkeys(map(_statement, own)))
    senders = (call.enclosing(Kind.FUNCTION) for call in requests if call.document is document)
    names = (node for one in statements for node in one.walk() if node.kind in (Kind.NAME, Kind.MEMBER))
    return [one.outer for one in (*statements, *filter(None, senders))], {node.name.encode() for node in names}


def _entry(setting: Node) -> Node:
    """A setting gets its meaning from the table that it is in, unless that is the whole file."""
    table = setting.enclosing(Kind.MAP)
    return table if table and not table.within(Kind.MODULE) else setting


def _statement(node: Node) -> Node:
    while node.parent and node.parent.kind not in _SCOPES:
        node = node.parent
    return node


def _bears_on(error: Span, spans: list[Span], words: set[bytes], document: Document) -> bool:
    code = document.code
    start, end = code.line_span(code.line(error[0]))[0], code.line_span(code.line(error[1]))[1]
    if any(start <= last and first <= end for first, last in spans):
        return True
    # A quote that is not closed turns the code after it into text.
    may_hide_the_rest = len(_OPEN_ENDED.findall(code.utf8, start, end)) % 2 == 1
    lines = code.utf8[start:end]
    return may_hide_the_rest or bool(_ABOUT_MODELS.search(lines)) or not words.isdisjoint(_WORD.findall(lines))
