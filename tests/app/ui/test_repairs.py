"""Reviewing the repair of a rejected request."""

from functools import partial

import pytest

from modelbump_tui.reports.pull_request import title
from modelbump_tui.review.decisions import Decision
from rewriters.engine import Survey
from rewriters.options import Options
from tests.app.ui.driving import (
    LARGE,
    SMALL,
    app_with,
    commit_review,
    decisions,
    missing,
    reviewing_repo,
    scanned,
    seen,
    shown,
)
from tests.app.ui.plans import CALENDAR
from tests.helpers.samples import LIVE, REJECTED, REPAIRED, RETIRED, SAFE, SUCCESSOR


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SAFE, "z.py": REJECTED})
    return repo


async def test_a_repair_comes_first_and_has_no_target(project):
    async with reviewing_repo(project, SMALL) as pilot:
        screen = shown(pilot)
        assert screen.index("REJECTED REQUESTS") < screen.index("z.py:3") < screen.index("RETIRED")
        assert not missing(screen, "Rejects max_tokens · the call fails already", "max_completion_tokens=50")
        await pilot.press("t")
        await seen(pilot, "A repair keeps its model")
        await pilot.press("d")
        assert not missing(shown(pilot), "[rejected]", "1 match")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("y", f"Repair a request that {LIVE} rejects"),
        ("yy", f"Replace {RETIRED} with {SUCCESSOR}, and repair 1 rejected request"),
    ],
)
async def test_a_repair_is_resumed_and_committed(project, keys, expected):
    async with reviewing_repo(project) as pilot:
        await pilot.press(*keys)
    async with reviewing_repo(project) as pilot:
        await pilot.press("enter")
        await seen(pilot, "Resumed")
        assert decisions(pilot)[0] is Decision.ACCEPTED
        branch = await commit_review(pilot)
        assert title(pilot.app.outcome.draft) == expected
    assert project.show(branch, "z.py") == REPAIRED


async def test_a_run_for_another_model_does_not_call_the_repository_clean(repo):
    repo.commit({"z.py": REJECTED})
    scan = partial(Survey, [repo.root], Options(CALENDAR, only_models=(RETIRED,)))
    async with app_with(scan).run_test(size=LARGE) as pilot:
        await scanned(pilot)
        assert not missing(shown(pilot), "A model rejects a request", "1  Left out")


async def test_an_ignored_request_is_resumed_and_not_found_again(repo):
    repo.commit({"z.py": REJECTED})
    async with reviewing_repo(repo) as pilot:
        await pilot.press("i", *"proxy", "enter")
        await seen(pilot, "+ # modelbump-ignore-next-line: proxy")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("enter")
        await seen(pilot, "Resumed")
        branch = await commit_review(pilot)
        assert title(pilot.app.outcome.draft) == "Ignore 1 rejected request"
    assert repo.git("log", "-1", "--format=%s", branch) == f"Ignore 1 rejected request to {LIVE}"
    async with reviewing_repo(repo) as pilot:
        assert "Nothing to fix" in shown(pilot)
