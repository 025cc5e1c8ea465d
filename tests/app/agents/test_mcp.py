"""`modelbump mcp`, through the SDK's own client over stdio."""

import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from modelbump_tui.mcp_server.replies import MOST_CHARACTERS
from tests.helpers.command import COMMAND, TODAY, modelbump
from tests.helpers.repos import read_files, write_files
from tests.helpers.samples import FIXED, LIVE, RETIRED, SAFE, SUCCESSOR
from tests.helpers.shapes import assert_keeps_the_shape

SECRET = "sk-ant-api03-" + "Zq8vN2xK7pL4mR9t" * 3
REQUEST = {"model": LIVE, "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 5}


class Agent:
    def __init__(self, client):
        self.client = client
        self.heard = []

    async def _call(self, tool, arguments, is_error):
        result = await self.client.call_tool(tool, arguments)
        [text] = [block.text for block in result.content]
        assert result.is_error == is_error, text
        self.heard.append(text)
        return text

    async def ask(self, tool, **arguments):
        return json.loads(await self._call(tool, arguments, False))

    async def refusal(self, tool, **arguments):
        return await self._call(tool, arguments, True)


@asynccontextmanager
async def agent_in(folder, **options):
    from mcp import Client, StdioServerParameters  # slow to import, and no other test needs it

    server = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", *TODAY], cwd=folder, env={**os.environ}
    )
    async with Client(server, **options) as client:
        yield Agent(client)


async def whole_migration(agent):
    replies = {"look_up_model": await agent.ask("look_up_model", model=RETIRED), "scan": await agent.ask("scan")}
    replies["plan"] = await agent.ask("plan")
    ids = {fix["safety"]: fix["id"] for fix in replies["plan"]["fixes"]}
    replies["plan with ids"] = await agent.ask("plan", ids=[ids["review"], ids["manual"]])
    replies["apply_fixes"] = await agent.ask("apply_fixes", ids=[ids["safe"], ids["review"]])
    replies["judge_request"] = await agent.ask("judge_request", url="/v1/chat/completions", body=REQUEST)
    return replies


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
async def test_a_whole_migration(project, options):
    async with agent_in(project.root, **options) as agent:
        tools = {tool.name: tool.annotations.read_only_hint for tool in (await agent.client.list_tools()).tools}
        replies = await whole_migration(agent)
        [left] = (await agent.ask("plan"))["fixes"]
        await agent.ask("apply_fixes", ids=[left["id"]], answers={left["questions"][0]: "yes"})
        assert (await agent.ask("scan"))["findings"] == []
        assert (await agent.ask("scan", everything=True))["total"] == 5
    assert [name for name, only_reads in tools.items() if not only_reads] == ["apply_fixes"]
    assert (replies["look_up_model"]["replacement"], replies["judge_request"]["verdict"]) == (SUCCESSOR, "rejected")
    assert [one["at"] for one in replies["scan"]["findings"]] == ["app/llm.py:3", "search.py:3", "config.yaml:1"]
    assert f"+answer_model: {LIVE}" in replies["plan with ids"]["fixes"][0]["patch"]
    assert (project.read("app/llm.py"), project.git("rev-list", "--all", "--count")) == (FIXED, "1")

    kept = json.loads((Path(__file__).parent / "formats" / "mcp-1.json").read_text(encoding="utf-8"))
    assert_keeps_the_shape(kept, replies)
    assert {reply["schema_version"] for reply in replies.values()} == {1}


async def test_bad_input_is_an_error_that_changes_nothing(project):
    before = read_files(project.root)
    async with agent_in(project.root) as agent:
        ids = {fix["safety"]: fix["id"] for fix in (await agent.ask("plan"))["fixes"]}
        assert "No fix has the ID" in await agent.refusal("apply_fixes", ids=[ids["safe"], "fix-0"])
        assert "is manual" in await agent.refusal("apply_fixes", ids=[ids["safe"], ids["manual"]])
        assert "ids" in await agent.refusal("apply_fixes", ids=[])
        assert "no such file" in await agent.refusal("scan", paths=["missing"])
        assert "not one of" in await agent.refusal("plan", answers={"colour": "red"})
        assert "not an endpoint" in await agent.refusal("judge_request", url="/v1/files", body={})
        assert (await agent.ask("plan"))["total"] == 3
    assert read_files(project.root) == before


async def test_it_stays_in_its_folder_runs_nothing_of_the_projects_and_tells_no_secret(repo):
    repo.commit({"inner/llm.py": f'{SAFE}API_KEY = "{SECRET}"\n', "outer/private.py": SAFE})
    repo.write({"inner/.env": f"KEY={SECRET}\nCHAT_MODEL=gpt-4o\n", "inner/mcp.py": "raise SystemExit(9)\n"})
    (repo.root / "inner/link").symlink_to(repo.root / "outer")
    mark, hook = repo.root.parent / "ran", repo.root / ".git/hooks/post-index-change"
    write_files(hook.parent, {hook.name: f"#!/bin/sh\ntouch '{mark}'\n"})
    hook.chmod(0o755)
    repo.write({".gitattributes": "* filter=mine\n"})
    for setting in ("core.fsmonitor", "filter.mine.clean", "filter.mine.smudge"):
        repo.git("config", setting, str(hook))
    async with agent_in(repo.root / "inner") as agent:
        ids = [fix["id"] for fix in (await agent.ask("plan"))["fixes"]]
        await agent.ask("scan", everything=True)
        await agent.ask("plan", ids=ids)
        for path in ("..", "link", str(repo.root / "outer")):
            assert "leads outside" in await agent.refusal("apply_fixes", ids=ids, paths=[path])
        applied = await agent.ask("apply_fixes", ids=ids)
    assert (applied["paths"], len(applied["env_edits"]), mark.exists()) == (["llm.py"], 1, False)
    assert repo.read("outer/private.py") == SAFE.encode()
    assert not any(SECRET in text or "private.py" in text for text in agent.heard)


async def test_a_long_list_comes_in_pages(tmp_path):
    write_files(tmp_path, {f"config/{number}.yaml": "model: gpt-4o\n" for number in range(200)})
    async with agent_in(tmp_path) as agent:
        pages = [await agent.ask("plan")]
        while "next_offset" in pages[-1]:
            pages.append(await agent.ask("plan", offset=pages[-1]["next_offset"]))
    assert len({fix["id"] for page in pages for fix in page["fixes"]}) == pages[0]["total"] == 200
    assert len(pages) > 1 and max(map(len, agent.heard)) < MOST_CHARACTERS + 500


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_while_stdin_is_open(tmp_path, number):
    with subprocess.Popen([*COMMAND, "mcp"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        os.write(server.stdin.fileno(), b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(number)
        assert server.wait(20) == 128 + number


def test_it_does_not_serve_a_whole_home_folder(isolated_home):
    assert "in a project's folder" in modelbump(isolated_home, "mcp", command=COMMAND, code=2).err


def test_without_the_extra_it_says_how_to_get_it(tmp_path):
    without = "import sys; sys.modules['mcp'] = None; from modelbump_tui.__main__ import main; sys.exit(main())"
    command = [sys.executable, "-c", without]
    assert "pip install '.[mcp]'" in modelbump(tmp_path, "mcp", command=command, code=2).err
    assert "mcp" in modelbump(tmp_path, "--help", command=command).out
