"""Find the old model's prices where they are written as plain numbers, which would pass for the new model's."""

import math
import re
from collections.abc import Iterator
from functools import cached_property

from registry.model import Model
from registry.patterns import lazy_pattern
from registry.platforms import words_of
from registry.records import record
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.diagnostics.remedies import NO, RemedyKind
from rewriters.files.kinds import is_test, record_kind
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.tables import spell_like
from rewriters.plan.draft import Draft, Use
from rewriters.scan import naming
from rewriters.source import Edit

_NUMBER = lazy_pattern(rb"(?<![\w.-])(?:\d+\.\d+|\.\d+|\d+)(?:[eE]-\d+)?(?=[fFdDmM]?(?![\w.-]))")
_MONEY = lazy_pattern(rb"(?i)pric(?:e|ing)|cost|usd|dollar|per_?(?:1?[mk]|million|thousand)")
_MONEY_WORDS = frozenset(["price", "prices", "pricing", "cost", "costs", "usd", "dollars", "rate", "rates", "per"])
_SIDES = {"input_price": {"input", "prompt", "in"}, "output_price": {"output", "completion", "out"}}
_NO_RATE = frozenset(["max", "min", "limit", "total", "budget", "second", "minute", "day"])
_TIMES_TOKENS = lazy_pattern(r"(?i)(\w*tokens?(?:_?count)?)[^*+,;]{0,30}\*[\s(]*\Z")
_NAMED = lazy_pattern(r"""([A-Za-z_]\w*)["'\]]*\s*(?::\s*\w+\s*|float\d+\s*)?(?::?=|:|=>)(?!=)""")  # a type may follow
_SCALES = (1, 1e-3, 1e-6)  # a price is written for a million tokens, for a thousand, or for one
_FILE_OF_PRICES = lazy_pattern(r"(?i)pric|cost|budget|billing|usage|const|config|settings|\.env")


@record
class _Rate:
    node: Node
    side: str  # the field of a model's row that it is compared with
    amount: float
    offset: int


class Prices:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def shared_by(self, use: Use) -> list[Node]:
        """The old model's prices in the use's own file. Uses that share one move together."""
        is_in_code = not is_test(use.sighting.document.path)
        return [rate.node for rate in self._rates(use.sighting.document) if _is_of(rate, use.old) and is_in_code]

    def check(self, draft: Draft, use: Use) -> None:
        new, sighting = use.target.model if use.target else None, use.sighting
        if not new or _prices(new) == _prices(use.old):
            return
        places = (sighting.node, *sighting.reach.places, *(visit.request.call for visit in sighting.visits))
        near = dict.fromkeys(node.document for node in places if not is_test(node.document.path))
        stale = [rate for document in near for rate in self._rates(document) if _is_of(rate, use.old)]
        for document in self._files_of_prices(use):
            own = [rate for rate in self._rates(document) if _is_of(rate, use.old)] if document not in near else []
            # Away from the model, one figure may be chance.
            stale += own if len({rate.side for rate in own}) == len(_SIDES) else []
        stale = [rate for rate in stale if not _is_of(rate, new)]
        if not stale:
            return
        edits = [self._rewritten(rate, draft, use, new) for rate in stale]
        is_rewritten = all(edits) and draft.decide(RemedyKind.PRICES, stale[0].node) != NO
        code = Code.PRICE_CHANGED if is_rewritten else Code.PRICE_STALE
        draft.edits += filter(None, edits if is_rewritten else ())
        found = (rate.node.document.location(rate.offset) for rate in stale)
        draft.add(use, [report(code, *found, source=new.source, prices=_in_words(new))])
        if is_rewritten and (for_caching := [one for rate in stale for one in _cache_prices_beside(rate.node)]):
            draft.add(use, [report(Code.PRICE_STALE, *for_caching, prices="which are not on record for caching")])

    def _rewritten(self, rate: _Rate, draft: Draft, use: Use, new: Model) -> Edit | None:
        """Only in a file where this fix moves every model that is named, so that the price can be no other's."""
        document, before, after = rate.node.document, getattr(use.old, rate.side), getattr(new, rate.side)
        named = {hit.start for hit in self._analysis.finder.find(document.code.utf8)}
        moved = {one.sighting.start for one in draft.uses if one.sighting.document is document and one.old is use.old}
        number = _NUMBER.match(document.code.utf8, rate.offset)
        if not number or after is None or document is not use.sighting.document or named != moved:
            return None
        text = spell_like(after * rate.amount / before, number[0].decode())
        if "." in text and b"." not in number[0] and document.family is Family.OTHER_CODE:
            return None  # it may be typed as a whole number
        return document.edit(*number.span(), text, f"This is the price of {use.old_text}, which moves.")

    def _files_of_prices(self, use: Use) -> Iterator[Document]:
        project, path = self._analysis.project, use.sighting.document.path
        return project.documents(one for one in self._paths_of_prices if not project.applications.are_apart(one, path))

    @cached_property
    def _paths_of_prices(self) -> list[str]:
        project = self._analysis.project
        named = (path for path in sorted(project.paths) if _FILE_OF_PRICES.search(path.rpartition("/")[2]))
        sources = filter(None, (project.source(path) for path in named if not is_test(path) and not record_kind(path)))
        # A file that names models keeps prices by model, and such tables are followed like any other.
        return [one.path for one in sources if _MONEY.search(one.utf8) and not self._analysis.finder.find(one.utf8)]

    def _rates(self, document: Document) -> list[_Rate]:
        if "rates" not in document.memo:
            code = document.code.utf8
            numbers = _NUMBER.finditer(code) if _MONEY.search(code) else ()
            rates = filter(None, (_rate(document, one) for one in numbers if self._may_be_a_rate(code, one)))
            document.memo["rates"] = [rate for rate in rates if not self._is_kept_by_model(rate.node)]
        found: list[_Rate] = document.memo["rates"]
        return found

    def _may_be_a_rate(self, code: bytes, number: re.Match[bytes]) -> bool:
        """Saves parsing: its line has to say which side it is for."""
        line = code[max(code.rfind(b"\n", 0, number.start()), number.start() - 120, 0) : number.start()]
        words = set(words_of(line.decode(errors="replace")))
        return any(words & side for side in _SIDES.values())

    def _is_kept_by_model(self, node: Node) -> bool:
        """Whether it is in one row of a table of models, or under a name that spells a model."""
        rows = (one for one in node.ancestors() if one.kind in (Kind.MAP, Kind.LIST, Kind.SWITCH, Kind.CHOICE))
        for table in (one for one in rows if one.parent and one.parent.kind is not Kind.MODULE):
            keys = (item.get("key") for item in table.children if item.kind is Kind.PAIR and item.contains(node))
            if table.kind in (Kind.LIST, Kind.SWITCH) or any(map(self._names_a_model, filter(None, keys))):
                return True
        branch = node.enclosing(Kind.BLOCK)
        is_in_a_branch = branch and branch.parent and branch.parent.kind not in (Kind.FUNCTION, Kind.CLASS)
        return bool(is_in_a_branch and branch and branch.parent and self._is_tested(branch.parent, branch))

    def _is_tested(self, statement: Node, branch: Node) -> bool:
        return bool(self._analysis.finder.find(statement.document.code.utf8[statement.start : branch.start]))

    def _names_a_model(self, key: Node) -> bool:
        return bool(self._analysis.finder.find(key.text.encode())) or (key.kind is not Kind.STRING and not key.name)


def _rate(document: Document, number: re.Match[bytes]) -> _Rate | None:
    offset = number.start()
    node = document.at(offset)
    is_a_value = node.kind is Kind.CONSTANT or node.name == number[0].decode() or document.language == "text"
    if document.is_comment(offset) or not is_a_value:
        return None
    line = document.code.slice(max(document.code.line_span(document.code.line(offset))[0], offset - 120), offset)
    if factor := _TIMES_TOKENS.search(line):
        own, is_money = set(words_of(factor[1])), True
    else:
        name = _NAMED.findall(line)[-1:]
        own = set(words_of("".join(name)))
        above = {word for one in naming.names_above(node)[:2] for word in words_of(one)}
        is_money = bool((own | above) & _MONEY_WORDS) and not own & _NO_RATE
    sides = [side for side, words in _SIDES.items() if own & words]
    return _Rate(node, sides[-1], float(number[0]), offset) if is_money and sides else None


def _cache_prices_beside(price: Node) -> Iterator[Node]:
    row = price.parent.parent if price.parent and price.parent.kind is Kind.PAIR else None
    pairs = (one for one in (row.children if row else ()) if "cache" in one.name.lower())
    return (value for one in pairs if (value := one.get("value")) and _NUMBER.fullmatch(value.text.encode()))


def _is_of(rate: _Rate, model: Model) -> bool:
    price = getattr(model, rate.side)
    return bool(price) and any(math.isclose(rate.amount, price * scale) for scale in _SCALES)


def _prices(model: Model) -> tuple[float | None, float | None]:
    return model.input_price, model.output_price


def _in_words(model: Model) -> str:
    if model.input_price is None or model.output_price is None:
        return "which are not on record"
    return f"which are ${model.input_price:g} and ${model.output_price:g} for a million input and output tokens"
