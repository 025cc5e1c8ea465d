"""The scan's screen, and the one for a repository with nothing to fix."""

import contextlib
import threading
import time

import pytest

from modelbump_tui.ui.app import ReviewApp
from rewriters.options import InputError
from rewriters.results import Role, Skipped
from tests.app.ui.driving import SMALL, app_with, reviewing, shown, until
from tests.app.ui.plans import LIVE, RETIRED, Builder


async def test_progress_is_shown_and_quitting_stops_the_scan():
    stopped = threading.Event()

    def survey(progress, stand_ins):
        try:
            for _ in range(6000):
                with contextlib.suppress(Exception):  # as the engine does around one bad file
                    progress("reading files", 1200, 5000)
                time.sleep(0.01)
        except BaseException:
            stopped.set()
            raise

    async with app_with(survey).run_test() as pilot:
        await until(pilot, lambda: "Reading files  1,200 of 5,000" in shown(pilot))
        await pilot.press("q")
    assert stopped.wait(10)
    assert pilot.app.failure is None


@pytest.mark.parametrize("error", [InputError("No such folder."), KeyError("a bug")])
def test_what_the_scan_raises_is_raised_after_the_screen_closes(monkeypatch, error):
    def survey(progress, stand_ins):
        raise error

    run = ReviewApp.run
    monkeypatch.setattr(ReviewApp, "run", lambda app: run(app, headless=True))
    with pytest.raises(type(error)) as raised:
        app_with(survey).run_to_end()
    assert raised.value is error


@pytest.mark.parametrize(
    ("files", "said"), [({}, "No file was scanned"), ({"a.py": ""}, "No model ID was found in 1 file.")]
)
async def test_an_empty_scan_says_what_was_looked_at(files, said):
    async with reviewing(Builder(files).plan(), size=SMALL) as pilot:
        await pilot.press("enter")
        assert said in shown(pilot)
        await pilot.press("q")
        assert pilot.app.return_code == 0


async def test_findings_that_need_no_fix_can_be_browsed():
    build = Builder({"a.py": "# was old-small-1\nask('new-model-4')"})
    build.finding("a.py", RETIRED, Role.PROSE, "in a comment")
    build.finding("a.py", LIVE)
    async with reviewing(build.plan(skipped=(Skipped("big.json", "over 2 MB"),)), size=SMALL) as pilot:
        assert "but 1 file that may hold" in shown(pilot)
        assert "1  Files not read" in shown(pilot)
        await pilot.press("enter", "y", "A", "c")
        assert "in a comment" in shown(pilot)
        await pilot.press("G")
        assert "over 2 MB" in shown(pilot)


async def test_a_retired_model_without_a_fix_is_not_called_fine():
    build = Builder({"a.py": "ask('old-small-1')"})
    build.finding("a.py", RETIRED)
    async with reviewing(build.plan()) as pilot:
        assert "Retiring models are in use" in shown(pilot)
