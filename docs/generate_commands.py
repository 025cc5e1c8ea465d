"""Write commands.md from the commands' own help and from action.yml: `python docs/generate_commands.py`."""

import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click
import yaml

from docs.tables import code, table
from modelbump_tui.cli.root import modelbump

PAGE = Path(__file__).with_name("commands.md")
ACTION = PAGE.parents[1] / "action.yml"
INTRODUCTION = """# Commands

<!-- Generated from the commands' help and action.yml by docs/generate_commands.py. -->

`modelbump COMMAND --help` prints the same. [Reports](reports.md) has the exit codes and the formats.
"""


def commands(group: click.Group, parent: click.Context) -> Iterator[click.Context]:
    for name in group.list_commands(parent):
        context = click.Context(group.get_command(parent, name), parent, info_name=name)
        if isinstance(context.command, click.Group):
            yield from commands(context.command, context)
        else:
            yield context


def name_of(context: click.Context) -> str:
    return context.command_path.removeprefix("modelbump ")


def summary_row(context: click.Context) -> list[str]:
    name = name_of(context)
    return [f"[`{name}`](#{name.replace(' ', '-')})", context.command.get_short_help_str(limit=200)]


def section(context: click.Context) -> Iterator[str]:
    command = context.command
    yield f"## {name_of(context)}\n\n`{context.command_path} {' '.join(command.collect_usage_pieces(context))}`\n"
    yield inspect.cleandoc(command.help) + "\n"
    options = (param for param in command.params if isinstance(param, click.Option))
    if flags := list(filter(None, (option.get_help_record(context) for option in options))):
        yield table(["Flag", "Meaning"], ([code(flag), escaped(meaning)] for flag, meaning in flags))
    if command.epilog:
        examples = command.epilog.partition(":\n")[2]
        yield f"```text\n{textwrap.dedent(examples)}```\n"


def escaped(text: str) -> str:
    """Markdown would take the `<date>` of a default for HTML."""
    return " ".join(text.split()).replace("<", "&lt;")


def action_section() -> list[str]:
    action = yaml.safe_load(ACTION.read_text(encoding="utf-8"))
    inputs = [
        [code(name), code(one["default"]) if one["default"] else "", one["description"]]
        for name, one in action["inputs"].items()
    ]
    return [
        "## The GitHub Action\n\n[CI](ci.md#github-actions) has a whole workflow.\n",
        table(["Input", "Default", "Meaning"], inputs),
        table(["Output", "Meaning"], ([code(name), one["description"]] for name, one in action["outputs"].items())),
    ]


def page() -> str:
    contexts = list(commands(modelbump, click.Context(modelbump, info_name="modelbump")))
    sections = (part for context in contexts for part in section(context))
    return "\n".join(
        [INTRODUCTION, table(["Command", "Does"], map(summary_row, contexts)), *sections, *action_section()]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
