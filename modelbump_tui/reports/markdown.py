"""Puts text from a repository into Markdown, where it can only ever be read.

A backslash does not stop GitHub from linking `@name` or `#123`. A code span does, so all doubtful text goes into one.
"""

import re
from collections.abc import Sequence
from typing import TypeGuard
from urllib.parse import quote

from modelbump_tui.text.links import without_backlink
from modelbump_tui.text.printable import printable
from registry.records import record

# GitHub takes 65,536 characters. Counting bytes also keeps the text within one argument to glab.
MOST_BYTES = 60_000
_ITEM_LIMITS = (10_000, 200, 100, 50, 25, 12, 6, 3, 1, 0)
_LONGEST = 1200
# A code span counts only between spaces, so that it cannot run into a neighbour's backticks.
_WORD = re.compile(r"(\(?)`([^`]+)`([.,;:)]*)(?!\S)|\S+")
_PUNCTUATION = re.compile(r"(\(?)(.+?)([.,;:)]*)")
_HARMLESS = re.compile(r"""(?!.*(?:www\.|gh-\d))["']?[^\W_](?:[^\W_]|[-.,'"])*|[→·]""", re.I)
_LIST_NUMBER = re.compile(r"\d+[.)]+")


@record
class Section:
    title: str | None
    items: Sequence[str]
    head: str = ""
    weight: int = 1  # its share when the text has to be cut

    def render(self, limit: int) -> str:
        shown = self.items[: limit * self.weight]
        cut = len(self.items) - len(shown)
        rest = f"And {cut:,} more, left out to keep within the size limit." if cut else ""
        body = "\n".join([self.head, *shown]).strip()
        return "\n\n".join(filter(None, [self.title and f"### {self.title}", body, rest]))


def fitted(opening: Sequence[str], sections: Sequence[Section], closing: Sequence[str]) -> str:
    """The whole text, with the longest lists cut until it fits."""
    for limit in _ITEM_LIMITS:
        middle = [section.render(limit) for section in sections if section.items]
        text = "\n\n".join([*opening, *middle, *closing]) + "\n"
        if len(text.encode()) <= MOST_BYTES:
            break
    return text


def old_data_callout(warning: str | None) -> list[str]:
    return [f"> [!WARNING]\n> {warning}"] if warning else []


def code(text: str, *, whole: bool = False) -> str:
    """A command is kept `whole`, however long it is."""
    text = (printable(text) if whole else _one_line(text)) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{fence}{space}{text}{space}{fence}"


def prose(text: str) -> str:
    """A sentence that may have names from the repository anywhere in it."""
    return " ".join(_word(match, is_first=not index) for index, match in enumerate(_WORD.finditer(_one_line(text))))


def link(label: str, url: str | None) -> str:
    """`label` is Markdown already."""
    return f"[{label}]({web_address(without_backlink(url))})" if is_web_address(url) else label


def is_web_address(url: str | None) -> TypeGuard[str]:
    return url is not None and url.startswith(("https://", "http://"))


def web_address(url: str) -> str:
    return quote(url, safe=":/?#&=%+,;@~", errors="replace")


def row(cells: list[str]) -> str:
    # Renderers disagree about a backslash before a pipe, so there the pipe gets a stand-in.
    return "| " + " | ".join(cell.replace("\\|", "\\¦").replace("|", "\\|") for cell in cells) + " |"


def table_head(titles: list[str]) -> str:
    return f"{row(titles)}\n{row(['---'] * len(titles))}"


def _one_line(text: str) -> str:
    text = printable(text).replace("\t", " ")
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _word(match: re.Match[str], *, is_first: bool) -> str:
    if match[2]:
        return f"{match[1]}{code(match[2])}{match[3]}"
    parts = _PUNCTUATION.fullmatch(match[0])
    if not parts or (is_first and _LIST_NUMBER.fullmatch(match[0])):
        return code(match[0])
    before, word, after = parts.groups()
    if word == ".":  # the first dot of an ellipsis
        return match[0]
    if word.endswith("(") and after.startswith(")"):
        word, after = f"{word})", after[1:]
    return f"{before}{word if _HARMLESS.fullmatch(word) else code(word)}{after}"
