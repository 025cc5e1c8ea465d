"""A program reaches its own stand-in and nothing else. A second stand-in plays the outside world."""

import pytest

from tests.end_to_end.proof.running import needs_node, run
from tests.end_to_end.proof.standin.server import StandIn

CALLERS = {
    "call.py": "import sys, urllib.request\nurllib.request.urlopen(sys.argv[1], b'{}')\n",
    "call.mjs": 'await fetch(process.argv[2], { method: "POST", body: "{}" });\n',
}


@pytest.mark.parametrize("main", ["call.py", pytest.param("call.mjs", marks=needs_node)])
def test_another_server_is_out_of_reach(main, tmp_path):
    (tmp_path / main).write_text(CALLERS[main])
    with StandIn() as other:
        done = run(tmp_path, main, other.url)
    assert "fenced in" in done.err, str(done)
    assert other.exchanges == []


def test_keys_proxies_and_tracing_are_not_inherited(tmp_path, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "HTTP_PROXY", "LANGSMITH_TRACING"):
        monkeypatch.setenv(name, "from-the-shell")
    (tmp_path / "show.py").write_text("import os\nprint(dict(os.environ))\n")
    shown = run(tmp_path, "show.py").out
    assert "'OPENAI_API_KEY': 'dummy'" in shown
    assert "from-the-shell" not in shown
