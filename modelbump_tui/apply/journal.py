"""The staging folder of an edit in place: each file's old and new bytes, and a journal that lists the files."""

import errno
import json
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from modelbump_tui.git.storage import git_dir_at
from modelbump_tui.review.stable_ids import digest_on_disk
from registry.records import record
from registry.user_files import saving
from rewriters.options import InputError

VERSION = 1
_JOURNAL = "journal.bin"  # the suffix keeps a scan out of the folder


@record
class Entry:
    """A row of the journal."""

    number: int
    path: str
    old_digest: str
    new_digest: str


@record
class Staging:
    root: Path
    folder: Path

    @classmethod
    def create(cls, root: Path) -> "Staging":
        for place in _places(root):
            with suppress(OSError):
                place.mkdir(mode=0o700)
                return cls(root, place)
        return cls(root, Path(tempfile.mkdtemp(prefix="modelbump-")))

    @classmethod
    def left_in(cls, root: Path) -> list["Staging"]:
        return [cls(root, place) for place in _places(root) if place.is_dir() and not place.is_symlink()]

    def old(self, entry: Entry) -> Path:
        return self.folder / f"{entry.number}-old.bin"

    def new(self, entry: Entry) -> Path:
        return self.folder / f"{entry.number}-new.bin"

    @property
    def has_journal(self) -> bool:
        return (self.folder / _JOURNAL).exists()

    def save_journal(self, entries: Sequence[Entry]) -> None:
        journal = {"version": VERSION, "files": list(map(asdict, entries))}
        saving.save_file(self.folder / _JOURNAL, json.dumps(journal).encode())

    def read_journal(self) -> list[Entry]:
        """Without a journal no file was replaced. One that came with the project must not lead out of its files."""
        try:
            entries = _parse(json.loads((self.folder / _JOURNAL).read_bytes()))
            return entries if all(map(self._is_in_project, entries)) else []
        except FileNotFoundError:
            return []
        except (OSError, ValueError, TypeError, LookupError, RuntimeError):
            raise InputError(
                "An earlier `modelbump fix --write` was killed, and its journal is unreadable or from a newer "
                f"ModelBump. Check your files for half a fix, and then delete {self.folder}"
            ) from None

    def was_written(self, entry: Entry) -> bool:
        """If the file has been changed since, the draft tells: it left this folder when it took the file's place."""
        now = digest_on_disk(self.root / entry.path)
        return now == entry.new_digest or (now != entry.old_digest and not self.new(entry).exists())

    def is_half_made(self, entries: Sequence[Entry]) -> bool:
        return 0 < sum(map(self.was_written, entries)) < len(entries)

    def move_in(self, draft: Path, entry: Entry) -> None:
        file = self.root / entry.path
        try:
            saving.put_in_place(draft, file.resolve())
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            saving.save_file(file, draft.read_bytes())
            draft.unlink()

    def remove(self) -> None:
        with suppress(OSError):
            (self.folder / _JOURNAL).unlink()  # first, so that no journal outlasts its drafts
        saving.remove_folder(self.folder)

    def _is_in_project(self, entry: Entry) -> bool:
        root, file = self.root.resolve(), (self.root / entry.path).resolve()
        return file.is_relative_to(root) and ".git" not in map(str.lower, file.relative_to(root).parts)


def _parse(journal: object) -> list[Entry]:
    if isinstance(journal, list):  # as it was written before it had a version
        rows = journal
    elif isinstance(journal, dict) and journal["version"] == VERSION:
        rows = [(row["number"], row["path"], row["old_digest"], row["new_digest"]) for row in journal["files"]]
    else:
        raise ValueError("version")
    return [Entry(int(row[0]), *map(str, row[1:])) for row in rows]


def _places(root: Path) -> list[Path]:
    """The git directory is best: nothing that a killed run leaves there can be committed."""
    git_dir = git_dir_at(root)
    return [*([git_dir / "modelbump-writing"] if git_dir else []), root / ".modelbump-writing"]
