"""An unfinished review, as a file under the work tree's git directory."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import field
from datetime import date
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any, ClassVar

from modelbump_tui.review.stable_ids import is_bookmark
from modelbump_tui.system.locks import Lock, try_lock
from registry.records import record
from registry.user_files.saving import save_file
from rewriters.options import InputError

VERSION = 1
_NAME = re.compile(r"review(?:-\d+)?\.json")

# A reason, `whole_file` and any last day. A release that knows no last day refuses the file, and so cannot drop one.
SavedIgnore = tuple[str, bool] | tuple[str, bool, str]


@record
class SavedReview:
    decisions: Mapping[str, str] = field(default_factory=dict)  # a fix's bookmark to "accepted" or "skipped"
    targets: Mapping[str, str] = field(default_factory=dict)  # a finding's bookmark to a model ID
    ignores: Mapping[str, SavedIgnore] = field(default_factory=dict)  # by a finding's bookmark
    adopted: Mapping[str, str] = field(default_factory=dict)  # a file edited during the review to its digest
    files: Mapping[str, str] = field(default_factory=dict)  # a bookmarked file to its digest
    has_extras: bool = False  # whether the optional edits had been offered
    left_out: tuple[str, ...] = ()  # the files edited during the review that it cannot commit; may be absent
    in_use: tuple[str, ...] = ()  # the bookmarks of the findings that were marked as in use; may be absent
    answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by a finding's bookmark; may be absent

    def __bool__(self) -> bool:
        return any((self.decisions, self.targets, self.ignores, self.adopted, self.left_out, self.in_use, self.answers))


class ReviewFile:
    """Each open review has a file to itself. It also takes over those of reviews that have ended."""

    _claims: ClassVar = ExitStack()

    def __init__(self, git_dir: Path) -> None:
        self._folder = git_dir / "modelbump"
        self._claims.close()  # a process shows one review at a time
        names = ("review.json" if number == 1 else f"review-{number}.json" for number in count(1))
        self.path = self._folder / next(name for name in names if self._claim(name))
        self._taken_over: list[Path] = []
        self._is_foreign = False  # it could be neither read nor moved, so it must not be replaced

    def load(self) -> SavedReview:
        """A file that cannot be used is moved aside, and the InputError says where."""
        try:
            found = [_read(self.path)]
        except (FileNotFoundError, NotADirectoryError):
            found = []
        except _UnusableError as problem:
            kept = self._set_aside()
            raise InputError(f"The saved review {problem}, so this one starts afresh. It is kept as {kept}") from None
        for other in sorted(self._folder.glob("review*.json")):
            if other != self.path and _NAME.fullmatch(other.name) and self._claim(other.name):
                with suppress(OSError, _UnusableError):  # it stays, for the review that next claims its name
                    found.append(_read(other))
                    self._taken_over.append(other)
        return _merged([saved for _, saved in sorted(found, key=itemgetter(0))])

    def save(self, saved: SavedReview) -> None:
        """Whole or not at all. Raises OSError."""
        if self._is_foreign:
            raise OSError(f"{self.path} is in the way")
        if saved:
            self._folder.mkdir(exist_ok=True)
            save_file(self.path, json.dumps({"version": VERSION, **vars(saved)}).encode())
        for file in (*self._taken_over, *(() if saved else (self.path,))):
            with suppress(FileNotFoundError, NotADirectoryError):
                file.unlink()
        self._taken_over.clear()

    def _claim(self, name: str) -> bool:
        """The claim lasts until the process ends. Where nothing can be locked, every claim succeeds."""
        marker = self._folder / "open" / name
        with suppress(OSError):
            marker.mkdir(parents=True, exist_ok=True)
        return self._claims.enter_context(try_lock(marker)) is not Lock.BUSY

    def _set_aside(self) -> Path:
        names = (self.path.with_name(f"review-unread-{number}.json") for number in count(1))
        try:
            return self.path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self._is_foreign = True
            return self.path


class _UnusableError(Exception):
    """Its text completes "The saved review"."""


def _read(file: Path) -> tuple[int, SavedReview]:
    """When it was saved, and what."""
    try:
        data = json.loads(file.read_bytes())
        if isinstance(data["version"], int) and data["version"] > VERSION:
            raise _UnusableError("is from a newer ModelBump")
        return file.stat().st_mtime_ns, _parse(data)
    except (FileNotFoundError, NotADirectoryError):
        raise
    except OSError as error:
        raise _UnusableError(f"cannot be read ({error.strerror})") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise _UnusableError("is damaged") from None


def _merged(reviews: Sequence[SavedReview]) -> SavedReview:
    """Where two disagree, the later one wins."""
    tables: dict[str, Any] = {
        name: {key: value for review in reviews for key, value in getattr(review, name).items()}
        for name in ("decisions", "targets", "ignores", "adopted", "files", "answers")
    }
    left_out = tuple(dict.fromkeys(path for review in reviews for path in review.left_out))
    in_use = tuple(dict.fromkeys(mark for review in reviews for mark in review.in_use))
    has_extras = any(review.has_extras for review in reviews)
    return SavedReview(**tables, has_extras=has_extras, left_out=left_out, in_use=in_use)


def _is_an_ignore(value: Any) -> bool:
    """Raises ValueError for a last day that is no date."""
    shape = list(map(type, value))
    return shape == [str, bool] or (shape == [str, bool, str] and bool(date.fromisoformat(value[2])))


def _parse(data: dict[str, Any]) -> SavedReview:
    def table(name: str, is_key: Callable[[Any], bool], is_value: Callable[[Any], bool]) -> dict[str, Any]:
        rows = data[name]
        if not isinstance(rows, dict) or not all(is_key(key) and is_value(value) for key, value in rows.items()):
            raise ValueError(name)
        return rows

    def is_text(value: object) -> bool:
        return isinstance(value, str) and "\0" not in value

    if data["version"] != VERSION:
        raise ValueError("version")
    left_out = data.get("left_out", [])
    if not isinstance(left_out, list) or not all(map(is_text, left_out)):
        raise ValueError("left_out")
    in_use = data.get("in_use", [])
    if not isinstance(in_use, list) or not all(map(is_bookmark, in_use)):
        raise ValueError("in_use")
    data = {"answers": {}} | data
    ignores = table("ignores", is_bookmark, _is_an_ignore)
    return SavedReview(
        decisions=table("decisions", is_bookmark, lambda value: value in ("accepted", "skipped")),
        targets=table("targets", is_bookmark, is_text),
        ignores={mark: tuple(ignore) for mark, ignore in ignores.items()},
        adopted=table("adopted", is_text, is_text),
        files=table("files", is_text, is_text),
        has_extras=bool(data["has_extras"]),
        left_out=tuple(left_out),
        in_use=tuple(in_use),
        answers=table("answers", is_bookmark, lambda one: isinstance(one, dict) and all(map(is_text, one.values()))),
    )
