"""How one registry's rows differ from another's."""

from registry.index import Registry
from registry.model import Model
from registry.records import record


@record
class Change:
    old: Model | None
    new: Model


def changes(before: Registry, after: Registry) -> list[Change]:
    old = {(model.platform, model.id): model for model in before.models}
    ordered = sorted(after.models, key=lambda model: (model.platform, model.id))
    pairs = (Change(old.get((model.platform, model.id)), model) for model in ordered)
    return [pair for pair in pairs if pair.old != pair.new]
