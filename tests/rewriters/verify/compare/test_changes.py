"""What counts as a change, and what is the old model's own variation."""

import pytest

from rewriters.verify.compare.answers import Answer, ToolCall
from rewriters.verify.compare.changes import Runs, change_of

ERROR, CUT = Answer(error="HTTP 400"), Answer("Ye", is_cut=True)
ESSAY = "The parcel left the depot on Monday, and should be with you by Thursday at the very latest."


def calls(name, arguments="{}"):
    return Answer(calls=(ToolCall(name, arguments),))


@pytest.mark.parametrize(
    ("old", "new", "verdict", "reason"),
    [
        (["Yes", "Yes"], ["Yes\n", "Yes"], "same", ""),
        (["Yes", "No"], ["No", "No"], "same", ""),
        (['{"a": 1, "b": 2}'] * 2, ['{"b":2,"a":1}'] * 2, "same", ""),
        ([CUT, CUT], [CUT, CUT], "same", ""),
        (["Yes", "Yes"], ["No", "No"], "changed", "the short answer"),
        (["Yes", "Yes"], ["yes", "yes"], "changed", "the short answer"),
        (["Yes", "Yes", "Yes"], ["Yes", "No", "Yes"], "varies", "the short answer"),
        (["Red", "Blue", "Green"], ["Pink", "Pink", "Pink"], "varies", "the short answer"),
        (["Yes"], ["No", "No"], "differs", "the short answer"),
        ([ESSAY] * 2, [ESSAY.replace("Monday", "Sunday")] * 2, "reworded", "the wording"),
        ([ESSAY] * 2, [ESSAY * 3] * 2, "changed", "over twice as long"),
        ([ESSAY, ESSAY * 3], [ESSAY * 4] * 2, "reworded", "the wording"),
        ([ESSAY] * 2, ["Thursday."] * 2, "changed", "under half as long"),
        ([f'{{"a": "{ESSAY}"}}'] * 2, [f'{{"b": "{ESSAY}"}}'] * 2, "changed", "the JSON's keys"),
        ([calls("f")] * 2, [calls("g")] * 2, "changed", "the choice of tool"),
        ([calls("f")] * 2, ["I cannot."] * 2, "changed", "the choice of tool"),
        ([calls("f")] * 2, [calls("f", '{"a": 1}')] * 2, "changed", "the tool's arguments"),
        ([calls("f")] * 2, [calls("f", "{")], "broken", "invalid JSON"),
        (['{"a": 1}'] * 2, ['```json\n{"a": 1}\n```', '{"a": 1}'], "broken", "invalid JSON in 1 of 2 runs"),
        (["Yes"], [" "], "broken", "an empty answer"),
        (["Yes"], [CUT], "broken", "a cut answer"),
        (["Ye", CUT], [CUT, CUT], "varies", "a cut answer in 2 of 2 runs"),
        (["Yes", ERROR], [ERROR, ERROR], "broken", "an error in 2 of 2 runs"),
        ([ERROR], [ERROR], "failed", "errors from both models"),
        ([], [ERROR], "broken", "an error"),
        ([], [CUT], "unpaired", "a cut answer"),
        ([], ["Yes"], "unpaired", "no old answer"),
    ],
)
def test_verdicts(old, new, verdict, reason):
    old, new = (tuple(Answer(one) if isinstance(one, str) else one for one in side) for side in (old, new))
    change = change_of(Runs(old, new))
    assert (change.verdict, change.reason) == (verdict, reason)


def test_the_distance_leaves_out_the_old_models_own():
    one, two, three = (Answer(text) for text in ("a b", "a c", "a d"))
    assert change_of(Runs((one, one), (three,))).distance == 0.5
    assert change_of(Runs((one, two), (three,))).distance == 0
