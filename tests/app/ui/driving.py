"""Opens the app under Textual's Pilot, and reads what is on its screen."""

import asyncio
import tempfile
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from modelbump_tui.apply.finish import Finish
from modelbump_tui.git.checkout import Checkout
from modelbump_tui.review.session import Workbench
from modelbump_tui.ui.app import ReviewApp
from modelbump_tui.ui.screens.scan import ScanScreen
from modelbump_tui.ui.widgets.detail import Detail
from modelbump_tui.ui.widgets.fix_list import FixList
from rewriters.engine import Survey
from rewriters.options import Options
from tests.app.ui.plans import CALENDAR

SMALL, LARGE = (80, 24), (140, 40)


class ReadOnlyCheckout:
    """For tests that never reach the commit summary."""

    name = "acme/api"
    branch = "main"

    def __init__(self, held=None):
        self._held = held or {}
        self.root = self.git_dir = Path(tempfile.mkdtemp(dir=Path.home()))

    def adopted_changes(self):
        return []

    def held(self, plan):
        return self._held


def app_with(scan, checkout=None, **options):
    return ReviewApp("api", partial(Workbench, scan, checkout or ReadOnlyCheckout()), Finish(**options))


def app_for(plan, checkout=None, **options):
    return app_with(
        lambda progress, stand_ins: SimpleNamespace(plan=plan, replan=lambda choices: plan), checkout, **options
    )


async def until(pilot, condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)
    await pilot.pause()


async def scanned(pilot):
    await until(pilot, lambda: pilot.app.review and not isinstance(pilot.app.screen, ScanScreen))


@asynccontextmanager
async def reviewing(plan, checkout=None, size=LARGE, **options):
    async with app_for(plan, checkout, **options).run_test(size=size) as pilot:
        await scanned(pilot)
        yield pilot


@asynccontextmanager
async def reviewing_repo(repo, size=LARGE, path="", **options):
    """With the real engine and the real git."""
    scan = partial(Survey, [repo.root / path], Options(CALENDAR))
    async with app_with(scan, Checkout.open(repo.root), **options).run_test(size=size) as pilot:
        await scanned(pilot)
        yield pilot


async def seen(pilot, text):
    try:
        await until(pilot, lambda: text in shown(pilot), seconds=20)
    except TimeoutError:
        raise AssertionError(f"{text!r} is not on the screen:\n{shown(pilot)}") from None


async def commit_review(pilot):
    """The branch's name."""
    await pilot.press("c")
    await until(pilot, lambda: getattr(pilot.app.screen, "draft", None))
    await pilot.press("enter")
    await until(pilot, lambda: pilot.app.outcome)
    return pilot.app.outcome.branch


def missing(screen, *expected):
    return [text for text in expected if text not in screen]


def shown(pilot):
    """The screen's characters, as the terminal would get them."""
    return "\n".join(strip.text for strip in pilot.app.screen._compositor.render_strips())


def row(pilot):
    return pilot.app.screen.query_one(FixList).row


def place(pilot):
    """Where `e` would open the editor."""
    stop = pilot.app.screen.query_one(Detail).stop
    return f"{stop.path}:{stop.line}"


def prose(pilot, widget="#preview"):
    """The words of a page that are in view, however they wrap."""
    page = pilot.app.screen.query_one(widget)
    return " ".join(word for y in range(page.size.height) for word in page.render_line(y).text.split())


def decisions(pilot):
    review = pilot.app.review
    return [review.decision(fix) for fix in review.plan.fixes]
