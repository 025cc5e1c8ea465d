"""Scans a repository as it was before its env files were edited in place, so that each fix is planned whole."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from modelbump_tui.review.env_record import EnvEdit, EnvRecord
from modelbump_tui.review.stable_ids import digest
from rewriters.diagnostics import some
from rewriters.engine import Survey
from rewriters.files.env_files import is_env_file, is_private_env_file
from rewriters.options import Choices, InputError
from rewriters.results import Finding, Fix, Plan, Safety
from rewriters.source import Edit, Source

_ASSIGNMENT = re.compile(rb"^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:]", re.M)

_Lines = Mapping[EnvEdit, int]


@dataclass(frozen=True)
class EnvScan:
    survey: Survey
    plan: Plan
    half_made: Sequence[Fix]  # the env file has its edit, and there is more to the fix
    settled: Sequence[EnvEdit]  # undone since, or the rest of their fixes is made
    targets: Mapping[str, str]  # by finding: the models that were written, where those are not the default

    def replan(self, choices: Choices) -> Plan:
        return self.survey.replan(replace(choices, targets={**self.targets, **choices.targets}))


def scan_before_env_edits(record: EnvRecord, scan: Callable[[Mapping[str, Source]], Survey]) -> EnvScan:
    """`scan` takes the texts to read in place of some files. With nothing on record, it is called once, with none."""
    recorded = record.load()
    stand_ins, lines = _taken_back(record.root, recorded)
    settled = [edit for edit in recorded if edit not in lines]
    while True:
        survey = scan(stand_ins)
        plan, targets = survey.plan, _targets(survey.plan, lines)
        if targets:
            try:
                plan = survey.replan(Choices(targets))
            except InputError:  # the target has been retired meanwhile
                targets = {}
        fixes = {edit: fix for edit, fix, _ in _found(plan, lines)}
        half_made = {edit: fix for edit, fix in fixes.items() if _has_more(fix, lines)}
        if len(half_made) == len(lines):
            return EnvScan(survey, plan, list({fix.id: fix for fix in half_made.values()}.values()), settled, targets)
        # The others are read as they are. One that this scan does not cover stays on record.
        settled += (edit for edit in fixes if edit not in half_made)
        stand_ins, lines = _taken_back(record.root, list(half_made))


def forget(record: EnvRecord, edits: Iterable[EnvEdit]) -> None:
    """A failure here must not fail the run: the next scan finds the edits settled."""
    with suppress(OSError, InputError):
        record.update(forget=edits)


def forget_made(plan: Plan, made: Iterable[Fix]) -> None:
    """For fixes that have been committed or written."""
    env_paths = list(filter(is_env_file, plan.sources))
    if edits := [edit for fix in made for edit in env_edits_of(plan, fix, env_paths)]:
        forget(EnvRecord(plan.root), edits)


def env_edits_of(plan: Plan, fix: Fix, paths: Iterable[str]) -> Iterator[EnvEdit]:
    """What to record before the fix's edits are made in `paths`."""
    targets = {move.old_id: move.new.id if move.new else move.new_id for move in fix.moves}
    wanted = set(paths)
    for finding in fix.findings:
        if finding.path in wanted and finding.replacement:
            source = plan.sources[finding.path]
            variable = _variable_at(source, source.offset(finding.line, finding.column))
            target = targets.get(finding.subject) or finding.replacement
            yield EnvEdit(finding.path, variable, finding.subject, finding.replacement, target)


def what_is_left(fix: Fix) -> str:
    """Says that a fix is half made, and what it lacks."""
    paths = [finding.path for finding in fix.findings]
    written = list(filter(is_private_env_file, paths)) or list(filter(is_env_file, paths))
    rest = some(path for path in fix.paths if path not in written)
    lacking = f"the change to {rest} that goes with it is not made" if rest else "the rest of its fix is not made"
    return f"{some(written)} was edited in place, and {lacking}."


def _taken_back(root: Path, edits: Sequence[EnvEdit]) -> tuple[dict[str, Source], _Lines]:
    """Each file with the old IDs in it again, and the line of each edit that still stands."""
    stand_ins, lines = {}, {}
    for path in dict.fromkeys(edit.path for edit in edits):
        try:
            source = Source(path, (root / path).read_bytes())
        except OSError:
            continue
        undoing: dict[int, Edit] = {}
        for edit in edits:
            free = (span for span in _places(source, edit) if span[0] not in undoing)
            if edit.path == path and source.can_be_edited and (span := next(free, None)):
                undoing[span[0]] = Edit(path, *span, edit.old_id, "")
                lines[edit] = source.line(span[0])
        if undoing:
            stand_ins[path] = source.apply(undoing.values())
    return stand_ins, lines


def _places(source: Source, edit: EnvEdit) -> Iterator[tuple[int, int]]:
    """Where the edit's variable holds its new ID, wherever that line has moved to."""
    for match in re.finditer(rb"(?<!\w)%s(?![\w.-])" % re.escape(edit.new_id.encode()), source.utf8):
        line_start, _ = source.line_span(source.line(match.start()))
        is_comment = b"#" in source.utf8[line_start : match.start()]
        if not is_comment and _variable_at(source, match.start()) == edit.variable:
            yield match.span()


def _variable_at(source: Source, offset: int) -> str:
    names = _ASSIGNMENT.findall(source.utf8, 0, offset)
    return digest(*names[-1:])


def _found(plan: Plan, lines: _Lines) -> Iterator[tuple[EnvEdit, Fix, Finding]]:
    edits = {(edit.path, line, edit.old_id): edit for edit, line in lines.items()}
    for fix in plan.fixes:
        for finding in fix.findings:
            if edit := edits.get((finding.path, finding.line, finding.subject)):
                yield edit, fix, finding


def _targets(plan: Plan, lines: _Lines) -> dict[str, str]:
    return {
        other.key: edit.target
        for edit, fix, finding in _found(plan, lines)
        if finding.replacement != edit.new_id
        for other in fix.findings
        if other.registry_id == finding.registry_id
    }


def _has_more(fix: Fix, lines: _Lines) -> bool:
    written = {edit.path for edit in lines}
    return fix.safety is Safety.MANUAL or not written.issuperset(fix.paths)
