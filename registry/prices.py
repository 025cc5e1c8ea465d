"""When a successor costs far more, and which of its maker's models cost less."""

from registry.compare import candidates, special_jobs
from registry.index import Registry
from registry.model import Calendar, Model, Severity

STEEP_RISE = 2


def price_ratios(old: Model, new: Model) -> list[float]:
    """For input and for output, as far as both prices are known."""
    sides = ((old.input_price, new.input_price), (old.output_price, new.output_price))
    return [after / before for before, after in sides if before and after]


def cheaper_than(successor: Model, old: Model, registry: Registry, calendar: Calendar) -> list[Model]:
    """The live models that could stand in for it, the cheapest first. None unless the price at least doubles."""
    if max(price_ratios(old, successor), default=0) < STEEP_RISE:
        return []

    def maker(model: Model) -> str | None:
        return registry.platforms.maker_of(registry.family(model.id))

    def suits(model: Model) -> bool:
        ratios = price_ratios(successor, model)
        return (
            len(ratios) == len(price_ratios(successor, successor))
            and min(ratios) < 1
            and max(ratios) <= 1
            and model.severity(calendar) is Severity.ACTIVE
            and maker(model) == maker(old)
            and special_jobs(model, registry) == special_jobs(successor, registry)
            and (model.context_tokens or 0) >= min(old.context_tokens or 0, successor.context_tokens or 0)
        )

    live = (one.model for one in candidates(registry, successor, calendar))
    return sorted(filter(suits, live), key=lambda model: (model.input_price or 0) + (model.output_price or 0))
