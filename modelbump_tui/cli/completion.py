"""`modelbump completion`: the script that teaches a shell our commands, flags and model IDs."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from modelbump_tui.cli import console

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}
_EXAMPLES = """\b
Examples:
  modelbump completion bash > ~/.modelbump.bash   Then source that file in ~/.bashrc
  modelbump completion fish > ~/.config/fish/completions/modelbump.fish
"""


@click.command(epilog=_EXAMPLES)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that sets up Tab completion."""
    script = _SHELLS[shell](context.find_root().command, {}, "modelbump", "_MODELBUMP_COMPLETE").source()
    console.say(f"{script.rstrip()}\n")


def model_ids(_context: click.Context, _flag: click.Parameter, typed: str) -> list[str]:
    from modelbump_tui.config.model_data import load_facts

    return sorted({model.id for model in load_facts().registry.models if model.id.startswith(typed)})
