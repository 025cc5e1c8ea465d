"""OpenAI's image generation and transcription."""

import base64

from tests.end_to_end.proof.standin.wire import ANSWER, look_up, refuse_fields, refuse_if

IMAGE_MODELS = dict.fromkeys(("gpt-image-2.6-flare", "gpt-image-2.6-sunburst"))
TRANSCRIPTION_MODELS = dict.fromkeys(["gpt-transcribe"])
_FEWEST_PIXELS = 655_360


def images(body):
    look_up(body.get("model"), IMAGE_MODELS)
    refuse_fields(body, ["response_format", "style", "input_fidelity"], "is not supported with this model")
    refuse_if(body.get("quality") in ("hd", "standard"), "'quality' must be low, medium, high or auto")
    if body.get("size", "auto") != "auto":
        short, long = sorted(map(int, body["size"].split("x")))
        fits = short % 16 == long % 16 == 0 and long <= min(3840, 3 * short) and short * long >= _FEWEST_PIXELS
        refuse_if(not fits, "'size' is not supported with this model")
    return {"created": 0, "data": [{"b64_json": base64.b64encode(ANSWER.encode()).decode()}]}


def transcriptions(form):
    look_up(form.get("model"), TRANSCRIPTION_MODELS)
    refuse_fields(form, ["language"], "is not supported with this model: use 'languages'")
    refuse_fields(form, ["timestamp_granularities[]"], "is not supported with this model")
    refuse_if(form.get("response_format", "json") != "json", "'response_format' must be json")
    return {"text": ANSWER}
