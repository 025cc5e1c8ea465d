"""Providers' hosts and endpoints, and the variables that lead a client elsewhere. They come from `data/wire.toml`."""

import re
from collections.abc import Mapping
from functools import cache

from registry.load import frozen, read_toml
from registry.records import record


@record
class Endpoint:
    api: str
    path: str  # a pattern, with the groups `model` and `stream` where the path tells those
    platform: str = ""  # the only one that has such a path
    default_model: str = ""
    requires: tuple[str, ...] = ()  # the fields without which every request is refused
    lacks: tuple[str, ...] = ()  # fields that belong to another API, and that the API's own maker refuses
    has_its_makers_rules: bool = False  # the rules are those of the API of whoever made the model
    under: str = ""  # the object that holds most parameters
    any_casing: bool = False  # keys may be in snake case or in camel case
    spelled_like: str = ""  # the library whose paths for the parameters are those on the wire


@record
class Redirect:
    variables: tuple[str, ...]
    address: str  # where a client goes when they are not set
    only_if_set: bool = False
    changes_the_requests_of: tuple[str, ...] = ()  # in a project that uses one of these packages, they are left unset


@record
class Keys:
    """The variables whose values a verified program must not get."""

    always: tuple[str, ...]  # these get a dummy
    if_set: tuple[str, ...]  # so do these, but only in place of a value
    shape: str  # and so does any variable with a value like this
    removed: tuple[str, ...]
    defaults: Mapping[str, str]


@record
class Wire:
    hosts: tuple[str, ...]  # patterns for those that `verify` answers in place of
    kept_headers: tuple[str, ...]  # every other header is dropped as a request arrives
    kept_query: tuple[str, ...]
    retry_header: str
    telemetry_paths: tuple[str, ...]  # what an SDK sends to these endings is taken and dropped
    secret_fields: tuple[str, ...]  # a text under one of these keys is not recorded
    only_their_own_models: tuple[str, ...]  # the platforms that refuse any other model's name
    own_prefixes: tuple[str, ...]  # what those take before a name
    certain_rules: tuple[str, ...]  # source code leaves these in doubt, and a real request does not
    doubted_rules: tuple[str, ...]  # these give a warning, and no refusal
    no_reasoning: tuple[str, ...]  # the settings with which a model spends next to no tokens before it answers
    keys: Keys
    bundles: tuple[str, ...]  # the variables that name a file of trusted certificates
    redirects: tuple[Redirect, ...]
    endpoints: tuple[Endpoint, ...]  # the first that matches counts

    @property
    def host_pattern(self) -> str:
        return f"^({'|'.join(self.hosts)})$"

    def is_a_provider(self, host: str) -> bool:
        return bool(re.match(self.host_pattern, host.lower()))


@cache
def bundled_wire() -> Wire:
    table = read_toml("wire.toml")
    keys, trust = Keys(**frozen(table.pop("keys"))), table.pop("trust")
    redirects = tuple(Redirect(**frozen(row)) for row in table.pop("redirect"))
    endpoints = tuple(Endpoint(**frozen(row)) for row in table.pop("endpoint"))
    return Wire(**frozen(table | trust), keys=keys, redirects=redirects, endpoints=endpoints)
