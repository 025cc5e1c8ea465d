"""The table, and the pull request text that gets it."""

import re

import pytest

from tests.helpers.command import modelbump
from tests.helpers.comparing import GONE, NEW, asked, failure, record, said
from tests.helpers.hosting import saved_text


def tool(city):
    return said(
        None, "tool_calls", tool_calls=[{"function": {"name": "weather", "arguments": f'{{"city": "{city}"}}'}}]
    )


REPLIES = {
    "PROMPT label": (said("ANSWER spam"), said("ANSWER spam")),
    "PROMPT json": (said('{"ANSWER": 1}'), said('{"ANSWER": ', "length")),
    "PROMPT tool": (tool("ANSWER Oslo"), tool("ANSWER Bergen")),
    "PROMPT error": (said("ANSWER"), failure(400, "Cannot take PROMPT error")),
}


@pytest.fixture
def mixed(server):
    server.reply = lambda call: REPLIES[call.body["messages"][0]["content"]][call.model == NEW]
    return [*(asked(one, max_tokens=50) for one in REPLIES), asked("PROMPT stop", stop=["PROMPT"])]


def test_the_text_report(tmp_path, server, mixed):
    record(tmp_path, *mixed)
    out = server.compare(tmp_path, "--runs", "2", code=1).out
    rows = {name: (old, new) for name, old, new in re.findall(r"(?m)^  (\S.+?)  +(\S+)  +(\S+)$", out)}
    assert rows == {
        "Answers": ("8", "8"),
        "Errors": ("0", "2"),
        "Refused": ("0", "0"),
        "Empty": ("0", "0"),
        "Cut at the cap": ("0", "2"),
        "Valid JSON": ("100%", "50%"),
        "Same JSON keys": ("100%", "0%"),
        "Same tool": ("100%", "100%"),
        "Same arguments": ("100%", "0%"),
        "Same short answer": ("100%", "50%"),
        "Words in common": ("100%", "81%"),
        "Characters, median": ("12", "11"),
        "Input tokens, mean": ("10", "10"),
        "Output tokens, mean": ("5", "5"),
        "Cost of 1,000 calls": ("$0.075", "$0.0035"),
    }
    assert re.findall(r"(broken|changed) +request (\d)", out) == [("broken", "2"), ("broken", "4"), ("changed", "3")]
    assert "1 request: The request needs a port." in out and "Latency, median" in out


def test_the_markdown_has_the_table_and_nothing_that_was_said(tmp_path, server, mixed):
    record(tmp_path, *mixed)
    out = server.compare(tmp_path, "--format", "markdown", code=1).out
    assert "| 4 requests | `gpt-4o` | `gpt-6-luna` |" in out and "| Errors | 0 | 3 |" in out
    assert "**Compared 4 requests: 2 broken, 1 changed, 1 same.**" in out and "Skipped 1 request" in out
    assert not re.search("PROMPT|ANSWER|weather|127.0.0.1", out)


def test_a_model_that_is_gone_is_not_called_and_may_have_no_baseline(tmp_path, server):
    record(tmp_path, asked("One", GONE, said("Yes")), asked("Two", GONE))
    out = server.compare(tmp_path).out
    assert {call.model for call in server.calls} == {"gpt-5.6-sol"}
    assert "recorded answers are the baseline of 1 request" in out and "1 request has no recorded answer" in out
    assert "Compared 2 requests: 1 differs, 1 unpaired." in out


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_a_section_is_added_and_then_replaced(tmp_path, server, encoding, newline):
    record(tmp_path, asked())
    file = tmp_path / "pr.md"
    file.write_text("My café's own words.\n", encoding, newline=newline)
    assert "pull request text in pr.md" in server.compare(tmp_path, "--pr-body", "pr.md", "--runs", "1").err
    file.write_text(file.read_text(encoding) + "\nA later remark.\n", encoding, newline=newline)
    server.compare(tmp_path, "--pr-body", "pr.md")
    section = server.compare(tmp_path, "--format", "markdown").out
    wanted = f"My café's own words.\n\n{section}\nA later remark.\n".replace("\n", newline)
    assert file.read_bytes() == wanted.encode(encoding) and "| Answers | 3 | 3 |" in section


def test_the_text_that_fix_saved_for_this_branch_is_updated(project, server):
    modelbump(project.root, "fix", "--yes", "--branch", "bump")
    record(project.root, asked())
    assert ".git/modelbump/pull-requests/bump.md" in server.compare(project.root).err
    text = saved_text(project)
    assert text.index("### Old and new answers") < text.index("### Not verified")
    assert "No model was called" not in text


def test_a_run_that_compared_nothing_leaves_the_text_alone(tmp_path, server):
    record(tmp_path, asked(model=NEW))
    (tmp_path / "pr.md").write_text("Mine.\n")
    assert "Nothing was compared." in server.compare(tmp_path, "--pr-body", "pr.md", code=1).out
    assert (tmp_path / "pr.md").read_text() == "Mine.\n"
