"""Run the request rules over parameters that are known only by name, and say what each must become."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from registry.platforms import words_of
from registry.rules.rulebook import Action, Rule
from rewriters.plan.parameters.by_name import Nearby, Setting
from rewriters.wording import some

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_EMPTY = re.compile(r"(?:nil|null|None|\[\])(?![\w{])")


def changes_needed(rules: Sequence[Rule], nearby: Nearby, old: str, target: str) -> Iterator[str]:
    """Later rules see the values that earlier ones asked for."""
    added: dict[str, object] = {}
    for rule in rules:
        if rule.action in (Action.NOTE, Action.READ_TEXT_BLOCKS) or rule.still_accepted:
            continue
        if not all(_holds(name, condition, nearby, added) for name, condition in rule.when.items()):
            continue
        if rule.action is Action.ADD:
            if not nearby.find(name := rule.params[0]) and not rule.after and "." not in name:
                added[name] = rule.value
                yield f"{_addition(rule, rules, nearby)} {rule.why.format(old=old, target=target, param=name)}"
            continue
        for name in rule.params or [""]:
            found = _subjects(rule, name, nearby)
            why = rule.why.format(old=old, target=target, param=name)
            if found:
                sure = list(filter(nearby.is_reached, found))
                proviso = "" if sure else ", if this model is sent there"
                yield f"{some([str(one) for one in sure or found])} {_verdict(rule, found[0])}{proviso}. {why}"
            elif not name and not rule.when:
                yield why


def _subjects(rule: Rule, name: str, nearby: Nearby) -> list[Setting]:
    if not name:
        tested = (key for key, test in rule.when.items() if test != "absent" and "not" not in _tests(test))
        return [one for key in tested for one in _given(nearby, key)] or _located(rule, nearby)
    found = nearby.find(name)
    if rule.action is Action.MAP:
        return [one for one in found if _is_one_of(one, list(rule.values))]
    if rule.only:
        return [one for one in found if _is_one_of(one, rule.only)]
    return [one for one in found if not _is_one_of(one, rule.keep)]


def _located(rule: Rule, nearby: Nearby) -> list[Setting]:
    """For a rule whose only test is that a value is none of some."""
    return [one for key, test in rule.when.items() if "not" in _tests(test) for one in nearby.find(key)]


def _given(nearby: Nearby, name: str) -> list[Setting]:
    return [one for one in nearby.find(name.partition(".")[0]) if not _EMPTY.match(one.value)]


def _tests(condition: object) -> Mapping[str, Sequence[object]]:
    return condition if isinstance(condition, Mapping) else {}


def _holds(name: str, condition: object, nearby: Nearby, added: Mapping[str, object]) -> bool:
    found = _given(nearby, name)
    if not isinstance(condition, Mapping):
        is_set = bool(found) or name in added
        return {"absent": not is_set, "empty": bool(nearby.find(name)) and not is_set}.get(str(condition), is_set)
    ((test, wanted),) = condition.items()
    if test == "below":
        return any(float(number[0]) < wanted for one in found if (number := _NUMBER.search(one.value)))
    if test == "has":
        return any(map(nearby.holds, wanted))
    is_one = added.get(name) in wanted or any(_is_one_of(one, wanted) for one in found)
    return is_one if test == "is" else not is_one


def _is_one_of(setting: Setting, values: Sequence[object]) -> bool:
    number, words = _NUMBER.search(setting.value), "".join(words_of(setting.value))
    return any(
        "".join(words_of(value)) in words if isinstance(value, str) else bool(number and float(number[0]) == value)
        for value in values
    )


def _verdict(rule: Rule, setting: Setting) -> str:
    if rule.action is Action.RENAME:
        value = f" with the value {json.dumps(rule.value)}" if rule.value is not None else ""
        return f"must become {_in_the_style_of(setting, rule.to)}{value}"
    if rule.action is Action.MAP:
        return f"must become {next(new for old, new in rule.values.items() if _is_one_of(setting, [old]))}"
    if rule.action is Action.SET:
        return f"must become {json.dumps(rule.value)}"
    return "must be removed" if rule.action is Action.DROP else "needs a change by hand"


def _addition(rule: Rule, rules: Sequence[Rule], nearby: Nearby) -> str:
    name = rule.params[0]
    relying = (one for one in rules if rule.value in _tests(one.when.get(name)).get("not", ()))
    kept = [str(found) for one in relying for param in one.params for found in nearby.find(param)]
    reason = f", or {some(kept)} is rejected" if kept else ""
    return f"Set {name} to {json.dumps(rule.value)} in the request{reason}."


def _in_the_style_of(setting: Setting, name: str) -> str:
    own, words = setting.written[len(setting.verb) :], words_of(name)
    if "." in name:
        return name
    if "_" in own or "-" in own:
        joined = ("-" if "-" in own else "_").join(words)
        return setting.verb + (joined.upper() if own.isupper() else joined)
    joined = "".join(word.capitalize() for word in words)
    return setting.verb + (joined if own[0].isupper() else joined[0].lower() + joined[1:])
