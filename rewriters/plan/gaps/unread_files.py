"""Find the files that were not read and that a fix may touch: they may take its value, or give it.

Code may touch it if it names a module, setting or variable that the value passes through, or the old ID, or if such a
module names it. An env file may if the value belongs to a variable, and data if code names it and it holds the old ID.
A linked folder or a submodule may if a file on the value's way names it, and a folder with no permission always may.
Nothing touches an ID that is written in a request whose other arguments are all written there too.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.analysis import Analysis
from rewriters.files.env_files import is_env_file
from rewriters.files.reading import Kind, Unread
from rewriters.languages import nodes
from rewriters.languages.choose import family_by_name
from rewriters.languages.document import Document, Family
from rewriters.plan.draft import Use
from rewriters.plan.grouping import variables_of
from rewriters.scan.unread import cannot_hold_a_use, garbled

_NAMED_BY_FOLDER = ("__init__", "index", "mod")
_IN_A_WORD = lazy_pattern(rb"[\w-]")


@record
class _Value:
    """The ways in which another file could come by one use's value."""

    old_id: str
    documents: frozenset[Document]  # those that it passes through
    variables: frozenset[str]  # of the environment
    settings: frozenset[str]  # its names in a config file

    @property
    def is_for_any_language(self) -> bool:
        return bool(self.variables) or any(one.family is Family.DATA for one in self.documents)

    def comes_near(self, name: str) -> bool:
        return any(_has_word(one.code.utf8, name) for one in self.documents)


class UnreadFiles:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._project = analysis.project
        self._searchable: dict[str, bool] = {}
        self._held: dict[tuple[str, str], bool] = {}

    def touched_by(self, use: Use) -> Iterator[Unread]:
        if not self._candidates or _stays_in_its_call(use):
            return
        value, path = self._value(use), use.sighting.document.path
        groups = set()
        for unread in self._candidates:
            if unread.group in groups or self._project.applications.are_apart(unread.path, path):
                continue
            if self._may_touch(unread, value):
                groups.add(unread.group or unread.path)
                yield unread

    @cached_property
    def _candidates(self) -> list[Unread]:
        """Build output follows its source. Data that is excluded is left out, but a request in excluded code counts."""
        return [
            one
            for one in (*self._project.unread, *garbled(self._project.paths, self._analysis))
            if one.kind is not Kind.BUILT and not cannot_hold_a_use(one.path)
            if one.path not in self._project.excluded or _is_code(one.path)
        ]

    def _value(self, use: Use) -> _Value:
        sighting = use.sighting
        reach, calls = sighting.reach, (visit.request.call for visit in sighting.visits)
        documents = frozenset(node.document for node in (sighting.node, *reach.places, *reach.holders, *calls))
        settings = sighting.names if sighting.document.family is Family.DATA else ()
        return _Value(use.old_text, documents, frozenset(variables_of(sighting, self._analysis)), frozenset(settings))

    def _may_touch(self, unread: Unread, value: _Value) -> bool:
        name = posixpath.basename(unread.path)
        if unread.kind is Kind.CLOSED_FOLDER:
            return True
        if unread.kind is Kind.LINKED_FOLDER:
            return value.comes_near(name)
        if is_env_file(unread.path):
            return any(self._may_hold(unread, variable) for variable in value.variables)
        if _is_code(unread.path):
            return self._may_share_code(unread, value)
        # Data matters only if code loads it, and it sets or lists the old model.
        if not self._can_be_searched(unread):
            return value.comes_near(name)
        return bool(self._project.holding(name, *Family)) and self._may_hold(unread, value.old_id)

    def _may_share_code(self, unread: Unread, value: _Value) -> bool:
        if value.is_for_any_language and any(self._may_hold(unread, one) for one in value.variables | value.settings):
            return True
        family = family_by_name(unread.path)
        modules = {_module(one.path) for one in value.documents if one.family in (family, Family.DATA)}
        if not modules:
            return False
        words = (value.old_id, *modules)
        return any(self._may_hold(unread, word) for word in words) or value.comes_near(_module(unread.path))

    def _may_hold(self, unread: Unread, word: str) -> bool:
        if (unread.path, word) not in self._held:
            content = unread.content(self._project.selection.root)  # not kept, as these are the largest files
            self._held[unread.path, word] = content is None or _has_word(content, word)
        return self._held[unread.path, word]

    def _can_be_searched(self, unread: Unread) -> bool:
        if unread.path not in self._searchable:
            self._searchable[unread.path] = unread.content(self._project.selection.root) is not None
        return self._searchable[unread.path]


def _stays_in_its_call(use: Use) -> bool:
    """An ID that is written in a request whose arguments are all written there too is no other file's concern."""
    sighting = use.sighting
    if len(sighting.visits) != 1 or sighting.destinations.gaps:
        return False
    request = sighting.visits[0].request
    arguments = request.call.all("arg")
    items = (*arguments, *(item for argument in arguments for item in argument.children))
    is_open = request.form.later or any(item.kind is nodes.Kind.SPREAD for item in items)
    is_an_argument = sighting.node.within(nodes.Kind.PAIR, "value") in items
    return is_an_argument and not is_open and all(map(request.call.contains, sighting.reach.places))


def _is_code(path: str) -> bool:
    """SQL that is too large to read is a dump."""
    return family_by_name(path) not in (None, Family.DATA) and not path.endswith(".sql")


def _module(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] or name
    return posixpath.basename(folder) if stem in _NAMED_BY_FOLDER and folder else stem


def _has_word(content: bytes, word: str) -> bool:
    whole = re.compile(re.escape(word.encode(errors="replace")) + rb"(?![\w-])")
    starts = (match.start() for match in whole.finditer(content))
    return any(not start or not _IN_A_WORD.match(content, start - 1) for start in starts)
