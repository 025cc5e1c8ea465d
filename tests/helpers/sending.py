"""A project whose request is out of a scan's sight, so that only running it shows what it sends."""

import shlex
import sys

APP = """import json, os, urllib.request

MODEL = "gpt-4o-mini"
body = {"model": MODEL, "messages": [{"role": "user", "content": "A private prompt"}]}
body.update(json.loads(os.environ.get("EXTRA", "{}")))
request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", data=json.dumps(body).encode())
try:
    urllib.request.urlopen(request)
except OSError as error:
    raise SystemExit(error)
"""
RUN = f"{shlex.quote(sys.executable)} -B app.py"
RUN_WITH_A_STOP = f"""EXTRA='{{"stop": "x"}}' {RUN}"""
