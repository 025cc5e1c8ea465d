"""Our own recording: a line of JSON that gives its version, and then a line for each request."""

import json
import os
import re
from pathlib import Path
from typing import IO, Self

from registry.wire import bundled_wire
from rewriters.verify.recordings.exchange import Response
from rewriters.verify.wire import Call

VERSION_KEY = "modelbump_recording"
VERSION = 1
_OWNER_ONLY = 0o600
_LEFT_OUT = "(left out)"


class Recorder:
    """Writes each request as it comes, so that a run which is cut short keeps them.

    An earlier recording in the same file stays until there is a request to put in its place.
    """

    def __init__(self, file: Path, secrets: list[str]) -> None:
        """`secrets` are texts that must not be written, wherever in a body they stand."""
        self.count = 0
        self.error = ""
        self._file = file
        self._stream: IO[str] | None = None
        shapes = [rf"(?<![\w-]){bundled_wire().keys.shape}", *map(re.escape, secrets)]
        self._secret = re.compile("|".join(shapes))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._stream and not self.error:
            self._stream.close()

    def add(self, call: Call, response: Response | None = None) -> None:
        if self.error or call.body is None:
            return
        line: dict[str, object] = {"url": call.url, "headers": call.headers, "body": call.body}
        if response:
            line["response"] = vars(response)
        try:
            self._stream = self._stream or self._open()
            self._stream.write(json.dumps(self._without_secrets(line)) + "\n")
            self._stream.flush()
            self.count += 1
        except OSError as error:
            self.error = f"The recording in {self._file} stops after {self.count} requests: {error.strerror}."

    def _open(self) -> IO[str]:
        descriptor = os.open(self._file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, _OWNER_ONLY)
        if self._file.is_file():
            self._file.chmod(_OWNER_ONLY)  # it may have been there, and open to others
        stream = os.fdopen(descriptor, "w", encoding="ascii", newline="\n")
        stream.write(json.dumps({VERSION_KEY: VERSION}) + "\n")
        return stream

    def _without_secrets(self, value: object, key: str = "") -> object:
        if isinstance(value, dict):
            return {name: self._without_secrets(one, name) for name, one in value.items()}
        if isinstance(value, list):
            return [self._without_secrets(one) for one in value]
        if isinstance(value, str):
            return _LEFT_OUT if key.lower() in bundled_wire().secret_fields else self._secret.sub(_LEFT_OUT, value)
        return value
