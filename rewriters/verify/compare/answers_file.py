"""The answers that have been paid for: a line of JSON that gives the file's version, and then a line for each."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from registry.user_files.decoding import decode
from registry.user_files.saving import save_file
from rewriters.options import InputError
from rewriters.verify.recordings.exchange import Response
from rewriters.verify.shapes import Json, table

VERSION_KEY = "modelbump_answers"
VERSION = 1
_OWNER_ONLY = 0o600
_HEAD = json.dumps({VERSION_KEY: VERSION}) + "\n"
_NOT_SPACE = re.compile(r"[^\s\ufeff]")

Slot = tuple[str, int]  # a request's digest, and the number of the run


class AnswersFile:
    def __init__(self, recording: Path) -> None:
        """Reads the file beside the recording, if there is one. Raises InputError."""
        named = recording if recording.name not in ("", "..") else recording.resolve()
        self.path = named.parent / f"{named.name}.answers.jsonl"
        self.responses: dict[Slot, Response] = {}
        self.damaged = 0  # the lines that were passed over
        self._content = ""
        self._is_ready = False  # a line can be appended to it as it is
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return
        except OSError as error:
            raise InputError(f"Could not read the saved answers in {self.path}: {error.strerror}.") from None
        self._content = data.decode() if data.isascii() and b"\0" not in data else decode(data).text
        self._read()
        self._is_ready = bool(self._content.strip()) and data == self._content.encode() and data.endswith(b"\n")

    def prepare(self) -> None:
        """Before the first call, so that nothing is paid for which could not be kept. Raises InputError."""
        try:
            os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT, _OWNER_ONLY))
            self.path.chmod(_OWNER_ONLY)
            if not self._is_ready:  # it is new, ends in half a line, or was saved in another encoding
                save_file(self.path, (f"{self._content.strip()}\n" if self._content.strip() else _HEAD).encode())
        except OSError as error:
            raise InputError(f"No model was called, since {self.path} cannot be written: {error.strerror}.") from None
        self._is_ready = True

    def add(self, slot: Slot, model: str, response: Response) -> None:
        """Raises OSError."""
        self.responses[slot] = response
        line = {"request": slot[0], "run": slot[1], "model": model, "seconds": response.seconds, "text": response.text}
        with open(self.path, "ab", opener=lambda path, flags: os.open(path, flags, _OWNER_ONLY)) as stream:
            stream.write(json.dumps(line).encode() + b"\n")
            stream.flush()
            os.fsync(stream.fileno())

    def pass_over(self, slot: Slot) -> None:
        """For a line whose text turns out to be no answer."""
        del self.responses[slot]
        self.damaged += 1

    def _read(self) -> None:
        for index, line in enumerate(_documents(self._content)):
            digest, run, text, seconds = map(line.get, ("request", "run", "text", "seconds"))
            if VERSION_KEY in line:
                if line[VERSION_KEY] != VERSION:
                    raise InputError(f"{self.path} was written by a later ModelBump. Upgrade it, or move the file.")
            elif not index:
                raise InputError(f"{self.path} is where the answers are saved, and holds something else. Move it.")
            elif isinstance(digest, str) and type(run) is int and isinstance(text, str):
                self.responses[digest, run] = Response(200, text, seconds if isinstance(seconds, int | float) else None)
            else:
                self.damaged += 1


def _documents(content: str) -> Iterator[Json]:
    """A line that is not JSON, as a killed run can leave, gives an empty object."""
    decoder, at = json.JSONDecoder(), 0
    while start := _NOT_SPACE.search(content, at):
        try:
            document, at = decoder.raw_decode(content, start.start())
        except (ValueError, RecursionError):
            document, at = None, content.find("\n", start.start()) + 1 or len(content)
        yield table(document)
