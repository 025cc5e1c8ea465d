"""One table of request rules, run through each language that can spell a request."""

import json
import re

import pytest

from tests.helpers.engine import plan_of, rewritten

CHAT, RESPONSES, CLAUDE = "chat.completions.create", "responses.create", "messages.create"
IMAGE, AUDIO = "images.generate", "audio.transcriptions.create"
OFF, LOW = {"reasoning_effort": "none"}, {"reasoning_effort": "low"}
BETWEEN = {"thinking": {"type": "between_tools"}}
TOOLS = {"tools": [{"name": "f"}]}
PREFILL = {"messages": [{"role": "user"}, {"role": "assistant"}]}
BUDGET = {"thinking": {"type": "enabled", "budget_tokens": 1024}}
LUNA, SOL = ("gpt-4o", "gpt-6-luna"), ("gpt-4o", "gpt-6.2-sol")
REASONER = ("o3-mini", "gpt-5.6-sol")
HAIKU, SONNET = ("claude-2.1", "claude-haiku-4-5"), ("claude-2.1", "claude-sonnet-5-5")
SONNET_6, OPUS_6 = ("claude-2.1", "claude-sonnet-5-6"), ("claude-2.1", "claude-opus-5-6")
LOW_EFFORT = {"output_config": {"effort": "low"}}
DALLE, WHISPER = ("dall-e-3", "gpt-image-2.6-flare"), ("whisper-1", "gpt-transcribe")

REWRITTEN = [
    (CHAT, LUNA, {"max_tokens": 5, "temperature": 0}, {"max_completion_tokens": 5, "temperature": 0} | OFF),
    (CHAT, LUNA, {"max_tokens": 5, "max_completion_tokens": 9}, {"max_completion_tokens": 9} | OFF),
    (CHAT, LUNA, {"stop": [], "n": 1, "presence_penalty": 0, "seed": 1}, {"seed": 1} | OFF),
    (CHAT, LUNA, TOOLS, TOOLS | OFF),
    (CHAT, SOL, {"temperature": 0, "top_p": 0.5, "top_logprobs": 2}, LOW),
    (
        CHAT,
        SOL,
        {"temperature": 1, "max_completion_tokens": 9000},
        {"temperature": 1, "max_completion_tokens": 9000} | LOW,
    ),
    (CHAT, REASONER, {"reasoning_effort": "high"}, {"reasoning_effort": "high"}),
    (CHAT, ("gpt-5-nano", "gpt-6-luna"), {"reasoning_effort": "minimal"}, LOW),
    (CHAT, ("gpt-5.1", "gpt-6.2-sol"), OFF | {"temperature": 0}, LOW),
    (RESPONSES, LUNA, {"top_p": 0.5}, {"top_p": 0.5, "reasoning": {"effort": "none"}}),
    (
        RESPONSES,
        ("gpt-5.1", "gpt-6-sol"),
        {"reasoning": {"summary": "auto"}},
        {"reasoning": {"summary": "auto", "effort": "none"}},
    ),
    (RESPONSES, REASONER, TOOLS | {"include": ["message.output_text.logprobs", "x"]}, TOOLS | {"include": ["x"]}),
    (IMAGE, DALLE, {"quality": "hd", "style": "vivid", "response_format": "b64_json"}, {"quality": "high"}),
    (AUDIO, WHISPER, {"language": "de"}, {"languages": ["de"]}),
    (CLAUDE, HAIKU, {"temperature": 0.2, "top_p": 0.9}, {"temperature": 0.2}),
    (CLAUDE, HAIKU, {"temperature": 1, "top_p": 0.9}, {"top_p": 0.9}),
    (CLAUDE, HAIKU, PREFILL | BUDGET, PREFILL | BUDGET),
    (CLAUDE, HAIKU, {"output_format": {"type": "json_schema"}}, {"output_config": {"format": {"type": "json_schema"}}}),
    (CLAUDE, SONNET, {"top_k": 3, "tool_choice": {"type": "auto"}}, {"tool_choice": {"type": "auto"}} | BETWEEN),
    (CLAUDE, SONNET, {"thinking": {"type": "disabled"}}, BETWEEN),
    (CLAUDE, SONNET_6, {"temperature": 0, "thinking": {"type": "disabled"}}, LOW_EFFORT),
    (CLAUDE, SONNET_6, BETWEEN, LOW_EFFORT),
    (CLAUDE, OPUS_6, BUDGET, {"thinking": {"type": "adaptive"}}),
    (CLAUDE, SONNET, BUDGET, {"thinking": {"type": "adaptive"}}),
    (CLAUDE, ("claude-2.1", "claude-haiku-5-5"), {"top_p": 1}, {"thinking": {"type": "disabled"}}),
    (
        CLAUDE,
        ("claude-2.1", "claude-opus-5-5"),
        {"thinking": {"type": "disabled"}},
        {"output_config": {"effort": "low"}},
    ),
]
LEFT_ALONE = [
    (CHAT, LUNA, {"stop": ["\n"]}, "stop"),
    (CHAT, LUNA, {"n": 3}, "rejects? n"),
    (CHAT, LUNA, {"logit_bias": {"1": 1}}, "logit_bias"),
    (CHAT, LUNA, {"functions": [{"name": "f"}]}, "functions"),
    (CHAT, LUNA, {"prediction": {"type": "content"}}, "prediction"),
    (CHAT, LUNA, {"web_search_options": {}}, "web_search_options"),
    (CHAT, SOL, TOOLS, "Responses"),
    (CHAT, SOL, {"max_tokens": 50}, "Raise the cap"),
    (CHAT, REASONER, TOOLS, "Responses"),
    (CHAT, REASONER, {"reasoning_effort": "max"}, "Responses"),
    (CHAT, ("gpt-4o-search-preview", "gpt-5.6-terra"), {}, "built-in tool"),
    (IMAGE, DALLE, {"response_format": "url"}, "url"),
    (IMAGE, DALLE, {"response_format": "b64_json", "size": "256x256"}, "smaller"),
    (AUDIO, WHISPER, {"response_format": "srt"}, "json"),
    ("fine_tuning.jobs.create", LUNA, {}, "fine-tuning"),
    ("audio.translations.create", WHISPER, {}, "translations"),
    (CLAUDE, SONNET, PREFILL, "prefill"),
    (CLAUDE, SONNET_6, PREFILL, "prefill"),
    (CLAUDE, OPUS_6, {"tool_choice": {"type": "any"}}, "tool_choice"),
    (CLAUDE, SONNET, {"tool_choice": {"type": "any"}}, "tool_choice"),
    (CLAUDE, SONNET, {"tools": [{"type": "computer_20250124"}]}, "computer"),
]


def python(call, params):
    return "a.py", f"client.{call}({', '.join(f'{name}={json.dumps(value)}' for name, value in params.items())})\n"


def typescript(call, params):
    return "a.ts", f"client.{call}({json.dumps(params, indent=2)});\n"


def sent(source):
    """The parameters of the one call in either language."""
    inside = source[source.index("(") + 1 : source.rindex(")")]
    inside = re.sub(r"(\w+)=", r'"\1": ', inside)
    return json.loads(re.sub(r",(\s*[}\]])", r"\1", inside if inside.startswith("{") else f"{{{inside}}}"))


@pytest.mark.parametrize("spell", [python, typescript])
@pytest.mark.parametrize(("call", "move", "before", "after"), REWRITTEN)
def test_rewritten(tmp_path, spell, call, move, before, after):
    name, text = spell(call, {"model": move[0]} | before)
    plan = plan_of(tmp_path, {name: text}, to=dict([move]))
    assert [(fix.safety, fix.doubts) for fix in plan.fixes] == [("safe", ())]
    assert sent(rewritten(plan)[name].decode()) == {"model": move[1]} | after
    assert all(edit.why for edit in plan.fixes[0].edits)
    assert bool(plan.fixes[0].request_changes) == (before != after)


@pytest.mark.parametrize("spell", [python, typescript])
@pytest.mark.parametrize(("call", "move", "params", "reason"), LEFT_ALONE)
def test_left_alone(tmp_path, spell, call, move, params, reason):
    name, text = spell(call, {"model": move[0]} | params)
    (fix,) = plan_of(tmp_path, {name: text}, to=dict([move]), answers={"port": "no"}).fixes
    assert (fix.safety, fix.edits) == ("manual", ())
    assert re.search(reason, " ".join(fix.doubts))
