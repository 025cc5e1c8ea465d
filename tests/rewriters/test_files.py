"""Which files are scanned, and what a fault in one of them does."""

import os

import pytest

from registry.model import Calendar
from rewriters.engine import survey
from rewriters.languages.python.write import PythonWriter
from rewriters.options import InputError, Options
from rewriters.scan import roles
from tests.helpers.engine import TODAY, plan_of, write

USE = 'MODEL = "gpt-4"\n'
CALL = "import openai\nfrom ids import MODEL\nopenai.chat.completions.create(model=MODEL, max_tokens=5)\n"


def paths(plan):
    return [finding.path for finding in plan.findings]


@pytest.fixture(params=["in git", "outside git"])
def folder(request, repo, tmp_path):
    return repo.root if request.param == "in git" else tmp_path / "loose"


def test_docs_locks_dependencies_and_binaries_are_passed_over(folder):
    names = ["README.md", "notes.txt", "uv.lock", "pnpm-lock.yaml", "node_modules/x/a.js", "dist/a.js", "a.min.js"]
    files = dict.fromkeys([*names, "env/lib/a.py", "app.py"], USE) | {
        "env/pyvenv.cfg": "",
        "blob": bytes(range(256)),
    }
    plan = plan_of(folder, files)
    assert (paths(plan), plan.skipped) == (["app.py"], ())


def test_what_git_ignores_is_passed_over_except_env_files(folder):
    files = {".gitignore": "*.gen.py\n.env*\n", "sub/.gitignore": "own.py\n!keep.gen.py\n"}
    names = ["a.gen.py", "sub/own.py", "sub/keep.gen.py", "own.py", ".env", "sub/.env.local"]
    assert paths(plan_of(folder, files | dict.fromkeys(names, USE))) == [
        ".env",
        "own.py",
        "sub/.env.local",
        "sub/keep.gen.py",
    ]


@pytest.mark.parametrize("name", [".modelbumpignore", ".arolignore"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ignore_files_and_exclude(folder, name, encoding):
    files = {name: "old/\r\n\\\r\n".encode(encoding)} | dict.fromkeys(["old/a.py", "b.py", "c.py"], USE)
    assert paths(plan_of(folder, files, exclude=("./b.py",))) == ["c.py"]


def test_a_large_file_is_named_and_read_when_asked_for(folder):
    plan = plan_of(folder, {"big.py": USE + "#" * 2_200_000})
    assert [(one.path, one.reason) for one in plan.skipped] == [("big.py", "larger than 2 MB")]
    assert paths(survey([folder / "big.py"], Options(Calendar(TODAY)))) == ["big.py"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and FIFOs")
def test_links_and_fifos_are_not_followed(folder, tmp_path):
    write(tmp_path, {"outside.py": USE})
    write(folder, {"app.py": USE})
    (folder / "link.py").symlink_to(tmp_path / "outside.py")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.py")
    assert paths(plan_of(folder)) == ["app.py"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: no such file"):
        survey([tmp_path / "nowhere"], Options(Calendar(TODAY)))


def test_a_fix_from_one_path_still_rewrites_the_request_outside_it(repo):
    write(repo.root, {"ids.py": USE, "call.py": CALL, "other.py": USE})
    plan = survey([repo.root / "ids.py"], Options(Calendar(TODAY)))
    assert (paths(plan), set(plan.fixes[0].paths)) == (["ids.py"], {"ids.py", "call.py"})


def test_a_fix_that_needs_an_excluded_file_is_not_half_made(repo):
    (fix,) = plan_of(repo.root, {"ids.py": USE, "call.py": CALL}, exclude=("call.py",)).fixes
    assert (fix.safety, fix.edits) == ("manual", ())
    assert "call.py" in fix.doubts[0]


@pytest.mark.parametrize(
    "comment",
    ["# modelbump-ignore", "// modelbump-ignore: until June", "/* arol-ignore */", "<!-- modelbump-ignore -->"],
)
def test_a_comment_silences_its_line_or_the_next(tmp_path, comment):
    next_line = comment.replace("-ignore", "-ignore-next-line")
    text = f'A = "gpt-4" {comment}\n{next_line}\nB = "gpt-4"\nC = "gpt-4"\nD = ["gpt-4", "modelbump-ignore"]\n'
    assert [finding.line for finding in plan_of(tmp_path, {"a.conf.x": text}).findings] == [4, 5]


def test_an_env_file_shows_no_other_value(tmp_path):
    plan = plan_of(tmp_path, {".env": "MODEL=gpt-4 # key=hunter2\nURL=https://x/?model=gpt-4&key=hunter2\n"})
    assert len(plan.findings) == 2
    assert "hunter2" not in repr((plan.findings, plan.fixes))


def test_a_fault_in_one_file_or_fix_is_named_and_stops_no_other(tmp_path, monkeypatch):
    def failing_for(path, real):
        def call(subject, *rest):
            if subject.document.path == path and subject.document.language == "python":
                raise RecursionError
            return real(subject, *rest)

        return call

    monkeypatch.setattr(roles, "judge", failing_for("a.py", roles.judge))
    monkeypatch.setattr(PythonWriter, "replace_text", staticmethod(failing_for("b.py", PythonWriter().replace_text)))
    plan = plan_of(tmp_path, dict.fromkeys(["a.py", "b.py", "c.py"], 'MODEL = "claude-3-haiku-20240307"\n'))

    assert [fix.safety for fix in plan.fixes] == ["review", "manual", "safe"]
    assert all("RecursionError" in fix.doubts[0] for fix in plan.fixes[:2])


def test_a_constant_is_followed_into_every_file_that_imports_it(tmp_path):
    (fix,) = plan_of(tmp_path, {"ids.py": USE} | {f"call{number}.py": CALL for number in range(60)}).fixes
    assert (fix.safety, len(fix.paths)) == ("safe", 61)


def test_a_search_that_gives_up_says_so(tmp_path):
    readers = {f"reader{number}.py": "from ids import CONFIG\nrun(CONFIG)\n" for number in range(40)}
    (fix,) = plan_of(tmp_path, {"ids.py": 'CONFIG = {"model": "claude-3-haiku-20240307"}'} | readers).fixes
    assert fix.safety == "review"
    assert (fix.diagnostics[0].code, fix.diagnostics[0].at.place) == ("search-limit", "ids.py:1")
