"""How each language and format writes a comment, and where one may stand."""

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.languages.document import Document
from rewriters.source import Edit


@record
class _Style:
    opening: str
    closing: str = ""
    may_follow_code: bool = True
    may_split_continued_lines: bool = False


_SLASHES, _MARKUP = _Style("// "), _Style("<!-- ", " -->")
_BY_LANGUAGE = {
    **dict.fromkeys(["python", "ruby", "shell", "powershell", "hcl", "yaml", "toml"], _Style("# ")),
    **dict.fromkeys(["env", "ini", "properties"], _Style("# ", may_follow_code=False)),
    "dockerfile": _Style("# ", may_follow_code=False, may_split_continued_lines=True),
    **dict.fromkeys(["javascript", "typescript", "go", "java", "kotlin", "csharp", "php", "rust"], _SLASHES),
    "bicep": _SLASHES,
    "batch": _Style("REM ", may_follow_code=False),
}
_BY_SUFFIX = {
    "jsonc": _SLASHES,
    "json5": _SLASHES,
    "sql": _Style("-- "),
    **dict.fromkeys(["xml", "html", "vue", "svelte"], _MARKUP),
}
_INDENT = lazy_pattern(rb"[ \t]*")


def above(document: Document, offset: int, text: str, why: str) -> Edit | None:
    code, style = document.code, _style_of(document)
    start, _ = code.line_span(code.line(offset))
    is_continued = code.utf8[max(start - 3, 0) : start].rstrip(b"\r\n").endswith(b"\\")
    if not style or (is_continued and not style.may_split_continued_lines) or code.utf8.startswith(b"#!", start):
        return None
    indent = match[0].decode() if (match := _INDENT.match(code.utf8, start)) else ""
    return document.edit(start, start, indent + style.opening + text + style.closing + code.newline_at(start), why)


def beside(document: Document, offset: int, text: str, why: str) -> Edit | None:
    code, style = document.code, _style_of(document)
    _, end = code.line_span(code.line(offset))
    if not style or not style.may_follow_code or code.utf8.endswith(b"\\", 0, end):
        return None
    return document.edit(end, end, f"  {style.opening}{text}{style.closing}", why)


def _style_of(document: Document) -> _Style | None:
    _, dot, suffix = document.path.rpartition(".")
    return _BY_LANGUAGE.get(document.language) or (_BY_SUFFIX.get(suffix) if dot else None)
