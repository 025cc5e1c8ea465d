"""What a call costs at list prices: as a guess, at most, and in the end."""

import json

from registry.model import Model
from registry.records import record
from registry.replay import bundled_replay
from rewriters.verify.body_view import BodyView
from rewriters.verify.compare.answers import Answer
from rewriters.verify.compare.places import values_at
from rewriters.verify.shapes import number
from rewriters.verify.wire import Call

ADDED_CAP = 16_384  # for a request with no cap, on a model that could write more
_BYTES_A_TOKEN = 4  # usually. At worst each byte is one
_HIDDEN_TOKENS = 1_000  # a provider puts text of its own around the messages and the tools
_USUAL_ANSWER = 400
_MOST_CHOICES = 128


@record
class Price:
    input: float  # US dollars per million tokens
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000

    def of_answer(self, answer: Answer) -> float | None:
        """None if the server did not count the tokens."""
        if answer.input_tokens is None or answer.output_tokens is None:
            return None
        return self.of(answer.input_tokens, answer.output_tokens)


@record
class Estimate:
    likely: float = 0
    most: float = 0


def price_of(model: Model | None) -> Price | None:
    if model is None or model.input_price is None or model.output_price is None:
        return None
    return Price(model.input_price, model.output_price)


def cap_of(call: Call) -> float | None:
    caps = BodyView(call, call.api).param("cap").constants
    return max((one for one in caps if isinstance(one, float) and one > 0), default=None)


def needs_a_cap(call: Call, model: Model | None) -> bool:
    """Without one, a single answer could cost more than a modest budget."""
    if model is None or price_of(model) is None or cap_of(call):
        return False
    return model.max_output_tokens is None or model.max_output_tokens > ADDED_CAP


def estimate(call: Call, model: Model | None, recorded_tokens: int | None) -> Estimate:
    """Nothing, for a model with no price."""
    if model is None or not (price := price_of(model)):
        return Estimate()
    replay = bundled_replay()
    form, size = replay.apis[call.api], len(json.dumps(call.body, ensure_ascii=False).encode(errors="replace"))
    images = sum(len(values_at(call.body, place)) for place in form.images)
    most_read = min(size + _HIDDEN_TOKENS + images * replay.tokens_an_image, model.context_tokens or float("inf"))
    cap = min(filter(None, (cap_of(call), model.max_output_tokens)), default=ADDED_CAP)
    choices = min(number(next(iter(values_at(call.body, form.choices)), None), 1), _MOST_CHOICES)
    likely = price.of(min(size / _BYTES_A_TOKEN, most_read), min(recorded_tokens or _USUAL_ANSWER, cap) * choices)
    return Estimate(likely, price.of(most_read, cap * choices))
