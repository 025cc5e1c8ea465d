"""Which modules a file imports, and under what names."""

from collections.abc import Iterable, Iterator

from registry.notices import Language
from registry.patterns import lazy_pattern
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind

_LOADERS = (b"import_module", b"__import__", b"importorskip")
_PYTHON_DYNAMIC = lazy_pattern(rb"""\b(?:%s)\(\s*["']([\w.]+)["']""" % b"|".join(_LOADERS))
_JAVASCRIPT = lazy_pattern(
    rb"""(?<![\w.$])(?:from|import|(?:require|import)\s*\((?:\s*/\*.*?\*/)?)\s*(["'`])(\S+?)\1"""
)
# Deno and browsers name a registry or a CDN first, and may pin a version.
_SPECIFIER = lazy_pattern(r"(?:npm:|jsr:|https?://[^/]+/(?:npm/|x/)?)?(@?[^@]*)(?:@[^/]*)?(.*)")
_GO = lazy_pattern(rb'(?m)^[ \t]*import\b\s*(?:\((?://[^\n]*|[^)])*+\)|(?:[\w.]+\s*)?["`][^"`\n]+["`])')
_GO_PATH = lazy_pattern(rb'["`]([^"`\s]+)["`]')


def language_of(document: Document) -> Language | None:
    if document.path.endswith(".go"):
        return Language.GO
    return next((language for language in Language if language.value == document.family.value), None)


def is_code(document: Document, offset: int) -> bool:
    node = document.at(offset)
    # Where a file is read by line rules, a value without quotes is a string too.
    is_bare = document.language == "text" and node.inner == (node.start, node.end)
    return not document.is_comment(offset) and (is_bare or node.kind not in (Kind.STRING, Kind.PROSE, Kind.PATTERN))


def imported(document: Document, language: Language, wanted: Iterable[str]) -> set[str]:
    """At least those that are one of `wanted`, or a part of it."""
    code = document.code.utf8
    if language is Language.PYTHON:
        loads = _PYTHON_DYNAMIC.finditer(code) if any(word in code for word in _LOADERS) else ()
        dynamic = (match[1].decode() for match in loads if is_code(document, match.start()))
        written = document.imports_with(*(module.partition(".")[0] for module in wanted))
        return {*(f"{node.name}.{node.form}".rstrip(".") for node in written), *dynamic}
    if language is Language.JAVASCRIPT:
        matches = (match for match in _JAVASCRIPT.finditer(code) if is_code(document, match.start()))
        return {_SPECIFIER.sub(r"\1\2", match[2].decode(), count=1) for match in matches}
    statements = (match for match in _GO.finditer(code) if is_code(document, match.start() + match[0].index(b"import")))
    paths = (path for statement in statements for path in _GO_PATH.finditer(code, *statement.span()))
    return {path[1].decode() for path in paths if not document.is_comment(path.start())}


def includes(modules: Iterable[str], wanted: Iterable[str], language: Language) -> bool:
    """Whether one of `modules` is one of `wanted`, or a part of it."""
    separator = "." if language is Language.PYTHON else "/"
    prefixes = tuple(name + separator for name in wanted)
    return any((module + separator).startswith(prefixes) for module in modules)


def python_spellings(document: Document, dotted: str) -> Iterator[str]:
    """The ways that this file's imports let it write a module's member."""
    yield dotted
    for node in document.imports_with(dotted.partition(".")[0]):
        target = node.get("target")
        bound = node.name if node.form in ("", ".", "*") else f"{node.name}.{node.form}"
        if node.form != "." and f"{dotted}.".startswith(f"{bound}."):
            yield ((target.name if target else "") + dotted.removeprefix(bound)).lstrip(".")
