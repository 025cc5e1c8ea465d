"""Draws the pictures in this folder by driving the real app on the demo: `make screenshots`."""

import asyncio
import contextlib
import json
import os
import tempfile
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import resvg_py
from textual.pilot import Pilot

from modelbump_tui.apply.finish import Finish
from modelbump_tui.demo import DEMO_DAY, create_demo
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.review.session import Workbench
from modelbump_tui.ui.answers.app import AnswersApp
from modelbump_tui.ui.app import ReviewApp
from modelbump_tui.ui.screens.review import ReviewScreen
from modelbump_tui.ui.widgets.fix_list import FixList
from registry.model import Calendar
from rewriters.diagnostics import Code
from rewriters.engine import Survey
from rewriters.options import Options
from rewriters.results import Fix, Safety
from rewriters.verify.compare.answers_file import AnswersFile
from rewriters.verify.compare.planning import Planner
from rewriters.verify.compare.replaying import Replay
from rewriters.verify.compare.result import Comparison, comparison_of
from rewriters.verify.recordings.exchange import Exchange, Response
from rewriters.verify.wire import read_call

FOLDER = Path(__file__).resolve().parent
SIZE = (124, 32)
# Textual asks for a web font. Without an installed one in its place, the picture has no text.
FONTS = "DejaVu Sans Mono, Menlo, Consolas, monospace"


async def save(pilot: Pilot[None], name: str, command: str = "fix") -> None:
    # The target picker's worker runs for as long as it is open.
    with contextlib.suppress(TimeoutError):
        await pilot.pause()
        await asyncio.wait_for(_idle(pilot), 3)
    await pilot.pause(0.3)
    svg = pilot.app.export_screenshot(title=f"modelbump {command}").replace("Fira Code, monospace", FONTS)
    (FOLDER / f"{name}.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))
    print(f"screenshots/{name}.png")


async def _idle(pilot: Pilot[None]) -> None:
    while len(pilot.app.workers):
        await pilot.pause(0.05)


async def decide_until(pilot: Pilot[None], wanted: Callable[[Fix], bool]) -> None:
    """Accept each fix, or skip it if it is manual, until the cursor is on a wanted one."""
    fixes = pilot.app.screen.query_one(FixList)
    while fixes.review.to_go and isinstance(fix := fixes.row, Fix) and not wanted(fix):
        await pilot.press("y" if fix.edits else "n")


async def tour(root: Path) -> None:
    options = Options(Calendar(DEMO_DAY))
    app = ReviewApp(root.name, partial(Workbench, partial(Survey, [root], options), Checkout.open(root)), Finish())
    async with app.run_test(size=SIZE) as pilot, asyncio.timeout(120):
        while not isinstance(app.screen, ReviewScreen):
            await pilot.pause(0.05)
        await save(pilot, "repair")
        await pilot.press("y", "y")
        await save(pilot, "review")
        await pilot.press("t", "down")
        await save(pilot, "target")
        await pilot.press("escape")
        await decide_until(pilot, lambda fix: fix.safety is Safety.MANUAL)
        await save(pilot, "manual")
        await decide_until(pilot, lambda fix: len(fix.paths) > 1)
        await save(pilot, "multi-file")
        await pilot.resize_terminal(80, 24)
        await pilot.press("T")
        await save(pilot, "small")
        await pilot.press("T")
        await decide_until(pilot, lambda fix: fix.safety is Safety.REVIEW)
        await pilot.press("w")
        await save(pilot, "walk")
        await pilot.resize_terminal(*SIZE)
        await decide_until(pilot, lambda fix: any(one.code is Code.GUARDED for one in fix.diagnostics))
        await save(pilot, "guard")
        await decide_until(pilot, lambda fix: any(not one.answer for one in fix.remedies))
        await pilot.press("R", "right")
        await save(pilot, "question")
        await pilot.press("escape")
        await decide_until(pilot, lambda fix: False)
        await _idle(pilot)
        await decide_until(pilot, lambda fix: False)  # the optional edits
        await pilot.press("c")
        await save(pilot, "summary")
        await pilot.press("enter")
        await save(pilot, "closing")


def made_up_comparison(folder: Path, runs: int = 3) -> Comparison:
    """Every answer is saved already, so nothing is sent."""
    rows = tomllib.loads((FOLDER / "answers.toml").read_text(encoding="utf-8"))["request"]
    bodies = ({"model": "gpt-4o", "messages": [{"role": "user", "content": row["prompt"]}]} for row in rows)
    calls = (read_call("/v1/chat/completions", {}, json.dumps(body).encode()) for body in bodies)
    plan = Planner(Options(Calendar(DEMO_DAY)), {}, None).plan(Exchange(call) for call in calls if call)
    saved = AnswersFile(folder / "requests.jsonl")
    for row, trial in zip(rows, plan.trials, strict=True):
        for request, text, seconds in ((trial.old, row["old"], 0.9), (trial.new, row["new"], 0.4)):
            usage = {"prompt_tokens": len(row["prompt"]) // 4, "completion_tokens": len(text) // 4 + 1}
            reply = Response(200, json.dumps({"choices": [{"message": {"content": text}}], "usage": usage}), seconds)
            saved.responses |= {(request.digest, run + 1): reply for run in range(runs) if request}
    return comparison_of(Replay(plan, saved, runs, budget=0))


async def answers(folder: Path) -> None:
    async with AnswersApp(made_up_comparison(folder)).run_test(size=(80, 24)) as pilot:
        await save(pilot, "compare", "compare")


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve() / "helpdesk"
        create_demo(root)
        # From inside the repository, the closing screen's commands name no temporary path.
        with contextlib.chdir(root):
            asyncio.run(tour(root))
        asyncio.run(answers(root))


if __name__ == "__main__":
    main()
