"""Edits files where they are: all of them or none.

Each file's old and new bytes are first put in a staging folder, so that a full disk stops the run before any file is
replaced. A journal there lets the next run undo one that was killed between two files.
"""

import errno
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path

from modelbump_tui.review.stable_ids import file_digest
from modelbump_tui.system import signals
from modelbump_tui.system.locks import only_writer
from registry.user_files import saving
from rewriters.files.listing import git_output
from rewriters.options import InputError
from rewriters.results import Change

# The suffix keeps a scan out of the staging folder.
_JOURNAL, _OLD, _NEW = "journal.bin", "{}-old.bin", "{}-new.bin"


@dataclass(frozen=True)
class _Entry:
    """A row of the journal."""

    number: int
    path: str
    old_digest: str
    new_digest: str


def write_changes(root: Path, changes: Sequence[Change]) -> list[str]:
    """Returns notes on what a file could not keep."""
    if not changes:
        return []
    with only_writer(root), signals.uninterrupted():
        notes = _undo_killed_run(root)
        entries = [
            _Entry(number, change.before.path, file_digest(change.before.data), file_digest(change.after.data))
            for number, change in enumerate(changes)
        ]
        with _naming("a temporary folder"):
            staging = _make_staging(root)
        try:
            for entry, change in zip(entries, changes, strict=True):
                with _naming(entry.path):
                    notes += _stage(root, staging, entry, change)
            with _naming("a temporary file"):
                saving.save_file(staging / _JOURNAL, json.dumps(list(map(astuple, entries))).encode())
            _replace_all(root, staging, entries)
        finally:
            saving.remove_folder(staging)
    return notes


def undo_killed_run(root: Path) -> list[str]:
    """Call before the scan, which would take half a fix for the user's own code. Returns notes."""
    with only_writer(root), signals.uninterrupted():
        return _undo_killed_run(root)


def _undo_killed_run(root: Path) -> list[str]:
    notes = []
    for staging in _staging_places(root):
        if staging.is_symlink() or not staging.is_dir():
            continue
        entries = _read_journal(root, staging)
        now = {entry: _digest_on_disk(root / entry.path) for entry in entries}
        edited = [entry for entry in entries if now[entry] == entry.new_digest]
        if 0 < len(edited) < len(entries):
            is_as_left = all(now[entry] in (entry.old_digest, entry.new_digest) for entry in entries)
            stuck = _put_back(root, staging, edited) if is_as_left else [entry.path for entry in edited]
            state = f"Check these files, which kept their edits: {', '.join(stuck)}." if stuck else "It was undone."
            notes.append(f"An earlier run was killed while it was writing. {state}")
        saving.remove_folder(staging)
    return notes


def _read_journal(root: Path, staging: Path) -> list[_Entry]:
    """Without a journal no file was replaced. One that came with the project must not lead out of it."""
    try:
        entries = [_Entry(int(row[0]), *map(str, row[1:])) for row in json.loads((staging / _JOURNAL).read_bytes())]
        is_inside = all((root / entry.path).resolve().is_relative_to(root.resolve()) for entry in entries)
    except (OSError, ValueError, TypeError, LookupError, RuntimeError):
        return []
    return entries if is_inside else []


def _staging_places(root: Path) -> list[Path]:
    """The git directory is best: nothing that a killed run leaves there can be committed."""
    git_dir = git_output(root, "rev-parse", "--absolute-git-dir") if (root / ".git").exists() else None
    inside_git = [Path(os.fsdecode(git_dir.removesuffix(b"\n")), "modelbump-writing")] if git_dir else []
    return [*inside_git, root / ".modelbump-writing"]


def _make_staging(root: Path) -> Path:
    for place in _staging_places(root):
        with suppress(OSError):
            place.mkdir(mode=0o700)
            return place
    return Path(tempfile.mkdtemp(prefix="modelbump-"))


def _stage(root: Path, staging: Path, entry: _Entry, change: Change) -> Iterator[str]:
    target, draft = (root / entry.path).resolve(), staging / _NEW.format(entry.number)
    if not os.access(target.parent, os.W_OK):
        raise PermissionError("its folder is read-only")
    saving.write_draft(staging / _OLD.format(entry.number), change.before.data, target)
    saving.write_draft(draft, change.after.data, target)
    old, new = target.stat(), draft.stat()
    if old.st_uid != new.st_uid and not os.access(target, os.W_OK):
        raise PermissionError("it belongs to another user")
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        yield f"{entry.path} now has your user or group as its owner: you may not give a file away."
    if old.st_nlink > 1:
        yield f"{entry.path} was a hard link. It is now a file of its own, and its other names were not edited with it."


def _replace_all(root: Path, staging: Path, entries: Sequence[_Entry]) -> None:
    for entry in entries:
        if _digest_on_disk(root / entry.path) != entry.old_digest:
            raise InputError(f"{entry.path} has changed since the scan, so nothing was written. Run the command again.")
    name = ""
    try:
        for entry in entries:
            name = entry.path
            _move(staging / _NEW.format(entry.number), root / name)
    except BaseException as error:
        edited = [entry for entry in entries if _digest_on_disk(root / entry.path) == entry.new_digest]
        stuck = _put_back(root, staging, edited)
        if isinstance(error, OSError):
            raise _failure(name, error, stuck) from None
        raise


def _put_back(root: Path, staging: Path, edited: Sequence[_Entry]) -> list[str]:
    """Returns the files that kept their edits."""
    for entry in edited:
        old = staging / _OLD.format(entry.number)
        if not old.is_symlink() and _digest_on_disk(old) == entry.old_digest:
            with suppress(OSError):
                _move(old, root / entry.path)
    return [entry.path for entry in edited if _digest_on_disk(root / entry.path) != entry.old_digest]


def _move(draft: Path, file: Path) -> None:
    try:
        saving.put_in_place(draft, file.resolve())
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        saving.save_file(file, draft.read_bytes())


def _digest_on_disk(file: Path) -> str | None:
    try:
        return file_digest(file.read_bytes()) if file.is_file() else None
    except OSError:
        return None


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _failure(name, error) from None


def _failure(name: str, error: OSError, stuck: Sequence[str] = ()) -> InputError:
    state = f"These files kept their edits: {', '.join(stuck)}." if stuck else "No file was changed."
    return InputError(f"Could not write {name}: {error.strerror or error}. {state}")
