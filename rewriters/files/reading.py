"""Read a chosen file, or say why not."""

import json
import os
import stat
from enum import Enum, auto
from pathlib import Path

from registry.records import record
from rewriters.files.build_output import SAMPLE_BYTES, is_minified
from rewriters.files.listing import FOREIGN_FOLDERS
from rewriters.files.own_reports import is_own_report
from rewriters.files.select import Selection, leads_out
from rewriters.source import Source

_MB = 1024 * 1024
MAX_BYTES = 2 * _MB
_LARGEST_NOTEBOOK = 200 * _MB  # with its outputs
_MOST_SEARCHED = 64 * _MB
NOT_TEXT = "not a text file, or in more than one encoding"
_LFS_POINTER = b"version https://git-lfs"


class Kind(Enum):
    """What is known of a file that was not read."""

    SEARCHABLE = auto()  # its bytes can still be searched for a word
    BUILT = auto()  # likewise, and it is made from other files
    HIDDEN = auto()  # only its name
    STORED = auto()  # only its name, and that files of its sort are mostly data
    LINKED_FOLDER = auto()  # a folder that belongs elsewhere
    CLOSED_FOLDER = auto()  # a folder of the repository that cannot be opened


@record
class Unread:
    path: str
    reason: str
    kind: Kind = Kind.HIDDEN
    group: str = ""  # a missing folder, which is named in place of each of its files

    def content(self, root: Path) -> bytes | None:
        """Its bytes, or None if they are not to be had. With no NULs, a word is found in UTF-16 too."""
        if self.kind not in (Kind.SEARCHABLE, Kind.BUILT):
            return None
        file = root / self.path
        try:
            return file.read_bytes().replace(b"\0", b"") if file.stat().st_size <= _MOST_SEARCHED else None
        except OSError:
            return None


def read(selection: Selection, name: str, whatever_it_is: bool = False) -> Source | Unread | None:
    """None for a file that is gone, a large binary, our own report, and a link to what is read under its own name."""
    if name in selection.stand_ins:
        return selection.stand_ins[name]
    path = os.path.join(selection.root, name)  # noqa: PTH118 (pathlib costs as much as the read itself)
    if selection.is_confined and leads_out(Path(path).parent, selection.root):
        return Unread(name, "behind a link out of the folder")
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode):
            return _not_a_file(selection, name, status.st_mode)
        is_notebook = name.lower().endswith(".ipynb")
        limit = _LARGEST_NOTEBOOK if is_notebook else MAX_BYTES
        if status.st_size > limit and not whatever_it_is:
            with open(path, "rb") as file:  # noqa: PTH123
                return _too_large(Source(name, file.read(SAMPLE_BYTES)), limit)
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            source = Source(name, file.read())
    except (FileNotFoundError, NotADirectoryError):
        return _left_out(selection.root, name) if name in selection.sparse else None
    except OSError as error:
        return Unread(name, f"cannot be read: {error.strerror}")
    if source.is_binary:
        return Unread(name, NOT_TEXT, Kind.SEARCHABLE)
    if is_own_report(source.utf8):
        return None
    if source.data.startswith(_LFS_POINTER):
        return Unread(name, "stored in Git LFS, and not fetched", Kind.STORED)
    if is_notebook and status.st_size > MAX_BYTES and not whatever_it_is and _size_of_cells(source) > MAX_BYTES:
        return Unread(name, f"its source is larger than {MAX_BYTES // _MB} MB", Kind.SEARCHABLE)
    return source


def _too_large(head: Source, limit: int) -> Unread | None:
    if head.is_binary or is_own_report(head.utf8):
        return None
    kind = Kind.BUILT if is_minified(head.path, head.data) else Kind.SEARCHABLE
    return Unread(head.path, f"larger than {limit // _MB} MB", kind)


def _size_of_cells(notebook: Source) -> int:
    try:
        return sum(len("".join(cell.get("source", ""))) for cell in json.loads(notebook.text)["cells"])
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return len(notebook.data)


def _left_out(root: Path, name: str) -> Unread:
    folders = (name[: end + 1] for end, letter in enumerate(name) if letter == "/")
    missing = next((folder for folder in folders if not os.path.lexists(root / folder)), "")
    return Unread(name, "outside the sparse checkout", group=missing)


def _not_a_file(selection: Selection, name: str, mode: int) -> Unread | None:
    if name.rpartition("/")[2] in FOREIGN_FOLDERS:
        return None
    if stat.S_ISDIR(mode):
        is_empty = not any((selection.root / name).iterdir())
        return Unread(name, "a submodule that is not checked out", Kind.LINKED_FOLDER) if is_empty else None
    if not stat.S_ISLNK(mode):
        return Unread(name, "not a regular file")
    # What a link leads to outside the repository is never opened: it could be any file of this machine.
    target = Path(os.path.realpath(selection.root / name))
    if not os.path.exists(target):  # noqa: PTH110 (it never raises)
        return Unread(name, "a link to something that is not there")
    if not target.is_relative_to(selection.root):
        return Unread(name, "a link out of the repository", Kind.LINKED_FOLDER if target.is_dir() else Kind.HIDDEN)
    if not target.is_file() or target.relative_to(selection.root).as_posix() in selection.paths:
        return None
    return Unread(name, "a link to a file that is not scanned", Kind.SEARCHABLE)
