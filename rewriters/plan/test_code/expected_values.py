"""Tests, fixtures and snapshots that may still expect the old model after a fix."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.files.kinds import is_test, record_kind
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.contents import contents_of
from rewriters.plan.draft import Draft, Use
from rewriters.plan.test_code import assertions
from rewriters.plan.test_code.test_files import Suite, names_any, stems_of
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.conditions import tests_on
from rewriters.scan.sighting import Sighting

_SNAPSHOT = lazy_pattern(r"\.(?:snap|ambr|golden)$")


class StaleTests:
    def __init__(self, analysis: Analysis, suite: Suite) -> None:
        self._analysis = analysis
        self._suite = suite

    def doubts(self, draft: Draft, use: Use, others: Sequence[Sighting]) -> Iterator[Diagnostic]:
        """`others` name the same model, and are no uses."""
        moved = {sighting for sighting, _ in draft.linked}
        in_tests: dict[Document, list[Sighting]] = defaultdict(list)
        for other in others:
            if other not in moved and (other.role is Role.TEST or is_test(other.document.path)):
                in_tests[other.document].append(other)
        if in_tests:
            yield from (report(Code.TEST_EXPECTS_OLD, one) for one in self._expecting(draft, use, in_tests))

    def _expecting(self, draft: Draft, use: Use, in_tests: dict[Document, list[Sighting]]) -> Iterator[Sighting]:
        reaches = [one.sighting.reach for one in draft.uses if one.old_text == use.old_text]
        held = {node for reach in reaches for node in (*reach.places, *reach.passages)}
        paths = {node.document.path for reach in reaches for node in reach.places}
        stems = stems_of({*paths, *(edit.path for edit in draft.edits)})
        code = {one: found for one, found in in_tests.items() if _is_code(one)}
        giving = {one.path for one, found in code.items() if any(map(assertions.is_given, _spots(found)))}
        for document, found in in_tests.items():
            if document in code:
                may_get_it = use.may_go_further and use.sighting.document.family in (document.family, Family.DATA)
                is_near = may_get_it or document.path in paths or names_any(document.code.utf8, stems)
                yield from self._in_code(draft, found, held, is_near and document.path not in giving)
            elif any(path not in giving for path in self._readers(document.path, stems)):
                yield from [one for one in found if not _is_in_a_reply(one.node)][:1]

    def _in_code(self, draft: Draft, found: list[Sighting], held: set[Node], is_near: bool) -> Iterator[Sighting]:
        """`is_near`: the file may be about the changed code, and never gives it the old model."""
        spots = _spots(found)
        giving = {spot.enclosing(Kind.FUNCTION) for spot in spots if assertions.is_given(spot)}
        for one in found:
            if is_near and one.node.within(Kind.PAIR, "key"):
                yield one
            if any(assertions.builds_what_is_expected(spot, held) for spot in _spots([one])):
                yield one
            for spot in filter(assertions.is_expected, _spots([one])):
                assertion = assertions.assertion_of(spot) or spot
                if any(node in held for node in assertion.walk()):
                    is_stale = spot.enclosing(Kind.FUNCTION) not in giving and not assertions.is_edited(one.node, draft)
                    is_stale = is_stale and not any(assertions.given_by_name(use, spot) for use in draft.uses)
                else:
                    is_stale = is_near and not self._is_about_something_else(spot)
                if is_stale:
                    yield one

    def _is_about_something_else(self, spot: Node) -> bool:
        subjects = [other for test in tests_on(spot) for other in test.against]
        known = (contents_of(one, self._analysis.origins) for one in subjects)
        return bool(subjects) and not any(contents.is_open or contents.others for contents in known)

    def _readers(self, data: str, stems: set[bytes]) -> Iterator[str]:
        """The tests of the changed code that this fixture or snapshot belongs to."""
        name, project = data.rpartition("/")[2], self._analysis.project
        is_snapshot = _SNAPSHOT.search(name)
        if record_kind(data) and not is_snapshot:
            return
        for family in LINKED_BY_IMPORT:
            named_alike = self._suite.named_like(name, family) if is_snapshot else []
            tests = (*self._suite.holding(name, family), *named_alike)
            yield from (path for path in tests if names_any(project.code(family)[path], stems))


def _spots(found: Iterable[Sighting]) -> list[Node]:
    texts = (one for one in found if one.node.kind in (Kind.STRING, Kind.PATTERN))
    return [spot for one in texts if not one.document.is_comment(one.start) for spot in assertions.spots_of(one.node)]


def _is_code(document: Document) -> bool:
    return document.family is not Family.DATA and not _SNAPSHOT.search(document.path)


def _is_in_a_reply(node: Node) -> bool:
    return any(map(naming.is_a_reply, node.ancestors()))
