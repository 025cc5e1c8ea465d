"""Cassettes, stubs and doctests, which match a request or an answer as it was written down."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.files.kinds import is_cassette
from rewriters.flow.names import calls
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind
from rewriters.plan.draft import Draft, Use
from rewriters.plan.test_code.test_files import names_any, stems_of
from rewriters.results import Role
from rewriters.scan.sighting import Sighting

_MATCHES_BODY = lazy_pattern(rb"match_(?:requests_)?on\b[^\])]{0,200}body")
_STUB = lazy_pattern(
    r"(?i)^(?:respx|nock|responses\.|requests_mock|httpx_mock|stub_request|gock\.|fetch_?mock)|add_response"
)
_MATCHER = lazy_pattern(r"match_(?:json|content)|json_params_matcher|hash_including|json__model|expected_params")
_DOCTEST = lazy_pattern(r">>> .*(?:\n[ \t]*\S.*)*\n(?![ \t]*(?:>>>|\.\.\.)).*\Z")
_LONGEST_DOCTEST = 600


class Replays:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._known: dict[str, tuple[list[Sighting], list[Sighting], list[Sighting]]] = {}

    def doubts(self, draft: Draft, use: Use, others: Sequence[Sighting]) -> Iterator[Diagnostic]:
        """`others` name the same model, and are no uses."""
        if (old := use.old_text) not in self._known:
            self._known[old] = (
                list(filter(self._is_replayed_by_model, others)),
                list(filter(self._is_matched_by_a_stub, others)),
                list(filter(_is_a_doctests_answer, others)),
            )
        recorded, stubs, answers = self._known[old]
        if recorded:
            yield report(Code.RECORDING_STALE, *{one.document: one for one in reversed(recorded)}.values())
        if stubs or answers:
            paths = {node.document.path for one in draft.uses for node in one.sighting.reach.places}
            stems = stems_of({*paths, *(edit.path for edit in draft.edits)})
            near = (one for one in stubs if use.may_go_further or names_any(one.document.code.utf8, stems))
            for other in (*near, *(one for one in answers if one.document.path in paths)):
                yield report(Code.TEST_EXPECTS_OLD, other)

    def _is_replayed_by_model(self, other: Sighting) -> bool:
        """A cassette is matched by its URL, and by its body only if the tests say so."""
        return is_cassette(other.document.path) and (other.written.is_url or self._matches_bodies)

    @cached_property
    def _matches_bodies(self) -> bool:
        project = self._analysis.project
        paths = (path for word in ("match_on", "match_requests_on") for path in project.holding(word, *Family))
        return any(source and _MATCHES_BODY.search(source.utf8) for source in map(project.source, paths))

    def _is_matched_by_a_stub(self, other: Sighting) -> bool:
        """A stub for HTTP or for boto3 answers only the request that it was told to expect."""
        around = list(other.node.ancestors()) if other.role is Role.TEST else []
        if not any(one.kind is Kind.CALL and _STUB.search(calls.dotted(one)) for one in around):
            return False
        if other.written.is_url or any(_MATCHER.fullmatch(calls.method_name(one) or one.name) for one in around):
            return True
        body, keys = other.node.enclosing(Kind.MAP), self._analysis.libraries.signs.request_keys
        return body is not None and any(one.name in keys for one in body.children)


def _is_a_doctests_answer(sighting: Sighting) -> bool:
    """It is below a `>>>` line that does not give the ID itself, with no blank line between."""
    if sighting.role is not Role.PROSE or sighting.node.kind is not Kind.STRING:
        return False
    start = max(sighting.node.inner[0], sighting.start - _LONGEST_DOCTEST)
    example = _DOCTEST.search(sighting.document.code.slice(start, sighting.start))
    return example is not None and sighting.written.text not in example[0]
