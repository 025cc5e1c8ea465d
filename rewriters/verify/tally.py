"""Count the requests that were judged, and keep what there is to say of them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from registry.model import Model
from registry.records import record
from rewriters.diagnostics import Diagnostic
from rewriters.verify.judging import Judge, Judgement, Verdict
from rewriters.verify.wire import Call


@record
class Requests:
    """All those that were judged alike."""

    name: str  # of the model, as they give it
    api: str
    verdict: Verdict
    count: int
    diagnostics: tuple[Diagnostic, ...]
    model: Model | None
    rules_api: str


class Tally:
    def __init__(self, judge: Judge, keep: Callable[[Call], None] | None = None) -> None:
        """`keep` is given each request once."""
        self.not_judged: Counter[str] = Counter()  # by a sentence that says which and why
        self.other_hosts: set[str] = set()  # those that the program went to through our proxy, unread
        self._judge = judge
        self._keep = keep
        self._counts: Counter[tuple[str, Judgement]] = Counter()

    def add(self, call: Call) -> Judgement:
        judged = self._judge.judge(call)
        if not (call.is_retry and self._counts[call.api, judged]):
            self._counts[call.api, judged] += 1
            if self._keep:
                self._keep(call)
        return judged

    @property
    def requests(self) -> list[Requests]:
        """The worst first."""
        counts: Counter[Requests] = Counter()
        for (api, one), count in self._counts.items():
            counts[Requests(one.name, api, one.verdict, 0, one.diagnostics, one.model, one.rules_api)] += count
        found = (replace(one, count=count) for one, count in counts.items())
        return sorted(found, key=lambda one: (list(Verdict).index(one.verdict), one.name, one.api))
