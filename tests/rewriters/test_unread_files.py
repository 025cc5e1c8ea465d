"""A file that may hold a use is read or named, and is a doubt for the fixes that it may touch."""

import json
import os

import pytest

from registry.model import Calendar
from rewriters.engine import survey
from rewriters.languages.python import pieces
from rewriters.options import Options
from rewriters.plan import grouping, rereading
from rewriters.scan.indirect import search
from tests.helpers.engine import TODAY, plan_of, rewritten, write

USE = 'MODEL = "gpt-4o"\n'
CALL = "import openai\nopenai.chat.completions.create(model=%s, messages=[], max_tokens=5)\n"
CALLER = "from settings import MODEL\n" + CALL % "MODEL"
APP = {"settings.py": USE, "app.py": CALLER}
PADDING = "\n" + " " * 2_200_000
SCRIPT = 'export const model = "gpt-4o";\n'
needs_links = pytest.mark.skipif(os.name == "nt", reason="needs links")


def paths(plan):
    return [finding.path for finding in plan.findings]


def named(plan):
    return {one.path: one.reason for one in plan.skipped}


def unread_doubts(plan):
    return [at.path for fix in plan.fixes for one in fix.diagnostics if one.code == "file-unread" for at in one.places]


def notebook(source, output=""):
    outputs = [{"output_type": "display_data", "data": {"image/png": output, "text/plain": ['"outputs": [']}}]
    cell = {"cell_type": "code", "outputs": outputs, "source": source.splitlines(keepends=True)}
    return json.dumps({"cells": [cell], "metadata": {}}, indent=1)


def test_tracked_source_is_read_in_folders_with_the_names_of_build_output(repo):
    names = ["app/target/llm.py", "build/llm.py", "claims/coverage/llm.py", "dist/ask.py", "llm.py", "src/build/llm.py"]
    repo.commit(dict.fromkeys([*names, "vendor/llm.py", "build/node_modules/llm.py"], USE))
    plan = plan_of(repo.root)
    assert (paths(plan), plan.skipped) == (names, ())


BUILT = {
    "dist/llm.js": SCRIPT,
    "build/llm.js": SCRIPT,
    "dist/main.js": SCRIPT + "//# sourceMappingURL=main.js.map\n",
    "build/static/main.js": SCRIPT.strip() * 100,
    "dist/index.js": SCRIPT + "__nccwpck_require__(1);\n",
    "dist/llm.d.ts": SCRIPT,
    "public/app.min.js": SCRIPT,
    "build/lib/tool/ids.py": USE,
    "coverage/lcov-report/llm.ts.html": f"<script>{SCRIPT}</script>",
    "target/classes/application.yml": "model: gpt-4o\n",
}


def test_tracked_build_output_gives_no_findings(repo):
    sources = {"src/application.yml": "model: gpt-4o\n", "src/llm.ts": SCRIPT, "tool/ids.py": USE}
    repo.commit(BUILT | sources)
    plan = plan_of(repo.root)
    assert (paths(plan), plan.skipped) == (list(sources), ())


def test_build_output_is_named_when_its_model_is_in_no_source(repo):
    repo.commit({"dist/main.js": BUILT["dist/main.js"], "src/main.ts": SCRIPT.replace("gpt-4o", "gpt-6-luna")})
    assert named(plan_of(repo.root)) == {"dist/main.js": "build output, which holds gpt-4o though no source file does"}
    assert paths(plan_of(repo.root / "dist")) == ["dist/main.js"]


def test_a_script_is_read_even_if_it_is_named_like_a_document(tmp_path):
    assert paths(plan_of(tmp_path, {"bin/news": "#!/usr/bin/env python3\n" + USE, "NEWS": USE})) == ["bin/news"]


@pytest.mark.parametrize("in_git", [True, False])
def test_an_env_file_in_an_ignored_folder_is_read(repo, tmp_path, in_git):
    names = ["env/eu/prod.env", "env/a.py", "env/node_modules/x/.env", "env/copy/.env", "env/py/.env"]
    files = dict.fromkeys(names, "MODEL=gpt-4o\n") | {"env/copy/.git": "", "env/py/pyvenv.cfg": ""}
    assert paths(plan_of(repo.root if in_git else tmp_path / "loose", files | {".gitignore": "env/\n"})) == names[:1]


def test_a_notebook_is_as_large_as_its_source(tmp_path):
    plot = "A" * 21_000_000  # past the parsers' limit too
    plan = plan_of(tmp_path, {"settings.py": USE, "plots.ipynb": notebook(CALLER, plot)})
    assert ([fix.safety for fix in plan.fixes], plan.skipped) == (["safe"], ())
    (cell,) = json.loads(rewritten(plan)["plots.ipynb"])["cells"]
    assert "max_completion_tokens=5" in cell["source"][-1]
    assert len(cell["outputs"][0]["data"]["image/png"]) == len(plot)


APPENDED = "MODEL=gpt-4o\r\n".encode("utf-16-le")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("big.json", '{"model": "gpt-4o"}' + PADDING, "larger than 2 MB"),
        ("big.py", "from langchain_openai import ChatOpenAI\nChatOpenAI()" + PADDING, "larger than 2 MB"),
        ("big.ipynb", notebook(USE + PADDING), "its source is larger than 2 MB"),
        (".env", b"A=1\r\n" + APPENDED, "not a text file, or in more than one encoding"),
        (".env", b"A=1\r\n" * 2000 + APPENDED, "not a text file, or in more than one encoding"),
        ("blob", b"\0\1" + USE.encode(), "not a text file, or in more than one encoding"),
        ("a.ipynb", "version https://git-lfs.github.com/spec/v1\n", "stored in Git LFS, and not fetched"),
    ],
    ids=["data", "default model", "notebook", "two encodings", "two encodings far down", "binary", "lfs"],
)
def test_a_file_that_may_hold_a_use_is_named(tmp_path, name, content, reason):
    assert named(plan_of(tmp_path, {name: content})) == {name: reason}


def test_files_that_cannot_hold_a_use_are_neither_named_nor_a_doubt(tmp_path):
    files = {
        "photo.heic": b"\0\0\0\x18ftyp" + bytes(range(256)) * 9000,
        ".DS_Store": b"\0\0\0\1Bud1",
        "cities.json": '["Paris"]' + PADDING,
        "tables.py": "ROWS = []" + PADDING,
        "calls.jsonl": '{"model": "gpt-4o"}' + PADDING,
        "tests/big.py": CALLER + PADDING,
        "weights.h5": "version https://git-lfs.github.com/spec/v1\n",
    }
    plan = plan_of(tmp_path, APP | files)
    assert ([fix.safety for fix in plan.fixes], plan.skipped) == (["safe"], ())


@pytest.mark.parametrize(
    ("files", "touched"),
    [
        ({"big.py": CALLER + PADDING}, ["big.py"]),
        ({"big.py": "import app" + PADDING}, ["big.py"]),
        ({"big.py": "def ask(model): ..." + PADDING, "app.py": CALLER + "import big\nbig.ask(MODEL)\n"}, ["big.py"]),
        ({"big.py": CALL % '"gpt-6-luna"' + PADDING}, []),
        ({"big.go": "// settings" + PADDING}, []),
        ({"prices.json": '{"gpt-4o": 1}' + PADDING, "cost.py": 'open("prices.json")'}, ["prices.json"]),
        ({"dump.json": '{"gpt-4o": 1}' + PADDING}, []),
        ({"prices.json": '{"gpt-4o-mini": 1}' + PADDING, "cost.py": 'open("prices.json")'}, []),
    ],
    ids=["caller", "importer", "callee", "unrelated", "other language", "loaded table", "dump", "other model"],
)
def test_an_unread_file_is_a_doubt_only_for_a_fix_that_it_may_touch(tmp_path, files, touched):
    plan = plan_of(tmp_path, APP | files)
    assert unread_doubts(plan) == touched
    assert [fix.safety for fix in plan.fixes] == ["review" if touched else "safe"]


def test_an_unread_caller_outside_the_scanned_path_is_a_doubt_too(repo):
    write(repo.root, APP | {"big.py": CALLER + PADDING})
    plan = survey([repo.root / "settings.py"], Options(Calendar(TODAY)))
    assert (unread_doubts(plan), plan.skipped) == (["big.py"], ())


@needs_links
def test_links_are_named_unless_what_they_lead_to_is_read(repo, tmp_path):
    write(tmp_path, {"shared/prod.env": "MODEL=gpt-4o\n"})
    from_the_environment = "import os\n" + CALL % 'os.getenv("MODEL", "gpt-4o")'
    write(repo.root, APP | {"job.py": from_the_environment, "local.txt": "model: gpt-4o\n"})
    links = {
        ".env": tmp_path / "shared/prod.env",
        "data": tmp_path / "shared",
        "node_modules": tmp_path / "shared",
        "gone.yaml": "nowhere",
        "local.yaml": "local.txt",
        "same.py": "app.py",
    }
    for name, target in links.items():
        (repo.root / name).symlink_to(target)
    plan = plan_of(repo.root)
    assert named(plan) == {
        ".env": "a link out of the repository",
        "data": "a link out of the repository",
        "gone.yaml": "a link to something that is not there",
        "local.yaml": "a link to a file that is not scanned",
    }
    assert {fix.lead.path: fix.safety for fix in plan.fixes} == {"job.py": "review", "settings.py": "safe"}
    assert unread_doubts(plan) == [".env"]


def test_a_sparse_checkout_names_each_missing_folder_once(repo):
    missing = {"jobs/a.py": CALLER, "jobs/b/c.py": CALLER, "art/a.png": "", "tests/test_a.py": CALLER}
    repo.commit(APP | missing | {"kept/own.py": CALL % '"gpt-4o"'})
    repo.run("sparse-checkout", "set", "kept")
    plan = plan_of(repo.root)
    assert named(plan) == {"jobs/": "outside the sparse checkout"}
    assert {fix.lead.path: fix.safety for fix in plan.fixes} == {"kept/own.py": "safe", "settings.py": "review"}
    assert unread_doubts(plan) == ["jobs/"]


def test_a_submodule_that_is_not_checked_out_is_named(repo):
    repo.commit(APP)
    repo.run("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},agents")
    (repo.root / "agents").mkdir()
    plan = plan_of(repo.root)
    assert (named(plan), unread_doubts(plan)) == ({"agents": "a submodule that is not checked out"}, [])


def test_a_long_expression_in_a_small_file_stops_nothing_and_its_limit_is_named(tmp_path):
    long = CALL.replace("[]", "+".join(["a"] * 9000)) % '"gpt-4o"'
    plan = plan_of(tmp_path, APP | {"long.py": long})
    assert {fix.lead.path: fix.safety for fix in plan.fixes} == {"long.py": "review", "settings.py": "safe"}
    assert "more than 1,000 levels deep" in named(plan)["long.py"]


@pytest.mark.parametrize(
    ("module", "step", "path_of"),
    [
        (pieces, "parse", lambda source: source.path),
        (grouping, "_ties", lambda use, *rest: use.sighting.document.path),
        (rereading, "_fault_in", lambda after, *rest: after.path),
        (rereading, "_still_needed", lambda draft, use, *rest: use.sighting.document.path),
        (search, "_found_in", lambda path, *rest: path),
    ],
    ids=["parsing", "grouping", "parsing the result", "judging the result", "built IDs"],
)
def test_a_limit_at_any_stage_is_told_and_stops_no_other_file(tmp_path, monkeypatch, module, step, path_of):
    real = getattr(module, step)

    def failing(*arguments):
        if path_of(*arguments) == "deep.py":
            raise RecursionError
        return real(*arguments)

    monkeypatch.setattr(module, step, failing)
    plan = plan_of(tmp_path, APP | {"deep.py": CALL % '"gpt-4o"' + 'other = "gpt-" + SIZE\n'})
    fixes = {fix.lead.path: fix for fix in plan.fixes}
    assert fixes["settings.py"].safety == "safe"
    assert "RecursionError" in " ".join([*fixes["deep.py"].doubts, named(plan).get("deep.py", "")])


SETTING = "- name: OPENAI_MODEL\n  value: gpt-4o\n# was gpt-4\n"


@pytest.mark.parametrize(
    "text",
    [
        "env:\n" + SETTING + "items:\n" + " - a\n" * 33_000,
        "items:\n" + "- a\n" * 33_000 + "env:\n" + SETTING,
        "a: 1\nb: |\n  text\n---\n" * 9000 + SETTING,
    ],
    ids=["before", "after", "many documents"],
)
def test_long_yaml_is_parsed_in_parts(tmp_path, text):
    plan = plan_of(tmp_path, {"k8s.yaml": text})
    assert [finding.role for finding in plan.findings] == ["use", "prose"]
    assert rewritten(plan) == {"k8s.yaml": text.replace("gpt-4o", "gpt-6-luna").encode()}
    assert "more than 32,000 lines" in named(plan)["k8s.yaml"]
