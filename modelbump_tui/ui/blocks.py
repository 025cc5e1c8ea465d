"""What a page of prose and code is made of, before it is wrapped to a width."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import ClassVar

from textual.content import Content, Span
from textual.highlight import HighlightTheme, TokenType, guess_language, highlight

from modelbump_tui.ui.diff import Line, Sign
from modelbump_tui.ui.look import BAD, CAUTION, FAINT, GOOD, MUTED, plain
from rewriters.files.env_files import is_env_file

# Endings that Pygments does not take as the name of a language.
_LANGUAGES = {
    **dict.fromkeys((".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".mts", ".cts"), "typescript"),
    **dict.fromkeys((".jsonc", ".ipynb"), "json"),
    ".yml": "yaml",
}
# For each sign: its own style, the line's background, and the style of the marked words.
_SIGN_STYLES = {
    Sign.CONTEXT: (FAINT, "", ""),
    Sign.REMOVED: (f"bold {BAD}", "on $error 13%", "bold underline $text on $error 40%"),
    Sign.ADDED: (f"bold {GOOD}", "on $success 13%", "bold underline $text on $success 36%"),
    Sign.POINTED: (f"bold {CAUTION}", "on $warning 10%", "bold underline $text on $warning 32%"),
}


class _CodeTheme(HighlightTheme):
    """Lines are coloured one by one, so what looks like an error is not one. Underlines are kept for changes."""

    STYLES: ClassVar[dict[TokenType, str]] = {  # type: ignore[misc]
        token: "$foreground" if token == ("Name",) else style.replace(" underline", "").replace("-error", "-accent")
        for token, style in HighlightTheme.STYLES.items()
        if "Error" not in token
    }


@dataclass(frozen=True)
class Block:
    """A paragraph or a line of code. The body wraps, and stays clear of the gutter."""

    body: Content = field(default_factory=Content)
    gutter: Content = field(default_factory=Content)
    background: str = ""
    language: str | None = None
    wraps: bool = True  # otherwise it is cut off at the edge
    beside: "Block | None" = None  # takes the right half of the width
    is_pointed: bool = False

    def coloured(self) -> Content:
        """Slow, so it is asked for only when the block comes into view."""
        if self.language is None:
            return self.body
        syntax = highlight(self.body.plain, language=self.language, theme=_CodeTheme)
        return Content(self.body.plain, [*syntax.spans, *self.body.spans])

    @property
    def is_marked(self) -> bool:
        """Whether it is a line of code that is changed or pointed at."""
        return bool(self.background or (self.beside and self.beside.background))

    def columns(self, width: int) -> "list[tuple[Block, int]]":
        left = (width - 1) // 2
        return [(self, left), (self.beside, width - 1 - left)] if self.beside else [(self, width)]

    def wrapped(self, body: Content, width: int) -> list[Content]:
        """`body` is this block's own, with or without its colours."""
        room = max(width - self.gutter.cell_length, 8)
        if body.cell_length <= room:
            return [body]
        return body.wrap(room) if self.wraps else [body.truncate(room, ellipsis=True)]

    def height(self, width: int) -> int:
        return max(len(part.wrapped(part.body, room)) for part, room in self.columns(width))


BLANK = Block()
LABEL_WIDTH = 8


def height(blocks: Iterable[Block], width: int) -> int:
    return sum(block.height(width) for block in blocks)


def paragraph(text: str, style: str = "") -> Block:
    return Block(plain(text, style))


def labelled(label: str, style: str, texts: Iterable[str]) -> list[Block]:
    return [Block(plain(text), plain(f"{label} ".ljust(LABEL_WIDTH), f"bold {style}")) for text in texts]


def section(title: str, style: str, texts: Iterable[str], bullet: str = "•") -> list[Block]:
    """A titled list with a blank line above it, or nothing when the list is empty."""
    items = [Block(plain(text), plain(f"{bullet} ", style)) for text in texts]
    return [BLANK, paragraph(title, f"bold {style}"), *items] if items else []


def code(path: str, lines: Iterable[Line], digits: int) -> Iterator[Block]:
    language = "text" if is_env_file(path) else _language(PurePosixPath(path).suffix.lower())
    for line in lines:
        sign_style, background, mark_style = _SIGN_STYLES[line.sign]
        number_style = FAINT if line.sign is Sign.CONTEXT else MUTED
        pointer = (Sign.POINTED.value, _SIGN_STYLES[Sign.POINTED][0]) if line.is_pointed else " "
        gutter = Content.assemble(
            (f"{line.number or '':>{digits}}", number_style), pointer, (f"{line.sign} ", sign_style)
        )
        is_pointed = line.is_pointed or line.sign is Sign.POINTED
        wraps = line.sign is not Sign.CONTEXT
        yield Block(_marked(line, mark_style), gutter, background, language, wraps, is_pointed=is_pointed)


def _marked(line: Line, style: str) -> Content:
    """Piece by piece, because a stand-in can be longer than the character that it stands for."""
    text, spans, done = "", [], 0
    for start, end in line.marks:
        text += plain(line.text[done:start]).plain
        word = plain(line.text[start:end]).plain
        if word.strip():
            spans.append(Span(len(text) + len(word) - len(word.lstrip()), len(text) + len(word.rstrip()), style))
        text, done = text + word, end
    return Content(text + plain(line.text[done:]).plain, spans)


@cache
def _language(suffix: str) -> str:
    language = _LANGUAGES.get(suffix) or guess_language("", f"file{suffix}")
    return "text" if language == "default" else language
