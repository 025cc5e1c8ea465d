"""An edit made with `e` joins the review, and what was decided before it survives."""

import shlex
import sys
from pathlib import Path

import pytest

from modelbump_tui.review.decisions import Decision
from modelbump_tui.system.editor import editor_command
from rewriters.diagnostics import Code
from rewriters.results import FixKind, Safety
from tests.app.ui.driving import (
    SMALL,
    commit_review,
    decisions,
    missing,
    place,
    reviewing_repo,
    row,
    seen,
    shown,
    until,
)
from tests.helpers.samples import FIXED, RETIRED, SAFE, SUCCESSOR

YES, NO = Decision.ACCEPTED, Decision.SKIPPED
OTHER = "claude-sonnet-4-6"
CALL = 'import openai\n\nopenai.OpenAI().chat.completions.create(model="gpt-4o", max_tokens=900, messages=[])\n'
WRAPPED = 'import litellm\n\nlitellm.completion(model="gpt-4o", max_tokens=900, messages=[])\n'
PINNED = {"a.py": WRAPPED, "requirements.txt": "flask\nlitellm==0.14.0\n"}
RAISE_PIN = "text.replace('0.14.0', '1.114.2')"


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


async def choose_target(pilot, name):
    await pilot.press("t", *name, "enter")
    await seen(pilot, f"is now {name}")


async def edit(pilot):
    bench = pilot.app.screen.bench
    survey = bench.survey
    await pilot.press("e")
    await until(pilot, lambda: bench.survey is not survey)


def targets(pilot):
    return [fix.moves[0].new_id for fix in pilot.app.review.plan.fixes]


async def test_an_edit_at_a_diagnostics_place_settles_it_and_is_committed(repo, editor):
    repo.commit(PINNED)
    repo.add_own_work()
    log = editor(RAISE_PIN)
    async with reviewing_repo(repo, SMALL) as pilot:
        assert (row(pilot).diagnostics[0].code, row(pilot).paths) == (Code.SDK_MAY_BE_OLD, ("a.py",))
        await pilot.press("space", "w")
        await edit(pilot)
        assert log.read_text() == f"+2 {repo.root / 'requirements.txt'}"
        assert (row(pilot).safety, decisions(pilot)) == (Safety.SAFE, [YES])
        assert not missing(
            shown(pilot), "Edited  requirements.txt", "2 + litellm==1.114.2", "sdk-may-be-old", "to safe"
        )
        branch = await commit_review(pilot)
        assert "Must be done" not in shown(pilot)
    assert repo.changed(branch) == ["a.py", "requirements.txt"]
    assert repo.show(branch, "requirements.txt") == b"flask\nlitellm==1.114.2\n"
    assert repo.git("status", "--porcelain").split("\n") == ["AM mine.txt", "?? untracked.txt"]


async def test_the_walk_goes_on_from_a_place_that_the_edit_moved(repo, editor):
    repo.commit(PINNED)
    log = editor("'# Mine.\\n' + text")
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("w")
        await edit(pilot)
        assert place(pilot) == "requirements.txt:3"
        assert not missing(shown(pilot), "1 + # Mine.", "3 > litellm==0.14.0")
        await edit(pilot)
        assert log.read_text().startswith("+3 ")
        assert "will be committed too" in shown(pilot)
        await pilot.press("w")
        assert (place(pilot), "Edited" in shown(pilot)) == ("a.py:3", False)


@pytest.mark.parametrize("is_staged", [False, True])
async def test_earlier_work_in_a_diagnostics_file_is_neither_committed_nor_lost(repo, editor, is_staged):
    repo.commit(PINNED)
    repo.write({"requirements.txt": "flask\nlitellm==0.14.0\nunfinished\n"})
    if is_staged:
        repo.git("add", "requirements.txt")
    editor(RAISE_PIN)
    async with reviewing_repo(repo) as pilot:
        await pilot.press("space", "w")
        await edit(pilot)
        assert "is not part of the review: the file has uncommitted changes" in shown(pilot)
    async with reviewing_repo(repo) as pilot:
        await pilot.press("enter")
        await seen(pilot, "Resumed")
        branch = await commit_review(pilot)
        await seen(pilot, "requirements.txt: the branch lacks your edit")
    assert repo.changed(branch) == ["a.py"]
    assert repo.read("requirements.txt") == b"flask\nlitellm==1.114.2\nunfinished\n"


@pytest.mark.parametrize(
    "change",
    [
        pytest.param("'# Mine.\\n\\n' + text", id="moved"),
        pytest.param("text.replace('100', '200')", id="changed on its own line"),
        pytest.param("text.replace('anthropic.A', 'def ask():\\n    return anthropic.A')", id="indented"),
        pytest.param("text.replace('(model', '(\\n    model').replace(', ', ',\\n    ')", id="laid out anew"),
    ],
)
async def test_a_target_and_the_decisions_survive_an_edit_and_a_restart(repo, editor, change):
    repo.commit({"a.py": SAFE + SAFE, "b.py": SAFE})
    editor(change)
    expected = [SUCCESSOR, OTHER, SUCCESSOR], [NO, YES, None]
    async with reviewing_repo(repo) as pilot:
        await pilot.press("n")
        await choose_target(pilot, OTHER)
        await pilot.press("space")
        await edit(pilot)
        assert (targets(pilot), decisions(pilot)) == expected
        assert row(pilot) is pilot.app.review.plan.fixes[1]
        assert "dropped" not in shown(pilot)
    edited = repo.read("a.py").decode()
    async with reviewing_repo(repo) as pilot:
        await pilot.press("enter")
        await seen(pilot, "Resumed with 2 decisions.")
        assert (targets(pilot), decisions(pilot), pilot.app.review.held) == (*expected, {})
        branch = await commit_review(pilot)
    assert repo.show(branch, "a.py").decode() == OTHER.join(edited.rsplit(RETIRED, 1))


async def test_a_new_use_of_the_model_inherits_nothing(repo, editor):
    repo.commit({"a.py": SAFE + "print('done')\n"})
    editor("text.replace('100', '200') + text.split('\\n')[2].replace('100', '300')")
    async with reviewing_repo(repo) as pilot:
        await choose_target(pilot, OTHER)
        await pilot.press("space")
        await edit(pilot)
        assert (targets(pilot), decisions(pilot)) == ([OTHER, SUCCESSOR], [YES, None])


@pytest.mark.parametrize(
    "addition", [pytest.param("temperature=0.5, top_p=0.9", id="another edit"), pytest.param("**load()", id="a doubt")]
)
async def test_a_fix_that_the_edit_makes_larger_or_less_safe_is_asked_about_again(repo, editor, addition):
    repo.commit({"a.py": SAFE})
    editor(f"text.replace('messages=[]', 'messages=[], {addition}')")
    async with reviewing_repo(repo) as pilot:
        await choose_target(pilot, OTHER)
        await pilot.press("space")
        await edit(pilot)
        assert (targets(pilot), decisions(pilot)) == ([OTHER], [None])
        assert "1 decision was dropped" in shown(pilot)


async def test_a_skipped_manual_fix_is_offered_once_its_blocker_is_gone(repo, editor):
    repo.commit({"a.py": CALL.replace("max_tokens=900", "logit_bias={1: 5}")})
    editor("text.replace('logit_bias={1: 5}, ', '')")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("n", "w")
        assert (row(pilot).safety, decisions(pilot)) == (Safety.MANUAL, [NO])
        await edit(pilot)
        assert (bool(row(pilot).edits), decisions(pilot)) == (True, [None])
        assert "went from manual to" in " ".join(shown(pilot).split())


async def test_ignores_and_optional_edits_survive_an_edit(repo, editor):
    repo.commit({"a.py": SAFE + SAFE, "README.md": f"It uses {RETIRED}.\n"})
    editor("'# Mine.\\n' + text.replace('100', '200')")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("y", "i", *"why", "enter")
        await seen(pilot, "Ignoring")
        await pilot.press("o", "space", "g", "j")
        await edit(pilot)
        assert [fix.kind for fix in pilot.app.review.plan.fixes] == [FixKind.MODEL, FixKind.IGNORE, FixKind.DOCS]
        assert decisions(pilot) == [YES, YES, YES]


async def test_an_edit_is_resumed_even_if_the_scan_after_it_never_ended(repo, editor, monkeypatch):
    def fail(progress, stand_ins):
        raise OSError("The disk is gone.")

    repo.commit(PINNED)
    editor(RAISE_PIN)
    async with reviewing_repo(repo) as pilot:
        monkeypatch.setattr(pilot.app.screen.bench, "_scan", fail)
        await pilot.press("w", "e")
        await seen(pilot, "The scan failed")
    async with reviewing_repo(repo) as pilot:
        assert "1 edited file" in shown(pilot)


async def test_leaving_with_only_an_edit_says_where_it_stays(repo, editor):
    repo.commit(PINNED)
    editor(RAISE_PIN)
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("w")
        await edit(pilot)
        await pilot.press("q")
        assert not missing(shown(pilot), "stay in the working files", "requirements.txt", "commit first")


async def test_an_edit_that_breaks_the_file_is_not_said_to_settle_anything(repo, editor):
    repo.commit(PINNED)
    editor("text.replace('litellm.completion(', '')")
    async with reviewing_repo(repo) as pilot:
        await edit(pilot)
        assert "It leaves a syntax error." in shown(pilot)
        assert "No longer reported" not in shown(pilot)
        await pilot.press("c")
        await seen(pilot, "a.py: your edit leaves a syntax error")
