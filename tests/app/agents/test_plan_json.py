"""`fix --format json` and `--only`."""

import json

import pytest

from modelbump_tui.review import fix_ids
from tests.helpers.command import modelbump
from tests.helpers.repos import read_files, write_files
from tests.helpers.samples import FIXED, REJECTED, RETIRED, SAFE, SUCCESSOR

SECRET = "sk-ant-api03-" + "Zq8vN2xK7pL4mR9t" * 3
MODES = [["--yes"], ["--diff"], ["--write"], ["--format=json"], ["--format=json", "--yes"]]


def planned(root, *flags, **more):
    return json.loads(modelbump(root, "fix", "--format=json", *flags, **more).out)


def ids(root, *flags):
    return {fix["safety"]: fix["id"] for fix in planned(root, *flags)["fixes"]}


def test_the_plan_changes_nothing(project):
    before = project.work()
    report = planned(project.root)
    assert (project.work(), project.git("branch", "--format=%(refname:short)")) == (before, "main")
    assert "branch" not in report
    states = {fix["safety"]: (fix["chosen"], bool(fix["patch"])) for fix in report["fixes"]}
    assert states == {"safe": (True, True), "review": (False, True), "manual": (False, False)}
    assert sum(fix["chosen"] for fix in planned(project.root, "--include-review")["fixes"]) == 2


def test_each_patch_applies(project):
    for fix in planned(project.root)["fixes"]:
        if fix["patch"]:
            project.run("apply", stdin=fix["patch"].encode())
    assert (project.read("app/llm.py"), project.git("diff", "--name-only")) == (FIXED, "app/llm.py\nconfig.yaml")


def test_a_patch_keeps_the_bytes_of_another_encoding(repo):
    old = f"# coding: latin-1\n# café\n{SAFE}".encode("latin-1")
    repo.commit({"llm.py": old})
    [fix] = planned(repo.root)["fixes"]
    repo.run("apply", stdin=fix["patch"].encode(fix["patch_encoding"]))
    assert repo.read("llm.py") == old.replace(RETIRED.encode(), SUCCESSOR.encode())


def test_no_secret_is_printed(tmp_path):
    write_files(tmp_path, {"llm.py": f'{SAFE}API_KEY = "{SECRET}"\n', ".env": f"KEY={SECRET}\nCHAT_MODEL=gpt-4o\n"})
    done = modelbump(tmp_path, "fix", "--format=json")
    assert SECRET not in done.out + done.err
    fixes = {fix["paths"][0]: fix for fix in json.loads(done.out)["fixes"]}
    assert (fixes[".env"]["patch"], fixes["llm.py"]["patch"]) == ("", None)
    assert "llm.py:4" in fixes["llm.py"]["patch_withheld"]


def test_a_remedy_names_the_answer_that_settles_it(project):
    [manual] = [fix for fix in planned(project.root)["fixes"] if fix["safety"] == "manual"]
    [remedy] = [one for one in manual["remedies"] if one["answer"] is None]
    answer = f"--answer={remedy['key']}={remedy['options'][0]}"
    [answered] = planned(project.root, answer, "--only", manual["id"])["fixes"]
    assert (answered["safety"], answered["paths"]) == ("review", ["search.py"])


@pytest.mark.parametrize(("check", "code"), [("echo noise", 0), ("echo noise; exit 3", 1)])
def test_with_yes_it_commits_and_stdout_holds_only_json(project, check, code):
    done = modelbump(project.root, "fix", "--format=json", "--yes", "--branch=bump", "--check", check, code=code)
    report = json.loads(done.out)
    assert (report["branch"], report["check_passed"], project.changed("bump")) == ("bump", not code, ["app/llm.py"])
    assert [fix["safety"] for fix in report["fixes"] if fix["applied"]] == ["safe"]
    assert "Committed 1 fix" in done.err


def test_a_held_fix_says_why_and_there_is_no_branch(project):
    project.write({"app/llm.py": SAFE + "# mine\n"})
    report = planned(project.root, "--yes", "--check=true")
    [held] = [fix for fix in report["fixes"] if fix["held"]]
    assert (report["branch"], held["chosen"], held["applied"]) == (None, True, False)


def test_with_write_it_edits_in_place(project):
    report = planned(project.root, "--write")
    assert [fix["paths"] for fix in report["fixes"] if fix["applied"]] == [["app/llm.py"]]
    assert project.read("app/llm.py") == FIXED


def test_only_takes_a_review_fix_and_no_other(project):
    review = ids(project.root)["review"]
    patch = modelbump(project.root, "fix", "--diff", "--only", review)
    assert ("config.yaml" in patch.out, "llm.py" in patch.out) == (True, False)
    assert "left out 1 other fix" in patch.err
    assert [fix["id"] for fix in planned(project.root, "--only", review)["fixes"]] == [review]
    modelbump(project.root, "fix", "--yes", "--no-switch", "--branch=bump", "--only", review, "--only", review)
    assert project.changed("bump") == ["config.yaml"]
    modelbump(project.root, "fix", "--write", "--only", f'"{review.upper()}",')
    assert project.git("diff", "--name-only") == "config.yaml"


@pytest.mark.parametrize("mode", MODES, ids=" ".join)
def test_an_unknown_or_manual_id_changes_nothing(project, mode):
    known, before = ids(project.root), project.work()
    for bad, said in (("fix-0", "No fix has the ID 'fix-0'"), ("", "No fix"), (known["manual"], "index-rebuilt=yes")):
        done = modelbump(project.root, "fix", *mode, "--only", known["safe"], "--only", bad, code=2)
        assert (done.out, said in done.err) == ("", True)
    assert (project.work(), project.git("branch", "--format=%(refname:short)")) == (before, "main")


def test_docs_follow_only_the_named_fix(repo):
    repo.commit({"llm.py": SAFE, "config.yaml": "answer_model: gpt-4o\n", "a.md": f"{RETIRED}\n", "b.md": "gpt-4o\n"})
    fixes = planned(repo.root, "--include-docs")["fixes"]
    named = [word for fix in fixes if fix["chosen"] for word in ("--only", fix["id"])]
    modelbump(repo.root, "fix", "--write", "--include-docs", *named)
    assert repo.git("diff", "--name-only").split() == ["a.md", "llm.py"]


def test_ids_can_be_worked_through_one_at_a_time(tmp_path):
    call = 'client.chat.completions.create(\n    model="gpt-4o",\n    messages=[],\n    max_tokens=500,\n)\n'
    write_files(tmp_path, {"llm.py": "from openai import OpenAI\nclient = OpenAI()\n" + call * 3})
    first, *others = [fix["id"] for fix in planned(tmp_path)["fixes"]]
    assert len({first, *others}) == 3
    modelbump(tmp_path, "fix", "--write", "--only", first)
    modelbump(tmp_path, "fix", "--write", "--only", first, code=2)  # it does not pass to the next call
    (tmp_path / "llm.py").write_text("# moved\n" + (tmp_path / "llm.py").read_text())
    for one in others:
        modelbump(tmp_path, "fix", "--write", "--only", one)
    assert planned(tmp_path)["fixes"] == []


def test_ids_are_the_same_in_another_process_and_for_a_part_of_the_tree(project):
    project.commit({"app/a b'$(x).py": REJECTED})
    here = [fix["id"] for fix in planned(project.root)["fixes"]]
    assert [fix["id"] for fix in planned(project.root, env={"PYTHONHASHSEED": "7"})["fixes"]] == here
    assert {fix["id"] for fix in planned(project.root / "app")["fixes"]} < set(here)
    assert all(one.replace("-", "").isalnum() for one in here)


def test_ids_that_would_be_the_same_are_given_in_full(project, monkeypatch):
    monkeypatch.setattr(fix_ids, "_DIGITS", 0)
    assert len(set(ids(project.root).values())) == 3


@pytest.mark.parametrize(
    "flags",
    [
        ["--format=json", "--diff"],
        ["--format=json", "--branch=bump"],
        ["--format=json", "--open-pr"],
        ["--format=json", "--tasks=-"],
        ["--format=json", "--recover=undo"],
        ["--only=fix-0", "--tasks=left.md"],
        ["--yes", "--tasks=left.md", "--pr-body=./left.md"],
    ],
    ids=" ".join,
)
def test_flags_that_do_not_go_together(project, flags):
    before = read_files(project.root)
    assert "--help" in modelbump(project.root, "fix", *flags, code=2).err
    assert read_files(project.root) == before
