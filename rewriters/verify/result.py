"""What a verification found."""

from datetime import date

from registry.model import Calendar
from registry.records import record
from rewriters.verify.judging import Verdict
from rewriters.verify.placing import Unreached
from rewriters.verify.tally import Requests


@record
class Ending:
    """How the program ended."""

    status: int | None  # None when it was stopped


@record
class Verification:
    requests: tuple[Requests, ...]
    not_judged: tuple[tuple[str, int], ...]  # what else came in, each with how often
    other_hosts: tuple[str, ...]  # those that the program went to through our proxy, unread
    unreached: tuple[Unreached, ...]
    ending: Ending | None  # None for a recording
    recorded: int | None  # how many requests were saved, if that was asked for
    warnings: tuple[str, ...]
    calendar: Calendar
    registry_as_of: date

    def count(self, *verdicts: Verdict) -> int:
        return sum(one.count for one in self.requests if one.verdict in (verdicts or Verdict))

    @property
    def refused(self) -> int:
        return self.count(Verdict.REJECTED, Verdict.RETIRED)

    @property
    def is_verified(self) -> bool:
        """Seeing no request is never a pass."""
        return bool(self.requests) and not self.refused and (self.ending is None or self.ending.status == 0)
