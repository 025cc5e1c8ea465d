"""Editing, ignoring, the optional edits and env files."""

import shlex
import sys
from pathlib import Path

import pytest

from modelbump_tui.review.decisions import Decision
from modelbump_tui.system.editor import editor_command
from rewriters.results import FixKind
from tests.app.ui.driving import SMALL, commit_review, decisions, missing, reviewing_repo, row, seen, shown
from tests.helpers.samples import FIXED, MANUAL, RETIRED, SAFE, SUCCESSOR

YES, NO = Decision.ACCEPTED, Decision.SKIPPED


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets an editor that changes the file's `text` by an expression, and returns where it notes its arguments."""

    def install(expression):
        script, log = tmp_path / "an editor.py", tmp_path / "arguments"
        script.write_text(
            f"import sys, pathlib\npathlib.Path({str(log)!r}).write_text(' '.join(sys.argv[1:]))\n"
            f"file = pathlib.Path(sys.argv[-1])\ntext = file.read_text()\nfile.write_text({expression})\n"
        )
        monkeypatch.delenv("VISUAL", raising=False)
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))
        return log

    return install


async def test_an_edit_keeps_the_decisions_and_is_previewed_and_committed(repo, editor):
    repo.commit({"a.py": SAFE, "b.py": SAFE})
    log = editor("'# Mine.\\n' + text")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("y", "n", "k", "e")
        await seen(pilot, "Your edit to a.py will be committed too.")
        assert log.read_text() == f"+3 {repo.root / 'a.py'}"
        assert (decisions(pilot), row(pilot).lead.place, pilot.app.review.held) == ([YES, NO], "a.py:4", {})
        await pilot.press("G")
        assert not missing(shown(pilot), "YOUR EDITS", "1 + # Mine.")
        branch = await commit_review(pilot)
    assert repo.show(branch, "a.py") == b"# Mine.\n" + FIXED


async def test_a_fix_made_in_the_editor_can_be_committed_alone(repo, editor):
    repo.commit({"a.py": SAFE})
    editor(f"text.replace({RETIRED!r}, {SUCCESSOR!r})")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("space", "e")
        await seen(pilot, "1 decision was dropped")
        branch = await commit_review(pilot)
    assert repo.show(branch, "a.py") == FIXED


async def test_an_edit_to_uncommitted_work_stays_the_users_own(repo, editor):
    repo.commit({"a.py": SAFE})
    repo.write({"a.py": SAFE + "# Unfinished.\n"})
    editor("text + '# More.\\n'")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("e")
        await seen(pilot, "is not part of the review")
        assert "has uncommitted changes" in shown(pilot)


@pytest.mark.parametrize(("more", "edited"), [("", "1 edited file"), ("# Later.\n", None)])
async def test_an_edit_is_resumed_only_if_the_file_is_as_it_was_left(repo, editor, more, edited):
    repo.commit({"a.py": SAFE})
    editor("'# Mine.\\n' + text")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("y", "e")
        await seen(pilot, "Scanned again")
    repo.write({"a.py": repo.read("a.py") + more.encode()})
    async with reviewing_repo(repo) as pilot:
        assert ("1 edited file" in shown(pilot)) == bool(edited)
        await pilot.press("enter")
        await seen(pilot, "Resumed with 1 decision.")
        assert bool(pilot.app.review.held) != bool(edited)


@pytest.mark.parametrize(
    ("setting", "said"),
    [("no-such-editor", "which was not found"), ("'vi", "cannot be read"), ("false", "ended with status 1")],
)
async def test_an_editor_that_fails_loses_nothing(repo, monkeypatch, setting, said):
    repo.commit({"a.py": SAFE})
    monkeypatch.setenv("VISUAL", setting)
    async with reviewing_repo(repo) as pilot:
        await pilot.press("space", "e")
        await seen(pilot, said)
        assert decisions(pilot) == [YES]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [("vim -n", "vim -n +7 /a"), ("code", "code --wait --goto /a:7"), ("subl --wait", "subl --wait /a:7")],
)
def test_each_editor_is_told_the_line_in_its_own_way(monkeypatch, setting, expected):
    monkeypatch.setattr("shutil.which", lambda name: None if " " in name else name)
    monkeypatch.setenv("VISUAL", setting)
    assert editor_command(Path("/a"), 7) == expected.split()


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
