"""`modelbump mcp`: serve a coding agent."""

import os
import sys
from datetime import date
from pathlib import Path

import click
from click.core import ParameterSource

from modelbump_tui.cli import console
from modelbump_tui.cli.options import TODAY_FLAG
from modelbump_tui.system.processes import command_line
from rewriters.options import InputError

_EXAMPLES = """\b
In your agent's list of MCP servers:
  {"mcpServers": {"modelbump": {"command": "modelbump", "args": ["mcp"]}}}
"""
_SDK = "mcp>=2.4,<3"


@click.command(epilog=_EXAMPLES)
@TODAY_FLAG
@click.pass_context
def mcp(context: click.Context, today: date) -> None:
    """Serve a coding agent over the Model Context Protocol.

    It speaks on stdin and stdout, and its tools look up a model, scan, plan, apply chosen fixes and judge a request.
    They stay inside the current folder, and make no commit.
    """
    try:
        from modelbump_tui.mcp_server.server import serve
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in ("mcp", "pydantic"):
            raise
        raise InputError(
            "`modelbump mcp` needs the optional extra `mcp`. In ModelBump's clone, run `pip install '.[mcp]'`. "
            f"Or add its one package to this installation: {command_line(sys.executable, '-m', 'pip', 'install', _SDK)}"
        ) from None

    folder = Path.cwd().resolve()
    if folder in (folder.parent, Path(os.path.realpath(os.path.expanduser("~")))):  # noqa: PTH111 - it never raises
        raise InputError(f"Its tools would reach all of {folder}. Start `modelbump mcp` in a project's folder.")
    if console.has_terminal():
        console.complain("Waiting for an MCP client on stdin. An agent starts this command itself: see --help.")
    is_fixed = context.get_parameter_source("today") is not ParameterSource.DEFAULT
    serve(folder, today if is_fixed else None)
