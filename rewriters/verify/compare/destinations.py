"""Where a request is sent, and with which key. The host that a recording names is never used."""

import re
from collections.abc import Mapping
from dataclasses import field
from urllib.parse import quote, urlsplit

from registry.platforms import Platforms
from registry.records import record
from registry.replay import Service, bundled_replay
from rewriters.options import InputError
from rewriters.verify.compare.moving import Move
from rewriters.verify.compare.skipping import Skip

_VERSION = re.compile(r"/v\d+[a-z0-9]*(/|$)")
_REGION = re.compile(r"[a-z]+(-[a-z]+)+-\d+")
_NO_SERVICE = Service(keys=())


@record
class Destination:
    api: str
    base: str  # with the API's version
    is_the_providers: bool
    service: Service
    variable: str = ""  # the one that the key came from
    key: str = field(default="", repr=False, compare=False)

    @property
    def origin(self) -> str:
        parts = urlsplit(self.base)
        return f"{parts.scheme}://{parts.netloc}"

    @property
    def lacks_its_key(self) -> bool:
        return self.is_the_providers and not self.key

    def url(self, model: str) -> str:
        return self.base + bundled_replay().apis[self.api].path.format(model=quote(model, safe="", errors="replace"))

    def key_headers(self) -> dict[str, str]:
        name = self.service.key_header or bundled_replay().apis[self.api].key_header
        return {name: f"Bearer {self.key}" if name == "authorization" else self.key} if self.key else {}


class Destinations:
    def __init__(self, platforms: Platforms, environment: Mapping[str, str], base_url: str | None) -> None:
        """Raises InputError."""
        self._platforms = platforms
        self._environment = environment
        self._base_url = None if base_url is None else _checked(base_url)

    def of(self, api: str, move: Move) -> Destination:
        """Raises Skip if only `--base-url` could tell, and InputError for a variable that cannot be used."""
        services, version = bundled_replay().services, bundled_replay().apis[api].version
        service = services.get(move.platform or "", _NO_SERVICE)
        if self._base_url is not None:
            has_version = _VERSION.search(urlsplit(self._base_url).path)
            base = self._base_url + ("" if has_version else version)
            if service is _NO_SERVICE:  # the key that the API's own SDK would send
                service = next(one for one in services.values() if api in one.apis)
        else:
            self._check_served(api, move, service)
            base = (service.addresses or {}).get(api) or service.address.format(region=self._region(service)) + version
        variable, key = self._first_set(service.keys)
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{variable} holds a character that no key has. Set it again.")
        return Destination(api, base, self._base_url is None, service, variable, key)

    def _check_served(self, api: str, move: Move, service: Service) -> None:
        if not service.address or api not in service.apis:
            host = self._platforms[move.platform].name if move.platform else "its host"
            raise Skip(
                f"{move.old.shown} was called through {host}, whose address is not on record. Give `--base-url`."
            )
        assert move.platform is not None
        host, row = self._platforms[move.platform].name, move.new.model
        if row and row.platform != move.platform and not self._platforms[move.platform].is_gateway:
            raise Skip(f"{host} does not serve {move.new.shown}. Give `--base-url` for a server that has both models.")

    def _region(self, service: Service) -> str:
        variable, region = self._first_set(service.regions)
        if region and not _REGION.fullmatch(region):
            raise InputError(f"{variable} does not hold a region, such as {service.default_region}.")
        return region or service.default_region

    def _first_set(self, variables: tuple[str, ...]) -> tuple[str, str]:
        given = ((name, self._environment.get(name, "").strip()) for name in variables)
        return next((pair for pair in given if pair[1]), ("", ""))


def _checked(url: str) -> str:
    """The message does not repeat the address, which may hold a password."""
    try:
        parts = urlsplit(url.strip())
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not url.isprintable() or " " in url.strip():
        raise InputError("--base-url needs an address such as http://127.0.0.1:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError("--base-url takes no password and no query. Put the key in the provider's usual variable.")
    return parts.geturl().rstrip("/")
