"""Bring a name into a Rust file, where and how rustfmt would have it."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.document import Document
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.nodes import Node
from rewriters.source import Edit

_WIDEST = 100
_STEP = "    "
_TOKEN = lazy_pattern(r"\w+(?: as \w+)?|[{},*]")


def imported(path: str, wanted: list[str], near: Node, why: str) -> list[Edit] | None:
    """The edits that bring in these names of the module at `path`. None if their paths have to be written whole."""
    module = path.split("::")
    uses = _uses_of(module[0], near)
    trees = {use: list(_paths(use)) for use in uses}
    named = {steps for tree in trees.values() for steps, _, _ in tree}
    names = sorted(name for name in wanted if (*module, name) not in named)
    if not uses or any(_is_declared(name, near.document) for name in names):
        return None
    if not names or (*module, "*") in named:
        return []
    for use, tree in trees.items():
        for braces in dict.fromkeys((start, end) for steps, start, end in tree if list(steps[:-1]) == module):
            inside = use.text[braces[0] + 1 : braces[1]]
            if braces[1] and re.fullmatch(r"[\w\s,]+", inside):
                return [_in_braces(use, braces, names, why)]
    listed = f"{{{', '.join(names)}}}" if names[1:] else names[0]
    return [_on_its_own_line(uses, f"use {path}::{listed};", why)]


def _uses_of(crate: str, near: Node) -> list[Node]:
    """Those of the innermost block or module that has any. A module does not see the `use`s outside it."""
    for scope in near.ancestors():
        found = [one for one in scope.children if one.name == "use_declaration" and one.text.startswith(f"use {crate}")]
        if found or re.match(r"(?:pub\S* )?mod ", scope.text):
            return found
    return []


def _is_declared(name: str, document: Document) -> bool:
    """Whether the file has something else of this name."""
    return bool(re.search(rf"\b(?:enum|struct|type|trait) {name}\b|\buse [^;]*\b{name}\b", document.code.text))


def _paths(use: Node) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """The offsets of the braces are in the declaration's own text, and are 0 for a path that stands in none."""
    text = use.text
    opened: list[tuple[tuple[str, ...], int]] = [((), 0)]
    steps: tuple[str, ...] = ()
    for token in [*_TOKEN.finditer(text + ",", len("use"))]:
        prefix, start = opened[-1]
        if token[0] == "{":
            opened.append(((*prefix, *steps), token.start()))
        elif token[0] not in ",}":
            steps = (*steps, token[0])
            continue
        elif steps:
            yield (*prefix, *steps), start, text.find("}", start) if start else 0
        if token[0] == "}":
            opened.pop()
        steps = ()


def _in_braces(use: Node, braces: tuple[int, int], added: list[str], why: str) -> Edit:
    code = use.document.code
    start, end = (use.start + len(use.text[:offset].encode()) for offset in braces)
    names = sorted([*filter(None, map(str.strip, code.slice(start + 1, end).split(","))), *added], key=_order)
    line_start, _ = code.line_span(code.line(start))
    before, after = code.slice(line_start, start + 1), code.slice(end, code.line_span(code.line(end))[1])
    text = ", ".join(names)
    if len(before + text + after) >= _WIDEST:
        indent, newline = before[: len(before) - len(before.lstrip())], code.newline_at(start)
        text = "".join(newline + line for line in _filled(names, indent + _STEP)) + newline + indent
    return use.document.edit(start + 1, end, text, why)


def _filled(names: list[str], indent: str) -> list[str]:
    lines = [f"{indent}{names[0]},"]
    for name in names[1:]:
        if len(f"{lines[-1]} {name},") < _WIDEST:
            lines[-1] += f" {name},"
        else:
            lines.append(f"{indent}{name},")
    return lines


def _on_its_own_line(uses: list[Node], line: str, why: str) -> Edit:
    earlier = [one for one in uses if _order(one.text) < _order(line)]
    code = uses[0].document.code
    indent = code.slice(code.line_span(code.line(uses[0].start))[0], uses[0].start)
    if earlier:
        return line_below(earlier[-1], indent + line, why)
    return uses[0].document.edit(uses[0].start, uses[0].start, line + code.newline_at(uses[0].start) + indent, why)


def _order(text: str) -> list[tuple[int, str]]:
    """Before the 2024 edition: `self`, modules, types, constants, a star, and then braces."""
    ranks = {"self": 0, "*": 4, "{": 5}
    return [
        (ranks.get(word, 1 if word[0].islower() else 3 if word.isupper() else 2), word) for word in _TOKEN.findall(text)
    ]
