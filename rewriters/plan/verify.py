"""Read the result again, since text that was put together with care can still be wrong."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from registry.rules.rulebook import Action
from rewriters.analysis import Analysis
from rewriters.languages.choose import parse, parse_whole
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.rulings import Rulings
from rewriters.requests.recognise import Visit
from rewriters.source import Edit, EditConflict, Source


def verify(drafts: Sequence[Draft], analysis: Analysis) -> None:
    """Give an obstacle to each draft that does not hold up."""
    check_files(drafts, analysis)
    sound = [draft for draft in drafts if not draft.obstacles]
    if changing := [draft for draft in sound if draft.request_changes]:
        edits = {path: _edits(path, sharing) for path, sharing in _by_path(sound).items()}
        after = analysis.after(
            source.apply(own) for path, own in edits.items() if (source := analysis.project.source(path))
        )
        rulings, shifts = Rulings(after), {path: _Shift(own) for path, own in edits.items()}
        for draft in changing:
            draft.doubts += _still_needed(draft, shifts, after, rulings)


def check_files(drafts: Sequence[Draft], analysis: Analysis) -> None:
    for path, sharing in _by_path(drafts).items():
        _check_file(path, [draft for draft in sharing if not draft.obstacles], analysis)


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
    if not before or not drafts or not _fault(before, _edits(path, drafts)):
        return
    # Only when all of them together fail is each one tried, on top of those that passed.
    passed: list[Draft] = []
    for draft in drafts:
        if fault := _fault(before, _edits(path, [*passed, draft])):
            draft.obstacles.append(f"The rewrite was tried, but {fault} in {path}. Make this change by hand.")
        else:
            passed.append(draft)


def _fault(before: Document, edits: list[Edit]) -> str:
    try:
        source: Source = before.source.apply(edits)
    except EditConflict:
        return "it overlaps another edit"
    except UnicodeError:
        return "the file's encoding cannot hold it"
    after = parse(source)
    fault = _fault_in(after, before, edits)
    after.root.release()
    return fault


def _fault_in(after: Document, before: Document, edits: list[Edit]) -> str:
    shift = _Shift(edits)
    shifted = [shift.before_insertions(edit.start) for edit in edits]
    if _has_new_errors(before, after, [*shifted, *(shift.after_insertions(edit.end) for edit in edits)]):
        return "it breaks the syntax"
    if _repeats(after, shifted) > _repeats(before, [edit.start for edit in edits]):
        return "it repeats a key or an argument"
    return ""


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


def _still_needed(draft: Draft, shifts: dict[str, _Shift], after: Analysis, rulings: Rulings) -> Iterator[str]:
    """The rules must have nothing more to ask of the rewritten requests."""
    for use in draft.uses:
        for visit in use.sighting.visits:
            old = visit.request.call
            document = after.project.document(old.document.path)
            end = old.document.to_file(old.end - 1)
            shift = shifts.get(old.document.path)
            offset = document.from_file(shift.after_insertions(end) if shift else end) if document else None
            call = document.at(offset) if document and offset is not None else None
            request = (
                after.recogniser.request(call, use.names[1], api=visit.request.api)
                if call and call.kind is Kind.CALL
                else None
            )
            if not request:
                yield f"The request at {old.place} could not be found again after the rewrite."
                continue
            ruling = rulings.of(Visit(request, visit.trail), use.names, use.sighting.match.platform)
            left = [
                step
                for step in ruling.steps
                if step.action is not Action.READ_TEXT_BLOCKS and not step.rule.still_accepted
            ]
            if left and not draft.doubts:
                yield f"After the rewrite, the request at {old.place} still needs a change. {left[0].why}"
