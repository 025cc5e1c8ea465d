"""Read a build file in XML into elements that know where their text stands."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from xml.parsers import expat

from registry.patterns import lazy_pattern
from rewriters.manifests.dependency import Written
from rewriters.manifests.files import Files
from rewriters.source import Source

_ATTRIBUTE = lazy_pattern(rb"""\s+([^\s=<>]+)\s*=\s*(["'])\s*(.*?)\s*\2""", re.S)


@dataclass(eq=False)
class Element:
    source: Source
    tag: str
    start: int
    children: list["Element"] = field(default_factory=list)
    text: Written | None = None

    def all(self, *tags: str) -> Iterator["Element"]:
        """The elements at this path below it. Tags are in lower case, and `*` is any."""
        for child in self.children:
            if tags[0] in (child.tag, "*"):
                yield from child.all(*tags[1:]) if tags[1:] else (child,)

    def value(self, *tags: str) -> Written | None:
        return next((one.text for one in self.all(*tags)), None)

    def attribute(self, name: str) -> Written | None:
        code = self.source.utf8
        done = self.start + 1 + len(self.tag.encode())
        while found := _ATTRIBUTE.match(code, done):
            if found[1].decode().lower() == name:
                return Written(found[3].decode(), self.source.path, *found.span(3))
            done = found.end()
        return None


def root_of(source: Source, files: Files) -> Element:
    """A broken file gives the elements before the fault."""
    root, is_whole = files.once(_parsed, source)
    if not is_whole:
        files.broken.add(source.path)
    return root


def _parsed(source: Source) -> tuple[Element, bool]:
    code, parser = source.utf8, expat.ParserCreate("utf-8")
    skipped = len(code) - len(code.lstrip())  # the build tools allow space before the XML declaration
    opened = [top := Element(source, "", 0)]

    def open_element(tag: str, _: object) -> None:
        element = Element(source, tag.lower(), skipped + parser.CurrentByteIndex)
        opened[-1].children.append(element)
        opened.append(element)

    def take_text(text: str) -> None:
        if word := text.strip():
            start = skipped + parser.CurrentByteIndex + len(text[: text.index(word)].encode())
            before = opened[-1].text or Written("", source.path, start, start)
            opened[-1].text = Written(before.text + word, source.path, before.start, start + len(word.encode()))

    parser.StartElementHandler = open_element
    parser.EndElementHandler = lambda _: opened.pop()
    parser.CharacterDataHandler = take_text
    with suppress(expat.ExpatError):
        parser.Parse(code[skipped:], True)
    return top.children[0] if top.children else top, parser.ErrorCode == 0
