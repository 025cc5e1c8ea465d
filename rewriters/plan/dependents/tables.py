"""Give a table that is keyed by model a row for the new one."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from registry.model import Model
from registry.platforms import words_of
from rewriters.diagnostics import Code
from rewriters.diagnostics.remedies import NO, RemedyKind
from rewriters.flow.backward.origins import Origins
from rewriters.flow.values import nodes
from rewriters.languages.choose import writer_of
from rewriters.languages.document import LINKED_BY_IMPORT
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Copy
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import labels
from rewriters.plan.draft import Draft, Use
from rewriters.scan import naming
from rewriters.scan.conditions import table_keyed_by
from rewriters.scan.sighting import Sighting

_PRICE_UNITS = (1.0, 1e-3, 1e-6, 100.0, 0.1)  # dollars a million, a thousand and one token; cents a million, a thousand
_RATINGS = frozenset(["score", "scores", "rating", "ratings", "rank", "priority", "order"])
_MONEY = frozenset(["price", "prices", "pricing", "cost", "costs", "rate", "rates", "usd", "cents", "input", "output"])
_SNAPSHOT = r"(?:-(?:\d{4}-\d\d-\d\d|\d{8}|\d{4}|latest)\b)?"  # which of the old model's releases, so no part of a copy
_SMALLEST_CONTEXT = 2048
_NEAR = 0.03  # 128000 and 131072 name the same limit


def has_key(table: Node, key: str) -> bool:
    return any(item.kind is Kind.PAIR and item.name == key for item in table.children)


def constant_of(expression: Node | None, origins: Origins) -> str:
    """The one text that a literal or a constant's name stands for. Empty for anything else."""
    is_plain = expression is not None and expression.kind in (Kind.STRING, Kind.NAME, Kind.MEMBER)
    values = origins.of(expression) if is_plain else ()
    return "".join(one.name for one in nodes(values, Kind.STRING)) if len(values) == 1 else ""


def rows_by_key(table: Node, origins: Origins) -> dict[str, Node]:
    """Its rows, among them those whose key is a constant's name."""
    if (key := ("rows", table, origins)) not in table.document.memo:
        rows = (row for row in table.children if row.kind is Kind.PAIR)
        # Elsewhere such a key may have a type of its own, which a text would not fit.
        takes_a_text = table.document.family in LINKED_BY_IMPORT
        named = ((row.name or (constant_of(row.get("key"), origins) if takes_a_text else ""), row) for row in rows)
        table.document.memo[key] = dict(named)
    found: dict[str, Node] = table.document.memo[key]
    return found


def reached_by(use: Use, origins: Origins) -> list[Node]:
    """The tables that the value is followed to a look-up in."""
    looked_in = filter(None, map(table_keyed_by, use.sighting.reach.places))
    return list(dict.fromkeys(table for one in looked_in for table in nodes(origins.of(one), Kind.MAP)))


def is_old_to_new(row: Node, sightings: Mapping[Node, Sighting]) -> bool:
    """A row that maps its model to another."""
    value = row.get("value")
    other = sightings.get(value) if value else None
    return other is not None and other.is_whole and other.written.text not in row.name


def add_row(draft: Draft, use: Use, row: Node, key: str, reader: Node) -> None:
    """Copy the old model's row under the new key, with the new model's figures. The old row stays."""
    table = row.parent
    if table is None or has_key(table, key):
        return
    why = f"{reader.place} looks the model up in this table, so it needs a row."
    copy = _new_row(use, row, key)
    copy = _with_edits(copy, draft) if copy else None
    edits = writer_of(row.document).change_items([Add(table, copy, why, below=row)]) if copy else None
    if edits is None or isinstance(edits, Cannot):
        draft.report(use, Code.ROW_MISSING, row, reader)
        draft.missing_rows.append((use, row, key, draft.diagnostics[-1]))
        return
    if draft.decide(RemedyKind.COPY_ROW, row) == NO:
        draft.report(use, Code.ROW_MISSING, row, reader)
        return
    # Two models with one target get one row between them.
    claimed = table.document.memo.setdefault(("new row", table, key), edits)
    draft.edits += claimed
    draft.report(use, Code.ROW_ADDED, row)


def add_row_by_text(draft: Draft, use: Use, row: Node, text: str, reader: Node) -> None:
    """Where the old row's key is a constant's name, the new key is written out."""
    add_row(draft, use, row, text if row.name else layout.quoted(text, layout.quote_near(row)), reader)


def share_rows(drafts: Sequence[Draft]) -> None:
    """A fix that could not copy its own model's row takes the one that was made from another model's."""
    for draft in drafts:
        for use, row, key, doubt in draft.missing_rows if not draft.is_blocked else ():
            claimed = row.document.memo.get(("new row", row.parent, key))
            if claimed and draft.decide(RemedyKind.COPY_ROW, row) != NO:
                draft.diagnostics.remove(doubt)
                draft.edits += claimed
                draft.report(use, Code.ROW_ADDED, row)


def _new_row(use: Use, row: Node, key: str) -> Copy | None:
    old_key, value, new = row.get("key"), row.get("value"), use.target.model if use.target else None
    if not old_key or not value or (row.document.language == "toml" and value.form == "bare"):
        return None
    changes = [(*(old_key.outer if key.endswith(("'", '"')) else old_key.inner), key)]
    numbers = [node for node in value.walk() if node.kind is Kind.CONSTANT and re.match(r"[\d.]", node.name)]
    numbers = [node for node in numbers if not _is_a_rating(node) and not _is_an_overhead(node)]
    for node in value.walk():
        if node.kind is Kind.STRING and node.slot != "key" and use.old_text in node.name:
            changes.append((*node.inner, re.sub(re.escape(use.old_text) + _SNAPSHOT, use.new_text or "", node.name)))
        elif node.kind is Kind.STRING and (label := labels.for_a_copy(node, use.old_text, use.new_text or "")):
            changes.append((*node.inner, label))
        elif _is_about_the_old_model(node, use.old_text, has_figures=bool(numbers)):
            return None
    if numbers:
        figures = _figures(numbers, use.old, new) if new else None
        if figures is None:
            return None
        changes += [(node.start, node.end, figure) for node, figure in zip(numbers, figures, strict=True)]
    return Copy(row, changes)


def _with_edits(copy: Copy, draft: Draft) -> Copy | None:
    """A row of parameters is copied as the rules have changed it. None if the two sets of changes meet."""
    row, document = copy.node, copy.node.document
    start = document.to_file(row.start)
    shift, span = start - row.start, range(start + 1, document.to_file(row.end))
    inside = (edit for edit in draft.edits if edit.path == document.path and edit.start in span)
    swaps = sorted({*copy.swaps, *((edit.start - shift, edit.end - shift, edit.text) for edit in inside)})
    is_apart = all(one[1] <= following[0] for one, following in pairwise(swaps)) and swaps[-1][1] <= row.end
    is_placed = len(swaps) == len(copy.swaps) or span.stop - start == row.end - row.start  # not so in a notebook
    return Copy(row, swaps) if is_apart and is_placed else None


def _is_a_rating(number: Node) -> bool:
    """The application's own opinion of the model, which its successor starts with."""
    names = (*naming.own_names(number), *naming.names_above(number)[:1])
    return any(not _RATINGS.isdisjoint(words_of(name)) for name in names)


def _words_over(number: Node) -> set[str]:
    return {word for name in (*naming.own_names(number), *naming.names_above(number)) for word in words_of(name)}


def _is_a_context_length(number: Node) -> bool:
    """By its own key, or by the table's name where the number is the whole row."""
    row = number.within(Kind.PAIR, "value")
    is_the_row = row is not None and row.parent is not None and not row.parent.within(Kind.PAIR)
    words = _words_over(number) if is_the_row else set(words_of(row.name if row else ""))
    return "context" in words and words.isdisjoint(["output", "completion"])


def _is_an_overhead(number: Node) -> bool:
    """A few tokens, as in `MODEL_TOKENS = {"id": (3, 1)}`, are no limit and no price."""
    words = _words_over(number)
    is_few = number.name.isdigit() and len(number.name) == 1
    return is_few and "tokens" in words and words.isdisjoint(_MONEY)


def _is_about_the_old_model(node: Node, model: str, has_figures: bool) -> bool:
    """A text with a part of the model's name, or a row that is only a reference, cannot be copied."""
    if node.kind is Kind.STRING:
        return node.slot != "key" and len(set(words_of(node.name)) & set(words_of(model))) >= 2
    return node.kind in (Kind.NAME, Kind.MEMBER) and node.slot in ("value", "item") and not has_figures


def _figures(numbers: list[Node], old: Model, new: Model) -> list[str] | None:
    """The new model's figure for each number, if every one can be told from the old model's."""
    for unit in _PRICE_UNITS:
        figures = [next(_matching(node, old, new, unit), None) for node in numbers]
        if None not in figures:
            return [figure for figure in figures if figure]
    return None


def _matching(node: Node, old: Model, new: Model, unit: float) -> Iterator[str | None]:
    try:
        number = float(node.name)
    except ValueError:
        return
    if node.parent and node.parent.name in ("/", "*") and node.parent.children[0] is not node and number in (1e3, 1e6):
        yield node.name
    if _is_a_context_length(node) and number >= _SMALLEST_CONTEXT:
        # The application's figure for the old model may be out of date, or a share that it keeps to.
        yield spell_like(new.context_tokens, node.name) if new.context_tokens else None
    pairs = [(old.input_price, new.input_price, unit), (old.output_price, new.output_price, unit)]
    pairs += [(old.context_tokens, new.context_tokens, 1), (old.max_output_tokens, new.max_output_tokens, 1)]
    label = pair.name.lower() if (pair := node.enclosing(Kind.PAIR)) else ""
    for index in (1, 3, 0, 2) if re.search("out|completion", label) else range(4):
        before, after, scale = pairs[index]
        if before and math.isclose(number, before * scale, rel_tol=_NEAR if index > 1 else 1e-6):
            yield spell_like(after * scale, node.name) if after is not None else None


def spell_like(number: float, like: str) -> str:
    if "e" in like.lower():
        return f"{number:g}" if "e" in f"{number:g}" else f"{number:e}"
    if "." not in like and number == int(number):
        return f"{int(number):_}" if "_" in like else str(int(number))
    text = f"{number:.12f}".rstrip("0")
    return text + "0" * max(min(len(like.partition(".")[2]), 2) - len(text.partition(".")[2]), text.endswith("."))
