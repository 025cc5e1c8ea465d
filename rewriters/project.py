"""The repository's files, read and parsed on demand."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from rewriters.files.applications import Applications
from rewriters.files.kinds import is_test
from rewriters.files.reading import Kind, Unread, read
from rewriters.files.select import Selection
from rewriters.files.text_search import matcher
from rewriters.languages import bulky, choose, limits
from rewriters.languages.document import Document, Family
from rewriters.source import Source

_SMALLEST_BUNDLE = 50_000


class Project:
    def __init__(
        self,
        selection: Selection,
        sources: Mapping[str, Source],
        words: Mapping[str, list[str]] | None = None,
    ) -> None:
        """`words` gives, for some strings, the `sources` that hold them."""
        self.selection = selection
        self.excluded = frozenset(selection.excluded)
        self.paths = selection.paths
        self._sources: dict[str, Source | None] = dict(sources)
        self._documents: dict[str, Document] = {}
        self._unread: dict[str, Unread] = {}
        self._faults: dict[str, str] = {}
        self._locks: dict[str, Source | None] = {}
        self._holding: dict[tuple[str, Family], list[str]] = {}
        self.memo: dict[object, Any] = {}
        self._words = words or {}
        self._swept = frozenset(sources)

    def source(self, path: str) -> Source | None:
        if path not in self._sources:
            file = read(self.selection, path)
            self._sources[path] = file if isinstance(file, Source) else None
            if isinstance(file, Unread):
                self._unread[path] = file
        return self._sources[path]

    @property
    def closed_folders(self) -> list[Unread]:
        return [Unread(path, "the folder cannot be read", Kind.CLOSED_FOLDER) for path in self.selection.closed]

    @cached_property
    def unread(self) -> list[Unread]:
        """The code and config that cannot be read, also outside the scanned paths."""
        missing = [path for path in sorted(self.paths) if not self.source(path)]
        return [*self.closed_folders, *(self._unread[path] for path in missing if path in self._unread)]

    @property
    def refusals(self) -> dict[str, str]:
        """For each file that has met a limit or a fault so far, which one."""
        return self._faults | {path: one.refusal for path, one in self._documents.items() if one.refusal}

    @contextmanager
    def reading(self, path: str) -> Iterator[None]:
        """One file must never stop the others. A fault ends the block, and is kept among the `refusals`."""
        try:
            yield
        except Exception as error:
            self._faults.setdefault(path, limits.fault_of(error))

    def document(self, path: str) -> Document | None:
        if path not in self._documents and (source := self.source(path)):
            with self.reading(path):
                self._documents[path] = choose.parse(source)
            if path not in self._documents:
                self._documents[path] = choose.parse_as_text(source, self._faults[path])
        return self._documents.get(path)

    def documents(self, paths: Iterable[str]) -> Iterator[Document]:
        return filter(None, map(self.document, paths))

    def holding(self, text: str, *families: Family) -> list[str]:
        """The files of these families in which `text` appears."""
        for family in families:
            if (text, family) not in self._holding:
                self._holding[text, family] = self._search(text, family)
        return [path for family in families for path in self._holding[text, family]]

    def matching(self, pattern: re.Pattern[bytes], words: Iterable[str], family: Family) -> list[str]:
        """The files outside tests that match. Only those that hold one of the `words` are tried."""
        paths = sorted({path for word in words for path in self.holding(word, family)})
        return [path for path in paths if not is_test(path) and pattern.search(self.code(family)[path])]

    def _search(self, text: str, family: Family) -> list[str]:
        code = self.code(family)
        if not code or not text:
            return list(code)
        sure, maybe = [], list(code)
        if text in self._words:
            sure, maybe = [path for path in self._words[text] if path in code], self._unswept[family]
        elif parts := [paths for word, paths in self._words.items() if word in text]:
            maybe = [*(path for path in min(parts, key=len) if path in code), *self._unswept[family]]
        find = matcher([text]) if maybe else None
        return sorted([*sure, *(path for path in maybe if find and find(code[path]))])

    def code(self, family: Family) -> Mapping[str, bytes]:
        """The text of each file of a family, by path."""
        return self._by_family[family]

    @cached_property
    def _by_family(self) -> dict[Family, dict[str, bytes]]:
        found: dict[Family, dict[str, bytes]] = {family: {} for family in Family}
        for source in filter(None, map(self.source, sorted(self.paths))):
            found[choose.family_of(source)][source.path] = source.utf8
        return found

    @cached_property
    def _unswept(self) -> dict[Family, list[str]]:
        return {family: [path for path in self.code(family) if path not in self._swept] for family in Family}

    @cached_property
    def applications(self) -> Applications:
        return Applications(self.paths, self.source)

    def is_bundle(self, path: str) -> bool:
        """Whether it is minified. Such a script is built from other files, and its short names are slow to follow."""
        if (key := ("is bundle", path)) not in self.memo:
            code = self.code(Family.JAVASCRIPT).get(path, b"")
            self.memo[key] = len(code) > _SMALLEST_BUNDLE and bulky.is_minified(code)
        return bool(self.memo[key])

    def lock_file(self, path: str) -> Source | None:
        """Lock files are never scanned, and are often larger than the limit."""
        if path not in self._locks:
            file = read(self.selection, path, whatever_it_is=True)
            self._locks[path] = file if isinstance(file, Source) else None
        return self._locks[path]


class ChangedProject(Project):
    """The same repository as it would be with some files changed. It shares the work done on the others."""

    def __init__(self, original: Project, changed: Iterable[Source]) -> None:
        self.original = original
        self.changed = {source.path: source for source in changed}
        super().__init__(original.selection, self.changed)

    def source(self, path: str) -> Source | None:
        return self.changed.get(path) or self.original.source(path)

    def document(self, path: str) -> Document | None:
        return super().document(path) if path in self.changed else self.original.document(path)

    def _search(self, text: str, family: Family) -> list[str]:
        needle, code = text.encode(errors="replace"), self.original.code(family)
        kept = (path for path in self.original.holding(text, family) if path not in self.changed)
        return sorted([*kept, *(path for path, one in self.changed.items() if path in code and needle in one.utf8)])

    @cached_property
    def _by_family(self) -> dict[Family, dict[str, bytes]]:
        found = {family: dict(self.original.code(family)) for family in Family}
        for path, source in self.changed.items():
            found[choose.family_of(source)][path] = source.utf8
        return found

    @cached_property
    def applications(self) -> Applications:
        return self.original.applications

    def lock_file(self, path: str) -> Source | None:
        return self.original.lock_file(path)
