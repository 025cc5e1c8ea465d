"""Choose the model that a recorded request moves to, as `fix` does for the code."""

from dataclasses import replace

from registry.lookup import Answer
from registry.model import Model, Severity
from registry.records import record
from registry.spelling import Written
from registry.successors import Selector, Target, Targets, respell
from rewriters.diagnostics.remedies import RemedyKind
from rewriters.masking.masks import masked_text
from rewriters.options import Options
from rewriters.verify.compare.skipping import Skip
from rewriters.verify.judging import Judge
from rewriters.verify.wire import Call

_LONGEST_NAME = 200


@record
class Side:
    name: str  # as it is sent
    model: Model | None  # None when the registry does not know it

    @property
    def shown(self) -> str:
        return masked_text(self.name[:_LONGEST_NAME])

    @property
    def known_as(self) -> str:
        return self.model.id if self.model else self.name[:_LONGEST_NAME]


@record
class Move:
    old: Side
    new: Side
    platform: str | None
    is_old_gone: bool


class Mover:
    def __init__(self, judge: Judge, options: Options) -> None:
        self._judge = judge
        self._registry = judge.registry
        self._options = options
        self._targets = Targets(judge.registry, judge.calendar, options.targets)

    def move(self, call: Call) -> Move:
        """Raises Skip if there is nothing that the same request could be sent to."""
        found = self._judge.look_up(call)
        old, platform = Side(call.model, found.match.model), found.match.platform
        name, target = self._new_name(old, found)
        new_call = replace(call, model=name)
        listed = self._judge.look_up(new_call)
        new = Side(name, listed.match.model or (target.model if target else None))
        if any(one.model and one.model.kind != "chat" for one in (old, new)) or (target and target.needs_port):
            raise Skip(f"Going from {old.shown} to {new.shown} needs a port, or is no move between chat models.")
        if new.name == old.name:
            raise Skip(f"{old.shown} would be compared with itself.")
        return Move(old, new, platform, found.severity is Severity.RETIRED)

    def _new_name(self, old: Side, found: Answer) -> tuple[str, Target | None]:
        typed, written = self._typed_target(old), self._registry.read(old.name)
        platform = self._registry.platforms[found.match.platform] if found.match.platform else None
        if platform and platform.uses_deployments:
            if deployment := self._options.answers.get(f"{RemedyKind.DEPLOYMENT}.{old.name}") or typed:
                return deployment, None
            raise Skip(f"{old.shown} is a deployment on {platform.name}. Name the new one with `--to {old.shown}=NEW`.")
        if typed and (old.model is None or written is None):
            return typed, None
        target = self._target(old, found, is_chosen=bool(typed))
        as_typed = self._registry.read(typed) if typed else None
        if as_typed and (as_typed.region or (as_typed.prefix and platform and platform.is_gateway)):
            return typed, target
        return self._spelled(target, old.name, written, found.match.platform), target

    def _typed_target(self, old: Side) -> str:
        """What `--to` or the settings say, as they say it."""
        for name, typed in reversed(list(self._options.targets.items())):
            if name == old.name or (old.model and Selector(self._registry, name).covers(old.name, old.model)):
                return typed
        return ""

    def _target(self, old: Side, found: Answer, *, is_chosen: bool) -> Target:
        advice = f"Name a model with `--to {old.shown}=NEW`."
        if old.model is None:
            raise Skip(f"{old.shown} is not in the registry. {advice}")
        if not is_chosen and (not found.severity.needs_fix or self._targets.is_destination(old.name, old.model)):
            raise Skip(
                f"{old.shown} has no need to move. Record the code from before its fix, or name a model with `--to`."
            )
        if found.is_fine_tune and not is_chosen:
            raise Skip(f"{old.shown} is a fine-tune, which has no successor. {advice}")
        if not (target := self._targets.for_model(old.name, old.model)):
            raise Skip(f"{old.shown} has no successor on record. {advice}")
        return target

    def _spelled(self, target: Target, old: str, written: Written | None, platform: str | None) -> str:
        if written is None or written.is_fine_tune:
            return target.name
        name = respell(self._registry, target, written, platform)
        geography = self._options.answers.get(RemedyKind.GEOGRAPHY)
        if platform and geography and name.startswith(self._registry.platforms[platform].needs_region):
            return f"{geography}.{name}"
        return old[: written.start] + name + old[written.end :]
