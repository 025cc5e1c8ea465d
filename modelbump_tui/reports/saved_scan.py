"""Reads the JSON report of an earlier scan, as a baseline or for `modelbump report`."""

import json
from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from registry.model import Calendar, Severity
from registry.records import record
from registry.user_files.decoding import decode
from rewriters.options import InputError
from rewriters.results import Finding, Role, Safety

MOST_MEGABYTES = 100
_NEWEST_VERSION = 1
_HOW_TO_WRITE = "`modelbump scan --format json --output FILE` writes one."
_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}

_Kind = TypeVar("_Kind", bound=StrEnum)


@record
class SavedScan:
    file: Path
    calendar: Calendar
    registry_as_of: date
    files_scanned: int
    files_skipped: int
    uses: tuple[Finding, ...]  # the findings that were in use, without their diagnostics
    known: frozenset[str]  # the keys of those that its own baseline held


def read_saved_scan(file: Path) -> SavedScan:
    """Raises InputError. No message quotes the file, since a setting can name any file."""
    report = _Fields(_parsed(file), f"{file}: ")
    version = report.required("schema_version", int)
    if version != _NEWEST_VERSION:
        advice = "Upgrade ModelBump." if version > _NEWEST_VERSION else _HOW_TO_WRITE
        raise InputError(f"{file}: this release reads reports of version {_NEWEST_VERSION}, not {version}. {advice}")
    uses, known = [], set()
    for number, row in enumerate(report.required("findings", list), 1):
        fields = _Fields(row, f"{file}: finding {number}: ")
        if (finding := _finding(fields)).is_in_use:
            uses.append(finding)
            known.update([finding.key] if fields.optional("known", bool) else [])
    return SavedScan(
        file,
        Calendar(report.day("checked_on"), report.required("soon_days", int)),
        report.day("registry_as_of"),
        report.required("files_scanned", int),
        len(report.required("files_skipped", list)),
        tuple(uses),
        frozenset(known),
    )


def _parsed(file: Path) -> object:
    text = decode(_content(file)).text
    if not text.strip():
        raise InputError(f"{file} is empty. {_HOW_TO_WRITE}")
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(
            f"{file} is not a scan's JSON report: it is not valid JSON at {place}. {_HOW_TO_WRITE}"
        ) from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("tool") != "modelbump" or "findings" not in data:
        raise InputError(f"{file} is not a scan's JSON report. {_HOW_TO_WRITE}")
    return data


def _content(file: Path) -> bytes:
    """It may be a pipe, which has no size."""
    most = MOST_MEGABYTES * 1024 * 1024
    try:
        with file.open("rb") as stream:
            if file.stat().st_size <= most and len(data := stream.read(most + 1)) <= most:
                return data
    except FileNotFoundError:
        raise InputError(f"There is no report {file}. {_HOW_TO_WRITE}") from None
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    raise InputError(f"{file} is larger than {MOST_MEGABYTES} MB, the limit for a report.")


class _Fields:
    """One JSON object. Fields that this release does not know are passed over."""

    def __init__(self, values: object, where: str) -> None:
        if not isinstance(values, dict):
            raise InputError(f"{where}must be an object.")
        self._values: Mapping[str, object] = values
        self._where = where

    def required(self, name: str, kind: type) -> Any:
        if type(value := self._values.get(name)) is not kind:
            raise self._error(name, _TYPE_NAMES[kind])
        return value

    def optional(self, name: str, kind: type) -> Any:
        return self.required(name, kind) if self.has(name) else None

    def has(self, name: str) -> bool:
        return self._values.get(name) is not None

    def day(self, name: str) -> date:
        try:
            return date.fromisoformat(str(self._values.get(name)))
        except ValueError:
            raise self._error(name, "a date in the form YYYY-MM-DD") from None

    def one_of(self, name: str, kind: type[_Kind]) -> _Kind:
        try:
            return kind(self.required(name, str))
        except ValueError:
            raise self._error(name, f"one of {', '.join(kind)}") from None

    def _error(self, name: str, wanted: str) -> InputError:
        return InputError(f"{self._where}{name} must be {wanted}.")


def _finding(fields: _Fields) -> Finding:
    return Finding(
        path=fields.required("path", str),
        line=fields.required("line", int),
        column=fields.required("column", int),
        kind=fields.required("kind", str),
        model_id=fields.optional("model_id", str),
        registry_id=fields.optional("registry_id", str),
        platform=fields.optional("platform", str),
        role=fields.one_of("role", Role),
        severity=fields.one_of("severity", Severity),
        shutdown=fields.day("shutdown") if fields.has("shutdown") else None,
        shutdown_is_earliest=fields.optional("shutdown_is_earliest", bool),
        replacement=fields.optional("replacement", str),
        context=fields.optional("context", str) or "",
        detail=fields.optional("detail", str) or "",
        safety=fields.one_of("safety", Safety) if fields.has("safety") else None,
        source=fields.optional("source", str),
    )
