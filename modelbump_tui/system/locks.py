"""Keeps two runs apart. The system holds the lock, so a run that is killed leaves none behind."""

import hashlib
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum, auto
from pathlib import Path

from rewriters.options import InputError

_PATIENCE_SECONDS = 3
_POLL_SECONDS = 0.05


class Lock(Enum):
    HELD = auto()
    BUSY = auto()
    UNAVAILABLE = auto()  # the folder is missing, or its file system has no locks


@contextmanager
def try_lock(folder: Path) -> Iterator[Lock]:
    with ExitStack() as opened:
        try:
            handle = _open(folder)
            opened.callback(os.close, handle)
            lock = Lock.HELD if _take(handle) else Lock.BUSY
        except OSError:
            lock = Lock.UNAVAILABLE
        yield lock


@contextmanager
def only_writer(root: Path) -> Iterator[None]:
    """For changing the files or branches of the project at `root`."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with try_lock(root) as lock:
            if lock is not Lock.BUSY:
                yield
                return
        time.sleep(_POLL_SECONDS)
    raise InputError(f"Another modelbump is changing {root}, so this one changed nothing. Try again when it is done.")


if sys.platform == "win32":
    import msvcrt

    def _open(folder: Path) -> int:
        """Windows cannot lock a folder, so a file stands for it."""
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve(strict=True)))).hexdigest()
        return os.open(Path(tempfile.gettempdir(), f"modelbump-{name[:32]}.lock"), os.O_RDWR | os.O_CREAT)

    def _take(handle: int) -> bool:
        try:
            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _open(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

    def _take(handle: int) -> bool:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True
