"""Decide what a provider would make of one request."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from registry.index import Registry
from registry.lookup import Answer, look_up
from registry.model import Calendar, Model, Severity
from registry.platforms import GATEWAY
from registry.records import record
from registry.rules.certain import rejections
from registry.rules.evaluate import evaluate
from registry.rules.rulebook import Rule, bundled_rulebook
from registry.rules.ruling import Concern
from registry.wire import bundled_wire
from rewriters.diagnostics import Code, Diagnostic, Location, Rank, report
from rewriters.masking.masks import masked_text
from rewriters.plan.parameters import diagnosing
from rewriters.verify.body_view import BodyView
from rewriters.verify.reasoning import Reasoning
from rewriters.verify.shapes import field
from rewriters.verify.wire import Call

NOWHERE = Location("", 0)  # where a diagnostic stands until the request's place in the code is found
_LONGEST_NAME = 200


class Verdict(StrEnum):
    """Listed worst first."""

    RETIRED = "retired"
    REJECTED = "rejected"
    UNKNOWN = "unknown"
    ACCEPTED = "accepted"

    @property
    def is_a_refusal(self) -> bool:
        return self in (Verdict.RETIRED, Verdict.REJECTED)


@record
class Judgement:
    name: str  # the model as the request names it, fit to be shown
    verdict: Verdict
    diagnostics: tuple[Diagnostic, ...] = ()
    model: Model | None = None
    rules_api: str = ""
    maker: str = ""
    reasons: bool = False  # the model's reply would begin with its reasoning


class Judge:
    def __init__(self, registry: Registry, calendar: Calendar) -> None:
        self.registry = registry
        self.calendar = calendar
        self._rulebook = bundled_rulebook()
        self._wire = bundled_wire()

    def look_up(self, call: Call) -> Answer:
        """A server on the user's machine is taken to stand for whoever makes the model."""
        host = self.registry.platforms.of_url(call.url)
        is_local = host is None or self.registry.platforms[host].is_local
        platform = call.endpoint.platform or (None if is_local else host)
        answer = look_up(self.registry, call.model[:_LONGEST_NAME], self.calendar, platform)
        is_routed = platform and self.registry.platforms[platform].is_gateway  # whatever the ID's prefix says
        return replace(answer, match=replace(answer.match, platform=platform)) if is_routed else answer

    def rules_api(self, call: Call, model: str) -> str:
        if not call.endpoint.has_its_makers_rules:
            return call.api
        maker = self._maker(model)
        return self.registry.platforms[maker].api if maker else call.api

    def judge(self, call: Call, *, at_any_host: bool = False) -> Judgement:
        """`at_any_host` is for a request that will be sent to another address than its own."""
        name = masked_text(call.model[:_LONGEST_NAME])
        if fault := _fault_of_form(call) or ("" if at_any_host else self._fault_of_host(call)):
            return Judgement(name, Verdict.REJECTED, (report(Code.REQUEST_MALFORMED, NOWHERE, fault=fault),))
        answer = self.look_up(call)
        model, platform = answer.match.model, answer.match.platform
        known_as = model.id if model else call.model[:_LONGEST_NAME]
        api = self.rules_api(call, known_as)
        judged = Judgement(name, Verdict.UNKNOWN, model=model, rules_api=api, maker=self._maker(known_as))
        if answer.severity is Severity.RETIRED:
            return replace(judged, verdict=Verdict.RETIRED, diagnostics=(_deadline(Code.MODEL_RETIRED, name, answer),))
        notes = [_deadline(Code.MODEL_RETIRING, name, answer)] if answer.severity.needs_fix else []
        if unchecked := self._why_unchecked(known_as, api, platform):
            return replace(judged, diagnostics=(unchecked.with_details(target=name), *notes))

        rules, view = self._rulebook.applying("", known_as, api, platform=platform), BodyView(call, api)
        refusals = [*self._refusals(rules, view), *self._missing_profile(call, platform)]
        if platform == judged.maker and api.startswith(f"{judged.maker}."):  # another host may take more fields
            refusals += _foreign_fields(call, view)
        reasoning = Reasoning(rules, view)
        found = refusals or [*self._doubts(rules, view), *reasoning.small_cap(NOWHERE), *_large_cap(model, view)]
        named = (one.with_details(target=name, old="the old model") for one in found + notes)
        return replace(
            judged,
            verdict=Verdict.REJECTED if refusals else Verdict.ACCEPTED,
            diagnostics=tuple(dict.fromkeys(named)),
            reasons=reasoning.opens_the_reply,
        )

    def _maker(self, model: str) -> str:
        return self.registry.platforms.maker_of(self.registry.identity(model)) or ""

    def _fault_of_host(self, call: Call) -> str:
        """A maker's own API has neither another maker's models, nor a router's or a cloud's names for its own."""
        platforms, written = self.registry.platforms, self.registry.read(call.model[:_LONGEST_NAME])
        host = platforms.of_url(call.url)
        if host is None or host not in self._wire.only_their_own_models or not written or written.is_fine_tune:
            return ""
        is_foreign = self._maker(written.name) not in ("", host) and not self.registry.serves(host, written.name)
        spelled_for = written.platform or self.registry.match(written.name, host).platform
        is_wrapped = spelled_for != host or written.prefix not in self._wire.own_prefixes
        return f"{platforms[host].name} has no model by this name" if is_foreign or is_wrapped else ""

    def _why_unchecked(self, model: str, api: str, platform: str | None) -> Diagnostic | None:
        if platform and self.registry.platforms[platform].is_gateway:
            host = "another host" if platform == GATEWAY else self.registry.platforms[platform].name
            return report(Code.JUDGED_ELSEWHERE, NOWHERE, platform=host)
        profile = self._rulebook.profile(model)
        is_covered = profile and (profile.has_rules_for(api) or self._rulebook.applying("", model, api))
        return None if is_covered else report(Code.NO_RULES, NOWHERE, rank=Rank.NOTE)

    def _refusals(self, rules: Sequence[Rule], view: BodyView) -> Iterator[Diagnostic]:
        certain = (_as_certain(rule) if rule.id in self._wire.certain_rules else rule for rule in rules)
        ruling = rejections([rule for rule in certain if rule.is_a_rejection], view)
        for change in ruling.changes:
            refusal = diagnosing.of_change(Code.REQUEST_REFUSED, change, NOWHERE)
            yield refusal.with_details(subject=change.param)
        for objection in ruling.objections:
            if objection.concern is Concern.REJECTED:
                yield diagnosing.of_objection(objection, NOWHERE).with_details(subject=objection.subject)

    def _doubts(self, rules: Sequence[Rule], view: BodyView) -> Iterator[Diagnostic]:
        for one in evaluate((rule for rule in rules if rule.id in self._wire.doubted_rules), view).objections:
            yield replace(diagnosing.of_objection(one, NOWHERE), rank=Rank.DOUBT).with_details(subject=one.subject)

    def _missing_profile(self, call: Call, platform: str | None) -> Iterator[Diagnostic]:
        prefixes = self.registry.platforms[platform].needs_region if platform and call.endpoint.platform else ()
        if call.model.startswith(prefixes):
            yield report(Code.PROFILE_MISSING, NOWHERE)


def _fault_of_form(call: Call) -> str:
    if call.body is None:
        return "its body is not a JSON object"
    missing = [name for name in call.endpoint.requires if field(call.body, name) in (None, [], "")]
    if missing:
        return f"it has no {missing[0]}"
    return "" if call.model else "it names no model"


def _foreign_fields(call: Call, view: BodyView) -> Iterator[Diagnostic]:
    for name in (one for one in call.endpoint.lacks if view.has(one)):
        fault = f"this API has no {name.replace('.*.', '[].')}"
        yield report(Code.REQUEST_MALFORMED, NOWHERE, fault=fault, subject=name)


def _large_cap(model: Model | None, view: BodyView) -> Iterator[Diagnostic]:
    limit = model.max_output_tokens if model else None
    if limit and any(isinstance(cap, float) and cap > limit for cap in view.param("cap").constants):
        yield report(Code.CAP_ABOVE_LIMIT, NOWHERE, rank=Rank.DOUBT, limit=f"{limit:,}", subject="cap")


def _as_certain(rule: Rule) -> Rule:
    return replace(rule, is_not_certain=False, targets=rule.targets or ("*",))


def _deadline(code: Code, name: str, answer: Answer) -> Diagnostic:
    model = answer.match.model
    assert model is not None
    day = f"on {model.shutdown}" if model.shutdown else "on a day that is not on record"
    advice = f"Move to {answer.replacement}" if answer.replacement else "Choose a live model"
    return report(code, NOWHERE, source=model.source, target=name, day=day, advice=advice)
