"""The top of the command line, where every error becomes one message and an exit code."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

import click

from modelbump_tui.cli import console
from modelbump_tui.version import version
from rewriters.options import InputError

_BAD_INPUT = 2
_COMMANDS = (
    "check",
    "compare",
    "completion",
    "demo",
    "done",
    "explain",
    "fix",
    "history",
    "mcp",
    "registry",
    "report",
    "scan",
    "verify",
)
_EXAMPLES = """\b
Examples:
  modelbump demo                    Try the review on a sample project
  modelbump fix                     Review this repository's fixes
  modelbump scan --fail-within 30   Fail CI a month before a shutdown
  modelbump verify -- pytest        Judge the requests that your tests send
  modelbump compare requests.jsonl  Ask the old and the new model, with your key
"""


class _OnDemand(click.Group):
    """Each command is in the module of its name, which is imported only when the command is wanted."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        # For a name that is no command, click needs them all to suggest the nearest.
        for wanted in [name] if name in _COMMANDS else _COMMANDS:
            self.add_command(getattr(import_module(f"modelbump_tui.cli.{wanted}"), wanted))
        return self.commands.get(name)

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        with _unread_help():
            return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> object:
        with _unread_help():
            return super().invoke(context)


@contextmanager
def _unread_help() -> Iterator[None]:
    """click prints --help itself, and would take a closed pipe for a failure."""
    try:
        yield
    except BrokenPipeError:
        console.discard(sys.stdout)
        raise click.exceptions.Exit(0) from None


@click.group(
    cls=_OnDemand,
    invoke_without_command=True,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--version", "show_version", is_flag=True, help="Show the version and exit.")
@click.pass_context
def modelbump(context: click.Context, show_version: bool) -> None:
    """Find retired LLM models in a repository, review the rewrites, and get a branch that works."""
    if show_version:
        console.say(f"modelbump {version()}\n")
        context.exit()
    if context.invoked_subcommand is None:
        console.say(f"{context.get_help()}\n")


def run(arguments: Sequence[str]) -> int:
    """The exit code. Ctrl-C is left to the caller, which also has to catch it during imports."""
    console.tolerate_any_encoding()
    try:
        # Expanding wildcards, as click does on Windows, would break --exclude patterns.
        return modelbump.main(arguments, "modelbump", standalone_mode=False, windows_expand_args=False) or 0
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.UsageError as error:
        console.complain(
            f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'modelbump'} --help`."
        )
    except (InputError, OSError) as error:
        console.complain(str(error))
    return _BAD_INPUT
