"""Streams a repository's commits and their patches, without running anything that its config names."""

import os
import re
import subprocess
import tempfile
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import IO

from rewriters.files.reading import MAX_BYTES
from rewriters.options import InputError

_SETTINGS = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    f"core.bigFileThreshold={MAX_BYTES}",
    "log.showSignature=false",
    "log.showRoot=false",  # a first commit removes nothing, and a shallow clone's is the whole tree
    "log.follow=false",
    "diff.relative=false",
    "diff.orderFile=/dev/null",  # git knows this name on Windows too
)
# A partial clone would otherwise fetch what it lacks, through a program that its config can name.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_NOT_INHERITED = frozenset(["GIT_DIR", "GIT_WORK_TREE", "GIT_DIFF_OPTS", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS"])
# The message is indented, so that none of its lines can pass for the start of a record.
_FORMAT = "%x01%H %as %an <%ae>%n%w(0,1,1)%B"
_LOG = (
    *("log", "--reverse", "--date-order", "--encoding=UTF-8", f"--format={_FORMAT}", "--no-notes", "--no-color"),
    *("--patch", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--submodule=short", "--full-index"),
    *("--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers", "--find-renames", "-l1000"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--full-history", "--sparse"),
)
# Large files that hold no code. Leaving them out saves git the diff, and a partial clone may not have them at all.
_BULK = "png|jpg|jpeg|gif|webp|svg|pdf|mp3|mp4|mov|wav|webm|zip|gz|jar|wasm|ttf|db|csv|lock|map|min.js"
_PATHS = (
    ":/",
    *(f":(top,exclude,icase)*.{suffix}" for suffix in _BULK.split("|")),
    *(f":(top,exclude)*{name}" for name in ("-lock.json", "-lock.yaml", "node_modules/*")),
)
_RECORD_START = re.compile(rb"\n(?:\x01|diff --git )")
_CHUNK_BYTES = 1 << 18
_CHUNKS_AHEAD = 64
_RECORD_BYTES = 3 * MAX_BYTES
_LOOK_BACK = len(b"\ndiff --git ")


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder.")
        reply = self._ask("rev-parse", "--is-shallow-repository", "--absolute-git-dir")
        if reply.returncode:
            if b"not a git repository" in reply.stderr:
                raise InputError(f"{folder} is not a git repository. Name a folder that is in one.")
            raise InputError(f"{folder}: git cannot read it: {_reason(reply.stderr)}")
        shallow, _, git_folder = os.fsdecode(reply.stdout).removesuffix("\n").partition("\n")
        self.is_shallow = shallow == "true"
        top = os.fsdecode(self._ask("rev-parse", "--show-toplevel").stdout).removesuffix("\n")
        home = Path(top or git_folder)
        self.name = (home.parent if home.name == ".git" else home).name.removesuffix(".git")

    def records(self, rev: str | None, since: date | None) -> Generator[bytes, None, None]:
        """Oldest first: a commit's heading, which starts with byte 1, then one record for each file that it changes."""
        revisions = self._revisions(rev)
        # A day early, as the day of a commit depends on its time zone.
        age = [f"--max-age={max((since - date(1970, 1, 2)).days, 0) * 86_400}"] if since else []
        with tempfile.TemporaryFile() as errors:
            with self._running(*_LOG, *age, *revisions, "--", *_PATHS, errors=errors) as process:
                assert process.stdout
                yield from _split(process.stdout)
                status = process.wait()
            if status:
                errors.seek(max(errors.tell() - 2000, 0))
                raise InputError(
                    f"{self.folder}: git could not read the history: {_reason(errors.read())} "
                    "If this is a partial clone, make a full one."
                )

    @contextmanager
    def blobs(self) -> Iterator["Blobs"]:
        with self._running("cat-file", "--batch", errors=subprocess.DEVNULL) as process:
            yield Blobs(process)

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return self._ask("merge-base", "--is-ancestor", earlier, later).returncode == 0

    def _revisions(self, rev: str | None) -> list[str]:
        """Object names only, so that nothing the user typed reaches the log command."""
        if rev is None:
            head = self._ask("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
            if head.returncode:
                raise InputError(f"{self.folder} has no commits yet, so there is no history to read.")
            return head.stdout.decode().split()
        if rev and not rev.startswith("-") and "\0" not in rev:
            reply = self._ask("rev-parse", rev, "--")
            names = reply.stdout.decode(errors="replace").split()[:-1]
            if names and not reply.returncode and all(map(self._is_commit, names)):
                return names
        raise InputError(f"{self.folder}: {rev!r} is not a revision or range here. Try one such as v1.0..HEAD.")

    def _is_commit(self, name: str) -> bool:
        found = re.fullmatch(r"\^?([0-9a-f]{40,64})", name)
        return found is not None and self._ask("cat-file", "-e", f"{found[1]}^{{commit}}").returncode == 0

    def _ask(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        with self._running(*arguments, errors=subprocess.PIPE) as process:
            output, complaint = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, output, complaint)

    @contextmanager
    def _running(self, *arguments: str, errors: int | IO[bytes]) -> Iterator[subprocess.Popen[bytes]]:
        command = ["git", "--no-pager", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
        environment = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED} | _ENVIRONMENT
        try:
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
            )
        except FileNotFoundError:
            raise InputError("git is not installed, or not on PATH. Install it to read a history.") from None
        except OSError as error:
            raise InputError(f"{self.folder}: could not run git: {error.strerror or error}.") from None
        with process:
            try:
                yield process
            finally:
                process.kill()


class Blobs:
    """The contents of files, from one git process."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._questions, self._answers = process.stdin, process.stdout

    def read(self, name: str) -> bytes:
        """Empty for the side of a diff that does not exist."""
        if not name.strip("0"):
            return b""
        try:
            os.write(self._questions.fileno(), name.encode() + b"\n")
            size = int(self._answers.readline().split()[2])
        except (OSError, IndexError):
            raise InputError(f"git could not read the object {name}. Run git fsck to check the repository.") from None
        return self._answers.read(size + 1)[:-1]


def _read_ahead(stream: IO[bytes]) -> Iterator[bytes]:
    """A pipe holds too little for git to keep working while a file is parsed."""
    reader = ThreadPoolExecutor(1)
    try:
        reads = deque(reader.submit(stream.read, _CHUNK_BYTES) for _ in range(_CHUNKS_AHEAD))
        while chunk := reads.popleft().result():
            reads.append(reader.submit(stream.read, _CHUNK_BYTES))
            yield chunk
    finally:
        reader.shutdown(wait=False, cancel_futures=True)


def _split(stream: IO[bytes]) -> Iterator[bytes]:
    pending = b""
    for chunk in _read_ahead(stream):
        searched = max(len(pending) - _LOOK_BACK, 0)
        pending += chunk
        start = 0
        for match in _RECORD_START.finditer(pending, searched):
            yield pending[start : match.start() + 1]
            start = match.start() + 1
        pending = pending[start:]
        if len(pending) > _RECORD_BYTES:
            pending = pending[: _RECORD_BYTES - _LOOK_BACK] + pending[-_LOOK_BACK:]
    if pending:
        yield pending


def _reason(complaint: bytes) -> str:
    lines = complaint.decode(errors="replace").splitlines() or ["it gave no reason"]
    line = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
    return line.removeprefix("fatal: ").rstrip(".") + "."
