"""Each program in `programs/` fails as written, fails with only the ID swapped, and works after `modelbump fix`."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.end_to_end.proof.running import NODE_MODULES, compile_typescript, needs_node, needs_node_sdks, run, run_with
from tests.end_to_end.proof.standin.wire import ANSWER, TODAY
from tests.end_to_end.proof.toolchains import BY_SUFFIX
from tests.helpers.command import modelbump_process
from tests.helpers.repos import write_files


@dataclass(frozen=True)
class Program:
    old: str
    new: str
    swapped: str  # Part of the error that a bare swap gives, or "empty text".
    files: dict[str, str]  # The first is the one to run.
    review: bool = False
    prints: list[str] = field(default_factory=list)  # Besides the answer.

    @property
    def main(self):
        return next(iter(self.files))

    @property
    def is_node(self):
        return not self.main.endswith(".py") and not self.toolchain

    @property
    def toolchain(self):
        return BY_SUFFIX.get(Path(self.main).suffix)


def programs():
    for path in sorted((Path(__file__).parent / "programs").glob("*.toml")):
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
            program = Program(**fields)
            marks = [needs_node, needs_node_sdks] if program.is_node else []
            marks += [program.toolchain.mark] if program.toolchain else []
            yield pytest.param(program, id=f"{path.stem}-{name}", marks=marks)


def launch(folder, program, must_type_check=False):
    if program.toolchain:
        return run_with(program.toolchain, folder, program.main)
    if not program.main.endswith(".ts"):
        return run(folder, program.main)
    compiled = compile_typescript(folder, program.main)
    assert compiled.returncode == 0 or not must_type_check, compiled.stdout + compiled.stderr
    return run(folder, f"dist/{Path(program.main).stem}.js")


@pytest.mark.parametrize("program", list(programs()))
def test_only_the_whole_fix_gets_an_answer(program, tmp_path):
    written, swapped, fixed = tmp_path / "written", tmp_path / "swapped", tmp_path / "fixed"
    write_files(written, program.files)
    write_files(swapped, {name: text.replace(program.old, program.new) for name, text in program.files.items()})
    write_files(fixed, program.files)
    if program.is_node:
        (tmp_path / "node_modules").symlink_to(NODE_MODULES)

    before = launch(written, program)
    assert before.code != 0 and before.statuses == [404], str(before)
    assert f"'{program.old}' was retired" in before.err, str(before)

    naive = launch(swapped, program)
    if program.swapped == "empty text":
        assert (naive.code, naive.statuses) == (0, [200]) and ANSWER not in naive.out, str(naive)
    else:
        assert naive.code != 0 and program.swapped in naive.err, str(naive)

    flags = ["--include-review"] if program.review else []
    report = modelbump_process(
        fixed, "fix", "--write", "--today", TODAY, "--to", f"{program.old}={program.new}", *flags
    )
    after = launch(fixed, program, must_type_check=True)
    story = f"{report.out}{report.err}\n{after}"
    assert after.code == 0 and set(after.statuses) == {200}, story
    assert all(program.new in (each.body.get("model") or each.path) for each in after.exchanges), story
    assert all(text in after.out for text in [ANSWER, *program.prints]), story
