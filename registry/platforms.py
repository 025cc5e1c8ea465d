"""The places that serve models, and the signs that point to each."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from registry.patterns import lazy_pattern
from registry.records import record

GATEWAY = "gateway"  # any host that the registry does not know

_URL_HOST = lazy_pattern(r"[a-z]+://(?:[^/@\s]*@)?(\[[^\]]*\]|[^/:?#\s]+)", re.I)
_WORD = lazy_pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@record
class Platform:
    id: str
    name: str
    owner: str = ""
    api: str = ""  # what a library for many providers calls for this maker's models
    compatible_api: str = ""  # the same for a host of OpenAI's API to which such libraries give options of its own
    makes: tuple[str, ...] = ()  # the starts of the IDs that are this maker's
    prefixes: tuple[str, ...] = ()  # signs of the platform in a route
    hosts: tuple[str, ...] = ()  # in a URL
    words: tuple[str, ...] = ()  # in any name
    setting_words: tuple[str, ...] = ()  # in the setting's own name
    marker: str = ""  # in the ID
    regions: tuple[str, ...] = ()  # with `vendors`, the parts that stand before a Bedrock ID
    vendors: tuple[str, ...] = ()
    needs_region: tuple[str, ...] = ()
    doubtful_regions: tuple[str, ...] = ()
    dotted: tuple[str, ...] = ()  # IDs that a gateway always writes with dots and no date
    keeps_dots: tuple[str, ...] = ()  # IDs that it sometimes writes so
    uses_deployments: bool = False  # requests name a deployment, which may hold any model
    is_gateway: bool = False
    is_local: bool = False


@record
class IdForms:
    shapes: tuple[str, ...]
    floating_shapes: tuple[str, ...]
    numbered_shapes: tuple[str, ...]
    numbered_shape_words: tuple[str, ...]
    plain_words: tuple[str, ...]
    channels: tuple[str, ...]
    routing_tags: tuple[str, ...]
    catalogue_tags: tuple[str, ...]
    neutral_prefixes: tuple[str, ...]
    special_words: tuple[str, ...]
    plain_tier: str  # the tier of a chat model whose name tells none
    tiers: Mapping[str, list[str]]


def words_of(name: str) -> list[str]:
    """The lower-case words of a name in any casing style."""
    return [word.lower() for word in _WORD.findall(name)]


class Platforms:
    def __init__(self, platforms: Iterable[Platform]) -> None:
        self.all = {platform.id: platform for platform in platforms}
        self.by_prefix = {prefix: p.id for p in self.all.values() for prefix in p.prefixes}
        self._by_word = {word: p.id for p in self.all.values() for word in p.words}
        self._by_setting_word = {word: p.id for p in self.all.values() for word in p.setting_words}
        self._makers = sorted(((start, p.id) for p in self.all.values() for start in p.makes), reverse=True)

    def __getitem__(self, platform: str) -> Platform:
        return self.all[platform]

    def maker_of(self, name: str) -> str | None:
        return next((platform for start, platform in self._makers if name.startswith(start)), None)

    def of_url(self, url: str) -> str | None:
        """None when the text holds no URL."""
        match = _URL_HOST.search(url)
        if not match:
            return None
        host = match[1].lower()
        for platform in self.all.values():
            if any(host == known or ("." in known and host.endswith(known)) for known in platform.hosts):
                return platform.id
        return GATEWAY

    def of_name(self, name: str, is_the_setting: bool = False) -> str | None:
        """The host that a name speaks of. A maker's name is no sign: its client can point anywhere."""
        words = words_of(name)
        words += [first + second for first, second in pairwise(words)]
        known = self._by_setting_word | self._by_word if is_the_setting else self._by_word
        return next(filter(None, map(known.get, words)), None)
