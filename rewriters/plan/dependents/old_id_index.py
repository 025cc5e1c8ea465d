"""Where each model's ID is written down and not sent: in a table, a test, a data file or a file's name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.diagnostics import Location
from rewriters.files.kinds import is_test, record_kind
from rewriters.languages.document import LINKED_BY_IMPORT
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project
from rewriters.results import Role
from rewriters.scan.sighting import Sighting

_DATA_FILES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")
_QUOTED_KEY = lazy_pattern(rb"""\\?["']\s*:""")
_DOCS = lazy_pattern(r"(?:^|/)docs?/")
_LONGEST_LIST = 2000


class OldIdIndex:
    def __init__(self, project: Project, sightings: Sequence[Sighting]) -> None:
        self._project = project
        self.sightings = sightings
        self.at = {one.node: one for one in sightings}
        self._others: dict[str, list[Sighting]] = defaultdict(list)
        self._first: dict[str, Location] = {}
        self._literals: dict[str, list[Node]] = defaultdict(list)
        self._in_data: dict[str, Location | None] = {}
        self._named: dict[str, str] = {}
        for one in sightings:
            path = one.document.path
            if one.role is not Role.USE:
                self._others[one.written.text].append(one)
            if not record_kind(path) and not is_test(path):
                if one.node.kind is Kind.STRING:
                    self._literals[one.written.text].append(one.node)
                may_stay = one.role in (Role.CATALOG, Role.CONDITION, Role.MENTION) or one.is_presumed
                if may_stay or _is_data_in_a_text(one):
                    self._first.setdefault(one.written.text, one.location)

    def others(self, model: str) -> list[Sighting]:
        """The sightings of this ID that are no uses, wherever they are."""
        return self._others.get(model, [])

    def first(self, model: str) -> Location | None:
        """A place that lists the ID, or its start."""
        starts = (place for text, place in self._first.items() if model.startswith(text))
        return self._first.get(model) or next(starts, None) or self._data_file(model)

    def literals(self, model: str) -> list[Node]:
        """The strings that hold the ID, outside tests and records."""
        return self._literals.get(model, [])

    def file_named(self, model: str) -> str:
        if model not in self._named:
            name = re.compile(rf"(?:^|/){re.escape(model)}(?:\.[A-Za-z][\w.]*$|/|$)")
            found = (path for path in self._paths if model in path and name.search(path))
            self._named[model] = next((path for path in found if not record_kind(path) and not _DOCS.search(path)), "")
        return self._named[model]

    @cached_property
    def _paths(self) -> list[str]:
        project = self._project
        return sorted(path for path in (*project.paths, *project.selection.unread) if not is_test(path))

    def _data_file(self, model: str) -> Location | None:
        """Only one whose name is in the code."""
        if model not in self._in_data:
            whole = re.compile(rb"(?<![\w.-])%s(?![\w-]|\.\w)" % re.escape(model.encode()))
            sources = filter(None, (self._project.source(one) for one in self._paths if one.endswith(_DATA_FILES)))
            found = (
                Location(source.path, source.line(match.start()))
                for source in sources
                if model.encode() in source.utf8
                and (match := whole.search(source.utf8))
                and self._project.holding(source.path.rpartition("/")[2], *LINKED_BY_IMPORT)
            )
            self._in_data[model] = next(found, None)
        return self._in_data[model]


def _is_data_in_a_text(sighting: Sighting) -> bool:
    """A key of JSON that is written as a string, or one of several names with spaces between."""
    node = sighting.node
    if sighting.role is not Role.PROSE or node.kind is not Kind.STRING or node.slot == "body":
        return False
    is_key = _QUOTED_KEY.match(sighting.document.code.utf8, sighting.end)
    return bool(is_key or (len(node.name) < _LONGEST_LIST and all("-" in word for word in node.name.split())))
