"""Read the result again, since text that was put together with care can still be wrong."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from registry.rules.rulebook import Action
from registry.spelling import WELL_FORMED_ID
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.flow.names import text_bodies
from rewriters.languages import limits
from rewriters.languages.choose import parse, parse_whole
from rewriters.languages.document import Document
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.nodes import RECEIVER, UNBRACKETED, Kind, Node
from rewriters.plan.draft import Draft, Use, blocking_on_fault
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.recognise import Visit
from rewriters.results import Safety
from rewriters.source import Edit, EditConflict, LossyEncoding, Source


def verify(drafts: Sequence[Draft], analysis: Analysis) -> None:
    """Block each draft that does not hold up."""
    check_files(drafts, analysis)
    sound = [draft for draft in drafts if not draft.is_blocked]
    if changing := [draft for draft in sound if draft.changes]:
        edits = {path: _edits(path, sharing) for path, sharing in _by_path(sound).items()}
        after = analysis.after(
            source.apply(own) for path, own in edits.items() if (source := analysis.project.source(path))
        )
        rulings, shifts = Rulings(after), {path: _Shift(own) for path, own in edits.items()}
        for draft in changing:
            for use in draft.uses:
                with blocking_on_fault(use, draft.diagnostics):
                    draft.add(use, _still_needed(draft, use, shifts, after, rulings))


def check_files(drafts: Sequence[Draft], analysis: Analysis) -> None:
    for path, sharing in _by_path(drafts).items():
        _check_file(path, [draft for draft in sharing if not draft.is_blocked], analysis)


def _by_path(drafts: Sequence[Draft]) -> dict[str, list[Draft]]:
    found: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        for path in dict.fromkeys(edit.path for edit in draft.edits):
            found[path].append(draft)
    return found


def _edits(path: str, drafts: Sequence[Draft]) -> list[Edit]:
    return sorted({edit for draft in drafts for edit in draft.edits if edit.path == path})


def _check_file(path: str, drafts: list[Draft], analysis: Analysis) -> None:
    before = analysis.project.document(path)
    if not before or not drafts or not fault(before, _edits(path, drafts)):
        return
    # Only when all of them together fail is each one tried, on top of those that passed.
    passed: list[Draft] = []
    for draft in drafts:
        if found := fault(before, _edits(path, [*passed, draft])):
            edit = _edits(path, [draft])[0]
            draft.report(
                draft.uses[0], Code.REWRITE_FAILED, Location(path, before.source.line(edit.start)), fault=found
            )
        else:
            passed.append(draft)


def fault(before: Document, edits: list[Edit]) -> str:
    """What is wrong with a file after these sorted edits, if anything is."""
    try:
        source: Source = before.source.apply(edits)
    except EditConflict:
        return "it overlaps another edit"
    except LossyEncoding:
        return f"the file, read as {before.source.encoding}, does not encode back to the same bytes"
    except UnicodeError:
        return "the file's encoding cannot hold it"
    try:
        after = parse(source)
        found = _fault_in(after, before, edits)
    except Exception as error:  # one file must never stop the others
        return f"the result cannot be checked, because {limits.fault_of(error)}"
    after.root.release()
    return found


def _fault_in(after: Document, before: Document, edits: list[Edit]) -> str:
    shift = _Shift(edits)
    shifted = [shift.before_insertions(edit.start) for edit in edits]
    changed = [*shifted, *(shift.after_insertions(edit.end) for edit in edits)]
    # Where a parser is already lost, how many errors it counts can turn on the letters of an ID.
    is_only_renamed = before.errors and all(_swaps_an_id(edit, before.source) for edit in edits)
    if not is_only_renamed and _has_new_errors(before, after, changed):
        return "it breaks the syntax"
    if _repeats(after, shifted) > _repeats(before, [edit.start for edit in edits]):
        return "it repeats a key or an argument"
    return ""


def _swaps_an_id(edit: Edit, source: Source) -> bool:
    return all(map(WELL_FORMED_ID.fullmatch, (source.slice(edit.start, edit.end), edit.text)))


def _has_new_errors(before: Document, after: Document, changed: list[int]) -> bool:
    """A large file counts the errors in the statements that were read, so the changed ones are read first."""
    if before.errors:
        return parse_whole(after.source).errors > parse_whole(before.source).errors
    for offset in changed:
        after.at(offset - 1)
        after.at(offset)
    return after.errors > 0


class _Shift:
    """Where offsets lie after a file's sorted edits."""

    def __init__(self, edits: list[Edit]) -> None:
        self._spans = [(edit.end, edit.start) for edit in edits]
        self._growth = [0, *accumulate(len(edit.text.encode()) - (edit.end - edit.start) for edit in edits)]

    def before_insertions(self, offset: int) -> int:
        return offset + self._growth[bisect_left(self._spans, (offset, offset))]

    def after_insertions(self, offset: int) -> int:
        return offset + self._growth[bisect_right(self._spans, (offset, offset))]


def _repeats(document: Document, offsets: list[int]) -> int:
    nodes = (document.at(inner) for offset in offsets if (inner := document.from_file(offset)) is not None)
    containers = {
        one for node in nodes for one in (node, *node.ancestors()) if one.kind in (Kind.MAP, Kind.CALL, Kind.SWITCH)
    }
    total = 0
    for container in containers:
        labels = dict.fromkeys(one for case in container.all("case") for one in case.all("operand"))
        names = Counter(
            item.name
            for item in (*container.children, *labels)
            if item.name and (item.kind is Kind.PAIR or item in labels)
        )
        total += sum(names.values()) - len(names)
    return total


def _still_needed(
    draft: Draft, use: Use, shifts: dict[str, _Shift], after: Analysis, rulings: Rulings
) -> Iterator[Diagnostic]:
    """The rules must have nothing more to ask of the rewritten requests."""
    for visit in use.visits:
        call = _find_again(visit.request.call, shifts, after)
        request = after.recogniser.request(call, use.names[1], api=visit.request.api) if call else None
        if not request:
            yield report(Code.REQUEST_STILL_REJECTED, visit.request)
            continue
        if (caller := _find_again(visit.request.site, shifts, after)) and caller is not call:
            request = request.for_caller(caller)
        ruling = rulings.of(
            Visit(request, visit.trail).for_model(use.whole_texts[1]), use.names, use.sighting.match.platform
        )
        left = [
            one for one in ruling.changes if one.action is not Action.READ_TEXT_BLOCKS and not one.rule.still_accepted
        ]
        if left and draft.safety is Safety.SAFE:  # otherwise a doubt already says which change was left out
            yield report(Code.REQUEST_STILL_REJECTED, visit.request, source=left[0].rule.source)


def _find_again(call: Node, shifts: dict[str, _Shift], after: Analysis) -> Node | None:
    """A call or a literal is found by its closing bracket, or else by its name, and a setting by its key."""
    document, shift = after.project.document(call.document.path), shifts.get(call.document.path)
    name = call.get("callee") if call.form == UNBRACKETED else None
    end = call.document.to_file(call.start if call.kind is Kind.PAIR else (name or call).end - 1)
    offset = document.from_file(shift.after_insertions(end) if shift else end) if document else None
    if document and offset is not None and isinstance(call, TextNode):
        return text_bodies.body_at(document, offset)
    found = document.at(offset) if document and offset is not None else None
    if found and (name or found.slot == "key" or found.form == RECEIVER):
        found = found.parent
    return found if found and found.kind is call.kind else None
