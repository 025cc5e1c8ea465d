"""How two models differ, and which live ones could take a model's place. Tiers and generations come from names."""

from collections.abc import Iterator
from typing import Any

from registry.index import Registry
from registry.load import bundled_registry
from registry.model import Calendar, Model, Severity
from registry.patterns import lazy_pattern
from registry.records import record
from registry.successors import recommend

_VERSION = lazy_pattern(r"(?<!\d)(\d)(?:-(\d{1,2}))?(?![\db])")


@record
class Comparison:
    old_tier: str | None
    new_tier: str | None
    tier_change: int | None  # -1, 0 or 1
    generation_change: int | None
    warnings: tuple[str, ...]


@record
class Candidate:
    name: str
    model: Model
    is_recommended: bool
    is_same_line: bool


@record
class _Name:
    brand: str
    jobs: frozenset[str]
    tier: str | None
    generation: tuple[int, int] | None


def _read(model: Model, registry: Registry) -> _Name:
    family = registry.family(model.id)
    words = family.split("-")
    tiers = registry.forms.tiers
    tier = next((tier for tier, known in tiers.items() if not set(known).isdisjoint(words)), None)
    version = _VERSION.search(family)
    return _Name(
        brand=words[0].rstrip("0123456789"),
        jobs=frozenset(words).intersection(registry.forms.special_words),
        tier=(tier or registry.forms.plain_tier) if model.kind == "chat" else tier,
        generation=(int(version[1]), int(version[2] or 0)) if version else None,
    )


def special_jobs(model: Model, registry: Registry) -> frozenset[str]:
    """Such as audio or search."""
    return _read(model, registry).jobs


def _direction(old: Any, new: Any) -> int | None:
    return None if old is None or new is None else int(new > old) - int(new < old)


def compare(old: Model, new: Model) -> Comparison:
    registry = bundled_registry()
    before, after = _read(old, registry), _read(new, registry)
    ranks: dict[str | None, int] = {tier: rank for rank, tier in enumerate(registry.forms.tiers)}
    tier_change = _direction(ranks.get(before.tier), ranks.get(after.tier))
    generation_change = _direction(before.generation, after.generation) if before.brand == after.brand else None
    dropped = [f"The tier drops from {before.tier} to {after.tier}."] if tier_change == -1 else []
    return Comparison(before.tier, after.tier, tier_change, generation_change, (*_warnings(old, new), *dropped))


def _warnings(old: Model, new: Model) -> Iterator[str]:
    if old.context_tokens and new.context_tokens and new.context_tokens < old.context_tokens:
        yield f"The context window shrinks from {old.context_tokens:,} to {new.context_tokens:,} tokens."
    for side, before, after in (
        ("input", old.input_price, new.input_price),
        ("output", old.output_price, new.output_price),
    ):
        if before and after and after >= 2 * before:
            yield f"The {side} price is {after / before:.1f} times as high."


def candidates(registry: Registry, old: Model, calendar: Calendar) -> list[Candidate]:
    """Live models of the same kind and platform: the recommendation, then the same line, then the newest first."""
    advice, own = recommend(registry, old, calendar), _read(old, registry)
    found = []
    for model in registry.models:
        is_recommended = advice is not None and advice.model is model
        is_alike = model.platform == old.platform and model.api == old.api
        if is_recommended or (is_alike and model.severity(calendar) is Severity.ACTIVE):
            name = _read(model, registry)
            is_same_line = (name.brand, name.jobs, name.tier) == (own.brand, own.jobs, own.tier)
            order = (
                is_recommended,
                is_same_line,
                name.jobs <= own.jobs,
                name.brand == own.brand,
                name.generation or (0, 0),
            )
            found.append((order, Candidate(model.id, model, is_recommended, is_same_line)))
    return [candidate for _, candidate in sorted(found, key=lambda pair: pair[0], reverse=True)]
