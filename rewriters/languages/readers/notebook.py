"""Read the code cells of a Jupyter notebook as one program."""

import json
from collections.abc import Callable, Iterator
from functools import partial

from registry.patterns import lazy_pattern
from rewriters.languages.config.json import JSON
from rewriters.languages.document import Document
from rewriters.languages.embedded import Embedded, Extract, Spelling
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Source

Run = tuple[bytes, int, int]  # decoded text, and its span in the file

_RUN = lazy_pattern(rb"(?P<escape>\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[0-9a-fA-F]{4}|\\[\"\\/bfnrt])|[^\\]+|\\")
_COMMAND = lazy_pattern(rb"([ \t]*)(?:(?:[\w, ]+=[ \t]*)?(?:!(?!=)|%%?[A-Za-z])|\?|[\w.]+\?\??\s*$|pip install )")
_VARIABLE = lazy_pattern(rb"([ \t]*)%(?:set_)?env[ \t]+(\w+)[ \t=]+(\S+)\s*$")
_TIMED = lazy_pattern(rb"([ \t]*)%time[ \t]+")
_OTHER_CELL = lazy_pattern(rb"\s*%%(?!time|capture|prun|debug|(?:write)?file.*\.py\b)(\w+)")
_TEXT_CELLS = (b"markdown", b"html", b"latex")
_LONG_QUOTE = lazy_pattern(rb"\"\"\"|'''")
_OUTPUTS = lazy_pattern(r'"(?<!\\")(?:outputs|attachments|widgets)"\s*:\s*(?=[\[{])')
_UNQUOTED = bytes.maketrans(b'"\\\r\n', b"'   ")


def read_notebook(source: Source, parser_for: Callable[[str], Callable[[Source], Document]]) -> Document:
    host = JSON.parse(Source.of_utf8(source.path, _without_outputs(source.utf8)))
    top = next(iter(host.root.children), None)
    metadata = _field(top, "metadata")
    named = _field(_field(metadata, "kernelspec"), "language") or _field(_field(metadata, "language_info"), "name")
    language = named.name.lower() if named else "python"
    extract, prose = Extract(), []
    cells = _field(top, "cells")
    for cell in cells.children if cells else ():
        kind, text = _field(cell, "cell_type"), _field(cell, "source")
        if text and kind and kind.name == "code":
            _add_cell(extract, text, language.startswith("python"))
        elif text:
            prose.append(Node(Kind.PROSE, text))
    root = Node(Kind.MODULE, host.root, body=Node(Kind.OTHER, host.root, body=prose))
    rest = Document(source, "notebook", host.family, root, lambda offset: False, count_errors=lambda: host.errors)
    return Embedded(rest, extract, parser_for(language))


def _without_outputs(code: bytes) -> bytes:
    """Spaces stand in for plots and printed results, which are nearly all of a large notebook."""
    text, visible = code.decode("latin-1"), bytearray(code)  # one character a byte, so offsets carry over
    end = 0
    while key := _OUTPUTS.search(text, end):
        try:
            end = json.JSONDecoder().raw_decode(text, key.end())[1]
        except (ValueError, RecursionError):
            break  # the parser makes what it can of the rest
        visible[key.end() + 1 : end - 1] = b" " * (end - key.end() - 2)
    return bytes(visible)


def _field(table: Node | None, key: str) -> Node | None:
    return next((pair.get("value") for pair in table.children if pair.name == key), None) if table else None


def _add_cell(extract: Extract, text: Node, is_python: bool) -> None:
    strings = [one for one in (text.children if text.kind is Kind.LIST else [text]) if one.kind is Kind.STRING]
    lines = list(_lines(strings))
    if not lines:
        return
    spell = partial(_spell, _line_break(text, strings))
    other = _OTHER_CELL.match(_joined(lines[0])) if is_python else None
    is_continued = is_in_string = False
    for line in lines:
        written = _joined(line)
        command = _COMMAND.match(written) if is_python and not is_in_string else None
        if other or command or is_continued:
            prefix = b"#" if other and other[1] in _TEXT_CELLS else b"!" if other or is_continued else b""
            _add_command(extract, line, command[1] if command and not prefix else b"", prefix, spell)
            is_continued = written.rstrip().endswith(b"\\")
            continue
        is_in_string ^= len(_LONG_QUOTE.findall(written)) % 2 == 1
        for run in line:
            extract.add(*run, spell)
    end = strings[-1].inner[1]
    extract.add(b"\n", end, end, spell)


def _add_command(extract: Extract, line: list[Run], indent: bytes, prefix: bytes, spell: Spelling) -> None:
    """A line for IPython or the shell becomes the Python that says the same, or else a string."""
    written = _joined(line)
    layout: list[bytes | tuple[int, int]]
    if variable := _VARIABLE.match(written):
        value = variable.span(3)
        layout = [indent + b'os.environ["', variable.span(2), b'"] = "', value, b'"']
    elif timed := _TIMED.match(written):
        layout = [indent, (timed.end(), len(written.rstrip()))]
    else:
        opening = b'# "' if prefix == b"#" else b'_ = "' + prefix
        layout = [indent + opening, (len(indent), len(written.rstrip())), b'"']
    done = line[0][1]
    for item in [*layout, b"\n"]:
        if isinstance(item, bytes):
            extract.add(item, done, done, spell)
            continue
        for text, start, done in _cut(line, *item):
            extract.add(text if _TIMED.match(written) else text.translate(_UNQUOTED), start, done, spell)


def _cut(line: list[Run], first: int, last: int) -> Iterator[Run]:
    at = 0
    for text, start, end in line:
        low, high = max(first - at, 0), min(last - at, len(text))
        if low < high:
            yield text[low:high], start + low, end if high == len(text) else start + high
        at += len(text)


def _lines(strings: list[Node]) -> Iterator[list[Run]]:
    line: list[Run] = []
    for string in strings:
        for run in _RUN.finditer(string.document.code.utf8, *string.inner):
            text = json.loads(b'"%s"' % run[0]).encode(errors="replace") if run["escape"] else run[0]
            line.append((text, *run.span()))
            if text == b"\n":
                yield line
                line = []
    if line:
        yield line


def _joined(line: list[Run]) -> bytes:
    return b"".join(text for text, _, _ in line)


def _line_break(text: Node, strings: list[Node]) -> str:
    """What follows `\\n` in this cell before the next line begins."""
    code = text.document.code
    if text.kind is not Kind.LIST:
        return ""
    if len(strings) > 1:
        return code.slice(strings[0].inner[1], strings[1].inner[0])
    return f'",{code.slice(text.start + 1, strings[0].start) or " "}"'


def _spell(line_break: str, code: str) -> str:
    return f"\\n{line_break}".join(json.dumps(line, ensure_ascii=False)[1:-1] for line in code.split("\n"))
