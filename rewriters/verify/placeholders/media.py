"""What is not text: images, vectors, speech and moderation."""

import base64
import io
import json
import math
import random
import struct
import time
import wave

from rewriters.verify.judging import Judgement
from rewriters.verify.placeholders.content import INPUT_TOKENS, TEXT, new_id
from rewriters.verify.placeholders.reply import PNG_AS_TEXT, Reply, as_json
from rewriters.verify.shapes import field, number, tables
from rewriters.verify.wire import Call

_USUAL_DIMENSIONS, _MOST_DIMENSIONS = 1536, 8192
_MOST_IMAGES = 10
_SAMPLES_A_SECOND = 8000


def images(call: Call, _judged: Judgement) -> Reply:
    """There is no URL, as there is none from any live model."""
    count = min(number(call.fields.get("n"), 1), _MOST_IMAGES)
    return as_json({"created": int(time.time()), "data": [{"b64_json": PNG_AS_TEXT}] * count})


def embeddings(call: Call, judged: Judgement) -> Reply:
    body, data = call.fields, []
    for index, one in enumerate(_inputs(body.get("input"))):
        vector = _vector(one, body.get("dimensions"), judged)
        packed = base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()
        embedding = packed if body.get("encoding_format") == "base64" else vector
        data.append({"object": "embedding", "index": index, "embedding": embedding})
    usage = {"prompt_tokens": INPUT_TOKENS, "total_tokens": INPUT_TOKENS}
    return as_json({"object": "list", "model": call.model, "data": data, "usage": usage})


def gemini_embeddings(call: Call, judged: Judgement) -> Reply:
    batch = tables(call.fields.get("requests"))
    vectors = [
        {"values": _vector(one.get("content"), field(one, "output_dimensionality"), judged)}
        for one in batch or [call.fields]
    ]
    return as_json({"embeddings": vectors} if batch else {"embedding": vectors[0]})


def transcription(call: Call, _judged: Judgement) -> Reply:
    if call.fields.get("response_format") in ("text", "srt", "vtt"):
        return Reply((TEXT.encode(),), "text/plain")
    return as_json({"text": TEXT})


def speech(_call: Call, _judged: Judgement) -> Reply:
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 2, _SAMPLES_A_SECOND, 0, "NONE", ""))
        writer.writeframes(bytes(_SAMPLES_A_SECOND))
    return Reply((sound.getvalue(),), "audio/wav")


def moderations(call: Call, _judged: Judgement) -> Reply:
    results = [{"flagged": False, "categories": {}, "category_scores": {}} for _ in _inputs(call.fields.get("input"))]
    return as_json({"id": new_id("modr-"), "model": call.model, "results": results})


def _inputs(given: object) -> list[object]:
    """A list of numbers is one text, given as tokens."""
    return given if isinstance(given, list) and not all(isinstance(one, int) for one in given) else [given]


def _vector(given: object, asked: object, judged: Judgement) -> list[float]:
    """It has length 1, and is the same for the same input, so that a search over such vectors works."""
    usual = judged.model.embedding_dims if judged.model else None
    numbers = random.Random(json.dumps(given))
    vector = [numbers.random() - 0.5 for _ in range(min(number(asked, usual or _USUAL_DIMENSIONS), _MOST_DIMENSIONS))]
    length = math.hypot(*vector)
    return [round(one / length, 6) for one in vector]
