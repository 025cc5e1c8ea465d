"""What is left, as a Markdown brief for a colleague or an agent. It quotes no code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from modelbump_tui.reports.markdown import code, link, old_data_callout, prose, row, table_head
from modelbump_tui.reports.markdown_items import BULLET, CHECKBOX, diagnostic_items
from modelbump_tui.reports.scan import Scan
from modelbump_tui.system.processes import command_line
from modelbump_tui.text import phrases
from modelbump_tui.text.diagnostics import by_cause, is_check, must_do, some, to_check
from modelbump_tui.text.places import location, place_list
from modelbump_tui.work.tasks import Task, tasks_of
from registry.records import record
from rewriters.diagnostics import Code, Diagnostic
from rewriters.diagnostics.remedies import YES
from rewriters.diagnostics.wording import listed
from rewriters.files.env_files import is_private_env_file
from rewriters.results import Finding, Fix, Plan, Safety

MARK = "<!-- modelbump tasks, version "
VERSION = 1
_NAMES_IN_A_TITLE = 3
_IDS_IN_A_COMMAND = 25
_MOST_ITEMS = 40
# The only notes in a brief, since they may change its reader's mind about the target.
_ABOUT_THE_CHOICE = (Code.CHEAPER_TARGET, Code.TIERS_MERGE, Code.FALLBACK_MERGES)
_ONCE_ANSWERED = " The answer is the project owner's to give. Once nothing else above blocks it, {} makes the edits."


@record
class Brief:
    plan: Plan  # of the code as the run leaves it
    ids: Mapping[str, str]
    made: Sequence[Fix] = ()  # by this run, with their lines as they are afterwards
    branch: str | None = None  # that holds them
    is_a_patch: bool = False  # they were printed, and are not in any file yet
    path: str | None = None  # what was scanned, if that was less than the root
    scan_flags: Sequence[str] = ()  # those that decide what is found
    fix_flags: Sequence[str] = ()  # those that decide what is done about it


def tasks_markdown(brief: Brief) -> str:
    tasks, scan = tasks_of(brief.plan), Scan(brief.plan)
    follow_up = _follow_up(brief.made)
    blocks = [
        f"{MARK}{VERSION} -->\n# Model migration: what is left",
        _opening(brief, tasks, bool(follow_up)),
        *old_data_callout(scan.data_warning),
        *old_data_callout(scan.unread_warning and prose(scan.unread_warning)),
        *(block for number, task in enumerate(tasks, 1) for block in _task(number, task, brief)),
        *follow_up,
        *(_closing() if tasks else ()),
    ]
    return "\n\n".join(blocks) + "\n"


def _opening(brief: Brief, tasks: Sequence[Task], has_follow_up: bool) -> str:
    plan, made = brief.plan, phrases.fix_count(len(brief.made))
    sentences = [f"Checked on {plan.calendar.today}, with model data from {plan.registry_as_of}."]
    if brief.branch:
        sentences.append(f"Work on the branch {code(brief.branch)}, which holds {made}.")
    elif brief.made:
        sentences.append(
            f"First apply the patch, which holds {made}." if brief.is_a_patch else f"ModelBump made {made}."
        )
    if not tasks:
        sentences.append("No fix is left to make." if has_follow_up else "Nothing is left to do.")
        return " ".join(sentences)
    sentences.append("Run commands from the project's root. Line numbers are those before any task is begun.")
    if len(tasks) > 1 and not tasks[0].names:
        sentences.append("Start with task 1: no other counts as done while a request is rejected.")
    return " ".join(sentences)


def _task(number: int, task: Task, brief: Brief) -> Iterator[str]:
    yield f"## {number}. {_title(task)}"
    yield from _facts(task)
    yield "\n".join(_steps(task, brief))
    scope = ["--in", brief.path] if brief.path else []
    yield f"Done when this exits 0: {_command('done', *task.names, *scope, *brief.scan_flags)}"


def _title(task: Task) -> str:
    if not task.names:
        return f"Repair {phrases.rejected_count(phrases.rejected_requests(task.findings))}"
    names = list(dict.fromkeys(_name(one) for one in task.findings if not one.is_rejected))
    more = len(names) - _NAMES_IN_A_TITLE
    return f"Replace {listed([*names[:_NAMES_IN_A_TITLE], f'{more} more'] if more > 1 else names)}"


def _name(finding: Finding) -> str:
    return code(finding.model_id) if finding.model_id else prose(finding.detail)


def _facts(task: Task) -> list[str]:
    """For each model or API: when it ends, on whose word, what takes its place, and where it is."""
    alike: dict[object, list[Finding]] = defaultdict(list)
    for one in task.findings:
        alike[one.title, one.platform, one.shutdown, one.replacement].append(one)
    bases = {(move.old_id, move.new_id): move.basis for fix in task.fixes for move in fix.moves}
    rows = [_fact(findings, bases) for findings in alike.values()]
    if len(rows) > _NAMES_IN_A_TITLE:
        return ["\n".join([table_head(["What", "Fact", "Move to", "At"]), *map(row, rows)])]
    return [f"{what}: {fact}.{f' Move to {new}.' if new else ''} At {where}." for what, fact, new, where in rows]


def _fact(findings: Sequence[Finding], bases: Mapping[tuple[str, str | None], str]) -> list[str]:
    one = findings[0]
    platform = f" on {prose(one.platform)}" if one.platform and one.model_id else ""
    fact = prose(one.detail) if one.is_rejected else phrases.finding_deadline(one)
    reference = f" ({link(str(one.shutdown or 'source'), one.source)})" if one.shutdown or one.source else ""
    basis = bases.get((one.subject, one.replacement))
    target = code(one.replacement) + (f" ({prose(basis)})" if basis else "") if one.replacement else ""
    return [_name(one) + platform, fact + reference, target, place_list(sorted(map(location, findings)), code)]


def _steps(task: Task, brief: Brief) -> Iterator[str]:
    """What ModelBump can make comes first, then the work by hand, and last what only needs a look."""
    manual = [fix for fix in task.fixes if fix.safety is Safety.MANUAL]
    ready = [fix for fix in task.fixes if not all(map(is_private_env_file, fix.paths))]
    for start in range(0, len(ready), _IDS_IN_A_COMMAND):
        fixes = ready[start : start + _IDS_IN_A_COMMAND]
        paths = (path for fix in fixes for path in fix.paths if not is_private_env_file(path))
        yield f"{CHECKBOX}Run {_fix_command(fixes, brief)}, which edits {some(paths, spell=code)}."
    for fix in task.fixes:
        for one in fix.findings:
            if fix.edits and one.replacement and is_private_env_file(one.path):
                yield f"{CHECKBOX}{code(one.place)}: Change {code(one.subject)} to {code(one.replacement)} by hand."
    diagnostics = [one for fix in task.fixes for one in fix.diagnostics]
    yield from _items(must_do(task.fixes))
    yield from _by_hand(manual, brief)
    yield from _items(by_cause(filter(is_check, diagnostics)))
    yield from diagnostic_items(by_cause(one for one in diagnostics if one.code in _ABOUT_THE_CHOICE))
    guides = (one.source for one in diagnostics if one.code is Code.MIGRATION_GUIDE)
    linked = {one.source for one in must_do(task.fixes)}
    yield from (f"{BULLET}{link('Migration guide', url)}" for url in dict.fromkeys(guides) if url and url not in linked)


def _by_hand(manual: Sequence[Fix], brief: Brief) -> Iterator[str]:
    """A manual fix's diagnostics leave out the plainest step, which is to change the ID."""
    asking: dict[tuple[str, ...], list[Fix]] = defaultdict(list)
    for fix in manual:
        questions = (one for one in fix.remedies if one.kind.is_a_question and not one.answer)
        asking[tuple(f"{one.key}={YES if YES in one.options else 'ANSWER'}" for one in questions)].append(fix)
    for answers, fixes in asking.items():
        places = sorted(location(one) for fix in fixes for one in fix.findings if one.model_id and not one.is_rejected)
        if not places:
            continue
        step = f"{CHECKBOX}Change the model at {place_list(places, code)}."
        flags = [word for answer in answers for word in ("--answer", answer)]
        yield step + _ONCE_ANSWERED.format(_fix_command(fixes, brief, flags)) if flags else step


def _items(diagnostics: Sequence[Diagnostic]) -> list[str]:
    items = diagnostic_items(diagnostics[:_MOST_ITEMS], CHECKBOX)
    rest = len(diagnostics) - len(items)
    return [*items, f"{CHECKBOX}And {rest:,} more, which `modelbump fix --format json` lists."] if rest else items


def _follow_up(made: Sequence[Fix]) -> list[str]:
    items = [*_items(must_do(made)), *_items(to_check(made))]
    if not items:
        return []
    caveat = "With the old IDs gone, no scan shows these again. Tick each one off yourself."
    return ["## Follow up the fixes that are made", caveat, "\n".join(items)]


def _closing() -> list[str]:
    return [
        "## At the end",
        "`modelbump done` checks the old IDs and the requests that it can read, and no other item. "
        "So run `modelbump scan` once more, and run the project's tests as `modelbump verify -- COMMAND`, "
        "which judges the requests that they really send. "
        "`modelbump explain CODE` says more about a code in brackets.",
    ]


def _fix_command(fixes: Iterable[Fix], brief: Brief, answers: Sequence[str] = ()) -> str:
    only = (word for fix in fixes for word in ("--only", brief.ids[fix.id]))
    return _command("fix", *filter(None, [brief.path]), "--write", *only, *answers, *brief.fix_flags, *brief.scan_flags)


def _command(*words: str) -> str:
    return code(command_line("modelbump", *words), whole=True)
