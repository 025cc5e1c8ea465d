"""The manual stays true: its generated pages, its links, its commands and its examples."""

import re
import shlex
import tomllib
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from modelbump_tui.cli.root import modelbump as root_command
from modelbump_tui.config.settings import _READERS, find_settings
from modelbump_tui.demo import create_demo
from tests.helpers.command import modelbump

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (child.attrGet("href") or child.attrGet("src") for child in inline)
    return [target for target in targets if target and "://" not in target]


@pytest.mark.parametrize("script", sorted(DOCS.glob("generate_*.py")), ids=lambda script: script.stem)
def test_a_generated_page_is_current(script):
    generator = import_module(f"docs.{script.stem}")
    assert generator.PAGE.read_text(encoding="utf-8") == generator.page(), f"run docs/{script.name}"


def test_the_readme_leads_to_every_page():
    assert {ROOT / target.partition("#")[0] for target in links(README)} >= set(PAGES) - {README}


def test_the_readmes_before_and_after_is_the_demos(tmp_path):
    create_demo(tmp_path)
    patch = modelbump(tmp_path, "fix", "--diff", "--model", "gpt-4o").out.splitlines()
    shown = blocks(README, "diff")[0].splitlines()
    changed = [line for line in patch if line.startswith(("+", "-"))]
    assert [line for line in shown if not line.startswith(" ")] == changed
    assert shown == [line for line in patch if line in shown]


def test_the_guards_example_is_the_products(tmp_path):
    (tmp_path / "app.py").write_text(
        'import os\nfrom openai import OpenAI\n\nclient = OpenAI()\nMODEL = os.getenv("MODEL", "gpt-4o")\n'
        "client.chat.completions.create(\n    model=MODEL,\n    max_tokens=200,\n)\n"
    )
    modelbump(tmp_path, "fix", "--write")
    assert (tmp_path / "app.py").read_text().endswith(blocks(DOCS / "fixing.md", "python")[0])


def test_the_settings_example_is_read_and_has_every_key(tmp_path):
    (example,) = blocks(DOCS / "settings.md", "toml")
    (tmp_path / ".modelbump.toml").write_text(example, encoding="utf-8")
    assert find_settings(tmp_path, tmp_path).fail_within == 30
    assert tomllib.loads(example).keys() == _READERS.keys()


@each_page
def test_its_commands_and_their_flags_exist(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("modelbump "))
    for line in lines:
        command, words = root_command, shlex.split(line, comments=True)[1:]
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
        own_words = words[: words.index("--")] if "--" in words else words
        assert {word for word in own_words if re.match(r"--?\w", word)} <= known, line


def anchors(page):
    """As GitHub makes them from headings."""
    titles = (title.content for opening, title in pairwise(tokens(page)) if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_its_links_and_anchors_resolve(page):
    broken = []
    for target in links(page):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        if not file.exists() or (anchor and anchor not in anchors(file)):
            broken.append(target)
    assert broken == []


def test_the_source_names_only_pages_that_exist():
    folders = (ROOT / name for name in ("modelbump_tui", "rewriters", "registry", "benchmarks"))
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".toml")]
    named = {name for file in files for name in re.findall(r"(?<![\w/])docs/[\w-]+\.md", file.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
