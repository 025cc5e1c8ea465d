"""Judge a request whose parameters are known only by their names, and say what each must become."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Protocol

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from registry.request_types import request_types
from registry.rules.evaluate import evaluate
from registry.rules.rulebook import Action, Rule
from registry.rules.ruling import Change, Concern, Objection
from registry.rules.view import Given, Param, Truth
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.languages.nodes import Kind
from rewriters.plan import target
from rewriters.plan.draft import Use
from rewriters.plan.parameters import diagnosing
from rewriters.plan.parameters.unfollowed.nearby_settings import Nearby, Setting, is_known_by_name
from rewriters.plan.parameters.unfollowed.settings_in_text import InText
from rewriters.scan.long_text import LongText

_NUMBER = lazy_pattern(r"(?<![\w.])-?\d+(?:\.\d+)?")
_EMPTY = lazy_pattern(r"(?:nil|null|None|\[\])(?![\w{])")


class Settings(Protocol):
    def find(self, parameter: str) -> list[Setting]: ...

    def holds(self, text: str) -> bool: ...


class NamedView:
    """A fact such as "prefill" is found by its words too, so it is one more parameter here."""

    def __init__(self, settings: Settings, rules: Sequence[Rule], assumed: Iterable[str] = ()) -> None:
        """The parameters in `assumed` are taken to be set somewhere else."""
        self._settings, self._rules, self._assumed = settings, rules, frozenset(assumed)
        self._find = cache(settings.find)

    def param(self, name: str) -> Param[Setting]:
        # The words of a nested or listed value cannot be told from those of its parent.
        found = self._find(name.partition(".")[0])
        if not found and name in self._assumed:
            return Param((Given(None, is_open=True),))
        if not found:
            return Param(())
        wanted = list(_values_in(self._rules, name))
        held = [one for one in wanted if self._settings.holds(one)] if _is_a_list(self._rules, name) else []
        if "." in name:
            found = [one for one in found if held or _spelled(one, wanted)]
        return Param(tuple(Given(one, tuple(held) or _constants(one, wanted)) for one in found))

    def amounts(self, name: str) -> list[float]:
        return []

    def is_fact(self, name: str) -> bool:
        return False

    def fact(self, name: str) -> Truth:
        return None

    def can_send(self, name: str, value: object = None) -> bool:
        return True


def changes_near(use: Use, analysis: Analysis) -> Iterator[Diagnostic]:
    """Say what must change where the value was not followed to a request that can be rewritten."""
    profile = analysis.rulebook.profile(use.names[1])
    if not profile or target.platform_of(use, analysis).is_gateway:
        return
    yield from _of_library_settings(use)
    if is_sent_as_an_object(use):
        return
    nearby = Nearby(use.sighting, profile.api.partition(".")[0], analysis)
    text = None if is_known_by_name(use.sighting.document) else use.sighting.text
    if not nearby.has_requests and not text:
        return
    rules = analysis.rulebook.applying(*use.names, profile.api, "", use.sighting.match.platform)
    if nearby.has_requests:
        # A script that only sets a variable for a program has no request of its own to add a parameter to.
        said = judge(use, NamedView(nearby, rules), rules)
        yield from (one for one in said if use.may_go_further or one.places != (use.sighting.location,))
    if text:
        yield from _in_text(use, text, rules)


def _of_library_settings(use: Use) -> Iterator[Diagnostic]:
    """As in `config.default_model = "id"`, which no request names."""
    for place in (one for one in use.sighting.reach.places if one.document.is_linked_by_name):
        statement = place.within(Kind.ASSIGN, "value")
        if not statement or not (setting := statement.get("target")):
            continue
        for library in dict.fromkeys(form.library for form in request_types(place.document.ecosystem)):
            if (why := library.model_settings.get(setting.name)) and any(map(place.document.holds, library.modules)):
                yield report(Code.LIBRARY_BEHAVIOUR, place, why=why)


def is_sent_as_an_object(use: Use) -> bool:
    return any(visit.request.is_an_object for visit in use.visits_for_any_model)


def _in_text(use: Use, text: LongText, rules: Sequence[Rule]) -> Iterator[Diagnostic]:
    """A body is the whole request. Config or a command gives parts of one, to which code may add a temperature."""
    settings = InText(text)
    if text.is_an_object() or text.has_http_command_before(use.sighting.start):
        yield from judge(use, NamedView(settings, rules), rules)
    elif any(map(settings.find, {name for rule in rules for name in rule.params})):
        yield from judge(use, NamedView(settings, rules, ["temperature"]), rules)


def judge(use: Use, view: NamedView, rules: Sequence[Rule]) -> Iterator[Diagnostic]:
    ruling = evaluate([rule for rule in rules if not rule.still_accepted], view)
    for change in ruling.changes:
        if change.spots:
            yield _about_settings(change)
        elif change.action is Action.ADD and "." not in change.param:
            beside = [*view.param("cap").spots, *view.param("temperature").spots]
            at = next((one for one in beside if one.is_reached), use.sighting)
            yield diagnosing.of_change(Code.CHANGE_NEEDED, change, at)
    for objection in ruling.objections:
        is_certain_or_seen = objection.spots or not (objection.rule.when or objection.rule.params)
        if objection.concern is not Concern.NOTE and is_certain_or_seen:
            yield _objected(objection, use)


def _about_settings(change: Change[Setting]) -> Diagnostic:
    code, (first, *others) = _by_reach(change.spots)
    return diagnosing.of_change(code, change, first).with_places(*others)


def _objected(objection: Objection[Setting], use: Use) -> Diagnostic:
    """What is known only by name is never certain enough to block a fix."""
    code, places = _by_reach(objection.spots)
    first, others = places[0] if places else use.sighting, places[1:]
    if objection.concern is not Concern.REJECTED:
        return diagnosing.of_objection(objection, first).with_places(*others)
    words = {"change": "Change this request", "why": objection.text, "param": objection.subject}
    return report(code, first, *others, rank=Rank.DOUBT, source=objection.rule.source).with_details(**words)


def _by_reach(settings: Sequence[Setting]) -> tuple[Code, Sequence[Setting]]:
    reached = [one for one in settings if one.is_reached]
    return (Code.CHANGE_NEEDED, reached) if reached or not settings else (Code.CHANGE_MAY_BE_NEEDED, settings)


def _constants(setting: Setting, wanted: Sequence[str]) -> tuple[object, ...]:
    """A value that is neither a number nor one that the rules speak of stands for itself."""
    if _EMPTY.match(setting.value):
        return (None,)
    number = _NUMBER.search(setting.value)
    truths = (True,) if setting.value.lower().startswith("true") else ()
    return _spelled(setting, wanted)[:1] or truths or (float(number[0]) if number else setting.value,)


def _spelled(setting: Setting, wanted: Sequence[str]) -> tuple[str, ...]:
    """The values whose words it has, as `ReasoningEffortMinimal` has "minimal"."""
    words = "".join(words_of(setting.value))
    return tuple(one for one in wanted if "".join(words_of(one)) in words)


def _values_in(rules: Sequence[Rule], name: str) -> Iterator[str]:
    """The texts that the rules compare this parameter with."""
    for rule in rules:
        condition = rule.when.get(name)
        listed = [one for one in condition.values() if isinstance(one, list)] if isinstance(condition, Mapping) else []
        if name in rule.params:
            listed.append([*rule.values, *rule.only, *rule.keep])
        yield from (one for values in listed for one in values if isinstance(one, str))


def _is_a_list(rules: Sequence[Rule], name: str) -> bool:
    return any(isinstance(condition := rule.when.get(name), Mapping) and "has" in condition for rule in rules)
