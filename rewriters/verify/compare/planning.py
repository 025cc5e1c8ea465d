"""Turn a recording into the calls that a comparison needs. Nothing is sent here."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import field, replace

from registry.records import record
from registry.replay import bundled_replay
from registry.rules.evaluate import evaluate
from registry.rules.rulebook import bundled_rulebook
from registry.rules.ruling import Concern, Ruling
from rewriters.diagnostics import Code, Rank
from rewriters.engine import registry_for
from rewriters.options import Options
from rewriters.plan.parameters import diagnosing
from rewriters.verify.body_view import BodyView, Path
from rewriters.verify.compare import costs
from rewriters.verify.compare.answers import Answer, read_answer
from rewriters.verify.compare.destinations import Destination, Destinations
from rewriters.verify.compare.editing import Editor, described
from rewriters.verify.compare.moving import Move, Mover, Side
from rewriters.verify.compare.skipping import Skip, check_replayable
from rewriters.verify.judging import NOWHERE, Judge
from rewriters.verify.recordings.exchange import Exchange
from rewriters.verify.wire import Call


@record
class Request:
    """One that is ready to be sent."""

    digest: str  # of all that is sent and where it goes, but for the key
    destination: Destination
    side: Side
    headers: Mapping[str, str] = field(compare=False)
    data: bytes = field(compare=False, repr=False)
    estimate: costs.Estimate

    @property
    def url(self) -> str:
        return self.destination.url(self.side.name)


@record
class Trial:
    """A recorded request, with all that are identical to it."""

    number: int  # its position in the recording, from 1
    call: Call
    move: Move
    old: Request | None  # None for a model that is gone
    new: Request
    changes: tuple[str, ...]  # what was done to the new model's request
    recorded: tuple[Answer, ...] = ()
    count: int = 1


@record
class Plan:
    trials: tuple[Trial, ...]
    skipped: Mapping[str, int]  # the number of requests for each reason


class Planner:
    def __init__(self, options: Options, environment: Mapping[str, str], base_url: str | None) -> None:
        """Raises InputError, as `plan` does."""
        self._judge = Judge(registry_for(options), options.calendar)
        self._mover = Mover(self._judge, options)
        self._destinations = Destinations(self._judge.registry.platforms, environment, base_url)

    def plan(self, exchanges: Iterable[Exchange]) -> Plan:
        trials: dict[tuple[str, str], Trial] = {}
        skipped: Counter[str] = Counter()
        for number, exchange in enumerate(exchanges, 1):
            try:
                trial = self._trial(number, exchange)
            except Skip as why:
                skipped[str(why)] += 1
                continue
            except RecursionError:
                skipped["The request is nested too deeply."] += 1
                continue
            key = (trial.old.digest if trial.old else trial.move.old.name, trial.new.digest)
            if first := trials.get(key):
                trial = replace(first, recorded=first.recorded + trial.recorded, count=first.count + 1)
            trials[key] = trial
        return Plan(tuple(trials.values()), dict(skipped.most_common()))

    def _trial(self, number: int, exchange: Exchange) -> Trial:
        call = exchange.call
        check_replayable(call)
        move = self._mover.move(call)
        destination = self._destinations.of(call.api, move)
        for side in [move.new] if move.is_old_gone else [move.new, move.old]:
            if destination.is_the_providers and not costs.price_of(side.model):
                advice = "Give its `input_price` and `output_price` in a `--registry` file."
                raise Skip(f"{side.shown} has no price on record, so the budget could not be kept. {advice}")
        moved, changes = self._with_the_rules(call, move)
        if costs.needs_a_cap(moved, move.new.model):
            changes += (f"a cap of {costs.ADDED_CAP:,} tokens added, to keep the budget",)
        answer = read_answer(call.api, exchange.response) if exchange.response else None
        recorded = (answer,) if answer and not answer.error else ()
        tokens = answer.output_tokens if answer else None
        old = None if move.is_old_gone else _request(call, move.old, destination, tokens)
        return Trial(number, call, move, old, _request(moved, move.new, destination, tokens), changes, recorded)

    def _with_the_rules(self, call: Call, move: Move) -> tuple[Call, tuple[str, ...]]:
        call = replace(call, model=move.new.name)
        api = self._judge.rules_api(call, move.new.known_as)
        rules = bundled_rulebook().applying(move.old.known_as, move.new.known_as, api, platform=move.platform)
        ruling = evaluate(rules, BodyView(call, api))
        _check_no_port(ruling, move)
        editor = Editor(call, api)
        editor.apply(ruling.changes)
        for one in self._judge.judge(editor.call, at_any_host=True).diagnostics:
            if one.code is Code.PROFILE_MISSING:
                raise Skip(f"{move.new.shown} needs a geography, as in `--to {move.old.shown}=us.{move.new.shown}`.")
            if one.rank is Rank.BLOCKER:
                raise Skip(f"The new model would refuse the request. {one.message}")
        return editor.call, tuple(dict.fromkeys(filter(None, map(described, ruling.changes))))


def _check_no_port(ruling: Ruling[Path], move: Move) -> None:
    for objection in ruling.objections:
        if objection.concern is Concern.REJECTED and objection.rule.port:
            why = diagnosing.of_objection(objection, NOWHERE).with_details(target=move.new.shown, old=move.old.shown)
            raise Skip(f"The request needs a port. {why.message}")


def _request(call: Call, side: Side, destination: Destination, recorded_tokens: int | None) -> Request:
    form, editor = bundled_replay().apis[call.api], Editor(call, call.api)
    for place in form.left_out:
        editor.remove(place.split("."))
    if "{model}" not in form.path:
        editor.put(["model"], side.name)
    if costs.needs_a_cap(call, side.model):
        editor.add(destination.service.cap or "cap", costs.ADDED_CAP)
    kept = {name: value for name, value in call.headers.items() if value.isascii() and value.isprintable()}
    headers = {**(form.headers or {}), **{name: value.strip() for name, value in kept.items()}}
    body, estimate = editor.call.body, costs.estimate(editor.call, side.model, recorded_tokens)
    digest = hashlib.sha256(json.dumps([destination.url(side.name), headers, body], sort_keys=True).encode())
    return Request(digest.hexdigest(), destination, side, headers, json.dumps(body).encode(), estimate)
