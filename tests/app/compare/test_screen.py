"""The answers side by side, on the smallest screen."""

from contextlib import nullcontext

import pytest

from modelbump_tui.cli.comparing import prepare
from modelbump_tui.ui.answers.app import AnswersApp
from rewriters.options import Options
from rewriters.verify.compare.answers_file import AnswersFile
from rewriters.verify.compare.result import comparison_of
from tests.app.ui.plans import CALENDAR
from tests.helpers.comparing import GONE, NEW, asked, record, said

HOSTILE = "[bold]x[/] [@click=app.quit]y \x1b[2J \u202e \ud800"
LONG = "\n".join(f"Line {n} of a long answer." for n in range(60))
ANSWERS = {
    "Same?": ("Yes", "Yes"),
    "Long?": (LONG, LONG + " More."),
    f"Odd {HOSTILE}": ("Plain", HOSTILE),
    "Empty?": ("Something", ""),
    "Gone?": ("", "Alone"),
}


@pytest.fixture
def app(tmp_path, server):
    file = record(tmp_path, *(asked(one, GONE) if one == "Gone?" else asked(one) for one in ANSWERS))
    server.reply = lambda call: said(ANSWERS[call.body["messages"][0]["content"]][call.model != "gpt-4o"])
    replay = prepare(file, AnswersFile(file), Options(CALENDAR), server.url, 2, 2)
    replay.run(lambda _: None, nullcontext)
    return AnswersApp(comparison_of(replay))


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def shows(app, *words):
    """Whether one line has them all."""
    return any(all(word in line for word in words) for line in lines(app))


async def test_the_most_changed_comes_first_and_each_request_can_be_read(app):
    async with app.run_test(size=(80, 24)) as pilot:
        assert [line.split()[2] for line in lines(app)[3:7]] == ["changed", "reworded", "unpaired", "same"]
        assert shows(app, "▌4 broken", "Empty?", "an empty answer in 2 of 2 runs")
        assert shows(app, "gpt-4o", NEW) and shows(app, "Something", "│") and shows(app, "run 1 of 2")
        await pilot.press("r")
        assert shows(app, "run 2 of 2")
        await pilot.press("j", "j", *"JJJJJJ")
        assert shows(app, "Line 59 of a long answer. More.")
        await pilot.press("j")
        assert shows(app, "The model is gone", "Alone")
        await pilot.click("RequestList", offset=(10, 5))
        assert shows(app, "Request 1 ")
        await pilot.press("t")
        assert shows(app, "Empty", "0", "2")
        await pilot.press("t", "question_mark")
        assert shows(app, "reworded", "not judged")


async def test_prompts_and_answers_are_never_markup_or_terminal_codes(app):
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("j")
        assert shows(app, "Plain", "[bold]x[/] [@click=app.quit]y ␛[2J") and shows(app, "Odd [bold]x[/]")
        assert not set("\x1b\u202e\ud800") & set("".join(lines(app)))
        await pilot.press("p")
        assert shows(app, "Odd [bold]x[/] [@click=app.quit]y ␛[2J <U+202E>")
