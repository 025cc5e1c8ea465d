"""Writes one file whole or not at all: the bytes go to a draft, which then takes the file's place."""

import errno
import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from registry.records import record

# /dev/stdout may lead to a real file, which the shell holds open.
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@record
class Permissions:
    """A file's mode, owner, group and extended attributes, which it loses when another file takes its place."""

    status: os.stat_result
    attributes: dict[str, bytes]

    @classmethod
    def read(cls, file: Path) -> "Permissions":
        attributes: dict[str, bytes] = {}
        if sys.platform == "linux":
            with suppress(OSError):
                for name in os.listxattr(file):
                    with suppress(OSError):
                        attributes[name] = os.getxattr(file, name)
        return cls(file.stat(), attributes)

    def give_to(self, file: Path) -> None:
        """Raises OSError if the mode cannot be set. The rest is set as far as we may."""
        if sys.platform != "win32":
            for owner, group in ((-1, self.status.st_gid), (self.status.st_uid, -1)):
                with suppress(OSError):
                    os.chown(file, owner, group)
        if sys.platform == "linux":
            for name, value in self.attributes.items():
                with suppress(OSError):
                    os.setxattr(file, name, value)
        # Some file systems have one mode for all, and refuse to set it.
        if file.stat().st_mode != self.status.st_mode:
            file.chmod(stat.S_IMODE(self.status.st_mode))


def save_output(file: Path, data: bytes) -> None:
    """For a name that the user gave, which may be a pipe or a device. Raises OSError."""
    is_replaceable = file.is_file() and os.access(file, os.W_OK) and os.access(file.resolve().parent, os.W_OK)
    if file.parent in _STREAM_FOLDERS or (file.exists() and not is_replaceable):
        file.write_bytes(data)
        return
    try:
        save_file(file, data)
    except OSError as error:
        if error.errno != errno.EBUSY:  # a single file that is mounted into a container
            raise
        file.write_bytes(data)


def save_file(file: Path, data: bytes) -> None:
    """A link stays a link: the file behind it is what changes. Raises OSError."""
    target = Path(os.path.realpath(file))
    draft = target.with_name(f".modelbump-{os.urandom(6).hex()}")
    try:
        write_draft(draft, data, target)
        put_in_place(draft, target)
    finally:
        _discard(draft)


def write_draft(draft: Path, data: bytes, target: Path) -> None:
    """With the permissions of `target`."""
    old = Permissions.read(target) if target.exists() else None
    # Private until it has the old file's mode, since it may hold secrets.
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600 if old else 0o666)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if old:
        old.give_to(draft)


def put_in_place(draft: Path, target: Path) -> None:
    if sys.platform == "win32" and target.exists() and not os.access(target, os.W_OK):
        target.chmod(stat.S_IWRITE)  # Windows does not replace a read-only file
        try:
            draft.replace(target)
        finally:
            target.chmod(stat.S_IREAD)
    else:
        draft.replace(target)


def remove_folder(folder: Path) -> None:
    """As far as that is possible, and read-only contents too."""
    for parent, folders, files in os.walk(folder):
        # Elsewhere a file's own mode does not matter, and it may be shared with a hard link.
        for path in (Path(parent, name) for name in (*folders, *(files if sys.platform == "win32" else ()))):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


def _discard(draft: Path) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            draft.chmod(stat.S_IWRITE)
        draft.unlink()
