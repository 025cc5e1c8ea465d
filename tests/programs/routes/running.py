"""Write a route out as a program, and run it with an `openai` package that prints each request."""

import json
import re
import subprocess
import sys

from tests.helpers.engine import write

PRINTING_SDK = {
    "openai.py": """
import json
from types import SimpleNamespace as Box
def OpenAI():
    return Box(chat=Box(completions=Box(create=lambda **body: print(json.dumps(body)))))
""",
    "node_modules/openai/index.js": """
module.exports = class { chat = { completions: { create: (body) => console.log(JSON.stringify(body)) } } };
""",
}
CREATE = "client.chat.completions.create"
MODEL_SENT = re.compile(r"SEND(?=\()")


def spelled_out(name, text, first, second):
    text = re.sub(r"\b[AB]\b", lambda match: f'"{first if match[0] == "A" else second}"', text)
    if not re.search(r"SEND|ASK|\bclient\b", text):
        return text
    if name.endswith(".py"):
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


def requests_of(files, folder):
    """The first file is the one that is run."""
    write(folder, files | PRINTING_SDK)
    main = next(iter(files))
    command = [sys.executable, "-B", "-E", "-S", main] if main.endswith(".py") else ["node", main]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]
