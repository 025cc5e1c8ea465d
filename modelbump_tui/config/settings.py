"""A team's settings: `.modelbump.toml`, or `[tool.modelbump]` in `pyproject.toml`. docs/settings.md lists the keys."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from registry.records import record
from registry.user_files.decoding import decode
from registry.user_files.typed_toml import read_typed_toml
from rewriters.answers import in_plain_form
from rewriters.files.listing import ignore_spec
from rewriters.files.select import refuse_outside
from rewriters.options import InputError

OWN_FILE = ".modelbump.toml"
MOST_DAYS = 999_999
PREFERENCES = ("successor", "cheaper")
_VERSION = 1
_OWN_TABLE = re.compile(r"""^[\s\[]*["']?tool["']?\s*\.\s*["']?modelbump(?![\w-])""", re.M)
# What a web page or a word processor leaves in pasted text, and the eye misses.
_FLAGS_ONLY = ("check", "command", "open-pr")


@record
class Settings:
    file: Path | None = None
    exclude: tuple[str, ...] = ()
    soon_days: int | None = None
    fail_within: int | None = None
    fail_on_rejected: bool = False
    baseline: Path | None = None
    prefer: str | None = None
    default_platform: str | None = None
    registry: tuple[Path, ...] = ()
    targets: Mapping[str, str] = field(default_factory=dict)
    deployments: Mapping[str, str] = field(default_factory=dict)
    answers: Mapping[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    def error(self, key: str, problem: str) -> InputError:
        assert self.file is not None
        table = "" if self.file.name == OWN_FILE else "tool.modelbump."
        return InputError(f"{shown(self.file)}: {table}{key}: {problem}")


def find_settings(start: Path, top: Path, within: Path | None = None) -> Settings:
    """The nearest settings in `start` or above it, as far up as `top`. Files are never merged."""
    for folder in (start, *start.parents):
        if not folder.is_relative_to(top):
            break
        own, shared = folder / OWN_FILE, folder / "pyproject.toml"
        refuse_outside((own, shared), within)
        if own.exists() or own.is_symlink():
            settings = _settings(own, _parse(own, _text(own)))
            if _OWN_TABLE.search(_text_if_any(shared)):
                unread = f"{shown(shared)}: [tool.modelbump] is not read, since {OWN_FILE} is beside it."
                return replace(settings, warnings=(unread,))
            return settings
        if (table := _own_table(shared)) is not None:
            return _settings(shared, table)
    return Settings()


def shown(file: Path) -> Path:
    here = Path.cwd().resolve()
    return file.relative_to(here) if file.is_relative_to(here) else file


def _text(file: Path) -> str:
    if not file.is_file():
        raise InputError(f"{shown(file)} is not a regular file.")
    try:
        return re.sub(r"\r\n?", "\n", decode(file.read_bytes()).text)
    except OSError as error:
        raise InputError(f"{shown(file)} cannot be read: {error.strerror}.") from None


def _text_if_any(file: Path) -> str:
    try:
        return _text(file)
    except InputError:
        return ""


def _parse(file: Path, text: str) -> dict[str, Any]:
    try:
        return read_typed_toml(text)
    except ValueError as error:
        raise InputError(f"{shown(file)} is not valid TOML: {error}") from None


def _own_table(file: Path) -> object:
    """A pyproject.toml that is broken stops the scan only if it holds our settings."""
    text = _text_if_any(file)
    try:
        tools = _parse(file, text).get("tool") if "modelbump" in text else None
    except InputError:
        if _OWN_TABLE.search(text):
            raise
        return None
    return tools.get("modelbump") if isinstance(tools, dict) else None


class _BadValue(Exception):
    def __init__(self, problem: str, entry: str | None = None) -> None:
        self.problem = problem
        self.entry = entry


def _settings(file: Path, table: object) -> Settings:
    blank = Settings(file)
    if not isinstance(table, dict):
        raise InputError(f"{shown(file)}: tool.modelbump: must be a table.")
    values = {}
    # A later format may have keys that this release does not know, and its version explains them.
    for key in sorted(table, key=lambda key: key != "version"):
        if key not in _READERS:
            raise blank.error(key, _unknown(key))
        try:
            values[key.replace("-", "_")] = _READERS[key](table[key])
        except _BadValue as bad:
            raise blank.error(key if bad.entry is None else entry_key(key, bad.entry), bad.problem) from None
    values.pop("version", None)
    registry = tuple(file.parent / name.replace("\\", "/") for name in values.pop("registry", ()))
    baseline = file.parent / values.pop("baseline") if "baseline" in values else None
    return Settings(file, registry=registry, baseline=baseline, **values)


def entry_key(table: str, name: str) -> str:
    return f'{table}."{name}"'


def _unknown(key: str) -> str:
    if key in _FLAGS_ONLY:
        return "unknown key. ModelBump runs commands and pushes only when a flag says so."
    if key in ("tool", "modelbump"):
        return f"unknown key. In {OWN_FILE} the settings go at the top, under no heading."
    near = difflib.get_close_matches(key.lower().replace("_", "-"), _READERS, n=1, cutoff=0.7)
    return f"unknown key. Did you mean {near[0]}?" if near else f"unknown key. The keys are {', '.join(_READERS)}."


def _version(value: object) -> int:
    if type(value) is not int or value < _VERSION:
        raise _BadValue(f"must be {_VERSION}, without quotes.")
    if value > _VERSION:
        raise _BadValue(f"this release reads version {_VERSION}, not {value}. Upgrade ModelBump.")
    return value


def _days(value: object) -> int:
    if type(value) is not int or not 0 <= value <= MOST_DAYS:
        raise _BadValue("must be a whole number of days, such as 30, without quotes.")
    return value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise _BadValue("must be true or false, without quotes.")
    return value


def _name(value: object, entry: str | None = None) -> str:
    if not isinstance(value, str) or not value.strip():
        raise _BadValue("must be a name in quotes.", entry)
    return value.strip()


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and item.strip() for item in value):
        raise _BadValue('must be a list of strings that are not empty, such as ["one", "two"].')
    if odd := next((item for item in value if re.search(r"[\x00-\x1f]", item)), None):
        raise _BadValue(f"{odd!r} holds a control character. Write paths with forward slashes.")
    return tuple(item.strip() for item in value)


def _preference(value: object) -> str:
    if (name := _name(value).lower()) not in PREFERENCES:
        raise _BadValue('must be "successor" or "cheaper".')
    return name


def _file(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise _BadValue("must be a file's path in quotes.")
    return _strings([value])[0].replace("\\", "/")


def _patterns(value: object) -> tuple[str, ...]:
    patterns = tuple(re.sub(r"^(!?)\./", r"\1/", pattern) for pattern in _strings(value))
    for pattern in patterns:
        if re.search(r"\\\w", pattern):
            raise _BadValue(f"'{pattern}' has a backslash. Write paths with forward slashes.")
        if all(read.include is None for read in ignore_spec([pattern]).patterns):
            raise _BadValue(f"'{pattern}' is not a gitignore pattern.")
    return patterns


def _models(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise _BadValue('must be a table of "name" = "model ID".')
    models: dict[str, str] = {}
    for name, model in _entries(value):
        if name in _READERS:
            raise _BadValue("this is a setting of its own. Move it above the table's heading.", name)
        if models.setdefault(name, _name(model, name)) != _name(model, name):
            raise _BadValue("is given twice.", name)
    return models


def _answers(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise _BadValue('must be a table of key = "answer".')
    answers = {key: str(one).lower() if isinstance(one, bool) else one for key, one in _entries(value)}
    for key, answer in answers.items():
        if not isinstance(answer, str) or not answer.strip():
            raise _BadValue("must be an answer in quotes, or true or false. To give none, remove the line.", key)
    return in_plain_form(_models(answers))


def _entries(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads the dot in an ID without quotes as a nested table."""
    for name, value in table.items():
        if isinstance(value, dict) and value:
            yield from _entries(value, f"{prefix}{name}.")
        else:
            yield prefix + name.strip(), value


_READERS: dict[str, Callable[[object], Any]] = {
    "version": _version,
    "exclude": _patterns,
    "soon-days": _days,
    "fail-within": _days,
    "fail-on-rejected": _switch,
    "baseline": _file,
    "prefer": _preference,
    "default-platform": lambda value: _name(value).lower(),
    "registry": _strings,
    "targets": _models,
    "deployments": _models,
    "answers": _answers,
}
