"""Look a written name up: on its own platform if that has a row for it, otherwise the nearest row."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from registry.model import Model
from registry.patterns import lazy_pattern
from registry.platforms import GATEWAY, IdForms, Platforms
from registry.records import record
from registry.spelling import Speller, Written

_DATE = lazy_pattern(r"-(?:\d{4}-\d\d-\d\d|\d{8})$")
_VERSION = lazy_pattern(r"(?<=[a-z\d])-v\d+(?=@)|(?<=\d)-v\d+(?::\d+)?$")
_LAST_RUN = lazy_pattern(r"([A-Za-z0-9._-]+?)(?:@\w+|(?::[\w.-]*)+)?$")


@record
class Match:
    platform: str | None
    model: Model | None = None
    is_borrowed: bool = False  # the row is another platform's, or another spelling's
    base: Model | None = None  # for an unlisted snapshot: the model whose limits it shares


class Registry:
    def __init__(self, models: Iterable[Model], platforms: Platforms, forms: IdForms, as_of: date) -> None:
        self.models = tuple(models)
        self.platforms = platforms
        self.forms = forms
        self.as_of = as_of
        self._by_name: dict[str, dict[str, Model]] = defaultdict(dict)
        for model in self.models:
            for name in (model.id, *model.aliases):
                self._by_name[name][model.platform] = model
        self.names = frozenset(self._by_name)
        self.speller = Speller(platforms, forms, self.names)
        vendors = "|".join(vendor for platform in platforms.all.values() for vendor in platform.vendors)
        self._vendor = re.compile(rf"^(?:{vendors})\.|^.*/")
        self._snapshot = re.compile(
            rf"(?:[-@](?:\d{{4}}-\d\d-\d\d|\d\d-\d{{2,4}}|\d{{3,8}}|{'|'.join(forms.channels)}))$"
        )

    def get(self, platform: str | None, name: str) -> Model | None:
        return self._by_name[name].get(platform or "") if name in self.names else None

    def identity(self, name: str) -> str:
        """Equal for all platforms' spellings of one snapshot."""
        name = self._vendor.sub("", name.lower()).removesuffix("@default")
        return _VERSION.sub("", name).replace("@", "-").replace(".", "-")

    def family(self, name: str) -> str:
        """The identity without its date."""
        return _DATE.sub("", self.identity(name))

    def match(self, name: str, platform: str | None = None) -> Match:
        """With no platform given, a name belongs to its maker's own API."""
        maker = self.platforms.maker_of(name)
        home = platform or maker
        if model := self.get(home, name):
            return Match(home, model)
        routed = platform is not None and (self.platforms[platform].is_gateway or self.platforms[platform].is_local)
        if not routed and (model := self._nearest(name, home)):
            return Match(self._dotted_route(name, home), model, is_borrowed=True)
        bare = self._vendor.sub("", name)
        origin = self.platforms.maker_of(bare)
        elsewhere = self.get(origin, name) or (self._nearest(name, origin) if platform else None)
        if not elsewhere and name in self.names:
            rows = self._by_name[name].values()
            elsewhere = max(rows, key=lambda row: (not self.platforms[row.platform].uses_deployments, _end(row)))
        if elsewhere:
            return Match(platform or elsewhere.platform, elsewhere, is_borrowed=True)
        return Match(home, base=self._base(name, home) or self._base(name, origin))

    def serves(self, platform: str, name: str) -> bool:
        return bool(self.get(platform, name) or self._nearest(name, platform))

    def on_platform(self, model: Model, platform: str) -> Model | None:
        """The same model's row on another platform."""
        return model if model.platform == platform else self._nearest(model.id, platform)

    def read(self, typed: str) -> Written | None:
        """An ID that a person typed, in any spelling and letter case."""
        for text in (typed, self._by_lower_case.get(typed.lower(), typed.lower())):
            for start in [0, *(match.end() for match in re.finditer("[/:]", text))]:
                run = _LAST_RUN.match(text, start)
                if run and (written := self.speller.read(text, *run.span(1))):
                    return written
        return None

    def _nearest(self, name: str, platform: str | None) -> Model | None:
        identity = self.identity(name)
        dated = self._by_identity.get((platform or "", identity))
        return dated or self._by_family.get((platform or "", identity))

    def _dotted_route(self, name: str, platform: str | None) -> str | None:
        """Only gateways take an undated name with dots where its maker writes hyphens."""
        is_dotted = name.startswith(self.platforms[GATEWAY].keeps_dots) and "." in name and not _DATE.search(name)
        return GATEWAY if is_dotted and platform == self.platforms.maker_of(name) else platform

    def _base(self, name: str, platform: str | None) -> Model | None:
        while (shorter := self._snapshot.sub("", name)) != name:
            if model := self._nearest(shorter, platform):
                return model
            name = shorter
        return None

    @cached_property
    def _by_identity(self) -> dict[tuple[str, str], Model]:
        return {(m.platform, self.identity(name)): m for m in self.models for name in (*m.aliases, m.id)}

    @cached_property
    def _by_family(self) -> dict[tuple[str, str], Model]:
        # The last to shut down wins, as an undated name lasts as long as any of its snapshots.
        ordered = sorted(self.models, key=lambda model: (_end(model), model.id))
        return {(model.platform, self.family(model.id)): model for model in ordered}

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {name.lower(): name for name in sorted(self.names)}


def _end(model: Model) -> date:
    return model.shutdown or (date.min if model.status == "gone" else date.max)
