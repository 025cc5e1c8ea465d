"""Peel the wrapping off an ID as it stands in text."""

import re
from collections.abc import Container

from registry.patterns import lazy_pattern
from registry.platforms import IdForms, Platforms
from registry.records import record

WELL_FORMED_ID = lazy_pattern(r"[A-Za-z0-9](?:[A-Za-z0-9._:/@-]{0,198}[A-Za-z0-9])?")

_PREFIX = lazy_pattern(r"(?:[\w.:/@%*~-]|\\/)*+\Z", re.A)  # PHP writes a slash in JSON as \/
_SEGMENT = lazy_pattern(r"[^/:]*[/:]")
_DEFAULT_OF = lazy_pattern(r"\$\{(?:env[:.])?([a-z][\w.]*(?:-[\w.]+)+(?=:)|[\w@*][\w.]*)(?::[-=]?|[-=]|, ?)", re.A)
_VERSION_TAIL = lazy_pattern(r"(?::|%3[Aa])\d+(?![A-Za-z0-9])")
_AT_VERSION = lazy_pattern(r"@(?:\d{3,8}|default|latest)\b")
_TAG = lazy_pattern(r"(?::+[\w.-]*[A-Za-z0-9])+", re.A)
_MAX_PREFIX = 300


@record
class Written:
    """`start:end` is the part that a fix replaces; `outer_start:outer_end` takes in the wrapping too."""

    text: str  # as written, without a router prefix
    name: str  # what to look up
    start: int
    end: int
    outer_start: int
    outer_end: int
    platform: str | None = None  # what the spelling says, if anything
    prefix: str = ""
    region: str = ""
    tag: str = ""
    variable: str = ""  # the variable that it is the default of, as in ${MODEL:-id}
    is_fine_tune: bool = False
    is_url: bool = False
    has_strange_prefix: bool = False  # a folder or an owner that is no known route


class Speller:
    def __init__(self, platforms: Platforms, forms: IdForms, names: Container[str]) -> None:
        self._platforms = platforms
        self._forms = forms
        self._names = names
        self._cloud = next(platform for platform in platforms.all.values() if platform.vendors)
        self._marked = next(platform for platform in platforms.all.values() if platform.marker)
        regions, vendors = ("|".join(map(re.escape, group)) for group in (self._cloud.regions, self._cloud.vendors))
        self._cloud_id = re.compile(rf"(?:({regions})\.)?((?:{vendors})\.(.+))")
        shapes, numbered = ("|".join(map(re.escape, group)) for group in (forms.shapes, forms.numbered_shapes))
        floating = "|".join(forms.floating_shapes)
        words = "|".join(forms.numbered_shape_words)
        self._shape = re.compile(
            rf"(?:{floating})[a-z0-9.-]+-latest|(?:{shapes})[a-z._-]*\d[a-z0-9._-]*|(?:{numbered})(?:{words}|\d{{4}})[a-z0-9.-]*"
        )

    def read(self, text: str, start: int, end: int) -> Written | None:
        """Read the run of ID characters at `start:end`. None when it is not a model's name."""
        default = self._default_before(text, start, end)
        start = max(start, default.end()) if default else start
        end = start + len(text[start:end].rstrip("."))
        floor = default.end() if default else max(start - _MAX_PREFIX, 0)
        outer_start = start
        if text.startswith(".", start) and self._cloud_id.fullmatch(text, start + 1, end):
            start += 1  # the region comes from a variable
        if text[start - 1 : start] in ("/", ":") and (before := _PREFIX.search(text, floor, start)):
            outer_start = before.start()
        located = self._locate(text, outer_start, start, end)
        if not located:
            return None
        start, end, name, region, platform = located
        prefix = _unescaped(text[outer_start:start])
        tag = match[0] if (match := _TAG.match(text, end)) else ""
        segments = _SEGMENT.findall(prefix)
        routed = self._platforms.of_url(prefix) or self._route(segments)
        if routed and platform and not self._platforms[routed].is_gateway:
            routed = platform
        is_url = "://" in prefix or prefix.startswith("/")
        return Written(
            text=text[start:end],
            name=name,
            start=start,
            end=end,
            outer_start=outer_start,
            outer_end=end + len(tag),
            platform=platform if platform == self._cloud.id else routed or platform,
            prefix=prefix,
            region=region,
            tag=tag,
            variable=default[1] if default else "",
            is_fine_tune="ft:" in segments or tag.startswith(":ft-"),
            is_url=is_url,
            has_strange_prefix=not (is_url or routed or all(map(self._is_neutral, segments))),
        )

    def _default_before(self, text: str, start: int, end: int) -> re.Match[str] | None:
        opening = text.rfind("${", max(start - _MAX_PREFIX, 0), start)
        match = _DEFAULT_OF.match(text, opening) if opening >= 0 else None
        return match if match and match.end() < end and _PREFIX.match(text, match.end(), end) else None

    def _locate(self, text: str, floor: int, start: int, end: int) -> tuple[int, int, str, str, str | None] | None:
        name = text[start:end]
        if cloud := self._cloud_id.fullmatch(name):
            tail = match[0] if (match := _VERSION_TAIL.match(text, end)) else ""
            name = cloud[2] + re.sub("%3[Aa]", ":", tail)
            known = name in self._names or cloud[2] in self._names or self._shape.fullmatch(cloud[3])
            return (start, end + len(tail), name, cloud[1] or "", self._cloud.id) if known else None
        if version := _AT_VERSION.match(text, end):
            known = name + version[0] in self._names or name in self._names or self._shape.fullmatch(name)
            return (start, version.end(), name + version[0], "", self._marked.id) if known else None
        if (tag := _TAG.match(text, end)) and name + tag[0] in self._names:
            return start, tag.end(), name + tag[0], "", None
        owner = _SEGMENT.findall(text, floor, start)[-1:]
        if owner and _unescaped(owner[0]) + name in self._names:
            return start - len(owner[0]), end, _unescaped(owner[0]) + name, "", None
        return (start, end, name, "", None) if name in self._names or self._shape.fullmatch(name) else None

    def _route(self, segments: list[str]) -> str | None:
        """The outermost known prefix decides, since a gateway's own prefix stands before the maker's."""
        return next(filter(None, map(self._platforms.by_prefix.get, segments)), None)

    def _is_neutral(self, segment: str) -> bool:
        return segment == "ft:" or segment[:-1] in self._forms.neutral_prefixes


def _unescaped(text: str) -> str:
    return text.replace("\\/", "/")
