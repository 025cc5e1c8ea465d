"""Unions, enums and lists of choices that must admit the new model."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.flow.names import calls, classes
from rewriters.flow.values import External, nodes
from rewriters.languages.choose import writer_of
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Copy, EnumMember
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting
from rewriters.source import Edit

_CHOICE_KEYS = ("choices", "options", "enum", "type", "allowed_values", "allowedValues")
_WIDTH = lazy_pattern(rb"(?i)(?:\b(?:n?(?:var)?char2?|varying|string|max_?length)\(|\b(?:length|limit): ?)(\d{1,6})\b")
_DEEPEST = 3


def admit(draft: Draft, use: Use, analysis: Analysis) -> None:
    old, new = use.whole_texts
    for container in dict.fromkeys(_declarations(use, analysis)):
        if container.kind is Kind.CLASS or container.form == "enum":
            if not use.sighting.references:  # a member's own enum has gained the new one
                _add_member(draft, use, container)
        elif any(item.kind is Kind.STRING and item.name == old for item in container.children):
            why = f"This must admit the new value at {use.sighting.place}."
            if container.kind is Kind.LIST and container.within(Kind.LIST, "item"):
                _append_row(draft, use, container, why)
            else:
                append(draft, use, container, (old, new), why)
    for holder in use.sighting.reach.holders:
        field = holder.parent if holder.form == "keyword" else None
        limit = calls.keyword(field, "max_length", "maxLength") if field else None
        if limit and limit.name.isdigit() and int(limit.name) < len(new):
            draft.report(use, Code.VALUE_TOO_LONG, limit, limit=limit.name)
    if (width := _column_width(use.sighting)) is not None and width < len(new):
        draft.report(use, Code.VALUE_TOO_LONG, use.sighting, limit=str(width))


def _column_width(sighting: Sighting) -> int | None:
    """Of the column whose default this is: the nearest width on its line, unless the old value did not fit it."""
    code = sighting.document.code
    start, end = code.line_span(code.line(sighting.start))
    found = _WIDTH.finditer(code.utf8, max(start, sighting.start - 200), min(end, sighting.end + 200))
    nearest = min(found, key=lambda match: abs(match.start() - sighting.start), default=None)
    return int(nearest[1]) if nearest and int(nearest[1]) >= len(sighting.written.text) else None


def _append_row(draft: Draft, use: Use, row: Node, why: str) -> None:
    """Choices that are (value, label) pairs gain a pair, with the ID as its label."""
    rows, new = row.parent, use.whole_texts[1]
    if not rows or any(cell.name == new for one in rows.children for cell in one.children):
        return
    if layout.has_brackets(rows) and all(cell.kind is Kind.STRING for cell in row.children):
        if _add(draft, use, Add(rows, Copy(row, [(*cell.inner, new) for cell in row.children]), why)):
            draft.report(use, Code.CHOICE_ADDED, rows)
    else:
        draft.report(use, Code.CHOICE_MISSING, row)


def append(draft: Draft, use: Use, container: Node, texts: tuple[str, str], why: str) -> bool:
    """Add the new ID to a list or union that holds the old one. Return False if that cannot be done."""
    (old, new), items = texts, container.all("item")
    if any(item.kind is Kind.STRING and item.name == new for item in items):
        return True
    draft.grown.append((container, new))
    sample = next(item for item in items if item.name == old)
    return _add(draft, use, Add(container, Copy.of_string(sample, new), why))


def _add(draft: Draft, use: Use, change: Add) -> bool:
    written = writer_of(change.container.document).change_items([change])
    if isinstance(written, Cannot):
        draft.report(use, Code.CHOICE_MISSING, change.container)
        return False
    draft.edits += written
    return True


def _declarations(use: Use, analysis: Analysis) -> Iterator[Node]:
    reach = use.sighting.reach
    for holder in reach.holders:
        statement = holder if holder.kind is Kind.PAIR else holder.parent
        if statement and statement.kind in (Kind.ASSIGN, Kind.PARAM):
            yield from _allowed(statement.get("type"), analysis)
        if holder.kind is Kind.PAIR and holder.parent:
            yield from _beside(holder, holder.parent, analysis)
    for node in reach.passages:
        # `const config: Config = {model: "id"}`: the field's type is written in `Config`.
        if node.kind in (Kind.MAP, Kind.LIST) and (statement := node.within(Kind.ASSIGN, "value")):
            yield from _allowed(statement.get("type"), analysis)
    for node in reach.places:
        call = node.within(Kind.CALL, "arg")
        if node.outer[1] > node.end and (
            cast := re.match(r"\s*(?:as|satisfies) (\w+)", node.document.code.slice(node.end, node.outer[1]))
        ):
            yield from (
                one
                for name in node.document.around(cast[1])
                if name.slot != "target"
                for one in _allowed(name, analysis)
            )
        if call and calls.method_name(call) == "default":
            yield from (one for one in (calls.receiver(call) or call).walk() if one.kind is Kind.LIST)
        elif call:
            yield from filter(classes.is_enum, nodes(analysis.origins.of(call.get("callee")), Kind.CLASS))


def _beside(pair: Node, owner: Node, analysis: Analysis) -> Iterator[Node]:
    """`choices=[...]` next to `default=`, in code or in a schema."""
    if pair.name in ("default", "value", "initial", "defaultValue", "const"):
        for item in owner.children[:40]:
            if item.kind is Kind.PAIR and item.name in _CHOICE_KEYS:
                yield from _allowed(item.get("value"), analysis)


def _allowed(annotation: Node | None, analysis: Analysis, depth: int = 0) -> Iterator[Node]:
    if annotation is None or depth > _DEEPEST:
        return
    for node in annotation.walk():
        if node.kind in (Kind.UNION, Kind.LIST):
            yield node
        elif (node.kind in (Kind.NAME, Kind.MEMBER) and node.slot not in ("callee", "object")) or (
            node.slot == "object" and node.kind is Kind.NAME
        ):
            for value in analysis.origins.of(node):
                found = value if isinstance(value, Node) else getattr(value, "node", None)
                if isinstance(value, External):  # a schema that a library makes a type of, as in `z.infer<typeof x>`
                    yield from (one for call in value.calls for one in _allowed(call, analysis, depth + 1))
                elif isinstance(found, Node) and found.kind is Kind.CLASS and classes.is_enum(found):
                    yield found
                elif (
                    isinstance(found, Node)
                    and found.kind not in (Kind.FUNCTION, Kind.CLASS, Kind.MODULE)
                    and not found.contains(node)
                ):
                    yield from [found] if found.form == "enum" else _allowed(found, analysis, depth + 1)


def _add_member(draft: Draft, use: Use, enum: Node) -> None:
    old, new = use.whole_texts
    values = {value.name: item for item in enum.children if (value := item.get("value")) and value.kind is Kind.STRING}
    if old not in values or new in values or any(values[old].contains(one.sighting.node) for one in draft.uses):
        return
    sample = values[old]
    sample_name = sample.name or (target.name if (target := sample.get("target")) else "")
    name = re.sub(r"\W", "_", new)
    name = name.lower() if sample_name.islower() else name.upper()
    member = EnumMember(name, Copy.of_string(sample.get("value") or sample, new))
    change = Add(enum, member, "The enum must admit the new value.", below=list(values.values())[-1])
    if isinstance(add_member(draft, change, member.name, new), Cannot):
        draft.report(use, Code.CHOICE_MISSING, enum)
    elif not naming.spells(sample_name, old):
        draft.report(use, Code.CHOICE_ADDED, enum)


def add_member(draft: Draft, change: Add, name: str, model: str) -> str | Cannot:
    """Return the member's name. Fixes that need one member make the same edit, since a second would be an error."""
    enum = change.container
    draft.grown.append((enum, model))
    written = writer_of(enum.document).change_items([change])
    if isinstance(written, Cannot):
        return written
    first: tuple[str, list[Edit]] = enum.document.memo.setdefault(("new member", enum, model), (name, written))
    draft.edits += first[1]
    return first[0]
