"""Write keys.md from the review's own help: `python docs/generate_keys.py`."""

from pathlib import Path

from docs.tables import code, table
from modelbump_tui.ui.commands import SECTIONS
from modelbump_tui.ui.screens.closing import ClosingScreen
from modelbump_tui.ui.screens.help import _MOVING, _WORDS

PAGE = Path(__file__).with_name("keys.md")
INTRODUCTION = """# Keys

<!-- Generated from modelbump_tui/ui by docs/generate_keys.py. -->

These are the keys of [the review](review.md). On the screen, `?` lists them and `:` searches them by name.
"""


def page() -> str:
    sections = {title: [(one.shown, one.title) for one in commands] for title, commands in SECTIONS.items()}
    sections["Move"] = list(_MOVING)
    sections["On the closing screen"] = [(one.key, one.tooltip) for one in ClosingScreen.BINDINGS if one.tooltip]
    parts = [INTRODUCTION]
    for title, keys in sections.items():
        parts += [f"## {title}\n", table(["Key", "Does"], ([code(key), does] for key, does in keys))]
    marks = ([code(str(mark)), means] for mark, _, means in _WORDS)
    return "\n".join([*parts, "## Marks\n", table(["Mark", "Means"], marks)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
