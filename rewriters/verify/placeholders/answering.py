"""Give a judged request its reply: a refusal in the provider's form, or a placeholder."""

from collections.abc import Callable
from dataclasses import replace

from rewriters.diagnostics import Rank
from rewriters.verify.judging import Judgement, Verdict
from rewriters.verify.placeholders import anthropic, bedrock, gemini, media, openai_chat, openai_responses
from rewriters.verify.placeholders.reply import Reply, as_json
from rewriters.verify.wire import Call

_BY_API: dict[str, Callable[[Call, Judgement], Reply]] = {
    "openai.chat": openai_chat.chat,
    "openai.completions": openai_chat.completion,
    "openai.responses": openai_responses.responses,
    "openai.images": media.images,
    "openai.embeddings": media.embeddings,
    "openai.transcription": media.transcription,
    "openai.speech": media.speech,
    "openai.moderations": media.moderations,
    "anthropic.messages": anthropic.messages,
    "anthropic.completions": anthropic.completion,
    "anthropic.count_tokens": anthropic.token_count,
    "gemini.generate": gemini.generate,
    "gemini.embed": media.gemini_embeddings,
    "gemini.count_tokens": gemini.token_count,
    "bedrock.converse": bedrock.converse,
    "bedrock.invoke": anthropic.invoke,
}
BAD_REQUEST, NOT_FOUND, TOO_LARGE = 400, 404, 413


def answer(call: Call, judged: Judgement) -> Reply:
    if not judged.verdict.is_a_refusal:
        return _BY_API[call.api](call, judged)
    blockers = [one for one in judged.diagnostics if one.rank is Rank.BLOCKER]
    status = NOT_FOUND if judged.verdict is Verdict.RETIRED else BAD_REQUEST
    param = next((name for one in blockers for name in one.detail("subject")), None)
    return refusal(call.api, status, " ".join(one.message for one in blockers), param)


def refusal(api: str, status: int, why: str, param: str | None = None) -> Reply:
    """No client sends a request again after one of these statuses."""
    message, is_missing = f"{why} (Said by modelbump verify, and not by the provider.)", status == NOT_FOUND
    family = api.partition(".")[0]
    if family == "anthropic":
        kind = "not_found_error" if is_missing else "invalid_request_error"
        return as_json({"type": "error", "error": {"type": kind, "message": message}}, status)
    if family == "gemini":
        kind = "NOT_FOUND" if is_missing else "INVALID_ARGUMENT"
        return as_json({"error": {"code": status, "message": message, "status": kind}}, status)
    if family == "bedrock":
        kind = "ResourceNotFoundException" if is_missing else "ValidationException"
        return replace(as_json({"message": message}, status), headers=(("x-amzn-errortype", kind),))
    code = "model_not_found" if is_missing and api else "unsupported_parameter" if param else None
    return as_json(
        {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}, status
    )
