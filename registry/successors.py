"""Where a retiring model should go: the provider's choice, or the user's."""

import re
from collections.abc import Mapping

from registry.index import Match, Registry
from registry.model import Calendar, Confidence, Model, Severity
from registry.records import record
from registry.spelling import WELL_FORMED_ID, Written


class ChoiceError(ValueError):
    """A chosen target cannot be used."""


@record
class Target:
    name: str  # on the model's own platform
    model: Model | None  # None when the registry does not know the name
    confidence: Confidence = Confidence.CONFIRMED
    through: tuple[str, ...] = ()  # successors on the way that are themselves retiring
    needs_port: bool = False
    is_chosen: bool = False
    is_the_cheapest: bool = False  # it takes the place of a successor that costs far more


def recommend(registry: Registry, model: Model, calendar: Calendar) -> Target | None:
    """Follow the published successors to the first that is not retiring, preferring one on the same API."""
    ends: list[Target] = []
    paths: list[tuple[Model, ...]] = [(model,)]
    while paths:
        path = paths.pop()
        if len(path) > 1 and path[-1].severity(calendar) is Severity.ACTIVE:
            ends.append(_target(path))
            continue
        successors = filter(None, (registry.get(model.platform, name) for name in reversed(path[-1].successors)))
        paths += [(*path, successor) for successor in successors if successor not in path]
    return min(ends, key=lambda target: target.needs_port, default=None)


def _target(path: tuple[Model, ...]) -> Target:
    first, last = path[0], path[-1]
    return Target(
        name=last.id,
        model=last,
        confidence=max((model.successor_confidence for model in path[:-1]), key=list(Confidence).index),
        through=tuple(model.id for model in path[1:-1]),
        needs_port=last.api != first.api or any(model.successor_needs_port for model in path[:-1]),
    )


class Selector:
    """A model that a person named. It covers every alias and platform spelling of that model."""

    def __init__(self, registry: Registry, typed: str) -> None:
        if not WELL_FORMED_ID.fullmatch(typed):
            raise ChoiceError(f"{typed!r} is not a model ID.")
        self._registry = registry
        written = registry.read(typed)
        self.name = written.name if written else typed
        self.match = registry.match(written.name, written.platform) if written else Match(None)
        model = self.match.model
        self._identities = {registry.identity(name) for name in (self.name, *([model.id] if model else []))}

    def covers(self, name: str, model: Model) -> bool:
        return any(self._registry.identity(other) in self._identities for other in (name, model.id))


class Targets:
    def __init__(self, registry: Registry, calendar: Calendar, chosen: Mapping[str, str]) -> None:
        self._registry = registry
        self._calendar = calendar
        self._chosen = [(Selector(registry, old), Selector(registry, new)) for old, new in chosen.items()]
        for old, new in self._chosen:
            if new.match.model and new.match.model.severity(calendar) is Severity.RETIRED:
                advice = recommend(registry, new.match.model, calendar)
                raise ChoiceError(
                    f"{new.name} is retired, so {old.name} cannot move to it. "
                    + (f"Try {advice.name}." if advice else "Choose a live model.")
                )

    def is_destination(self, name: str, model: Model) -> bool:
        """A model that the user moves to stays where it is, even if it is retiring."""
        is_left = any(old.covers(name, model) for old, _ in self._chosen)
        return not is_left and any(
            new.covers(name, model) and new.match.platform == model.platform for _, new in self._chosen
        )

    def for_model(self, name: str, model: Model) -> Target | None:
        new = next((new for old, new in reversed(self._chosen) if old.covers(name, model)), None)
        if new is None:
            return recommend(self._registry, model, self._calendar)
        if new.match.model is None:
            return Target(new.name, None, is_chosen=True)
        row = self._registry.get(model.platform, new.name) or self._registry.on_platform(
            new.match.model, model.platform
        )
        row = row or new.match.model
        spelled = new.name if new.name in row.aliases else row.id
        needs_port = row.api != model.api or model.successor_needs_port
        return Target(spelled, row, needs_port=needs_port, is_chosen=True)


def is_bare_cloud_name(registry: Registry, written: Written) -> bool:
    """Bedrock's Messages endpoint takes a vendor and a family, with no date, version tail or region."""
    return written.name not in registry.names and written.name.partition(".")[2] == registry.family(written.name)


def respell(registry: Registry, target: Target, written: Written, platform: str | None) -> str:
    """The text to put in place of `written`."""
    name = target.name
    route = registry.platforms[platform] if platform else None
    if route and (name.startswith(route.dotted) or (name.startswith(route.keeps_dots) and "." in written.name)):
        return re.sub(r"(?<=\d)-(?=\d)", ".", registry.family(name))
    if route and route.vendors and is_bare_cloud_name(registry, written):
        return f"{written.region}.".lstrip(".") + f"{name.partition('.')[0]}.{registry.family(name)}"
    if colon := re.search("%3[Aa]", written.text):
        name = name.replace(":", colon[0])
    return f"{written.region}.{name}" if written.region else name
