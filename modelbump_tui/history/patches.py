"""Turns git's records into commits, keeping only the files whose changed lines may name a model."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date

from rewriters.files.build_output import BUILD_FOLDERS
from rewriters.files.kinds import is_test, record_kind
from rewriters.files.listing import FOREIGN_FOLDERS
from rewriters.files.select import NEITHER_CODE_NOR_CONFIG

_HEADING = re.compile(rb"^index (\w+)\.\.(\w+).*\n--- (.*?)\t?\n\+\+\+ (.*?)\t?\n", re.M)
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n", re.M)
_MESSAGE_BYTES = 20_000
_COMMIT_BYTES = 64 << 20


@dataclass(frozen=True)
class Hunk:
    old_lines: range
    new_lines: range
    removed: bytes
    added: bytes


@dataclass(frozen=True)
class Patch:
    old_path: str
    new_path: str
    old_blob: str
    new_blob: str
    hunks: tuple[Hunk, ...]


@dataclass
class Commit:
    id: str
    day: date | None  # None when the commit's own date is broken
    author: str
    message: str
    patches: list[Patch] = field(default_factory=list)


def read_commits(records: Iterable[bytes], may_name_a_model: Callable[[bytes], bool]) -> Iterator[Commit]:
    commit, kept = None, 0
    for record in records:
        if record.startswith(b"\x01"):
            if commit:
                yield commit
            commit, kept = _commit(record), 0
        elif commit and kept < _COMMIT_BYTES and (heading := _HEADING.search(record, 0, 20_000)):
            old, new = _path(heading[3]), _path(heading[4])
            if _is_live_code(new or old) and may_name_a_model(record):
                hunks = tuple(_hunks(record, heading.end()))
                commit.patches.append(Patch(old or new, new or old, heading[1].decode(), heading[2].decode(), hunks))
                kept += len(record)
    if commit:
        yield commit


def _commit(record: bytes) -> Commit:
    first, _, rest = record[1:].partition(b"\n")
    name, day, author = first.decode(errors="replace").split(" ", 2)
    if len(rest) > _MESSAGE_BYTES:  # the trailers are at the end
        rest = rest[: _MESSAGE_BYTES - 2000] + b"\n" + rest[-2000:]
    message = rest.decode(errors="replace").replace("\n ", "\n").strip()
    try:
        return Commit(name, date.fromisoformat(day), author, message)
    except ValueError:
        return Commit(name, None, author, message)


def _path(raw: bytes) -> str:
    if raw.startswith(b'"'):
        raw = codecs.decode(raw[1:-1], "unicode_escape").encode("latin-1")
    return "" if raw == b"/dev/null" else raw[2:].decode(errors="replace")


def _is_live_code(path: str) -> bool:
    *folders, name = path.split("/")
    is_foreign = not (FOREIGN_FOLDERS | BUILD_FOLDERS).isdisjoint(folders)
    is_skipped = is_foreign or NEITHER_CODE_NOR_CONFIG.search(name.lower())
    return not (is_skipped or is_test(path) or record_kind(path))


def _hunks(record: bytes, start: int) -> Iterator[Hunk]:
    heads = list(_HUNK.finditer(record, start))
    for head, end in zip(heads, [*(later.start() for later in heads[1:]), len(record)], strict=False):
        old, old_count, new, new_count = (int(number or 1) for number in head.groups())
        removed, _, added = record[head.end() - 1 : end].partition(b"\n+")
        yield Hunk(
            range(old, old + old_count),
            range(new, new + new_count),
            removed.replace(b"\n-", b"\n"),
            added.replace(b"\n+", b"\n"),
        )
