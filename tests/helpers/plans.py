"""Plans made without the engine, from invented models, for tests of what happens to a plan afterwards."""

from dataclasses import replace
from datetime import date

from registry.model import Calendar, Model, Status
from rewriters.diagnostics import Code, Location, Rank, merged, report
from rewriters.results import Finding, Fix, Move, Plan, Role, Safety
from rewriters.source import Edit, Source

CALENDAR = Calendar(date(2026, 12, 25))
OLD = Model(
    "acme",
    "old-1",
    status=Status.ANNOUNCED,
    shutdown=date(2026, 4, 20),
    input_price=0.25,
    output_price=1.25,
    context_tokens=200_000,
    source="https://example.com/notices",
)
NEW = Model("acme", "new-22", input_price=1, output_price=5, context_tokens=1_000_000)
AGED = Model("acme", "aged-3", status=Status.ANNOUNCED, shutdown=date(2027, 1, 14))
FRESH = Model("acme", "fresh-4")
RETIRED_MOVE = Move(OLD.id, NEW.id, OLD, NEW, "Acme's recommendation")
SOON_MOVE = Move(AGED.id, FRESH.id, AGED, FRESH, "Acme's recommendation")


def finding(path, line, model=OLD, column=10, **fields):
    facts = {
        "role": Role.USE,
        "severity": model.severity(CALENDAR),
        "context": f'model = "{model.id}"',
        "detail": "a model setting",
        "model_id": model.id,
        "registry_id": model.id,
        "platform": model.platform,
        "shutdown": model.shutdown,
        "shutdown_is_earliest": model.shutdown_is_earliest,
        "days_left": model.days_left(CALENDAR.today),
        "source": model.source,
        "confidence": model.confidence,
    }
    return Finding(path, line, column, **facts | fields)


def swap(source, move=RETIRED_MOVE, **fields):
    """A safe fix for the first place where `source` names the move's old model."""
    start = source.utf8.index(move.old_id.encode())
    line, column = source.position(start)
    found = finding(source.path, line, move.old, column, replacement=move.new_id, safety=Safety.SAFE)
    edit = Edit(source.path, start, start + len(move.old_id), move.new_id)
    return replace(Fix(f"{source.path}:{move.old_id}", (found,), (move,), Safety.SAFE, (edit,)), **fields)


def at(place):
    """The location of a place such as "a.py:3"."""
    path, _, line = place.rpartition(":")
    return Location(path, int(line))


def saying(code, rank, text, places, source=None):
    """A diagnostic whose message is `text`, so that a test does not move with the engine's wording."""
    first, *related = map(at, places or ["a.py:1"])
    return report(code, first, *related, rank=rank, source=source, why=text.replace("{", "{{").replace("}", "}}"))


def blocker(text, *places, **more):
    return saying(Code.PARAMETER_REJECTED, Rank.BLOCKER, text, places, **more)


def doubt(text, *places, **more):
    """Something to check."""
    return saying(Code.PARAMETER_DOUBTFUL, Rank.DOUBT, text, places, **more)


def todo(text, *places, **more):
    return saying(Code.LIBRARY_BEHAVIOUR, Rank.TO_DO, text, places, **more)


def note(text, *places, **more):
    """It is about the model, so its sentence names no place."""
    return saying(Code.BEHAVIOUR_CHANGES, Rank.NOTE, text, places, **more)


def known_work(*places, target=NEW.id):
    """A doubt that names work which must be done: a table has no row for the target."""
    return report(Code.ROW_MISSING, *map(at, places or ["a.py:1"]), target=target)


def diagnosed(fix, *diagnostics, assumptions=()):
    """The fix with these diagnostics, which decide its safety and which its findings share."""
    ordered = merged(diagnostics)
    shared = {"diagnostics": ordered, "assumptions": tuple(assumptions), "safety": Safety.of(ordered)}
    edits = () if shared["safety"] is Safety.MANUAL else fix.edits
    return replace(fix, findings=tuple(replace(found, **shared) for found in fix.findings), edits=edits, **shared)


def together(*fixes):
    """One fix that does the work of several."""
    return replace(
        fixes[0],
        findings=tuple(found for fix in fixes for found in fix.findings),
        moves=tuple(dict.fromkeys(move for fix in fixes for move in fix.moves)),
        edits=tuple(edit for fix in fixes for edit in fix.edits),
    )


def plan_for(root, *paths):
    """A fix for each retiring model in each of the files, as they are on disk."""
    sources = {path: Source(path, (root / path).read_bytes()) for path in paths}
    fixes = tuple(
        swap(source, move)
        for move in (RETIRED_MOVE, SOON_MOVE)
        for source in sources.values()
        if move.old_id in source.text
    )
    findings = tuple(fix.lead for fix in fixes)
    return Plan(root, CALENDAR, date(2026, 12, 20), findings, fixes, len(paths), sources=sources)


def as_one_fix(plan):
    return replace(plan, fixes=(together(*plan.fixes),))
