"""The registry's rows for `check` and `registry list`, as text and as JSON."""

import json
from collections.abc import Iterator, Sequence

from modelbump_tui.reports.json_head import json_head
from modelbump_tui.reports.lines import paragraphs, styled
from modelbump_tui.reports.model_data.model_rows import answer_json, rejects, replacement, row_json
from modelbump_tui.text import phrases
from modelbump_tui.text.printable import printable
from registry.index import Registry
from registry.lookup import Answer
from registry.model import Calendar, Confidence, Model, Severity
from registry.model_fields import plain

SCHEMA_VERSION = 1
_COLOURS = {Severity.RETIRED: "red", Severity.RETIRING_SOON: "yellow", Severity.ACTIVE: "green"}


def as_json(registry: Registry, calendar: Calendar, **body: object) -> str:
    head = {**json_head(SCHEMA_VERSION, calendar.today, registry.as_of), "soon_days": calendar.soon_days}
    return json.dumps(head | body, indent=2, default=plain) + "\n"


def check_text(registry: Registry, answers: Sequence[Answer], calendar: Calendar) -> str:
    blocks = (
        [
            f"{styled(answer.typed, bold=True)}  "
            + styled(phrases.SEVERITY_TITLES[answer.severity], _COLOURS.get(answer.severity), bold=True),
            *(f"  {label:<12} {printable(text)}" for label, text in _details(registry, answer, calendar) if text),
        ]
        for answer in answers
    )
    return paragraphs(*blocks, [_footer(registry, calendar)])


def check_json(registry: Registry, answers: Sequence[Answer], calendar: Calendar) -> str:
    return as_json(registry, calendar, models=[answer_json(registry, answer, calendar) for answer in answers])


def list_text(registry: Registry, models: Sequence[Model], calendar: Calendar) -> str:
    if not models:
        return paragraphs([f"No model matches. {_footer(registry, calendar)}"])
    rows = [("MODEL", "PLATFORM", "SEVERITY", "SHUTDOWN", "DAYS", "REPLACEMENT")]
    for model in models:
        days = model.days_left(calendar.today)
        cells = (_date(model), "-" if days is None else str(days), replacement(registry, model, calendar) or "-")
        rows.append((model.id, model.platform, model.severity(calendar).value, *cells))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    head, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    legend = ["+ The earliest date: it may slip."] if any(model.shutdown_is_earliest for model in models) else []
    total = f"{phrases.count(len(models), 'model')}. {_footer(registry, calendar)}"
    return paragraphs([styled(head, bold=True), *map(printable, lines)], [*legend, total])


def list_json(registry: Registry, models: Sequence[Model], calendar: Calendar) -> str:
    return as_json(registry, calendar, models=[row_json(registry, model, calendar) for model in models])


def _footer(registry: Registry, calendar: Calendar) -> str:
    return f"Checked on {calendar.today} against data from {registry.as_of}."


def _date(model: Model) -> str:
    return f"{model.shutdown}{'+' if model.shutdown_is_earliest else ''}" if model.shutdown else "-"


def _details(registry: Registry, answer: Answer, calendar: Calendar) -> Iterator[tuple[str, str]]:
    model, base = answer.match.model, answer.match.base
    if model is None:
        yield "Status", "not in the registry, so nothing is known of its shutdown"
        yield "Near names", ", ".join(answer.near)
        if base:
            yield "Snapshot of", f"{_on(registry, base)}: {_status(base, calendar)}"
            yield from _figures(base, f" (as for {base.id})")
        return
    is_borrowed = answer.match.platform not in (None, model.platform)
    yield "Model", f"{_on(registry, model)}, {model.kind}"
    if is_borrowed and answer.match.platform:
        yield "Borrowed", f"no row for {registry.platforms[answer.match.platform].name}, where the date may differ"
    yield "Aliases", ", ".join(model.aliases)
    yield "Status", _status(model, calendar)
    yield "Announced", str(model.announced or "")
    if answer.is_fine_tune:
        yield "Fine-tune", "it ends with its base model, and has to be trained again on another"
    if answer.severity.needs_fix:
        yield "Move to", _advice(answer)
    if model.successors != (answer.replacement,):
        yield "Successors", ", ".join(model.successors)
    yield from _figures(model)
    yield "Rejects", rejects(model.id) or ""
    if answer.severity.needs_fix and answer.target:
        rejected = rejects(answer.target.name)
        yield "Take care", f"{answer.replacement} rejects {rejected}" if rejected else ""
    elsewhere = (f"{registry.platforms[one.platform].name} {_end(one, calendar)}" for one in answer.elsewhere)
    yield "Elsewhere", " · ".join(elsewhere)
    yield "Note", model.remarks
    if model.source:
        yield "Source", f"{model.source} ({', '.join(map(str, filter(None, (model.confidence, model.source_as_of))))})"


def _on(registry: Registry, model: Model) -> str:
    return f"{model.id} on {registry.platforms[model.platform].name}"


def _end(model: Model, calendar: Calendar) -> str:
    return f"until {model.shutdown}" if model.shutdown else model.severity(calendar).value


def _status(model: Model, calendar: Calendar) -> str:
    phrase = phrases.model_deadline(model, model.severity(calendar), calendar.today)
    return f"{phrase} ({model.shutdown})" if model.shutdown else phrase


def _advice(answer: Answer) -> str:
    target = answer.target
    if target is None:
        return "no live successor is named; choose one with `fix --to`"
    remarks = (
        f"only {target.confidence}" if target.confidence is not Confidence.CONFIRMED else "",
        f"by way of {', '.join(target.through)}" if target.through else "",
        "the call has to be ported" if target.needs_port else "",
    )
    return f"{answer.replacement} ({'; '.join(filter(None, remarks))})" if any(remarks) else str(answer.replacement)


def _figures(model: Model, whose: str = "") -> Iterator[tuple[str, str]]:
    sides = (("in", model.input_price), ("out", model.output_price))
    prices = " · ".join(f"{phrases.price(dollars)} {side}" for side, dollars in sides if dollars is not None)
    yield "Price", f"{prices} per million tokens{whose}" if prices else phrases.UNKNOWN
    sizes = (
        ("tokens of context", model.context_tokens),
        ("tokens of output", model.max_output_tokens),
        ("dimensions", model.embedding_dims),
    )
    limits = " · ".join(f"{size:,} {unit}" for unit, size in sizes if size)
    yield "Limits", limits + whose if limits else phrases.UNKNOWN
