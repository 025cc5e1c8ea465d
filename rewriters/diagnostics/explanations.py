"""What each code and assumption means. Only `modelbump explain` and the manual need it, so it is read on demand."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from registry.records import record
from rewriters.diagnostics.assumptions import Assumption
from rewriters.diagnostics.codes import Code


@record
class Explanation:
    means: str
    settle: str


def explain_code(code: Code) -> Explanation:
    return Explanation(**_table()["code"][code])


def explain_assumption(assumption: Assumption) -> str:
    return str(_table()["assumption"][assumption])


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("explanations.toml").read_text(encoding="utf-8"))
