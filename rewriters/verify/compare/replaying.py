"""Make a plan's calls, one at a time and within the budget."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import httpx2

from registry.records import record
from rewriters.verify.compare.answers import Answer, read_answer
from rewriters.verify.compare.answers_file import AnswersFile, Slot
from rewriters.verify.compare.costs import price_of
from rewriters.verify.compare.planning import Plan, Request, Trial
from rewriters.verify.compare.sending import Attempt, Kind, open_client, send
from rewriters.verify.compare.stopping import LONGEST_WAIT, Cause, Stop, stop_for

# The seconds before each further try, where the server names none.
PAUSES: dict[Kind, tuple[float, ...]] = {
    Kind.LIMITED: (2, 4, 8, 16, 32, 60),
    Kind.FAILED: (1, 2, 4),
    Kind.UNREACHABLE: (0.5, 1),
    Kind.LOST: (1,),
}
MOST_RUNS = 20  # every answer is compared with every other
_MOST_FAILURES = 3  # calls in a row, after which the server is taken to be broken
_TICK_SECONDS = 0.25


@record
class Progress:
    done: int
    total: int
    spent: float
    waiting: float = 0  # the seconds until the next try


class Replay:
    def __init__(self, plan: Plan, saved: AnswersFile, runs: int, budget: float) -> None:
        self.saved = saved
        self.runs = runs
        self.budget = budget
        for slot, request in self._slots(plan.trials).items():
            if slot in saved.responses and not read_answer(request.destination.api, saved.responses[slot]):
                saved.pass_over(slot)
        self.plan = self._without_the_keyless(plan)
        self.spent = 0.0
        self.made = 0  # calls, however often each was tried
        self.stop: Stop | None = None
        self.missing: set[tuple[str, str]] = set()  # the addresses and names of old models that were not found
        self._errors: dict[Slot, Answer] = {}  # they are not saved, since they may pass
        self._failures: list[Slot] = []  # the latest calls, as long as they all failed
        self._total = len(self.pending)
        self.reused = len(self._slots(self.plan.trials)) - self._total
        self._watch: Callable[[Progress], None] = lambda _: None
        self._shield: Callable[[], AbstractContextManager[object]] = nullcontext

    @property
    def pending(self) -> list[Request]:
        """A request for each call that is still to be made."""
        return [request for slot, request in self._slots(self.plan.trials).items() if self._is_due(slot, request)]

    def answers(self, request: Request | None) -> list[Answer]:
        if request is None:
            return []
        found = []
        for slot in ((request.digest, run) for run in range(1, self.runs + 1)):
            response = self.saved.responses.get(slot)
            found.append(read_answer(request.destination.api, response) if response else self._errors.get(slot))
        return [one for one in found if one]

    def run(self, watch: Callable[[Progress], None], shield: Callable[[], AbstractContextManager[object]]) -> None:
        """Ctrl-C ends it like any other stop. `shield` holds that back until an answer on its way has been saved."""
        self._watch, self._shield = watch, shield
        with open_client() as client:
            self.saved.prepare()
            try:
                self._make_calls(client)
            except Stop as stop:
                self.stop = stop
            except KeyboardInterrupt:
                self.stop = Stop(Cause.INTERRUPTED, "The run was interrupted.")

    def _make_calls(self, client: httpx2.Client) -> None:
        """Every request gets its first run before any gets a second, so a run that stops has covered the most."""
        too_dear: dict[int, float] = {}
        for run in range(1, self.runs + 1):
            for trial in self.plan.trials:
                for request in filter(None, (trial.new, trial.old)):
                    slot = (request.digest, run)
                    is_due = trial.number not in too_dear and self._is_due(slot, request)
                    if is_due and not self._call(client, request, slot, is_old=request is trial.old):
                        too_dear[trial.number] = request.estimate.most
        if too_dear:
            left, least = max(self.budget - self.spent, 0), min(too_dear.values())
            why = f"The budget has ${left:,.4f} left, and the next call could cost up to ${least:,.4f}."
            raise Stop(Cause.BUDGET, why)

    def _call(self, client: httpx2.Client, request: Request, slot: Slot, *, is_old: bool) -> bool:
        """False if it could pass the budget."""
        tries: Counter[Kind] = Counter()
        while request.estimate.most == 0 or self.spent + request.estimate.most <= self.budget:
            self._report()
            attempt = self._attempt(client, request, slot)
            pause = _pause_after(attempt, tries[attempt.kind])
            tries[attempt.kind] += 1
            if pause is None:
                self._settle(attempt, request, slot, is_old=is_old)
                return True
            self._wait(pause)
        return False

    def _attempt(self, client: httpx2.Client, request: Request, slot: Slot) -> Attempt:
        """Until its reply shows otherwise, a call counts at the most that it could cost."""
        with self._shield():
            before = self.spent
            self.spent += request.estimate.most
            attempt = send(client, request)
            if attempt.response:
                answer, price = read_answer(request.destination.api, attempt.response), price_of(request.side.model)
                if answer and price and (cost := price.of_answer(answer)) is not None:
                    self.spent = before + cost
                self.made += 1
                try:
                    self.saved.add(slot, request.side.shown, attempt.response)
                except OSError as error:
                    why = f"Could not save an answer in {self.saved.path}: {error.strerror}."
                    raise Stop(Cause.DISK, why) from None
            elif attempt.kind is not Kind.LOST:
                self.spent = before
        return attempt

    def _settle(self, attempt: Attempt, request: Request, slot: Slot, *, is_old: bool) -> None:
        """Take a call's last attempt. Raises Stop if further calls would fare no better."""
        kind = attempt.kind
        self._failures = [*self._failures, slot] if kind in (Kind.FAILED, Kind.LOST) else []
        if stop := stop_for(attempt, request, is_old=is_old):
            raise stop
        if len(self._failures) >= _MOST_FAILURES:
            for failed in self._failures[:-1]:  # they say nothing about the models
                del self._errors[failed]
                self.made -= 1
            server, said = request.destination.origin, attempt.message.rstrip(".")
            raise Stop(Cause.SERVER, f"{server} failed {_MOST_FAILURES} calls in a row ({said}).")
        if kind is Kind.MISSING:
            self.missing.add((request.url, request.side.name))
            self._total = self.made + len(self.pending)
        elif kind is not Kind.ANSWERED:
            self.made += 1
            self._errors[slot] = Answer(error=attempt.message)

    def _wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._report(left)
            time.sleep(min(left, _TICK_SECONDS))

    def _report(self, waiting: float = 0) -> None:
        self._watch(Progress(self.made, self._total, self.spent, waiting))

    def _is_due(self, slot: Slot, request: Request) -> bool:
        is_settled = slot in self.saved.responses or slot in self._errors
        return not is_settled and (request.url, request.side.name) not in self.missing

    def _slots(self, trials: tuple[Trial, ...]) -> dict[Slot, Request]:
        requests = [request for trial in trials for request in (trial.new, trial.old) if request]
        return {(request.digest, run): request for run in range(1, self.runs + 1) for request in requests}

    def _without_the_keyless(self, plan: Plan) -> Plan:
        """One provider's missing key does not hold back the others. If no key is set, the caller has to say so."""
        kept, skipped = [], Counter(plan.skipped)
        for trial in plan.trials:
            destination = trial.new.destination
            if destination.lacks_its_key and not self._slots((trial,)).keys() <= self.saved.responses.keys():
                skipped[f"{destination.service.keys[0]} is not set."] += trial.count
            else:
                kept.append(trial)
        return replace(plan, trials=tuple(kept), skipped=dict(skipped)) if kept else plan


def _pause_after(attempt: Attempt, earlier_tries: int) -> float | None:
    """The seconds until the next try, or None if there is to be none."""
    pauses = PAUSES.get(attempt.kind, ())
    if earlier_tries >= len(pauses):
        return None
    pause = pauses[earlier_tries] if attempt.wait is None else attempt.wait
    return pause if pause <= LONGEST_WAIT else None
