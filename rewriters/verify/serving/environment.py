"""The variables that lead a program to our servers, and keep the user's keys from it."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import urlsplit

from registry.load import bundled_registry
from registry.wire import Redirect, bundled_wire
from rewriters.verify.serving.addresses import LOOPBACK, Addresses
from rewriters.verify.serving.runtimes import runtime_variables
from rewriters.verify.serving.settings import Settings

DUMMY_KEY = "sk-modelbump-verify-dummy-key"
_WITH_A_DOMAIN = re.compile(r"https?://(?:[^/@]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?P<path>/[^?#]*)?")


def program_environment(settings: Settings, ours: Addresses) -> dict[str, str]:
    wire, own = bundled_wire(), settings.environment
    has_a_region = any(map(settings.get, wire.keys.defaults))
    return {
        **{name: value for name, value in own.items() if name not in wire.keys.removed},
        **({} if has_a_region else wire.keys.defaults),
        **dict.fromkeys([*wire.keys.always, *dict(settings.keys)], DUMMY_KEY),
        **{name: url for one in wire.redirects for name, url in _base_urls(one, settings, ours)},
        **dict.fromkeys(["HTTPS_PROXY", "https_proxy"], f"http://{LOOPBACK}:{ours.proxy_port}"),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], _not_proxied(own)),
        **dict.fromkeys(wire.bundles, str(ours.bundle)),
        **runtime_variables(own, ours),
    }


def _base_urls(redirect: Redirect, settings: Settings, ours: Addresses) -> Iterator[tuple[str, str]]:
    """The first step of our address is the host that the client would have called, whose rules then apply."""
    chosen = next(filter(None, map(settings.get, redirect.variables)), "")
    would_change_requests = any(one in settings.packages for one in redirect.changes_the_requests_of)
    if not chosen and (redirect.only_if_set or would_change_requests):
        return
    for name in redirect.variables:
        place = _stood_for(settings.get(name) or chosen, redirect)
        yield name, f"http://{LOOPBACK}:{ours.plain_port}/{place}"


def _stood_for(address: str, redirect: Redirect) -> str:
    """The host and path. A server nearby may have any maker's models, so it keeps a local name."""
    platforms, usual = bundled_registry().platforms, urlsplit(redirect.address)
    platform, remote = platforms.of_url(address), _WITH_A_DOMAIN.match(address)
    if platform is None:
        return f"{usual.hostname}{usual.path}"
    if remote and not platforms[platform].is_local:
        return remote["host"].lower() + (remote["path"] or "")
    return f"{LOOPBACK}{usual.path}"


def _not_proxied(own: Mapping[str, str]) -> str:
    """A wildcard or a provider's domain here would take requests past us. Our proxy honours the user's whole list."""
    listed = [one.strip() for one in (own.get("no_proxy") or own.get("NO_PROXY") or "").split(",")]
    kept = [one for one in listed if not _covers_a_provider(one)]
    return ",".join(dict.fromkeys(["localhost", LOOPBACK, *kept]))


def _covers_a_provider(entry: str) -> bool:
    ending = entry.lstrip("*.").partition(":")[0].lower()
    remote = (one for one in bundled_registry().platforms.all.values() if not one.is_local)
    return any(host.endswith(ending) or ending.endswith(host) for platform in remote for host in platform.hosts)
