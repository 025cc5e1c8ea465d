"""Read the files of recorded requests."""

import binascii
import json
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from registry.user_files.decoding import decode
from rewriters.options import InputError
from rewriters.verify.recordings.exchange import Exchange
from rewriters.verify.recordings.formats import NotARecordingError, exchanges_in

LARGEST_MEGABYTES = 100
_LARGEST = LARGEST_MEGABYTES * 2**20
_JSON_SUFFIXES = (".json", ".jsonl", ".har")
_SUFFIXES = (".yaml", ".yml", *_JSON_SUFFIXES)
_YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_recordings(path: Path) -> list[Exchange]:
    """The requests to models in a file, or in the recordings under a folder. Raises InputError."""
    if not path.is_dir():
        return _read(path)
    found: list[Exchange] = []
    for file in sorted(one for one in path.rglob("*") if one.suffix.lower() in _SUFFIXES and one.is_file()):
        try:
            found += _read(file)
        except NotARecordingError:
            continue
    return found


def _read(file: Path) -> list[Exchange]:
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"Could not read {file}: {error.strerror}.") from None
    if len(data) > _LARGEST:
        raise InputError(f"{file} is larger than {LARGEST_MEGABYTES} MB, the limit for a recording. Split it.")
    try:
        found = exchanges_in(_documents(decode(data).text.lstrip("\ufeff"), file), file)
        return _without_retries([one for one in found if one])
    except RecursionError:
        raise InputError(f"{file} is nested too deeply to be a recording.") from None
    except (binascii.Error, zlib.error, ValueError) as error:
        raise InputError(f"{file} has a request or a reply that cannot be decoded: {error}.") from None


def _documents(content: str, file: Path) -> list[Any]:
    """The one document of a JSON or YAML file, or one for each line of JSON Lines."""
    is_named_json = file.suffix.lower() in _JSON_SUFFIXES and bool(content.strip())
    if not is_named_json and not content.lstrip().startswith(("{", "[")):
        try:
            return [yaml.load(content, _YAML_LOADER)]
        except yaml.YAMLError as error:
            raise InputError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from None
    decoder, documents, at = json.JSONDecoder(), [], 0
    try:
        while (at := _after_space(content, at)) < len(content):
            document, at = decoder.raw_decode(content, at)
            documents.append(document)
    except json.JSONDecodeError as error:
        why = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"{file}:{error.lineno}: this is not valid JSON: {why}.") from None
    return documents


def _after_space(content: str, at: int) -> int:
    while at < len(content) and (content[at].isspace() or content[at] == "\ufeff"):
        at += 1
    return at


def _without_retries(exchanges: list[Exchange]) -> list[Exchange]:
    """A request that was sent again counts once, with its last answer."""
    kept: list[Exchange] = []
    for one in exchanges:
        if one.call.is_retry and kept and kept[-1].call.body == one.call.body:
            kept.pop()
        kept.append(replace(one, call=replace(one.call, is_retry=False)))
    return kept
