"""Where a notice matches, and where it does not."""

import pytest

from tests.helpers.engine import plan_of

PY = "import openai\n"
JS = 'import OpenAI from "openai";\n'
GO = 'package main\nimport "github.com/openai/openai-go/v3"\n'
THREADS = "client.beta.threads.create()\n"
GO_THREADS = "func f() { client.Beta.Threads.New(ctx, params) }\n"
URL = "https://api.openai.com/v1/threads"

# The last line of each is the one that fires.
FIRES = {
    "openai-assistants": [
        ("a.py", PY + THREADS),
        ("a.py", "def f():\n    from openai.types import Batch\n    " + THREADS),
        ("a.py", "import os, openai as ai\n" + THREADS),
        ("a.py", 'sdk = importlib.import_module("openai")\n' + THREADS),
        ("a.py", PY + "# Make a thread for these types.\nbeta.threads.create()"),
        ("a.py", PY + 'print(f"It has {client.beta.assistants.list()} in all")'),
        ("a.py", PY + "def broken(:\n" + THREADS),
        ("a.ts", JS + "await client.beta?.threads.create()"),
        ("a.ts", 'import type {\n  OpenAI,\n} from "openai/index.js"\n' + THREADS),
        ("a.ts", 'import OpenAI from "npm:openai@4"\n' + THREADS),
        ("a.ts", 'import OpenAI = require("openai")\n' + THREADS),
        ("a.cjs", "const { OpenAI } = require('openai')\n" + THREADS),
        ("a.mjs", "const sdk = await import(/* lazy */ `openai`)\n" + THREADS),
        ("a.go", GO + GO_THREADS),
        ("a.go", 'package a\nimport (\n\t"fmt" // (x)\n\tai "github.com/openai/openai-go"\n)\n' + GO_THREADS),
        ("a.py", f'post(f"{URL}/{{thread}}/runs")'),
        ("a.py", 'BASE = "https://api.openai.com/v1"\npost(f"{BASE}/threads")'),
        ("a.js", 'const base = "https://api.openai.com/"\nfetch(base + "v1/assistants")'),
        ("a.js", f"fetch(`{URL}/${{await find(id) || other}}/runs`)"),
        ("a.sh", f'curl -s \\\n  {URL} -H "Authorization: Bearer $KEY"'),
        ("a.sh", "BASE=https://api.openai.com/v1\ncurl $BASE/threads"),
        ("a.yaml", f"url: {URL}"),
        ("ci.yml", f"run: |\n  echo start now\n  curl -X POST \\\n    {URL}"),
        ("a.json", '{"url": "https:\\/\\/api.openai.com\\/v1\\/threads"}'),
        ("a.rb", f"post('{URL}')"),
        ("A.java", f'class A {{ String url = "{URL}"; }}'),
        ("Dockerfile", f"RUN curl {URL}"),
        ("nginx.conf", f"proxy_pass {URL};"),
    ],
    "openai-prompts": [
        ("a.py", PY + "client.responses.create(prompt=saved)"),
        ("a.js", JS + "client.responses.stream({ prompt })"),
        ("a.go", GO + "var p = responses.ResponsePromptParam{ID: id}"),
        (".env", "PROMPT_ID=pmpt_68b0c2a1"),
    ],
    "openai-evals": [("a.ts", JS + "client.evals.list()"), ("a.py", PY + "self.client.evals.create()")],
    "openai-python-v0-calls": [
        ("a.py", "import openai as ai\nai.Embedding.create()"),
        ("a.py", "from openai import Image\nImage.create(model=chosen)"),
        ("a.py", "from openai import *\nChatCompletion.acreate()"),
        ("a.py", PY + "retry(openai.Completion.create, tries=3)"),
    ],
    "anthropic-text-completions": [
        ("a.py", "import anthropic\nclient.completions.create(**options)"),
        ("a.py", "import anthropic, openai\nclient.completions.create(max_tokens_to_sample=9)"),
        ("a.ts", 'import A from "@anthropic-ai/sdk"\nclient.completions.create(options)'),
        ("a.go", 'package a\nimport "github.com/anthropics/anthropic-sdk-go"\nvar p anthropic.CompletionNewParams'),
    ],
    "hubspot-api-keys": [
        ("a.py", 'get(url, params={"hapikey": key})'),
        ("a.py", "get(url, params=dict(hapikey=key))"),
        ("a.py", 'params["hapikey"] = key'),
        ("a.js", "get(url, { params: { hapikey: key } })"),
        ("a.js", "url.searchParams.set('hapikey', key)"),
        ("a.php", "<?php\n$query = ['hapikey' => $key];"),
    ],
}

LEFT_ALONE = [
    ("a.py", "import board\n" + THREADS),
    ("a.py", "import openai_helpers\n" + THREADS),
    ("a.py", "from .openai import client\n" + THREADS),
    ("a.py", "# import openai\n" + THREADS),
    ("a.py", '"""\nimport openai\n"""\n' + THREADS),
    ("a.js", '// import OpenAI from "openai"\n' + THREADS),
    ("a.js", "const sample = `import OpenAI from 'openai'`\n" + THREADS),
    ("a.js", 'import { openai } from "@ai-sdk/openai"\n' + THREADS),
    ("a.js", 'import client from "./openai"\n' + THREADS),
    ("a.js", 'const list = Array.from("openai")\n' + THREADS),
    ("a.go", 'package a\nimport (\n\t// "github.com/openai/openai-go"\n)\n' + GO_THREADS),
    ("a.go", 'package a\nconst sdk = "github.com/openai/openai-go"\n' + GO_THREADS),
    ("a.rb", "require 'openai'\n" + THREADS),  # not a language of the notice
    ("a.js", JS + "openai.ChatCompletion.create()"),
    ("a.py", PY + "# " + THREADS),
    ("a.py", PY + 'log("client.beta.threads.create() failed")'),
    ("a.tsx", JS + "const page = <p>client.beta.threads.create()</p>"),
    ("a.go", GO + "// " + GO_THREADS),
    ("a.py", PY + "client.beta.chat.completions.parse()\nclient.beta.chatkit.threads.list()"),
    ("a.py", PY + "client.beta.threads_seen\nclient.zbeta.threads"),
    ("a.py", PY + "from openai.types.beta.threads import Run"),
    ("a.py", PY + "from models import Image\nImage.create()\nmine.openai.File.create()"),
    ("a.py", PY + "from openai.types import Completion\nCompletion.create()"),
    ("a.py", PY + "evals.update(more)\nself.evals.update(more)"),
    ("a.py", PY + 'client.responses.create(input=prompt, metadata={"prompt": name})'),
    ("a.py", PY + "client.images.generate(prompt=client.responses.create(input=text))"),
    ("a.py", "import anthropic\nclient.chat.completions.create()\nclient.beta.messages.create()"),
    ("a.js", 'import A from "@anthropic-ai/sdk"\nclient.chat\n  .completions\n  .create()'),
    ("a.py", "import anthropic, openai\nclient.completions.create(prompt=text)"),
    ("a.py", "from google import genai\ngenai.Client()"),
    ("a.py", f"# {URL}"),
    ("a.py", f'def f():\n    """{URL}"""'),
    ("a.py", f'log("Could not reach {URL}")'),
    ("a.py", f'log(f"Could not reach {{name}}: {URL}")'),
    ("a.py", f'HELP = """\nWe used to call\n{URL}\n"""'),
    ("a.sh", f"# curl {URL}\necho We no longer call {URL}"),
    ("a.yaml", f"description: Replaces {URL} for good"),
    ("a.html", f"<p>We no longer call {URL}</p>"),
    ("a.py", 'post("https://api.anthropic.com/v1/completely")\npost("https://example.com/v1/threads")'),
    ("a.py", 'BASE = "https://api.openai.com/v1"\nget(f"{FORUM}/threads")\npost(f"{BASE}/responses")'),
    ("a.py", 'pmpt_v2a = 1\nname.startswith("pmpt_")\nrow["pmpt_length"]'),
    ("a.py", 'SECRETS = ["hapikey", "token"]\nhapikey = None\nlog("Do not send hapikey=... any more")'),
    ("a.py", 'get(f"https://api.hubapi.com/webhooks/v3/{app}/settings?hapikey={key}")'),  # a developer key
    ("tests/cassettes/a.yaml", f"uri: {URL}"),
    ("a.py", PY + "client.beta.threads.create()  # modelbump-ignore"),
    ("requirements.txt", "# modelbump-ignore-next-line: ported in the spring\ngoogle-generativeai"),
    ("constraints.txt", "google-generativeai==0.8.6"),
    ("go.mod", "require github.com/aws/aws-sdk-go v1.55.7 // indirect"),
    ("package.json", '{"name": "aws-sdk", "keywords": ["aws-sdk"], "dependencies": {"aws-sdk-mock": "6"}}'),
    ("package.json", '{"dependencies": {"openai": "0.1.0"}}'),  # the notice is about the Python package
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("notice", "path", "text"), [(key, *case) for key, cases in FIRES.items() for case in cases])
def test_fires(tmp_path, notice, path, text, newline):
    findings = plan_of(tmp_path, {path: text.replace("\n", newline)}).findings
    assert [(one.registry_id, one.line) for one in findings] == [(notice, len(text.splitlines()))]


@pytest.mark.parametrize(("path", "text"), LEFT_ALONE)
def test_left_alone(tmp_path, path, text):
    plan = plan_of(tmp_path, {path: text})
    assert (plan.files_scanned, plan.findings) == (1, ())


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.ts", JS + "await client\n  .beta\n  .threads\n  .create()", 3),
        ("a.py", PY + "client.beta \\\n  .threads.create()", 2),
        ("a.go", GO + "func f() {\n\tclient.Beta.\n\t\tThreads.New(ctx)\n}", 4),
    ],
)
def test_a_chain_over_several_lines(tmp_path, path, text, line):
    assert [finding.line for finding in plan_of(tmp_path, {path: text}).findings] == [line]


NOTEBOOK = """{"cells": [
{"cell_type": "markdown", "source": ["client.beta.threads.list() calls https://api.openai.com/v1/threads"]},
{"cell_type": "code", "source": ["import openai\\n", "print(\\"hi\\")"]},
{"cell_type": "code", "source": ["client.beta.threads.create()"],
 "outputs": [{"output_type": "stream", "text": ["https://api.openai.com/v1/threads"]}]}
], "metadata": {}, "nbformat": 4}"""
COMPONENT = f"<template><p>{THREADS}</p></template>\n<script setup>\n{JS}{THREADS}</script>"


@pytest.mark.parametrize(("path", "text", "place"), [("a.ipynb", NOTEBOOK, (4, 42)), ("a.vue", COMPONENT, (5, 8))])
def test_embedded_code_is_reported_at_its_place_in_the_file(tmp_path, path, text, place):
    assert [(one.line, one.column) for one in plan_of(tmp_path, {path: text}).findings] == [place]
