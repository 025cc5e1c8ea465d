"""Edits files where they are: all of them or none.

Each file's old and new bytes are first put in a staging folder, so that a full disk stops the run before any file is
replaced. A journal there lets a later run finish or undo one that was killed between two files.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from modelbump_tui.apply.journal import Entry, Staging
from modelbump_tui.apply.killed_write import KilledWriteError, find_while_locked
from modelbump_tui.review.stable_ids import digest_on_disk, file_digest
from modelbump_tui.system import signals
from modelbump_tui.system.locks import only_writer
from registry.user_files import saving
from rewriters.options import InputError
from rewriters.results import Change


def write_changes(root: Path, changes: Sequence[Change]) -> list[str]:
    """Returns notes on what a file could not keep."""
    if not changes:
        return []
    notes: list[str] = []
    with only_writer(root), signals.uninterrupted():
        if killed := find_while_locked(root):
            raise KilledWriteError(killed)
        entries = [
            Entry(number, change.before.path, file_digest(change.before.data), file_digest(change.after.data))
            for number, change in enumerate(changes)
        ]
        with _naming("a temporary folder"):
            staging = Staging.create(root)
        try:
            for entry, change in zip(entries, changes, strict=True):
                with _naming(entry.path):
                    notes += _stage(staging, entry, change)
            _check_unchanged(root, entries)
            with _naming("a temporary file"):
                staging.save_journal(entries)
            _replace_all(staging, entries)
        finally:
            # If a failure could not be undone, the next run has to learn of it as it would of a kill.
            if not (staging.has_journal and staging.is_half_made(entries)):
                staging.remove()
    return notes


def _stage(staging: Staging, entry: Entry, change: Change) -> Iterator[str]:
    target, draft = (staging.root / entry.path).resolve(), staging.new(entry)
    if not os.access(target.parent, os.W_OK):
        raise PermissionError("its folder is read-only")
    saving.write_draft(staging.old(entry), change.before.data, target)
    saving.write_draft(draft, change.after.data, target)
    old, new = target.stat(), draft.stat()
    if old.st_uid != new.st_uid and not os.access(target, os.W_OK):
        raise PermissionError("it belongs to another user")
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        yield f"{entry.path} now has your user or group as its owner: you may not give a file away."
    if old.st_nlink > 1:
        yield f"{entry.path} was a hard link. It is now a file of its own, and its other names were not edited with it."


def _check_unchanged(root: Path, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if digest_on_disk(root / entry.path) != entry.old_digest:
            raise InputError(f"{entry.path} has changed since the scan, so nothing was written. Run the command again.")


def _replace_all(staging: Staging, entries: Sequence[Entry]) -> None:
    name = ""
    try:
        for entry in entries:
            name = entry.path
            staging.move_in(staging.new(entry), entry)
    except BaseException as error:
        edited = [entry for entry in entries if digest_on_disk(staging.root / entry.path) == entry.new_digest]
        stuck = _put_back(staging, edited)
        if isinstance(error, OSError):
            raise _failure(name, error, stuck) from None
        raise


def _put_back(staging: Staging, edited: Sequence[Entry]) -> list[str]:
    """Returns the files that kept their edits."""
    for entry in edited:
        old = staging.old(entry)
        if not old.is_symlink() and digest_on_disk(old) == entry.old_digest:
            with suppress(OSError):
                staging.move_in(old, entry)
    return [entry.path for entry in edited if digest_on_disk(staging.root / entry.path) != entry.old_digest]


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _failure(name, error) from None


def _failure(name: str, error: OSError, stuck: Sequence[str] = ()) -> InputError:
    state = f"These files kept their edits: {', '.join(stuck)}." if stuck else "No file was changed."
    return InputError(f"Could not write {name}: {error.strerror or error}. {state}")
