"""Write examples.md by running the commands on the demo project: `python docs/generate_examples.py`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from docs.tables import code, table
from modelbump_tui.demo import DEMO_DAY, create_demo

PAGE = Path(__file__).with_name("examples.md")
INTRODUCTION = """# Examples

<!-- Generated from the demo project by docs/generate_examples.py. -->

This is real output for the project of `modelbump demo`. [Reports](reports.md#json) explains the JSON fields.
"""
BATCH_LINE = {"custom_id": "1", "url": "/v1/chat/completions", "body": {"model": "gpt-6-luna", "max_tokens": 5}}
REPORTS = (
    ["scan"],
    ["verify", "--from", "../batch.jsonl"],
    ["check", "gpt-4o"],
    ["registry", "list"],
    ["registry", "status"],
)


def modelbump(project: Path, *arguments: str) -> str:
    """With an empty data folder, so that the model data is the bundled one."""
    command = [sys.executable, "-m", "modelbump_tui", *arguments, "--today", str(DEMO_DAY)]
    environment = os.environ | {"XDG_DATA_HOME": str(project.parent / "data")}
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise SystemExit(done.stderr)
    return done.stdout


def objects(value: object, path: str = "") -> Iterator[tuple[str, list[str]]]:
    if isinstance(value, dict):
        yield path, list(value)
        for key, item in value.items():
            yield from objects(item, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from objects(item, f"{path}[]")


def fields(project: Path, arguments: list[str]) -> str:
    """Objects with the same fields are listed once, at the first place where one stands."""
    report = json.loads(modelbump(project, *arguments, "--format", "json"))
    places: dict[tuple[str, ...], str] = {}
    for path, keys in objects(report):
        places.setdefault(tuple(keys), path)
    rows = ([code(path) if path else "The report", code(*keys)] for keys, path in places.items() if keys)
    name = " ".join(arguments[: 2 if arguments[0] == "registry" else 1])
    return f"### {name}\n\n{table(['Object', 'Fields'], rows)}"


def page() -> str:
    with TemporaryDirectory() as folder:
        project = Path(folder, "helpdesk")
        create_demo(project)
        Path(folder, "batch.jsonl").write_text(json.dumps(BATCH_LINE), encoding="utf-8")
        findings = json.loads(modelbump(project, "scan", "--format", "json"))["findings"]
        reports = [fields(project, arguments) for arguments in REPORTS]
        modelbump(project, "fix", "--yes", "--include-review", "--pr-body", "../text.md")
        reports.append(fields(project, ["history"]))
        text = Path(folder, "text.md").read_text(encoding="utf-8")
    finding = json.dumps(next(one for one in findings if one["safety"] == "review"), indent=2)
    return "\n".join(
        [
            INTRODUCTION,
            f"## A pull request\n\n{text}",
            f"## A finding in JSON\n\n```json\n{finding}\n```\n",
            "## Fields of the JSON reports\n\nObjects that have the same fields are listed once.\n",
            *reports,
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
