"""One key verifies the new branch."""

from tests.app.ui.driving import SMALL, commit_review, reviewing_repo, seen, shown
from tests.helpers.hosting import saved_text
from tests.helpers.sending import APP, RUN, RUN_WITH_A_STOP


async def run(pilot, command):
    await pilot.press("r")
    await seen(pilot, "Which command calls your models?")
    pilot.app.screen.query_one("Input").value = command
    await pilot.press("enter")


async def test_a_refusal_is_shown_and_a_second_run_takes_its_place(repo):
    repo.commit({"app.py": APP})
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("y")
        name = (await commit_review(pilot)).replace("/", "-")
        await seen(pilot, "verify requests")
        await run(pilot, RUN_WITH_A_STOP)
        await seen(pilot, "Not verified: 1 of 1 request was refused")
        assert "rejects stop" in shown(pilot) and "rejects stop" in saved_text(repo, name)
        await run(pilot, RUN)
        await seen(pilot, "Verified: 1 request was accepted.")
    assert "rejects stop" not in saved_text(repo, name) and "**Verified: 1 request was accepted.**" in saved_text(
        repo, name
    )
