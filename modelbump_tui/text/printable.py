"""Makes text from files, paths and git harmless to show."""

_CONTROL_PICTURES = 0x2400
# C1 controls, bidirectional marks, overrides and isolates, and the Unicode line and paragraph separators.
_INVISIBLE = (*range(0x80, 0xA0), 0x061C, 0x200E, 0x200F, *range(0x2028, 0x202F), *range(0x2066, 0x206A))

_STAND_INS = {
    **{code: chr(_CONTROL_PICTURES + code) for code in range(0x20) if chr(code) != "\t"},
    0x7F: "␡",
    **{code: f"<U+{code:04X}>" for code in _INVISIBLE},
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}


def printable(text: str) -> str:
    """One line that cannot steer a terminal. Tabs stay; line ends get stand-ins too, so split first."""
    return text if text.isprintable() else text.translate(_STAND_INS)


def printable_lines(text: str) -> str:
    """The same for a message of several lines, whose line feeds are meant."""
    return "\n".join(printable(line) for line in text.replace("\r\n", "\n").split("\n"))
