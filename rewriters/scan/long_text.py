"""A string as its reader gets it, with its parts joined and its escapes undone, and what kind of text that is."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.nodes import Kind, Node

_FILLER = b"\0"  # stands for bytes of the source that are no part of the text, so that offsets hold
_HOLE = b"$"
_ESCAPE = lazy_pattern(rb"""\\{1,8}+(?:\r?\n|["'$nrt/])|`"(?=[\w:,}])|(?<=\w)""(?!")|(?<!")""(?=\w)|\r\n?""")
_MEANINGS = {b"n": b"\n", b"r": _FILLER, b"t": b"\t", b"\r": b"\n"}
_REACH = 8000  # how far from an ID its text is read

_OBJECT = lazy_pattern(
    r"""\s*=?(?:\{\{[\s\w.(]*|\[\s*)?(?:\{+\s*(?:["'][^"'\n]+["']|[\w$]+)\s*:|[$,\s]*["'][\w-]+["']\s*:)"""
)
_HTTP_COMMAND = lazy_pattern(r"(?m)^[ \t$!]*+(?:\w+=\$\()?(?:curl|wget|aws|Invoke-\w+|POST) ")
_FRONT_MATTER = lazy_pattern(r"\s*---\n(.*?)\n[ \t]*---\n", re.S)
# A value that runs over several lines, whose words say nothing about the lines around it.
_LONG_VALUE = lazy_pattern(
    r"""(?<=[=:])[ \t]*(?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*\n[^"]*")"""
    r"|^([ \t]*)(?:- )?[\w-]+:[ \t]*[|>][+-]?\n(?:\1[ \t][^\n]*\n?|[ \t]*\n)*",
    re.S | re.M,
)
_CONFIG_LINE = lazy_pattern(
    r"""\s*(?:$|[#;\[\]{}"'$]|//|-(?: |--)|%s$"""
    r"""|(?!(?i:usage|examples?|note|error|warning|hint):)"""
    r"""(?:export |set |ENV )?[\w.$-]+\s*(?:=(?!\s*[\w.]+\()|:(?:\s|$)))"""
)
_MARK = "\x01"


class LongText:
    def __init__(self, whole: Node) -> None:
        self.whole = whole
        code, start = whole.document.code.utf8, whole.start
        spelled = bytearray(_FILLER * (whole.end - start))
        for part in _parts(whole):
            if part.kind is Kind.STRING:
                first, last = part.inner
                spelled[first - start : last - start] = _ESCAPE.sub(_meaning, code[first:last])
            else:
                spelled[part.start - start : part.start - start + 1] = _HOLE
        self._spelled = bytes(spelled)
        self._found: dict[re.Pattern[bytes], list[tuple[int, int]]] = {}

    @staticmethod
    def around(string: Node) -> "LongText":
        whole = string
        while template := whole.within(Kind.TEMPLATE):
            whole = template
        memo = whole.document.memo
        if (key := (whole, "long text")) not in memo:
            memo[key] = LongText(whole)
        text: LongText = memo[key]
        return text

    def before(self, offset: int, most: int = _REACH) -> str:
        end = max(offset - self.whole.start, 0)
        return _plain(self._spelled[max(end - most, 0) : end])

    def after(self, offset: int, most: int = _REACH) -> str:
        start = max(offset - self.whole.start, 0)
        return _plain(self._spelled[start : start + most])

    def search(self, pattern: re.Pattern[bytes]) -> list[tuple[int, int]]:
        """Where each match starts and ends in the document's code."""
        if pattern not in self._found:
            base = self.whole.start
            self._found[pattern] = [(base + one.start(), base + one.end()) for one in pattern.finditer(self._spelled)]
        return self._found[pattern]

    def is_an_object(self) -> bool:
        """Whether it is JSON or the like from its first character on, and not a sentence that quotes some."""
        return bool(_OBJECT.match(self.after(self.whole.start, 400)))

    def has_http_command_before(self, offset: int) -> bool:
        """Whether it opens with a command that sends a request, with at most a script's preamble above that."""
        before = self.before(offset)
        command = _HTTP_COMMAND.search(before)
        return command is not None and all(map(_CONFIG_LINE.match, before[: command.start()].split("\n")))

    def is_config_at(self, offset: int) -> bool:
        """Whether every line is one of TOML, INI, YAML or an env file, and `offset` is not inside a long value."""
        before, after = self.before(offset), self.after(offset)
        if offset - self.whole.start > _REACH:
            before = before.partition("\n")[2]
        if self.whole.end - offset > _REACH:
            after = after.rpartition("\n")[0]
        text = before + _MARK + after
        if front_matter := _FRONT_MATTER.match(text):
            text = front_matter[1]
        text = _LONG_VALUE.sub("\n", text)
        return _MARK in text and all(map(_CONFIG_LINE.match, text.replace(_MARK, "").split("\n")))


def _parts(whole: Node) -> Iterator[Node]:
    pending = [whole]
    while pending:
        part = pending.pop()
        if part.kind is Kind.TEMPLATE:
            pending += part.children
        else:
            yield part


def _meaning(escape: re.Match[bytes]) -> bytes:
    """One byte, with filler after it. A line that is continued with a backslash is one line."""
    written = escape[0]
    is_continuation = written.startswith(b"\\") and written.endswith(b"\n")
    meant = _FILLER if is_continuation else _MEANINGS.get(written[-1:], written[-1:])
    return meant.ljust(len(written), _FILLER)


def _plain(spelled: bytes) -> str:
    return spelled.replace(_FILLER, b"").decode(errors="replace")
