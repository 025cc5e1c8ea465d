"""Read go.mod. A required version is the one in use, unless it is replaced there or in go.work."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, Range, declaration
from rewriters.source import Source


class _Directive(NamedTuple):
    verb: str
    words: list[Written]
    is_indirect: bool


def read(source: Source, files: Files) -> Iterator[Dependency]:
    directives = list(_directives(source))
    workspace = next(files.upwards(source.path, "go.work"), None)
    replacing = [one.words for one in (*(_directives(workspace) if workspace else ()), *directives) if _replaces(one)]
    for verb, words, is_indirect in directives:
        if verb == "require" and len(words) >= 2 and words[1].text.startswith("v"):
            yield declaration("go", words[0], source, _in_use(words[0].text, words[1], replacing), not is_indirect)


def _replaces(directive: _Directive) -> bool:
    return directive.verb == "replace" and len(directive.words) >= 3


def _in_use(module: str, required: Written, replacing: list[list[Written]]) -> Range:
    for words in replacing:
        if words[0].text == module and words[1].text in ("=>", required.text):
            # The version of a fork says nothing about what it has.
            return words[-1] if words[-2].text == module else ""
    return required


def _directives(source: Source) -> Iterator[_Directive]:
    block = ""
    for line in re.finditer(rb"[^\r\n]+", source.utf8):
        code, _, comment = line[0].partition(b"//")
        found = re.compile(rb'[()]|[^\s"()]+').finditer(source.utf8, line.start(), line.start() + len(code))
        words = [Written(word[0].decode(), source.path, *word.span()) for word in found]
        if not words:
            continue
        verb, rest = (block, words) if block else (words[0].text, words[1:])
        if rest and rest[0].text == "(":
            block, rest = verb, rest[1:]
        if words[-1].text == ")":
            block, rest = "", rest[:-1]
        yield _Directive(verb, rest, bool(re.match(rb"\s*indirect\s*(?:;|$)", comment)))
