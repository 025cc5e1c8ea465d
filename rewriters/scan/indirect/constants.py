"""The constants that SDKs have for models, in any language."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from registry.constants import ConstantNames, Sdk, bundled_constants
from registry.index import Registry
from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.files.text_search import matcher
from rewriters.flow.names import calls
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.pins import is_known_to_reach
from rewriters.scan.indirect.constant_origins import origin_of, owner_of
from rewriters.scan.sighting import Sighting, stand_in

_START_OF_WORD = lazy_pattern(rb"\w*\Z")
_WORD_AND_MEMBER = lazy_pattern(rb"(\w+)(?:(?:\.|::)([A-Z]\w*))?")
_GOES_ON_AS_PROSE = lazy_pattern(rb"-\w| \d")
_NUMBERED_CAPITALS = lazy_pattern(r"[A-Z_]+\d[A-Z\d_]*")
_NUMBERED = lazy_pattern(rb"\d")
_LONGEST_PREFIX = 30


class Constants:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._facts = bundled_constants()
        self._brands = matcher(self._facts.brands)
        self._names = ConstantNames(analysis.registry)
        self._may_be_a_model = cache(self._names.may_be_a_model)

    @staticmethod
    def needles(registry: Registry) -> list[str]:
        return list(bundled_constants().brands)

    def may_hold(self, code: bytes) -> bool:
        return next(self._offsets(code), None) is not None

    def _offsets(self, code: bytes) -> Iterator[int]:
        """Where a name starts that is spelled like a model."""
        for _, _, end in self._brands(code):
            before = _START_OF_WORD.search(code, max(end - _LONGEST_PREFIX, 0), end)
            found = _WORD_AND_MEMBER.match(code, before.start()) if before else None
            if not found or _GOES_ON_AS_PROSE.match(code, found.end(1)):
                continue
            word = found[1].decode()
            # A name that stands alone counts only in capitals and with a number, which rules out most prose.
            is_member = code.endswith((b".", b"::"), 0, found.start()) and word[0].isupper()
            if (is_member or _NUMBERED_CAPITALS.fullmatch(word)) and self._may_be_a_model(word):
                yield found.start()
            elif found[2] and _NUMBERED.search(found[2]) and self._may_be_a_model(found[2].decode(), word):
                yield found.start(2)

    def find(self, document: Document) -> Iterator[Sighting]:
        if document.family is Family.DATA:
            return
        offsets = (one for one in self._offsets(document.code.utf8) if not document.is_comment(one))
        nodes = [node for node in dict.fromkeys(map(document.at, offsets)) if _is_read(node)]
        for node in nodes:
            origin = origin_of(node, self._analysis)
            if not origin:
                continue
            registry = self._analysis.registry
            host = registry.platforms.of_name(origin.path)
            found = self._names.model(origin.name, owner_of(node), host)
            if found and (written := registry.read(found[1])):
                is_hosted = not registry.platforms[found[0].platform].makes
                written = replace(written, platform=found[0].platform if is_hosted else host or written.platform)
                sighting = stand_in(self._with_accessor(node), written)
                _frame(sighting, node, origin.sdk or Sdk(), self._analysis)
                yield sighting

    def _with_accessor(self, constant: Node) -> Node:
        """All of `Model.X.getValue()`, since that is what a string can stand for."""
        accessor = constant.within(Kind.MEMBER, "object")
        if not accessor or accessor.name not in self._facts.text_accessors:
            return constant
        return accessor.within(Kind.CALL, "callee") or accessor


def _is_read(node: Node) -> bool:
    is_a_name = node.kind is Kind.MEMBER or (node.kind is Kind.NAME and node.name.isupper())
    return is_a_name and node.slot not in ("callee", "target", "type", "base", "body")


def _frame(sighting: Sighting, constant: Node, sdk: Sdk, analysis: Analysis) -> None:
    """A string takes the constant's place, since the pinned SDK may have none for the new model."""
    node = sighting.node
    call, pair = node.within(Kind.CALL, "arg"), node.within(Kind.PAIR, "value")
    is_go_field = bool(pair and sdk.typed and node.document.language == "go")
    takes_text = (
        node is not constant
        or is_go_field
        or (pair is not None and pair.name in sdk.text_keys)
        or (call is not None and calls.method_name(call) in sdk.text_methods)
    )
    is_more_than_a_value = node is constant and (sdk.is_object or node.within(Kind.MEMBER, "object"))
    if is_more_than_a_value or (node.kind is Kind.NAME and not takes_text and not sdk.is_text and sdk.imported):
        sighting.diagnostics.append(report(Code.CONSTANT_AS_CODE, sighting))
    elif takes_text or sdk.is_text:
        sighting.frame = ('"', '"')
    elif sdk.typed:
        before, _, after = sdk.typed.replace("{owner}", node.text.rpartition(".")[0]).partition("{id}")
        sighting.frame = (before, after)
        if sdk.typed_since and not is_known_to_reach(node, sdk.package, sdk.typed_since, analysis.manifests):
            sighting.diagnostics.append(report(Code.CONSTANT_REPLACED, sighting))
    else:
        sighting.frame = ('"', '"')
        sighting.diagnostics.append(report(Code.CONSTANT_REPLACED, sighting))
