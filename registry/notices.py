"""Retired APIs and SDKs: what was announced, and how to recognise a use."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from datetime import date
from enum import StrEnum
from functools import cache
from re import fullmatch
from typing import Any, TypeVar, get_args, get_origin

from packaging.version import Version

from registry.load import read_toml
from registry.model import Calendar, Confidence, Severity
from registry.records import record

T = TypeVar("T")


class NoticeError(ValueError):
    """The message names the file, the notice and the key."""


class Match(StrEnum):
    PATTERN = "pattern"  # a name in a file that imports the SDK; an endpoint, parameter or object ID in any file
    SDK = "sdk"  # a package in a manifest, at any version
    VERSION = "version"  # a package that its lock file, or else its whole range, holds below a version


class Language(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"  # and TypeScript
    GO = "go"


@record
class Code:
    """Dotted names that count in files which import one of `imports`. In Python they follow `as` and `from`."""

    language: Language
    imports: tuple[str, ...]
    names: tuple[str, ...]  # with a leading dot, only as a member of something
    argument: str = ""  # only in a call that is given this, in Python and JavaScript
    not_after: tuple[str, ...] = ()  # not as a member of one of these
    unless_imports: tuple[str, ...] = ()  # other SDKs that have the same names


@record
class Package:
    language: Language
    name: str
    below: Version | None = None
    module: str = ""  # in Python: its import counts where no manifest declares the package


@dataclass(frozen=True, eq=False)
class Notice:
    id: str
    title: str
    match: Match
    advice: str
    migration: str
    source: str
    checked: date  # the day that the source was read
    confidence: Confidence
    ends: date | None = None
    announced: date | None = None
    platform: str | None = None
    code: tuple[Code, ...] = ()
    endpoints: tuple[str, ...] = ()  # host and path; longer paths match too
    parameters: tuple[str, ...] = ()  # of a query; reports cut the line before the value
    id_prefixes: tuple[str, ...] = ()  # how the IDs of retired objects begin
    unless_line_has: tuple[str, ...] = ()  # text, in any letter case, that excuses a line
    packages: tuple[Package, ...] = ()  # with a pattern: the releases in which the code still runs
    fires: Mapping[str, str] = field(default_factory=dict)  # examples by file name, which must give this notice alone
    passes: Mapping[str, str] = field(default_factory=dict)  # examples that must give nothing

    @property
    def kind(self) -> str:
        return "api" if self.match is Match.PATTERN else "sdk"

    def days_left(self, today: date) -> int | None:
        return (self.ends - today).days if self.ends else None

    def severity(self, calendar: Calendar) -> Severity:
        days = self.days_left(calendar.today)
        if days is None or days > calendar.soon_days:
            return Severity.DEPRECATED
        return Severity.RETIRING_SOON if days > 0 else Severity.RETIRED


@cache
def bundled_notices() -> tuple[Notice, ...]:
    return read_notices(read_toml("notices.toml")["notice"], "notices.toml")


def read_notices(rows: object, origin: str) -> tuple[Notice, ...]:
    """`rows` are the `[[notice]]` tables of the file `origin`."""
    notices: tuple[Notice, ...] = _value(tuple[Notice, ...], rows, f"{origin}: notice")
    for index, notice in enumerate(notices):
        is_repeat = any(other.id == notice.id for other in notices[:index])
        if fault := "id: is used twice" if is_repeat else _fault(notice):
            raise NoticeError(f"{origin}: notice[{notice.id}].{fault}.")
    return notices


def _fault(notice: Notice) -> str:
    has_pattern = notice.code or notice.endpoints or notice.parameters or notice.id_prefixes
    if bool(has_pattern) != (notice.match is Match.PATTERN):
        return 'match: "pattern", and no other mode, takes code, endpoints, parameters or id_prefixes, and needs one'
    if not (has_pattern or notice.packages):
        return "packages: is missing"
    if any((package.below is None) != (notice.match is Match.SDK) for package in notice.packages):
        return 'packages: each needs "below", except in the "sdk" mode, which takes none'
    if not all(fullmatch(r"[^/:\s]+(?::\d+)?(?:/\S*)?", endpoint) for endpoint in notice.endpoints):
        return "endpoints: give the host and path, without https://"
    if not all(code.imports and code.names for code in notice.code):
        return "code: needs imports and names"
    if not all(fullmatch(r"\.?\w+(?:\.\w+)*", name) for code in notice.code for name in code.names):
        return "code: names are words joined by dots"
    return ""


def _record(kind: type[T], table: Mapping[str, Any], where: str) -> T:
    known = {one.name: one for one in fields(kind)}  # type: ignore[arg-type]
    for key in table.keys() - known.keys():
        raise NoticeError(f"{where}.{key}: is not a known key.")
    for key, one in known.items():
        if key not in table and one.default is MISSING and one.default_factory is MISSING:
            raise NoticeError(f"{where}.{key}: is missing.")
    return kind(**{key: _value(known[key].type, value, f"{where}.{key}") for key, value in table.items()})


def _value(kind: Any, value: object, where: str) -> Any:
    """A TOML value as the type that its field declares."""
    shape = get_origin(kind)
    if shape is tuple and isinstance(value, list):
        labels = (item.get("id", at) if isinstance(item, dict) else at for at, item in enumerate(value, 1))
        return tuple(_value(get_args(kind)[0], item, f"{where}[{at}]") for at, item in zip(labels, value, strict=True))
    if shape is Mapping and isinstance(value, dict):
        return {key: _value(str, item, f"{where}.{key}") for key, item in value.items()}
    if type(None) in get_args(kind):
        return _value(get_args(kind)[0], value, where)
    if kind in (Notice, Code, Package) and isinstance(value, dict):
        return _record(kind, value, where)
    if kind is date and type(value) is date:
        return value
    if kind in _FROM_TEXT and isinstance(value, str) and value.strip():
        try:
            return kind(value)
        except ValueError:
            pass
    wanted = (
        "a list" if shape is tuple else "a date, without quotes" if kind is date else _FROM_TEXT.get(kind, "a table")
    )
    raise NoticeError(f"{where}: must be {wanted}.")


_FROM_TEXT: dict[type, str] = {
    str: "some text",
    Version: 'a version, such as "1.0.0"',
    **{choices: f"one of {', '.join(choices)}" for choices in (Match, Language, Confidence)},
}
