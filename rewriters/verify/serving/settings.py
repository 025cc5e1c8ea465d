"""What a program would be given without us: the user's environment, and the `.env` files that it may load."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from registry.records import record
from registry.user_files.decoding import decode
from registry.wire import bundled_wire

_FILES = (".env", ".env.local")  # a later one wins
_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]*)""", re.MULTILINE)
_SHORTEST_SECRET = 16


@record
class Settings:
    environment: Mapping[str, str]
    in_files: Mapping[str, str]
    packages: Collection[str]  # those of the redirects' that the project uses

    def get(self, name: str) -> str:
        """The environment wins, as it does for the libraries that load such files."""
        return self.environment.get(name) or self.in_files.get(name, "")

    @property
    def keys(self) -> list[tuple[str, str]]:
        """The variables that hold a provider's key, each with its value."""
        known = bundled_wire().keys
        named = (*known.always, *known.if_set)
        given = (*self.environment.items(), *self.in_files.items())
        return [(name, value) for name, value in given if value and (name in named or re.fullmatch(known.shape, value))]

    @property
    def secrets(self) -> list[str]:
        return [value for _, value in self.keys if len(value) >= _SHORTEST_SECRET]


def read_env_files(folder: Path) -> dict[str, str]:
    """Keys and addresses are single words, so no more of the format is read."""
    found: dict[str, str] = {}
    for file in (folder / name for name in _FILES):
        with suppress(OSError):
            if file.is_file():
                found.update(_ASSIGNMENT.findall(decode(file.read_bytes()).text))
    return found
