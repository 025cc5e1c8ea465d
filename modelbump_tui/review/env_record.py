"""The env files that a review has edited in place, kept until the rest of each fix is made.

With the old ID gone, no scan would plan the request changes that go with it. The record holds IDs, and no other text.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, astuple
from pathlib import Path

from modelbump_tui.git.storage import git_dir_at
from modelbump_tui.system.locks import only_writer
from registry.records import record
from registry.user_files.saving import save_file
from rewriters.options import InputError

VERSION = 1


@record
class EnvEdit:
    path: str
    variable: str  # a digest of its name
    old_id: str  # as it was written
    new_id: str  # likewise
    target: str  # the new model, as a choice of target names it


class EnvRecord:
    def __init__(self, root: Path) -> None:
        self.root = root
        git_dir = git_dir_at(root)
        self._file = git_dir / "modelbump" / "env-edits.json" if git_dir else None

    def load(self) -> list[EnvEdit]:
        if self._file is None:
            return []
        try:
            data = json.loads(self._file.read_bytes())
            edits = [EnvEdit(**row) for row in data["edits"]]
            if data["version"] != VERSION or not all(isinstance(part, str) for one in edits for part in astuple(one)):
                raise ValueError("format")
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            raise InputError(
                "A review edited an env file in place, and the record of that is unreadable or from a newer ModelBump. "
                f"Check that your requests suit the model that the file names, and then delete {self._file}"
            ) from None
        return edits

    def update(self, *, add: Iterable[EnvEdit] = (), forget: Iterable[EnvEdit] = ()) -> None:
        """Raises OSError, or InputError if another run is writing."""
        added, forgotten = list(add), set(forget)
        if self._file is None or not (added or forgotten):
            return
        with only_writer(self.root):
            edits = [edit for edit in dict.fromkeys([*self.load(), *added]) if edit not in forgotten]
            if edits:
                self._file.parent.mkdir(exist_ok=True)
                save_file(self._file, json.dumps({"version": VERSION, "edits": list(map(asdict, edits))}).encode())
            else:
                self._file.unlink(missing_ok=True)
