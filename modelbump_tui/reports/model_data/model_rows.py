"""A model's facts as plain data, for the JSON reports and the Python API."""

from registry.feeds.feed import FIGURES
from registry.index import Registry
from registry.lookup import Answer
from registry.model import Calendar, Model, Severity
from registry.rules.rulebook import bundled_rulebook
from registry.successors import recommend


def replacement(registry: Registry, model: Model, calendar: Calendar) -> str | None:
    target = recommend(registry, model, calendar)
    return target.name if target else None


def row_json(registry: Registry, model: Model | None, calendar: Calendar) -> dict[str, object]:
    return {
        "registry_id": model and model.id,
        "platform": model and model.platform,
        "aliases": model.aliases if model else (),
        "kind": model and model.kind,
        "severity": model.severity(calendar) if model else Severity.UNKNOWN,
        "announced": model and model.announced,
        "shutdown": model and model.shutdown,
        "shutdown_is_earliest": model and model.shutdown_is_earliest,
        "days_left": model and model.days_left(calendar.today),
        "successors": model.successors if model else (),
        "replacement": model and replacement(registry, model, calendar),
        **{name: model and getattr(model, name) for name in FIGURES},
        "source": model and model.source,
        "source_as_of": model and model.source_as_of,
        "confidence": model and model.confidence,
        "note": (model and model.remarks) or None,
    }


def answer_json(registry: Registry, answer: Answer, calendar: Calendar) -> dict[str, object]:
    match, base = answer.match, answer.match.base
    return {
        "model_id": answer.typed,
        **row_json(registry, match.model, calendar),
        **({name: getattr(base, name) for name in FIGURES} if base else {}),
        "platform": match.platform,
        "replacement": answer.replacement,
        "replacement_confidence": answer.target and answer.target.confidence,
        "borrowed_from": match.model.platform if match.model and match.model.platform != match.platform else None,
        "base": base and base.id,
        "suggestions": answer.near,
    }


def rejects(name: str) -> str | None:
    profile = bundled_rulebook().profile(name)
    return profile.rejects if profile else None
