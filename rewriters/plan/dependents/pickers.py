"""Keep a picker's choices distinct, and their labels true, when its models move."""

from collections import defaultdict
from collections.abc import Iterator

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.diagnostics.remedies import NO, RemedyKind
from rewriters.flow.names import calls
from rewriters.flow.values import nodes
from rewriters.languages.choose import writer_of
from rewriters.languages.editing.changes import Remove
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import labels
from rewriters.plan.draft import Draft, Use
from rewriters.scan.pickers import entry_of


def update(draft: Draft, analysis: Analysis) -> list[Node]:
    """Relabel each choice that moves, and remove those that would repeat another. Return the removed ones."""
    pickers: dict[Node, dict[Node, Use]] = defaultdict(dict)
    for use in draft.uses:
        for entry in _entries(use):
            pickers[entry.parent or entry][entry] = use
    return [one for picker, moving in pickers.items() for one in _update(draft, picker, moving, analysis)]


def _entries(use: Use) -> Iterator[Node]:
    sighting = use.sighting
    values = sighting.references.chosen if sighting.references else [sighting.node]
    return (entry for entry in map(entry_of, values) if entry and entry.parent is sighting.picker)


def _update(draft: Draft, picker: Node, moving: dict[Node, Use], analysis: Analysis) -> list[Node]:
    if draft.decide(RemedyKind.PICKER, picker) == NO:
        draft.report(next(iter(moving.values())), Code.DEPENDENT_BY_HAND, picker)
        draft.report(next(iter(moving.values())), Code.APPLIED_IN_PART, picker)
        return []
    staying = (node for entry in picker.all("item") if entry not in moving for node in entry.walk() if entry_of(node))
    offered = {text.name for node in staying for text in nodes(analysis.origins.of(node), Kind.STRING)}
    goes_by_position = _is_read_by_position(picker, analysis)
    removed: list[Node] = []
    for entry, use in sorted(moving.items(), key=lambda item: item[0].start):
        new = use.whole_texts[1]
        if new in offered and not goes_by_position:
            removed.append(entry)
            continue
        offered.add(new)
        for label, text in labels.inside(entry, use.old_text, new, has_no_id=bool(use.sighting.references)):
            why = f"This is the label of {use.old_text}, which moves."
            draft.write(use, writer_of(label.document).replace_text(label, *label.inner, text, why))
    for use in moving.values():
        draft.report(use, Code.PICKER_CHANGED, picker)
    if removed:
        _remove(draft, moving[removed[0]], picker, removed)
    return removed


def _remove(draft: Draft, use: Use, picker: Node, entries: list[Node]) -> None:
    document = picker.document
    spans = [(document.to_file(entry.start), document.to_file(entry.end)) for entry in entries]
    draft.edits = [
        edit
        for edit in draft.edits
        if edit.path != document.path or not any(start <= edit.start < end for start, end in spans)
    ]
    why = "Its successor is among the choices already."
    draft.write(use, writer_of(document).change_items([Remove(entry, why) for entry in entries]))


def _is_read_by_position(picker: Node, analysis: Analysis) -> bool:
    """Whether code names a choice by its number, which would be another's once one is removed."""
    places = analysis.flow.reach(picker).places
    reads = (place.parent for place in places if place.slot == "object")
    takers = filter(None, ((place.within(Kind.PAIR, "value") or place).within(Kind.CALL, "arg") for place in places))
    starts = (calls.keyword(one, "index") or calls.positional(one)[2:] for one in takers if calls.choices_offered(one))
    return any(read and read.name.isdigit() and read.name != "0" for read in reads) or any(starts)
