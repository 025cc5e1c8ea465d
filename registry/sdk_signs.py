"""The names by which requests and clients are known, where a value is not followed to a library on record."""

import re
from collections.abc import Mapping
from functools import cache

from registry.load import read_toml
from registry.patterns import lazy_pattern
from registry.records import record


@record
class Regional:
    """The signs, anywhere in a file, of a platform that serves a maker's models under the maker's own IDs."""

    maker: str
    on: re.Pattern[bytes]  # the maker's IDs are this platform's in a file that matches
    off: re.Pattern[bytes]  # unless the file switches it off
    rival: re.Pattern[bytes]  # or also sets up the maker's own API
    location: re.Pattern[bytes]  # where the location is set, for the rules that ask about it
    plain_location: re.Pattern[bytes]  # counts only if `location` finds nothing
    region: re.Pattern[str]  # a single region, which is a doubt even beside a rival


@record
class SdkSigns:
    takes_model: re.Pattern[str]
    api_path: re.Pattern[str]
    address: re.Pattern[str]
    direct: re.Pattern[str]
    azure_deployment: re.Pattern[str]
    clients: Mapping[str, re.Pattern[str]]  # by platform
    parameters: Mapping[str, re.Pattern[str]]  # by their names in the rules
    phrases: Mapping[str, re.Pattern[bytes]]  # likewise
    regional: Mapping[str, Regional]  # by platform


@cache
def bundled_sdk_signs() -> SdkSigns:
    table = read_toml("sdk_signs.toml")
    return SdkSigns(
        _compile(table["takes_model"]),
        lazy_pattern(table["api_path"]),
        _compile(table["address"]),
        _compile(table["direct"]),
        _compile(table["azure_deployment"]),
        {platform: _compile(rf"\b(?:{pattern})") for platform, pattern in table["clients"].items()},
        {name: _compile(pattern) for name, pattern in table["parameters"].items()},
        {name: lazy_pattern(pattern.encode(), re.I | re.X) for name, pattern in table["phrases"].items()},
        {platform: _regional(**row) for platform, row in table["regional"].items()},
    )


def _regional(maker: str, region: str, **patterns: str) -> Regional:
    compiled = {name: lazy_pattern(pattern.encode(), re.I | re.X) for name, pattern in patterns.items()}
    return Regional(maker, region=_compile(region), **compiled)


def _compile(pattern: str) -> re.Pattern[str]:
    return lazy_pattern(pattern, re.I | re.X | re.A)
