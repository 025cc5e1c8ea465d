"""The `i` key's last day."""

from tests.app.ui.driving import SMALL, commit_review, missing, reviewing_repo, seen, shown
from tests.app.ui.test_resuming import SAVED, resume
from tests.helpers.samples import REVIEW, SAFE


async def test_the_date_is_checked_saved_and_committed(repo):
    repo.commit({"a.py": SAFE})
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("i", *"why", "down", *"2027-02-30", "enter")
        await seen(pilot, "Give a day as YYYY-MM-DD")
        await pilot.press("ctrl+u", *"2026-03-01", "enter")
        await seen(pilot, "That day has passed")
        await pilot.press("ctrl+u", *"2027-03-01", "enter")
        await seen(pilot, "Ignoring")
    async with reviewing_repo(repo, SMALL) as pilot:
        await resume(pilot)
        branch = await commit_review(pilot)
    assert b"# modelbump-ignore-next-line until 2027-03-01: why\nanthropic" in repo.show(branch, "a.py")
    assert "holds through 2027-03-01" in repo.git("log", "-1", branch)


async def test_a_number_of_days_that_passes_the_shutdown(repo):
    repo.commit({"a.yaml": REVIEW})
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("i", *"why", "down", *"30", "tab")
        await seen(pilot, "Through 2027-01-24: it hides the shutdown on 2027-01-14")
        assert not missing(shown(pilot), "Why?", "Until when?", "(•) The whole file", "Esc cancel")
        await pilot.press("enter")
        await seen(pilot, "+ # modelbump-ignore until 2027-01-24: why")


async def test_a_saved_ignore_whose_day_has_passed_is_dropped(repo):
    repo.commit({"a.py": SAFE})
    async with reviewing_repo(repo) as pilot:
        await pilot.press("i", *"why", "down", *"2027-03-01", "enter")
        await seen(pilot, "Ignoring")
    repo.write({SAVED: repo.read(SAVED).replace(b"2027-03-01", b"2026-03-01")})
    async with reviewing_repo(repo) as pilot:
        assert "1 decision was dropped" in shown(pilot)
        assert pilot.app.review.planned.choices.ignores == {}
