"""Which of a feed's names are model IDs, and which rows they mean."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cached_property

from registry.feeds.feed import catalogue
from registry.index import Registry
from registry.model import Model, Status
from registry.patterns import lazy_pattern
from registry.spelling import WELL_FORMED_ID

_CLOUD_VERSION = lazy_pattern(r"(?:-v\d+)?(?::\d+)?$")
_GENERATION = lazy_pattern(r"(?<!\d)(\d{1,2})(?:-(\d{1,2}))?(?![\dbk])")


def is_id(name: object) -> bool:
    """Safe to put between quotes in any language, and in a URL's path."""
    return isinstance(name, str) and bool(WELL_FORMED_ID.fullmatch(name)) and ".." not in name and "//" not in name


class Names:
    """A registry's rows, as feeds spell them."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._families: dict[tuple[str, str], list[Model]] = defaultdict(list)
        self._identities: dict[tuple[str, str], Model] = {}
        self._owned = {model.platform for model in registry.models if "/" in model.id}
        for model in registry.models:
            self.add(model)

    def add(self, model: Model) -> None:
        self._families[model.platform, self._family(model.platform, model.id)].append(model)
        for name in (*model.aliases, model.id):
            self._identities[model.platform, self._identity(model.platform, name)] = model

    def rows(self, platform: str, name: str) -> list[Model]:
        """More than one when the name leaves out a version that matters."""
        row = self._registry.get(platform, name) or self._identities.get((platform, self._identity(platform, name)))
        host = self._registry.platforms[platform]
        if row and (row.id == name or not host.uses_deployments):
            return [row]
        if host.vendors and self._has_vendor(platform, name):
            return []
        # A deployment keeps the version that it was made with, so a bare name stands for all of them.
        return self._families.get((platform, self._registry.identity(name))) or ([row] if row else [])

    def can_add(self, platform: str, name: str) -> bool:
        """Whether an unknown name looks like an ID that this platform takes, and that a scan can read back."""
        host = self._registry.platforms[platform]
        maker = self._registry.platforms.maker_of(name)
        if any(fnmatchcase(name, pattern) for pattern in catalogue().not_models):
            return False
        # A plain word would be found all over a repository.
        if not (any(map(str.isdigit, name)) or (maker and "-" in name)) or not re.search("[A-Za-z]{2}|^[a-z]\\d", name):
            return False
        if host.vendors:
            return self._has_vendor(platform, name) and bool(re.fullmatch(r"[\w.-]+(?::\d+)?", name))
        version = r"(?:@(?:\d{3,8}|default|latest))?" if host.marker else ""
        owner = r"(?:[\w.-]+/)?" if platform in self._owned else ""
        is_foreign = host.makes and maker and not name.startswith(host.makes)
        return bool(re.fullmatch(rf"{owner}[\w.-]+{version}", name)) and not is_foreign

    def is_of_old_line(self, name: str) -> bool:
        """Nothing in the name shows it to be as new as the last model of its brand that shut down."""
        brand, generation = self._line(name)
        return brand in self._last_ended and (generation == (0, 0) or generation < self._last_ended[brand])

    @cached_property
    def _last_ended(self) -> dict[str, tuple[int, ...]]:
        as_of = self._registry.as_of
        ended = (m for m in self._registry.models if m.status is Status.GONE or (m.shutdown and m.shutdown <= as_of))
        # Deployment names drop the dot of a version, which would read as a far later one.
        platforms = self._registry.platforms
        return dict(sorted(self._line(model.id) for model in ended if not platforms[model.platform].uses_deployments))

    def _line(self, name: str) -> tuple[str, tuple[int, ...]]:
        family = self._registry.family(_CLOUD_VERSION.sub("", name) if ":" in name else name)
        version = _GENERATION.search(re.sub(r"-0\d-.*|-\d\d-\d{4}$|-\d\d-\d\d$", "", family))
        generation = (int(version[1]), int(version[2] or 0)) if version else (0, 0)
        brand = re.split(r"[-_\d]", family)[0]
        return brand, generation

    def _has_vendor(self, platform: str, name: str) -> bool:
        return "." in name and name.partition(".")[0] in self._registry.platforms[platform].vendors

    def _identity(self, platform: str, name: str) -> str:
        # Where IDs carry a vendor, `-v1` and `-v2` are different models.
        return name.removesuffix(":0") if self._has_vendor(platform, name) else self._registry.identity(name)

    def _family(self, platform: str, name: str) -> str:
        return self._registry.family(_CLOUD_VERSION.sub("", name) if self._has_vendor(platform, name) else name)
