"""Each row is a file's path and its front matter, above a text that names the model too."""

import pytest

from tests.helpers.engine import plan_of, rewritten

OLD, NEW = "claude-3-haiku-20240307", "claude-haiku-4-5-20251001"

SETTINGS = [
    (".claude/agents/reviewer.md", "name: reviewer\ndescription: Use it when: a diff is ready\nmodel: ID"),
    (".claude/agents/test-runner.md", "name: test-runner\nmodel: ID"),
    (".claude/commands/fix.md", "argument-hint: [issue] [priority]\nmodel: ID"),
    (".cursor/rules/style.mdc", "globs: *.ts\nmodel: ID"),
    (".github/prompts/plan.prompt.md", "title: Plan\ndate: 2026-01-05\nmodel: 'ID'"),
    ("skills/pdf/SKILL.md", "model: ID"),
    ("prompts/greet.prompt", "model: ID\ninput:\n  schema:\n    name?: string"),
    ("chat.prompty", "model:\n  api: chat\n  configuration:\n    name: ID"),
    ("prompts/summary.mdx", "title: Summary\nmodel: ID"),
    ("docs/summary.md", "model: ID\ntemperature: 0"),
    ("reviewer.md", "model: ID"),
]

PAGES = [
    ("_posts/2026-01-05-launch.md", "layout: post\nmodel: ID"),
    ("content/launch.mdx", "title: Launch\nmodel: ID"),
    ("docs/agents/reviewer.md", "title: Reviewer\nmodel: ID"),
    ("agents/intro.md", "sidebar_position: 1\nmodel: ID"),
    ("README.md", "license: mit\nbase_model: ID"),
    ("chats/monday.md", "model: ID\ncreated: 2026-01-05"),
    ("guide.md", "name: Guide"),
]


def file_with(front_matter, model=OLD):
    return f"---\n{front_matter.replace('ID', model)}\n---\nIt was tuned on {OLD}.\n\n---\nmodel: {OLD}\n---\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("path", "front_matter"), SETTINGS)
def test_a_setting_is_rewritten_and_the_text_below_is_not(tmp_path, path, front_matter, newline):
    plan = plan_of(tmp_path, {path: file_with(front_matter).replace("\n", newline).encode()})
    assert [one.role for one in plan.findings] == ["use", "prose", "prose"]
    assert [fix.safety for fix in plan.fixes] == ["safe"]
    assert rewritten(plan)[path] == file_with(front_matter, NEW).replace("\n", newline).encode()


@pytest.mark.parametrize(("path", "front_matter"), PAGES)
def test_a_page_gives_no_use_even_when_it_is_asked_for(tmp_path, path, front_matter):
    assert not plan_of(tmp_path, {path: file_with(front_matter)}).findings
    named = plan_of(tmp_path / path)
    assert {one.role for one in named.findings} == {"prose"}


def test_a_description_that_names_the_model_is_prose(tmp_path):
    licence = "# A line of the licence.\n" * 20
    plan = plan_of(tmp_path, {"a.prompt": f"{licence}---\ndescription: Made for {OLD}\nmodel: {NEW}\n---\n"})
    assert [one.role for one in plan.findings] == ["prose", "use"]


def test_the_parameters_beside_the_model_are_judged(tmp_path):
    (fix,) = plan_of(tmp_path, {"a.prompt": file_with("model: ID\nconfig:\n  temperature: 0.2\n  topP: 0.9")}).fixes
    assert fix.safety == "review"
    assert any(doubt.startswith("a.prompt:5:") and "top_p" in doubt for doubt in fix.doubts)


def test_a_prompty_file_names_its_platform(tmp_path):
    settings = "model:\n  configuration:\n    type: azure_openai\n    azure_deployment: gpt-35-turbo"
    assert [one.platform for one in plan_of(tmp_path, {"a.prompty": f"---\n{settings}\n---\n"}).findings] == ["azure"]
