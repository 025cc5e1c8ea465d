"""Files that would crash or stall a parser, and names that would confuse a shell. Each runs in a process of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests.helpers import faults
from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import FIXED, RETIRED, SAFE, SUCCESSOR

ID = f'"{RETIRED}"'


def stairs(line, depth, last, end="\n", step=" "):
    return "".join(step * level + line + end for level in range(depth)) + step * depth + last + end


OVER_A_LIMIT = {
    "indented.py": stairs("if x:", 700, f"model = {ID}"),
    "old_mac.py": stairs("if x:", 700, f"model = {ID}", end="\r"),
    "tabs.py": stairs("if x:", 700, f"model = {ID}", step="\t"),
    "strings.py": stairs("if x:", 390, "x = " + 'f"{' * 300 + "1" + '}"' * 300) + f"model = {ID}\n",
    "sum.py": f"model = {ID}" + ' + ""' * 20_000,
    "sum.ts": f"const model = {ID}" + " || x" * 20_000,
    "sum.go": f"package a\nvar model = {ID}" + ' + ""' * 20_000,
    "page.vue": f"<script>const model = {ID}" + " || x" * 20_000 + "</script>",
    "lists.json": f'{{"model": {ID}, "a": ' + "[" * 20_000 + "]" * 20_000 + "}",
    "maps.yaml": stairs("a:", 400, f"model: {ID}"),
    "old_mac.yaml": stairs("a:", 400, f"model: {ID}", end="\r"),
    "both.yaml": "".join(f"{' ' * level}a:\n{' ' * level}-\n" for level in range(190)) + " " * 190 + f"model: {ID}\n",
    "dashes.yaml": "- " * 400 + f"model: {ID}\n",
    "long.yaml": "# note\n" * 40_000 + f"model: {ID}\n",
    "tags.xml": "<a>" * 20_000 + f"<b model={ID}/>" + "</a>" * 20_000,
}


def scan(folder, **options):
    return json.loads(modelbump(folder, "scan", "--format", "json", **options).out)


def test_a_file_over_a_limit_gives_text_findings_with_a_note(tmp_path):
    write_files(tmp_path, OVER_A_LIMIT)
    found = {
        one["path"]: (one["role"], one["safety"], one["replacement"], one["diagnostics"][0]["code"])
        for one in scan(tmp_path)["findings"]
    }
    assert found == dict.fromkeys(OVER_A_LIMIT, ("use", "review", SUCCESSOR, "file-unparsed"))


@pytest.mark.parametrize(
    "user",
    [stairs("if x:", 700, "send(MODEL)"), "send(MODEL" + ' + ""' * 20_000 + ")\n"],
    ids=["indented", "sum"],
)
def test_a_value_that_goes_into_such_a_file_is_not_safe(tmp_path, user):
    write_files(tmp_path, {"ids.py": f"MODEL = {ID}\n", "user.py": f"from ids import MODEL\n{user}"})
    (finding,) = scan(tmp_path)["findings"]
    first = finding["diagnostics"][0]
    assert (finding["safety"], first["code"], first["path"]) == ("review", "file-unparsed", "user.py")


def test_huge_lines_and_thousands_of_hits(tmp_path):
    files = {
        "wide.py": f'text = "{"a" * 1_900_000}"; model = {ID}\n',
        "spaces.ini": f"model={RETIRED}{' ' * 500_000}#\n",
        "quotes.swift": f"let model = {ID} " + '\\"/* ' * 100_000,
        "comments.py": "def f():\n  x = 1\n" + "  # note\n" * 200_000 + f"  model = {ID}\n",
        "one_line.js": f"run({{model: {ID}}});" * 2000,
    }
    write_files(tmp_path, files)
    modelbump(tmp_path, "fix", "--write", "--include-review")
    assert [
        name for name, text in files.items() if (tmp_path / name).read_text() != text.replace(RETIRED, SUCCESSOR)
    ] == []


def test_import_cycles(tmp_path):
    files = {
        "a.py": f"from b import *\nfrom b import CHOSEN\nMODEL = {ID}\n{SAFE.replace(ID, 'CHOSEN')}",
        "b.py": "from a import *\nfrom a import MODEL\nCHOSEN = MODEL\n",
        "c.js": f'export * from "./d.js"\nexport const model = {ID}\n',
        "d.js": 'export * from "./c.js"\nimport { model } from "./c.js"\nconsole.log(model)\n',
    }
    write_files(tmp_path, files)
    found = {one["path"]: one["detail"] for one in scan(tmp_path)["findings"]}
    assert found == {"a.py": "reaches the request at a.py:6", "c.js": "the model setting model"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
@pytest.mark.parametrize("mode", ["--yes", "--write", "--diff"])
def test_odd_names_and_things_that_are_not_files(repo, tmp_path, mode):
    names = ["new\nline.py", "-rf.py", os.fsdecode(b"caf\xe9.py"), 'a "b"\t*.py', ":(top)x.py", "--/\x1b[2J.py"]
    outside = tmp_path / "outside" / "secret.py"
    write_files(tmp_path, {"outside/secret.py": SAFE})
    for name, target in {"loop.py": "loop.py", "up": ".", "out.py": outside, "away": outside.parent}.items():
        (repo.root / name).symlink_to(target)
    repo.commit(dict.fromkeys(names, SAFE))
    os.mkfifo(repo.root / "pipe.py")
    os.mkfifo(repo.root / ".modelbumpignore")

    assert len(scan(repo.root)["findings"]) == len(names)
    for form in ("text", "sarif", "github", "markdown"):
        assert "\x1b" not in modelbump(repo.root, "scan", "--format", form).out
    done = modelbump(repo.root, "fix", mode)
    if mode == "--diff":
        repo.run("apply", stdin=done.stdout)
    assert ({(repo.root / name).read_bytes() for name in names}, outside.read_text()) == ({FIXED}, SAFE)


@pytest.mark.skipif(sys.platform != "linux", reason="needs file modes")
@pytest.mark.parametrize("in_git", [False, True])
def test_what_cannot_be_read_is_named(tmp_path, in_git):
    if in_git:
        subprocess.run(["git", "init", "-q", tmp_path], check=True)
    write_files(tmp_path, dict.fromkeys(["open.py", "shut.py", "closed/a.py"], SAFE))
    for name in ("shut.py", "closed"):
        (tmp_path / name).chmod(0)
    report = scan(tmp_path, command=faults.without_privileges())
    (tmp_path / "closed").chmod(0o700)
    assert [one["path"] for one in report["findings"]] == ["open.py"]
    assert [one["path"] for one in report["files_skipped"]] == ["closed/", "shut.py"]
