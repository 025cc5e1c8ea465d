"""The rule evaluator on plain request bodies, with no source code in sight."""

import pytest

from registry.rules.evaluate import evaluate
from registry.rules.rulebook import bundled_rulebook
from registry.rules.ruling import Concern
from registry.rules.view import Given, Param

AT_RUN_TIME = object()
FACTS = {"prefill", "forces_tool", "rebuilds_tool_calls", "reads_url", "reads_first_block"}
LUNA = ("gpt-4o", "gpt-6-luna", "openai.chat")
HAIKU = ("claude-3-haiku-20240307", "claude-haiku-4-5-20251001", "anthropic.messages")
SONNET = ("claude-sonnet-4-20250514", "claude-sonnet-4-6", "anthropic.messages")


class BodyView:
    def __init__(self, body, unsendable=()):
        self.body, self.unsendable = body, unsendable

    def param(self, name):
        key = "max_tokens" if name == "cap" else name
        if key not in self.body:
            return Param()
        value = self.body[key]
        return Param((Given(key, is_open=True) if value is AT_RUN_TIME else Given(key, (value,)),))

    def amounts(self, name):
        return []

    def is_fact(self, name):
        return name in FACTS

    def fact(self, name):
        return self.body.get(name, False)

    def can_send(self, name, value=None):
        return name not in self.unsendable


def ruling_for(move, body, unsendable=(), **options):
    return evaluate(bundled_rulebook().applying(*move), BodyView(body, unsendable), **options)


def changes_of(ruling):
    return [(str(one.action), one.param, one.to or one.value) for one in ruling.changes]


def objections_of(ruling):
    return [(one.concern, one.subject) for one in ruling.objections if one.concern is not Concern.NOTE]


def test_a_request_that_the_target_takes_is_left_alone():
    ruling = ruling_for(HAIKU, {"max_tokens": 500.0, "temperature": 0.2})
    assert (ruling.changes, ruling.rejects) == ((), False)


def test_a_later_rule_sees_what_an_earlier_one_added():
    """The temperature may stay, because reasoning is switched off."""
    assert changes_of(ruling_for(LUNA, {"max_tokens": 500.0, "temperature": 0.2})) == [
        ("rename", "max_tokens", "max_completion_tokens"),
        ("add", "reasoning_effort", "none"),
    ]


def test_a_request_that_reasons_loses_its_temperature():
    assert changes_of(ruling_for(LUNA, {"reasoning_effort": "high", "temperature": 0.2})) == [
        ("drop", "temperature", None)
    ]


def test_the_changes_settle_the_request():
    body = {"max_tokens": 500.0, "temperature": 0.2}
    again = ruling_for(LUNA, body, made=ruling_for(LUNA, body).changes)
    assert (again.changes, again.rejects) == ((), False)


def test_an_objection_points_at_its_parameter_and_cites_its_rule():
    (objection,) = (one for one in ruling_for(LUNA, {"stop": "x"}).objections if one.concern is Concern.REJECTED)
    assert objection.spots == ("stop",)
    assert objection.rule.source.startswith("https://")


@pytest.mark.parametrize(
    ("prefill", "expected"),
    [(True, [(Concern.REJECTED, "prefill")]), (None, [(Concern.UNDECIDED, "prefill")]), (False, [])],
)
def test_a_fact_that_cannot_be_told_is_undecided(prefill, expected):
    assert objections_of(ruling_for(SONNET, {"prefill": prefill})) == expected


def test_a_value_that_only_shows_at_run_time_changes_nothing_that_turns_on_it():
    ruling = ruling_for(LUNA, {"reasoning_effort": AT_RUN_TIME, "temperature": 0.2})
    assert not ruling.changes
    assert (Concern.UNDECIDED, "temperature") in objections_of(ruling)


def test_a_parameter_that_the_client_cannot_send_is_not_added():
    ruling = ruling_for(LUNA, {}, unsendable=["reasoning_effort"])
    assert (changes_of(ruling), objections_of(ruling)) == ([], [(Concern.CANNOT_SEND, "reasoning_effort")])


@pytest.mark.parametrize(("cap", "concern"), [(5.0, Concern.STARVED), (50_000.0, Concern.WITHHELD)])
def test_withholding_a_parameter_is_worse_under_a_small_cap(cap, concern):
    assert (concern, "reasoning_effort") in objections_of(ruling_for(LUNA, {"max_tokens": cap}, withhold=True))
