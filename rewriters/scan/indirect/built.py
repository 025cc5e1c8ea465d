"""IDs that are put together from constant parts."""

import re
from collections.abc import Iterator
from itertools import islice, product

from registry.index import Registry
from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.files.model_ids import Hit
from rewriters.files.text_search import matcher
from rewriters.flow.names import calls
from rewriters.flow.values import Variable, is_a_sentence
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting, stand_in

_PLACEHOLDER = lazy_pattern(r"\{\w*\}|%[sdv]")
_ASSIGNED = lazy_pattern(rb"""(?<![=!])=\s*["'`]\Z""")
_FORMATTERS = ("format", "Sprintf", "Format", "formatted", "sprintf")
_MOST_TEXTS = 8
_LONGEST_EXPRESSION = 300
UNKNOWN = "{}"


class Built:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._origins = analysis.origins
        stems = _stems(analysis.registry)
        self._starts = matcher([*(f"{stem}-" for stem in stems), *(f"{stem}{q}" for stem in stems for q in "\"'`")])
        start = rf"(?:{'|'.join(stems)})"
        # The start of an ID that meets a hole, is joined to something, or is kept under a name.
        self._piece = re.compile(
            rf"""{start}-[\w.-]*(?:[{{%]|[$#]\{{|\$\w|["'`]\s*(?:[+"']|\.\s|,\s*["']?\w[\w.]*["']?\s*[,\])]))""".encode()
        )
        self._named = re.compile(rf"""{start}(?:-[\w.-]*)?["'`]""".encode())

    @staticmethod
    def needles(registry: Registry) -> list[str]:
        stems = _stems(registry)
        return [*(f"{stem}-" for stem in stems), *(f"= {q}{stem}{q}" for stem in stems for q in "\"'")]

    def _pieces(self, code: bytes) -> Iterator[int]:
        for _, start, _ in self._starts(code):
            if self._piece.match(code, start) or (
                self._named.match(code, start) and _ASSIGNED.search(code, max(start - 200, 0), start)
            ):
                yield start

    def may_hold(self, code: bytes) -> bool:
        return next(self._pieces(code), None) is not None

    def find(self, document: Document) -> Iterator[Sighting]:
        if document.family is Family.DATA:
            return
        wholes: dict[Node, None] = {}
        for start in self._pieces(document.code.utf8):
            if not document.is_comment(start) and (piece := document.at(start)).kind is Kind.STRING:
                wholes |= dict.fromkeys(self._wholes(piece))
        for whole in wholes:
            yield from self._sightings(whole)

    def _wholes(self, piece: Node) -> Iterator[Node]:
        """The expressions that this text is a part of, here or wherever its name is used."""
        places = self._analysis.flow.reach(piece, is_model=True).places if piece.within(Kind.ASSIGN) else [piece]
        for place in filter(_may_be_continued, places):
            node = place
            while (outer := _joiner(node)) is not None:
                node = outer
            if node is not place and node.end - node.start < _LONGEST_EXPRESSION and not is_a_sentence(node):
                yield node

    def _sightings(self, whole: Node) -> Iterator[Sighting]:
        texts = self._fold(whole)
        written_out = {
            hit.written.name for node in whole.walk() if node.kind is Kind.STRING for hit in self._hits(node.name)
        }
        for part in whole.walk():
            if part.kind in (Kind.NAME, Kind.MEMBER):
                written_out |= {hit.written.name for text in self._origins.texts(part) for hit in self._hits(text)}
        for text in texts:
            hit = next(iter(self._hits(text)), None)
            is_open_ended = hit is not None and text[hit.end :].startswith(UNKNOWN)
            if not hit or is_open_ended or hit.written.name in written_out or re.search(r"\s", text):
                continue
            if hit.outer[1] < len(text) and not hit.written.is_url:
                continue
            is_known = self._analysis.registry.match(hit.written.name, hit.written.platform).model is not None
            if not is_known and not any(map(naming.names_a_model, naming.own_names(whole))):
                continue  # a file name or a label that starts like an ID
            sighting = stand_in(whole, hit.written)
            if len(texts) > 1 or UNKNOWN in text or self._can_be_overridden(whole):
                sighting.diagnostics.append(report(Code.ID_FROM_PARTS, sighting))
            else:
                quote = (
                    "'"
                    if "'" in whole.text and '"' not in whole.text and whole.document.family is not Family.OTHER_CODE
                    else '"'
                )
                sighting.frame = (quote + text[: hit.start], text[hit.end :] + quote)
                sighting.diagnostics.append(report(Code.ID_JOINED, sighting))
            yield sighting

    def _hits(self, text: str) -> list[Hit]:
        return self._analysis.finder.find(text.encode())

    def _can_be_overridden(self, whole: Node) -> bool:
        return any(isinstance(value, Variable) for node in whole.walk() for value in self._origins.of(node))

    def _fold(self, node: Node) -> list[str]:
        """Each text that the expression can be."""
        name, subject = calls.method_name(node), calls.receiver(node) if node.kind is Kind.CALL else None
        arguments = [arg.get("value") or arg if arg.kind is Kind.PAIR else arg for arg in node.all("arg")]
        if node.kind is Kind.TEMPLATE:
            return self._joined("", node.children)
        if node.kind is Kind.CALL and name == "join" and subject and len(arguments) == 1:
            glue, items = (subject, arguments[0]) if subject.kind is Kind.STRING else (arguments[0], subject)
            return self._joined(glue.name, items.children)
        if node.kind is Kind.OTHER and node.name == "%":
            right = node.children[-1]
            return self._filled(node.children[0].name, right.children if right.kind is Kind.LIST else [right])
        if node.kind is Kind.CALL and name in _FORMATTERS and arguments:
            pattern, values = (
                (subject, arguments) if subject and subject.kind is Kind.STRING else (arguments[0], arguments[1:])
            )
            return self._filled(pattern.name, values)
        numbers = [
            value.name for value in self._origins.of(node) if isinstance(value, Node) and value.kind is Kind.CONSTANT
        ]
        texts = self._origins.texts(node)
        return (
            numbers
            if len(numbers) == len(self._origins.of(node)) > 0 and all(one[0].isdigit() for one in numbers)
            else texts or [UNKNOWN]
        )

    def _choices(self, parts: list[Node]) -> list[tuple[str, ...]]:
        if len(parts) > _MOST_TEXTS:
            return []
        options = [self._fold(part)[:_MOST_TEXTS] for part in parts]
        return list(islice(product(*options), _MOST_TEXTS))

    def _joined(self, glue: str, parts: list[Node]) -> list[str]:
        return [glue.join(choice) for choice in self._choices(parts)]

    def _filled(self, pattern: str, values: list[Node]) -> list[str]:
        fixed = _PLACEHOLDER.split(pattern)
        choices = self._choices(values) if len(fixed) == len(values) + 1 else []
        return ["".join(text + hole for text, hole in zip(fixed, (*choice, ""), strict=True)) for choice in choices]


def _stems(registry: Registry) -> list[str]:
    return [shape.rstrip("-") for shape in registry.forms.shapes]


def _may_be_continued(part: Node) -> bool:
    """False for the maker's name in `f"{maker}/{name}"`, since no ID goes on from there."""
    template = part.within(Kind.TEMPLATE)
    following = template.children[template.children.index(part) + 1 :][:1] if template else []
    return not any(one.kind is Kind.STRING and one.name.startswith("/") for one in following)


def _joiner(part: Node) -> Node | None:
    """The expression that joins this one to other text."""
    parent = part.parent
    if not parent:
        return None
    if parent.kind is Kind.TEMPLATE or (parent.kind is Kind.OTHER and parent.name == "%"):
        return parent
    holder = parent if parent.kind is Kind.LIST else part
    method = holder.within(Kind.MEMBER, "object")
    call = method.within(Kind.CALL, "callee") if method else holder.within(Kind.CALL, "arg")
    wanted = ("join",) if holder is parent else _FORMATTERS
    return call if call and calls.method_name(call) in wanted else None
