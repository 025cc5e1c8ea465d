"""Ignoring, the optional edits and env files."""

import pytest

from modelbump_tui.review.decisions import Decision
from rewriters.results import FixKind
from tests.app.ui.driving import SMALL, commit_review, decisions, missing, reviewing_repo, row, seen, shown
from tests.helpers.samples import MANUAL, RETIRED, SAFE, SUCCESSOR

YES = Decision.ACCEPTED


async def test_an_ignore_needs_a_reason_and_is_committed_as_a_comment(repo):
    repo.commit({"a.py": MANUAL})
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("i", "enter")
        await seen(pilot, "Give a reason")
        await pilot.press(*"[old] index", "enter")
        await seen(pilot, "+ # modelbump-ignore-next-line: [old] index")
        branch = await commit_review(pilot)
    assert b"# modelbump-ignore-next-line: [old] index\ngenai" in repo.show(branch, "a.py")
    async with reviewing_repo(repo) as pilot:
        assert "Nothing to fix" in shown(pilot)


async def test_ignoring_a_file_settles_its_other_fixes(repo):
    repo.commit({"a.py": SAFE + SAFE, "b.py": SAFE})
    async with reviewing_repo(repo) as pilot:
        await pilot.press("i", *"old", "tab", "enter")
        await seen(pilot, "Ignoring 2 fixes")
        assert not missing(shown(pilot), ".modelbumpignore", "+ /a.py")
        assert decisions(pilot) == [YES, YES, None]
        branch = await commit_review(pilot)
    assert repo.show(branch, ".modelbumpignore") == b"# old\n/a.py\n"


@pytest.mark.parametrize("key", "iu")
async def test_an_ignore_can_be_taken_back(repo, key):
    repo.commit({"a.py": SAFE})
    async with reviewing_repo(repo) as pilot:
        await pilot.press("i", "x", "enter")
        await seen(pilot, "Ignoring")
        await pilot.press(key)
        await seen(pilot, f'model="{SUCCESSOR}"')
        assert (row(pilot).kind, decisions(pilot)) == (FixKind.MODEL, [None])


@pytest.fixture
def documented(repo):
    text = f"It uses {RETIRED}.\n"
    test = f'assert reply().model == "{RETIRED}"\n'
    repo.commit({"a.py": SAFE, "b.py": SAFE, "README.md": text, "CHANGELOG.md": text, "tests/test_c.py": test})
    return repo


@pytest.mark.parametrize("keys", ["yy", "yA", "yo"])
async def test_tests_and_docs_are_offered_afterwards(documented, keys):
    async with reviewing_repo(documented) as pilot:
        assert "OPTIONAL" not in shown(pilot)
        await pilot.press(*keys)
        await seen(pilot, "2 optional edits")
        assert row(pilot).lead.path == "README.md"
        await pilot.press("y")
        branch = await commit_review(pilot)
    assert set(documented.changed(branch)) - {"b.py"} == {"README.md", "a.py"}


async def test_the_summary_opens_at_once_and_counts_the_optional_edits(documented):
    async with reviewing_repo(documented) as pilot:
        await pilot.press("y", "c")
        await seen(pilot, "Not taken: 2 optional edits")
        await pilot.press("escape", "o")
        await seen(pilot, "Listed last")
        assert row(pilot).lead.path == "README.md"


async def test_an_optional_edit_goes_when_its_fix_does(documented):
    documented.commit({"c.py": "import openai\nopenai.OpenAI().chat.completions.create(model='gpt-4', messages=[])\n"})
    async with reviewing_repo(documented) as pilot:
        await pilot.press("y", "o")
        await seen(pilot, "optional edits")
        await pilot.press("y", *"/a.py", "enter", "g", "j", "n", "escape", *"/gpt-4", "enter", "y")
        branch = await commit_review(pilot)
    assert documented.changed(branch) == ["c.py"]


async def test_a_flag_accepts_its_optional_edits(documented):
    async with reviewing_repo(documented, include_tests=True, include_docs=True) as pilot:
        await pilot.press("y")
        branch = await commit_review(pilot)
    assert documented.changed(branch) == ["README.md", "a.py", "tests/test_c.py"]


async def test_an_ignored_env_file_is_edited_only_on_the_explicit_key(repo):
    text = f"KEY=hush\nCHAT_MODEL={RETIRED}\nFAST_MODEL={RETIRED}\n"
    repo.commit({".gitignore": ".env\n", ".env": text})
    async with reviewing_repo(repo, SMALL) as pilot:
        assert "E edits it" in shown(pilot)
        await pilot.press("space", "E")
        assert "hush" not in shown(pilot)
        await pilot.press("n")
        assert repo.read(".env") == text.encode()
        await pilot.press("E", "y")
        await seen(pilot, "Edited .env in place.")
        assert repo.read(".env").decode() == text.replace(RETIRED, SUCCESSOR, 1)
        repo.write({".env": "KEY=other\n"})
        await pilot.press("j", "E", "y")
        await seen(pilot, "has changed since the scan")
    assert repo.read(".env") == b"KEY=other\n"
