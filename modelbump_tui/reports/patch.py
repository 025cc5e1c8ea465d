"""Changes as a patch for `git apply`, byte for byte."""

import base64
import difflib
import io
import os
import zlib
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate

from modelbump_tui.git.files import blob_id
from modelbump_tui.git.storage import Storage, read_storage
from rewriters.diagnostics import Location
from rewriters.masking.masks import secrets_in
from rewriters.results import Change, Fix, Plan
from rewriters.source import Source

_BYTES_PER_BINARY_LINE = 52
_BINARY_LINE_LENGTHS = b" ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_ESCAPES = {
    **{code: b"\\%03o" % code for code in (*range(0x20), *range(0x7F, 0x100))},
    **{ord(char): b"\\" + letter.encode() for char, letter in zip('\t\n\r"\\', 'tnr"\\', strict=True)},
}


def plan_patch(plan: Plan, fixes: Iterable[Fix]) -> bytes:
    changes = plan.changes(fixes)
    return patch(changes, _storage(plan, changes), plan.new_files)


def secrets_in_patch(plan: Plan, fixes: Iterable[Fix]) -> list[Location]:
    """The lines of `plan_patch` that hold a secret, numbered as in the files on disk."""
    changes = [change for change in plan.changes(fixes) if secrets_in(change.before, 0, len(change.before.utf8))]
    storage = _storage(plan, changes)
    return sorted({Location(one.before.path, line) for one in changes for line in _secret_lines(one, storage)})


def _secret_lines(change: Change, storage: Storage) -> Iterator[int]:
    """A secret that an edit copies from elsewhere in the file is given the line where the copy goes in."""
    before, after = change.before, change.after
    if b"\0" in before.data and before.path not in storage.kept_as_utf8:  # a binary patch holds the whole file
        yield from _lines_with_secrets(before, 0, len(before.utf8))
        return
    old, new = _lines(before.utf8), _lines(after.utf8)
    old_at, new_at = (list(accumulate(map(len, lines), initial=0)) for lines in (old, new))
    for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes():
        for _, old_start, old_end, new_start, new_end in hunk:
            if lines := _lines_with_secrets(before, old_at[old_start], old_at[old_end]):
                yield from lines
            elif secrets_in(after, new_at[new_start], new_at[new_end]):
                yield before.line(old_at[old_start])


def _lines_with_secrets(source: Source, start: int, end: int) -> list[int]:
    return [source.line(offset) for offset, _ in secrets_in(source, start, end)]


def _storage(plan: Plan, changes: Iterable[Change]) -> Storage:
    # git may store these in another encoding; UTF-8 files need no questions, and so no git.
    recoded = [change.before.path for change in changes if change.before.encoding != "utf-8"]
    return read_storage(plan.root, recoded) if recoded else Storage()


def patch(changes: Iterable[Change], storage: Storage, new_files: Container[str] = ()) -> bytes:
    ordered = sorted(changes, key=lambda change: change.before.path)
    return b"".join(
        line for change in ordered for line in _file_patch(change, storage, change.before.path in new_files)
    )


def _file_patch(change: Change, storage: Storage, is_new: bool) -> Iterator[bytes]:
    path, before, after = change.before.path, change.before.data, change.after.data
    if path in storage.kept_as_utf8:
        before, after = change.before.utf8, change.after.utf8
    if before == after:
        return
    old_name, new_name = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    yield b"diff --git %s %s\n" % (old_name, new_name)
    if is_new:
        old_name = b"/dev/null"
        yield b"new file mode 100644\n"
    if b"\0" in before:  # UTF-16 and UTF-32 have no lines that git can see
        ids = f"{blob_id(before, storage.algorithm)}..{blob_id(after, storage.algorithm)}"
        yield b"index %s\nGIT binary patch\n" % ids.encode()
        yield from _binary_hunk(after)
        yield from _binary_hunk(before)
        return
    end = b"\t" if " " in path else b""  # tells patch(1) where a name with spaces ends
    for line in difflib.diff_bytes(difflib.unified_diff, _lines(before), _lines(after), old_name + end, new_name + end):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _lines(data: bytes) -> list[bytes]:
    """As git counts them: a lone carriage return ends nothing."""
    return io.BytesIO(data).readlines()


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = b"".join(_ESCAPES.get(code, bytes([code])) for code in name)
    return name if escaped == name else b'"%s"' % escaped


def _binary_hunk(data: bytes) -> Iterator[bytes]:
    yield b"literal %d\n" % len(data)
    packed = zlib.compress(data)
    for start in range(0, len(packed), _BYTES_PER_BINARY_LINE):
        piece = packed[start : start + _BYTES_PER_BINARY_LINE]
        yield b"%c%s\n" % (_BINARY_LINE_LENGTHS[len(piece)], base64.b85encode(piece, pad=True))
    yield b"\n"
