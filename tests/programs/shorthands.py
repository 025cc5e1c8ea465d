"""Spells out the shorthands that keep the rows short. `test_programs.py` says what each stands for."""

import re

CLAUDE = "claude-sonnet-4-20250514"
MESSAGES = {"PREFILL": '{"role": "assistant", "content": "{"}', "USER": '{"role": "user", "content": "hi"}'}
PYTHON_REQUESTS = {
    "CLAUDE(": f'claude.messages.create(model="{CLAUDE}", max_tokens=900, ',
    "GPT(": 'gpt.chat.completions.create(model="gpt-4o", ',
}
JAVASCRIPT_REQUESTS = {
    "CLAUDE({": f'await claude.messages.create({{ model: "{CLAUDE}", max_tokens: 900,',
    "GPT({": 'await gpt.chat.completions.create({ model: "gpt-4o",',
}
CLIENTS = {
    "a.py": "import anthropic, openai\nclaude = anthropic.Anthropic()\ngpt = openai.OpenAI()\n",
    "a.js": 'import Anthropic from "@anthropic-ai/sdk";\nconst claude = new Anthropic();\n',
}
CREATE = "client.chat.completions.create"
MODEL_SENT = re.compile(r"SEND(?=\()")


def spelled_out(path, text):
    """Spell out `CLAUDE`, `GPT`, `USER`, `PREFILL` and `CLIENTS`."""
    requests = PYTHON_REQUESTS if path.endswith(".py") else JAVASCRIPT_REQUESTS
    if path in CLIENTS and (text.startswith("CLIENTS\n") or any(short in text for short in requests)):
        text = CLIENTS[path] + text.removeprefix("CLIENTS\n")
    for short, long in (MESSAGES | requests).items():
        text = text.replace(short, long)
    return text


def spelled_out_to_run(path, text, model_a, model_b):
    """Spell out `A`, `B`, `SEND` and `ASK`."""
    text = re.sub(r"\b[AB]\b", lambda match: f'"{model_a if match[0] == "A" else model_b}"', text)
    if not re.search(r"SEND|ASK|\bclient\b", text):
        return text
    if path.endswith(".py"):
        text = text.replace("SEND(", "ASK(max_tokens=5, model=").replace("ASK(", f"{CREATE}(messages=[], ")
        return f"from openai import OpenAI\nclient = OpenAI()\n{text}"
    while sent := MODEL_SENT.search(text):
        end = _closing_bracket(text, sent.end())
        request = f"{{ messages: [], max_tokens: 5, model: {text[sent.end() + 1 : end]} }}"
        text = f"{text[: sent.start()]}ASK({request}{text[end:]}"
    return f'import OpenAI from "openai";\nconst client = new OpenAI();\n{text.replace("ASK", CREATE)}'


def _closing_bracket(text, start):
    depth = 0
    for index in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[index], 0)
        if not depth:
            return index
    raise ValueError(text)
