"""Write codes.md from the engine's codes and their explanations: `python docs/generate_codes.py`."""

from pathlib import Path

from docs.tables import table
from modelbump_tui.reports.explanations import ASSUMPTIONS_MEAN, GROUPS
from rewriters.diagnostics import Assumption, Code
from rewriters.diagnostics.explanations import explain_assumption, explain_code

PAGE = Path(__file__).with_name("codes.md")
INTRODUCTION = """# Diagnostic codes

<!-- Generated from rewriters/diagnostics by docs/generate_codes.py. -->

Every diagnostic in a report has one of these codes, and `modelbump explain CODE` prints its entry. A released code
keeps its name and its meaning. Each stands under its usual rank; a [request rule](rules.md) can give it another.
"""


def code_row(code: Code) -> list[str]:
    explanation = explain_code(code)
    return [f"`{code}`", explanation.means, explanation.settle]


def page() -> str:
    parts = [INTRODUCTION]
    for group in GROUPS:
        heading = f"## {group.title}\n\nThe rank is `{group.rank.label}`. {group.effect}\n"
        parts += [heading, table(["Code", "Means", "To settle it"], list(map(code_row, group.codes)))]
    assumptions = [[f"`{one}`", explain_assumption(one)] for one in Assumption]
    return "\n".join([*parts, f"## Assumptions\n\n{ASSUMPTIONS_MEAN}\n", table(["Name", "Assumes"], assumptions)])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
