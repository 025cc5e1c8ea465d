"""Tell the platform from the addresses and providers that are written in the same string as a model."""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.platforms import Platforms
from registry.sdk_signs import bundled_sdk_signs
from rewriters.diagnostics import Code, report
from rewriters.languages.nodes import Kind
from rewriters.scan.long_text import LongText
from rewriters.scan.sighting import Sighting

_ADDRESS = lazy_pattern(r"""(?:(?<![\w-])([\w-]++)["']?\s*[=:]\s*["']?)?(https?://[^\s"'`<>]+)""")
_PROVIDER = lazy_pattern(r"""(?i)(?:provider|api_?type|backend)["']?\s*[=:]\s*["']?([\w-]+)""")
_MODEL_KEY = lazy_pattern(rb"""(?i)model["']?[\0 ]*[=:]""")


def platform_in_text(sighting: Sighting, platforms: Platforms) -> str | None:
    """With several models or platforms in one text, it is not known which go together."""
    if not (text := sighting.text):
        return None
    words = " ".join([text.before(sighting.start), text.after(sighting.start), *_urls_beside(text)])
    named, unsure = set(map(platforms.of_name, _PROVIDER.findall(words))), False
    for key, url in _ADDRESS.findall(words):
        host = platforms.of_url(url)
        if not host or platforms[host].api:
            continue
        if bundled_sdk_signs().api_path.search(url):
            named.add(host)
        elif bundled_sdk_signs().address.fullmatch(key):
            # Any program has a base URL, and some are on localhost.
            is_general = platforms[host].is_gateway or platforms[host].is_local or bool(platforms[host].vendors)
            unsure |= is_general
            named.add(None if is_general else host)
    found = sorted(filter(None, named))
    if len(found) == 1 and len(text.search(_MODEL_KEY)) <= 1:
        return found[0]
    sighting.diagnostics += [report(Code.OTHER_PLATFORM, sighting, platform=platforms[one].name) for one in found]
    sighting.diagnostics += [report(Code.OTHER_HOST, sighting)] if unsure else []
    return None


def _urls_beside(text: LongText) -> Iterator[str]:
    """A workflow's HTTP step has its `url` next to its body."""
    pair = text.whole.within(Kind.PAIR, "value")
    for sibling in pair.parent.children[:40] if pair and pair.parent else ():
        if sibling.name.lower() in ("url", "uri") and (value := sibling.get("value")):
            yield value.name
