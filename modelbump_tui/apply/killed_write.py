"""An edit in place that was killed between two files: how to see it, and how to finish or undo it."""

from collections.abc import Iterator
from pathlib import Path

from modelbump_tui.apply.journal import Entry, Staging
from modelbump_tui.review.stable_ids import digest_on_disk
from modelbump_tui.system import signals
from modelbump_tui.system.locks import only_writer
from registry.records import record
from registry.user_files import saving
from rewriters.diagnostics import some
from rewriters.options import InputError

WHAT_HAPPENED = "An earlier `modelbump fix --write` was killed half way, so the code may be broken."
_MOST_NAMED = 50


@record
class KilledWrite:
    staging: Staging
    written: tuple[Entry, ...]
    unwritten: tuple[Entry, ...]
    changed: tuple[Entry, ...]  # those of either kind that somebody has changed since

    def file_lists(self, most: int = _MOST_NAMED) -> Iterator[str]:
        lists = {"Written": self.written, "Not written": self.unwritten, "Changed since": self.changed}
        for title, entries in lists.items():
            if entries:
                yield f"{title}: {some((entry.path for entry in entries), most)}."

    @property
    def warning(self) -> str:
        root = self.staging.root
        where = "" if Path.cwd().is_relative_to(root) else f" in {root}"
        remedy = f"Run `modelbump fix --recover finish`{where} to write the rest, or `--recover undo` to take it back."
        return " ".join([WHAT_HAPPENED, *self.file_lists(), remedy])


class KilledWriteError(InputError):
    """No fix can be planned on top of half a fix."""

    def __init__(self, killed: KilledWrite) -> None:
        super().__init__(killed.warning)
        self.killed = killed


def find_killed_write(root: Path, *, tidy: bool = True) -> KilledWrite | None:
    """With `tidy`, it also removes what is left of a run that is wholly made or wholly undone."""
    if not Staging.left_in(root):
        return None
    with only_writer(root):  # a run that is still writing has not been killed
        return find_while_locked(root, tidy=tidy)


def find_while_locked(root: Path, *, tidy: bool = True) -> KilledWrite | None:
    for staging in Staging.left_in(root):
        entries = staging.read_journal()
        if staging.is_half_made(entries):
            return KilledWrite(
                staging,
                written=tuple(entry for entry in entries if staging.was_written(entry)),
                unwritten=tuple(entry for entry in entries if not staging.was_written(entry)),
                changed=tuple(entry for entry in entries if _has_changed(root, entry)),
            )
        if tidy:
            staging.remove()
    return None


def refuse_killed_write(root: Path) -> None:
    """Call before a scan for fixes, which would take half a fix for the user's own code."""
    if killed := find_killed_write(root):
        raise KilledWriteError(killed)


def recover(root: Path, *, finish: bool) -> str | None:
    """Finishes or undoes a killed run, if there is one, and says what was done. What has changed since stays."""
    with only_writer(root), signals.uninterrupted():
        killed = find_while_locked(root)
        if killed is None:
            return None
        due = killed.unwritten if finish else killed.written
        changed = set(killed.changed)
        replaced = [entry for entry in due if entry not in changed]
        for entry in replaced:
            _replace(killed.staging, entry, finish=finish)
        killed.staging.remove()
    sentences = [f"The killed run was {'finished' if finish else 'undone'}."]
    if replaced:
        sentences.append(f"{'Written' if finish else 'Put back'}: {some((one.path for one in replaced), _MOST_NAMED)}.")
    if left := [entry.path for entry in due if entry in changed]:
        state = "may lack their edits" if finish else "may still hold their edits"
        sentences.append(f"Check these files, which you have changed since and {state}: {some(left, _MOST_NAMED)}.")
    return " ".join(sentences)


def _has_changed(root: Path, entry: Entry) -> bool:
    return digest_on_disk(root / entry.path) not in (entry.old_digest, entry.new_digest)


def _replace(staging: Staging, entry: Entry, *, finish: bool) -> None:
    old, new, file = staging.old(entry), staging.new(entry), staging.root / entry.path
    incoming, outgoing, digest = (new, old, entry.new_digest) if finish else (old, new, entry.old_digest)
    if incoming.is_symlink() or digest_on_disk(incoming) != digest:
        raise InputError(f"The copy of {entry.path} is lost. Mend the files by hand, and then delete {staging.folder}")
    try:
        # With a copy of what it replaces, this can be killed as well, and then go either way.
        outgoing.unlink(missing_ok=True)
        saving.write_draft(outgoing, file.read_bytes(), file)
        saving.Permissions.read(file).give_to(incoming)
        staging.move_in(incoming, entry)
    except OSError as error:
        raise InputError(f"Could not write {entry.path}: {error.strerror}. Put that right and try again.") from None
