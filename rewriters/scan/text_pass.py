"""Read every file, and find in one pass all the strings that any later step starts from."""

import os
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from threading import Thread

from rewriters.files import select
from rewriters.files.model_ids import Hit, IdFinder
from rewriters.files.reading import Unread, read
from rewriters.files.text_search import Found, Matcher, matcher
from rewriters.languages.choose import may_hide_ids
from rewriters.options import Progress
from rewriters.scan.own_settings import outside_own_settings
from rewriters.source import Source

_BATCH_BYTES = 1_000_000
_MOST_THREADS = 4
_BETWEEN_FILES = b"\0"  # no needle holds it
_NEEDLE, _END = itemgetter(0), itemgetter(2)


@dataclass
class Sweep:
    sources: dict[str, Source] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    hits: dict[str, list[Hit]] = field(default_factory=dict)
    holding: dict[str, list[str]] = field(default_factory=dict)  # for each word, its files in order


def sweep(selection: select.Selection, finder: IdFinder, words: Iterable[str], progress: Progress) -> Sweep:
    first_word, needles = len(finder.needles), (*finder.needles, *sorted(set(words)))
    result = Sweep()
    holding: dict[int, list[str]] = defaultdict(list)
    for source, start, found in _matched(_batches(selection, result.unread, progress), _matcher_for(needles)):
        result.sources[source.path] = source
        present = set(map(_NEEDLE, found))
        for index in present:
            holding[index].append(source.path)
        if (present and min(present) < first_word) or may_hide_ids(source):
            ends = [end - start for index, _, end in found if index < first_word]
            if (hits := outside_own_settings(source, finder.read(source.utf8, ends))) or may_hide_ids(source):
                result.hits[source.path] = hits
    result.holding = {needles[index]: holding[index] for index in range(first_word, len(needles))}
    return result


@lru_cache(maxsize=1)
def _matcher_for(needles: tuple[str, ...]) -> Matcher:
    """It is slow to build, and the next scan in this process usually has the same needles."""
    return matcher(needles)


def _batches(selection: select.Selection, unread: list[Unread], progress: Progress) -> Iterator[list[Source]]:
    batch, size = list[Source](), 0
    for done, path in enumerate(selection.scanned):
        progress("Reading files", done, len(selection.scanned))
        file = read(selection, path, whatever_it_is=path in selection.named)
        if isinstance(file, Unread):
            unread.append(file)
        elif file:
            batch.append(file)
            size += len(file.data)
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _matched(batches: Iterator[list[Source]], find: Matcher) -> Iterator[tuple[Source, int, list[Found]]]:
    """Each file, its offset in its batch, and what stands in it. Other cores match while this one reads."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    running: deque[_Matching] = deque()
    for batch in batches:
        running.append(_Matching(batch, find))
        if len(running) > threads:
            yield from running.popleft().results()
    for matching in running:
        yield from matching.results()


class _Matching(Thread):
    """The matcher lets other threads run. It gets many files at once, since each change of thread is slow."""

    def __init__(self, batch: list[Source], find: Matcher) -> None:
        super().__init__(daemon=True)
        self._batch, self._find = batch, find
        self._data = _BETWEEN_FILES.join(source.utf8 for source in batch)
        self._found: list[Found] | None = None
        with suppress(RuntimeError):  # no more threads are allowed
            self.start()

    def run(self) -> None:
        self._found = self._find(self._data)

    def results(self) -> Iterator[tuple[Source, int, list[Found]]]:
        if self.ident:
            self.join()
        found, start, first = self._find(self._data) if self._found is None else self._found, 0, 0
        for source in self._batch:
            end = start + len(source.utf8)
            last = bisect_right(found, end, first, key=_END)
            yield source, start, found[first:last]
            start, first = end + len(_BETWEEN_FILES), last
