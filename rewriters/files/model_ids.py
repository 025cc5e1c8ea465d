"""Find model IDs as text, in any language."""

import re
from functools import cached_property

from registry.index import Registry
from registry.patterns import lazy_pattern
from registry.records import record
from registry.spelling import Written
from rewriters.files.text_search import Matcher, matcher

_ID_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"
_RUN = lazy_pattern(rb"[A-Za-z0-9._-]{0,200}")
_MARGIN = 400
_BEFORE_A_VALUE = ('"', "'", "`", "=", ": ", "/", ":", ":-")
_NEAR_A_MODEL = lazy_pattern(r"(?i)(?:model|engine|deployment|llm|openai|cohere)[^\n]{0,80}(?:\n\s*)?[\"'`]?\Z")


@record
class Hit:
    """`written` counts its offsets from `base`."""

    base: int
    written: Written
    is_plain_word: bool = False

    @property
    def start(self) -> int:
        return self.base + self.written.start

    @property
    def end(self) -> int:
        return self.base + self.written.end

    @property
    def outer(self) -> tuple[int, int]:
        return self.base + self.written.outer_start, self.base + self.written.outer_end


class IdFinder:
    def __init__(self, registry: Registry) -> None:
        forms = registry.forms
        self._speller = registry.speller
        self._plain_words = frozenset(forms.plain_words)
        shapes = (*forms.shapes, *forms.floating_shapes, *forms.numbered_shapes)
        stems = {re.split("[@:]", name)[0] for name in registry.names - self._plain_words}
        needles = [*shapes, *(stem for stem in stems if not any(shape in stem for shape in shapes))]
        self.needles = sorted({*needles, *(before + word for word in self._plain_words for before in _BEFORE_A_VALUE)})

    @cached_property
    def anchors(self) -> Matcher:
        return matcher(self.needles)

    def find(self, data: bytes) -> list[Hit]:
        return self.read(data, [end for _, _, end in self.anchors(data)])

    def read(self, data: bytes, anchors: list[int]) -> list[Hit]:
        """`anchors` are the ends of the needles in `data`."""
        hits: list[Hit] = []
        done = 0
        for anchor in anchors:
            if anchor <= done:
                continue
            base = max(anchor - _MARGIN, 0)
            start = base + len(data[base:anchor].rstrip(_ID_CHARACTERS))
            done = run.end() if (run := _RUN.match(data, anchor)) else anchor
            # Latin-1 gives one character a byte, so offsets carry over.
            text = data[base : done + _MARGIN].decode("latin-1")
            written = self._speller.read(text, start - base, done - base)
            if not written or _touches_a_word(text, written):
                continue
            is_plain = written.name in self._plain_words and not (written.platform or written.is_fine_tune)
            if is_plain and not _NEAR_A_MODEL.search(text, max(written.start - 160, 0), written.start):
                continue
            hits.append(Hit(base, written, is_plain))
            done = max(done, hits[-1].end)
        return hits


def _touches_a_word(text: str, written: Written) -> bool:
    """True for a run that goes on in letters beyond ASCII, which the byte search cannot see."""
    before = text[max(written.start - 2, 0) : written.start].encode("latin-1").decode(errors="ignore")[-1:]
    after = text[written.end : written.end + 2].encode("latin-1").decode(errors="ignore")[:1]
    return any(letter.isalpha() and not letter.isascii() for letter in before + after)
