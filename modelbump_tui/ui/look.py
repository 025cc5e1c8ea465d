"""The themes, and the small pieces of styled text that every screen is made from."""

import os

from rich.cells import cell_len
from textual.content import Content
from textual.theme import Theme

from modelbump_tui.text.printable import printable

ELLIPSIS = "…"

DARK = Theme(
    name="modelbump",
    primary="#7aa2f7",
    secondary="#56b6c2",
    accent="#bb9af7",
    success="#6cc070",
    warning="#e5a93d",
    error="#f2596f",
    foreground="#d5daf0",
    background="#161821",
    surface="#1d202c",
    panel="#282c3d",
    variables={"footer-key-foreground": "#9db9f9", "footer-background": "#1d202c"},
)
LIGHT = Theme(
    name="modelbump-light",
    primary="#2e63d1",
    secondary="#0f8494",
    accent="#8a4fd6",
    success="#1f9a3d",
    warning="#c27a00",
    error="#dc2f4b",
    foreground="#14172a",
    background="#fbfbfd",
    surface="#eceef5",
    panel="#dde0ec",
    dark=False,
    variables={"footer-key-foreground": "#1f4499", "footer-background": "#eceef5"},
)

MUTED = "$foreground 64%"
FAINT = "$foreground 44%"
WHY = "$text-primary"
KEY = "bold $text-primary"
GOOD = "$text-success"
CAUTION = "$text-warning"
BAD = "$text-error"


def starting_theme() -> Theme:
    """Some terminals give their background in COLORFGBG, where 7 and 15 are the whites."""
    is_light = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    wish = os.environ.get("MODELBUMP_THEME", "").strip().lower()
    return LIGHT if wish == "light" or (is_light and wish != "dark") else DARK


def plain(text: str, style: str = "") -> Content:
    """The way onto the screen for all text that is not ours: it is never markup and holds no control codes."""
    return Content.styled(printable(text).replace("\t", "    "), style or "$foreground")


DOT = plain(" · ", FAINT)


def keep_end(text: str, width: int) -> str:
    """Shortens a path from the left, where it says least."""
    text = printable(text).replace("\t", " ")
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) >= width:
        text = text[1:]
    return ELLIPSIS + text


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with `right` at its far end. When they do not both fit, `left` gives way."""
    room = max(width - right.cell_length - 1, 1)
    return Content.assemble(left.truncate(room, ellipsis=True, pad=True), " ", right)
