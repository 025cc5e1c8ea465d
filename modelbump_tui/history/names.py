"""Finds the names of models, including other makers' that the registry has no row for."""

import re
from dataclasses import dataclass
from functools import cached_property

from registry.index import Match, Registry
from registry.load import read_toml
from registry.platforms import words_of
from registry.spelling import Written
from rewriters.files.model_ids import Hit, IdFinder
from rewriters.files.text_search import matcher

_PREFIX = re.compile(rb"[\w./:@-]*[/:]\Z")


@dataclass(frozen=True)
class Named:
    text: str  # as written, without a router prefix
    name: str  # what to look up
    match: Match
    key: str  # equal for all aliases and platform spellings of one model

    @property
    def kind(self) -> str | None:
        model = self.match.model or self.match.base
        return model.kind if model else None

    def could_replace(self, old: "Named") -> bool:
        """A chat model does not take an embedding model's place."""
        kinds = {"chat" if kind in (None, "completion") else kind for kind in (self.kind, old.kind)}
        return self.key != old.key and len(kinds) == 1


class Names(IdFinder):
    def __init__(self, registry: Registry) -> None:
        super().__init__(registry)
        self.registry = registry
        self.data = read_toml("history.toml")
        self._makers = {maker: re.compile(pattern, re.I) for maker, pattern in self.data["targets"].items()}
        starts = "|".join(self.data["targets"].values())
        self._other = re.compile(rf"(?<![\w.-])(?:{starts})(?:[\w.-]*[a-z0-9])?(?::\d[\w.-]*)?".encode(), re.I)
        # Every pattern holds one of these, and finding them is far quicker than trying the patterns.
        self._stems = matcher(self.data["stems"])

    def may_be_in(self, data: bytes) -> bool:
        return bool(self.anchors(data) or self._stems(data.lower()))

    def known(self, data: bytes) -> list[Hit]:
        """What a scan would find."""
        return super().find(data)

    def find(self, data: bytes) -> list[Hit]:
        hits = self.known(data)
        if not self._stems(data.lower()):
            return hits
        taken = {offset for hit in hits for offset in range(hit.start, hit.end)}
        for match in self._other.finditer(data):
            start, end = match.span()
            if start not in taken:
                before = _PREFIX.search(data, max(start - 100, 0), start)
                prefix, text = before[0].decode() if before else "", match[0].decode()
                routes = map(self.registry.platforms.by_prefix.get, re.findall(r"[^/:]*[/:]", prefix))
                platform = next(filter(None, routes), None)
                hits.append(Hit(0, Written(text, text, start, end, start - len(prefix), end, platform, prefix)))
        return sorted(hits, key=lambda hit: hit.start)

    def other_maker(self, name: str) -> str | None:
        return next((maker for maker, pattern in self._makers.items() if pattern.match(name)), None)

    def spelled_by(self, constant: str) -> str | None:
        """The model that a constant is named after, in any order of words."""
        return self._by_parts.get(_parts(constant))

    @cached_property
    def _by_parts(self) -> dict[tuple[str, ...], str]:
        own = (name for name in sorted(self.registry.names) if self.registry.platforms.maker_of(name))
        return {_parts(name): name for name in own if any(map(str.isdigit, name))}

    def named(self, text: str, name: str, match: Match) -> Named:
        # The maker's own row decides, since platforms differ in which snapshot an alias means.
        model = self.registry.match(name).model or match.model
        return Named(text, name, match, self.registry.identity(model.id if model else name))

    def beside(self, text: str, name: str, platform: str | None, old: Named) -> Named:
        """A name with no sign of its own is looked up where the old model was."""
        home = old.match.platform
        platform = platform or (home if home and self.registry.serves(home, name) else None)
        return self.named(text, name, self.registry.match(name, platform))


def _parts(name: str) -> tuple[str, ...]:
    words = [word for word in words_of(name) if word not in ("model", "dot")]
    return "".join(filter(str.isdigit, words)), *sorted(word for word in words if not word.isdigit())
