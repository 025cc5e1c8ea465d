"""The variables that lead a program to our servers, and keep the user's keys from it."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from registry.load import bundled_registry
from registry.records import record
from registry.wire import Redirect, bundled_wire
from rewriters.verify.serving.authority import JAVA_STORE_PASSWORD
from rewriters.verify.serving.proxy import LOOPBACK

DUMMY_KEY = "sk-modelbump-verify-dummy-key"
_NODE_PRELOAD = Path(__file__).with_name("node_preload.cjs")
_SHORTEST_SECRET = 16


@record
class Addresses:
    plain_port: int
    secure_port: int
    proxy_port: int
    bundle: Path
    java_store: Path


def program_environment(own: Mapping[str, str], ours: Addresses, packages: Collection[str]) -> dict[str, str]:
    """`packages` are those of the redirects' that the project uses."""
    wire = bundled_wire()
    kept = {name: value for name, value in own.items() if name not in wire.keys.removed}
    has_a_region = any(map(own.get, wire.keys.defaults))
    return {
        **kept,
        **({} if has_a_region else wire.keys.defaults),
        **dict.fromkeys([*wire.keys.always, *_variables_with_keys(own)], DUMMY_KEY),
        **{name: url for one in wire.redirects for name, url in _base_urls(one, own, ours, packages)},
        **dict.fromkeys(["HTTPS_PROXY", "https_proxy"], f"http://{LOOPBACK}:{ours.proxy_port}"),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], _not_proxied(own)),
        **dict.fromkeys(wire.bundles, str(ours.bundle)),
        "MODELBUMP_VERIFY_HOSTS": wire.host_pattern,
        "MODELBUMP_VERIFY_PORT": str(ours.secure_port),
        "NODE_OPTIONS": _added(own, "NODE_OPTIONS", f"--require {json.dumps(str(_NODE_PRELOAD), ensure_ascii=False)}"),
        "JAVA_TOOL_OPTIONS": _added(own, "JAVA_TOOL_OPTIONS", _java_options(ours)),
    }


def secrets_in(own: Mapping[str, str]) -> list[str]:
    return [own[name] for name in _variables_with_keys(own) if len(own[name]) >= _SHORTEST_SECRET]


def _variables_with_keys(own: Mapping[str, str]) -> list[str]:
    keys = bundled_wire().keys
    named = (*keys.always, *keys.if_set)
    return [name for name, value in own.items() if value and (name in named or re.fullmatch(keys.shape, value))]


def _base_urls(
    redirect: Redirect, own: Mapping[str, str], ours: Addresses, packages: Collection[str]
) -> Iterator[tuple[str, str]]:
    """The first step of our address is the host that the client would have called, whose rules then apply."""
    chosen = next(filter(None, map(own.get, redirect.variables)), "")
    if not chosen and (redirect.only_if_set or any(one in packages for one in redirect.changes_the_requests_of)):
        return
    platforms = bundled_registry().platforms
    for name in redirect.variables:
        address = own.get(name) or chosen
        platform = platforms.of_url(address)
        is_a_remote_host = platform and not platforms[platform].is_local and re.match(r"https?://[\w.-]+\.\w", address)
        parts = urlsplit(address if is_a_remote_host else redirect.address)
        yield name, f"http://{LOOPBACK}:{ours.plain_port}/{parts.hostname}{parts.path}"


def _not_proxied(own: Mapping[str, str]) -> str:
    """A wildcard or a provider's domain here would take requests past us. Our proxy honours the user's whole list."""
    listed = [one.strip() for one in (own.get("no_proxy") or own.get("NO_PROXY") or "").split(",")]
    domains = [host for platform in bundled_registry().platforms.all.values() for host in platform.hosts]
    bare = {one: one.lstrip("*.").partition(":")[0].lower() for one in listed}
    kept = [one for one, end in bare.items() if not any(host.endswith(end) or end.endswith(host) for host in domains)]
    return ",".join(dict.fromkeys(["localhost", LOOPBACK, *kept]))


def _java_options(ours: Addresses) -> str:
    settings = {
        "https.proxyHost": LOOPBACK,
        "https.proxyPort": ours.proxy_port,
        "javax.net.ssl.trustStore": f'"{ours.java_store}"',
        "javax.net.ssl.trustStoreType": "PKCS12",
        "javax.net.ssl.trustStorePassword": JAVA_STORE_PASSWORD,
    }
    return " ".join(f"-D{name}={value}" for name, value in settings.items())


def _added(own: Mapping[str, str], name: str, options: str) -> str:
    return f"{own.get(name, '')} {options}".strip()
