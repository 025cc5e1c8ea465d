"""What the registry knows about a name that a person typed."""

from difflib import get_close_matches

from registry.index import Match, Registry
from registry.model import Calendar, Model, Severity
from registry.records import record
from registry.successors import Target, recommend, respell


@record
class Answer:
    typed: str
    match: Match
    severity: Severity
    target: Target | None = None
    replacement: str | None = None  # the target, spelled as the name was
    near: tuple[str, ...] = ()
    elsewhere: tuple[Model, ...] = ()  # the same model on other platforms
    is_fine_tune: bool = False


def look_up(
    registry: Registry, typed: str, calendar: Calendar, platform: str | None = None, default: str | None = None
) -> Answer:
    """`platform` counts where the spelling names none. So does `default`, for the models that it serves."""
    text = typed.strip().strip("\"'`")
    # An unknown name in mixed case may be a known one in lower case.
    readings = [*filter(None, map(registry.read, (text, _recased(registry, text))))]
    if not platform and default and any(registry.serves(default, one.name) for one in readings):
        platform = default
    matches = [(one, registry.match(one.name, one.platform or platform)) for one in readings]
    written, match = next((pair for pair in matches if pair[1].model), None) or next(
        iter(matches), (None, registry.match(text.lower(), platform))
    )
    model = match.model
    if model is None:
        near = () if match.base else _near(registry, written.name if written else text)
        return Answer(typed, match, Severity.UNKNOWN, near=near)
    severity = model.severity(calendar)
    target = recommend(registry, model, calendar) if severity.needs_fix else None
    spelled = None
    if target:
        spelled = respell(registry, target, written, match.platform) if written else target.name
    name = written.name if written else model.id
    others = (
        registry.get(other, name) or registry.on_platform(model, other)
        for other in registry.platforms.all
        if other != model.platform
    )
    is_fine_tune = bool(written and written.is_fine_tune)
    return Answer(typed, match, severity, target, spelled, (), tuple(filter(None, others)), is_fine_tune)


def _recased(registry: Registry, text: str) -> str:
    """In lower case, except that a name after a prefix gets the registry's own capitals."""
    lower = text.lower()
    names = (name for name in sorted(registry.names) if lower.endswith((f"/{name.lower()}", f":{name.lower()}")))
    name = max(names, key=len, default="")
    return lower[: len(lower) - len(name)] + name


def _near(registry: Registry, name: str) -> tuple[str, ...]:
    known = {one.lower(): one for one in sorted(registry.names)}
    wanted = name.lower()
    close = get_close_matches(wanted, known, 3, 0.75)
    holding = sorted((one for one in known if len(wanted) > 3 and wanted in one), key=len)
    return tuple(known[one] for one in dict.fromkeys((*close, *holding)))[:3]
