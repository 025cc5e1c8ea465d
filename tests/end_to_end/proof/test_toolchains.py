"""The proof holds only if each run is of the program that was just built, and no toolchain is silently missing."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.end_to_end.proof import toolchains
from tests.end_to_end.proof.running import run_with
from tests.helpers.repos import write_files

CARGO = toolchains.BY_SUFFIX[".rs"]
MANIFEST = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'


@CARGO.mark
def test_cargo_programs_that_are_built_at_once_keep_their_own_binaries(tmp_path):
    words = ["one", "two", "three"]
    for word in words:
        write_files(tmp_path / word, {"Cargo.toml": MANIFEST, "src/main.rs": f'fn main() {{ print!("{word}"); }}\n'})
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda word: run_with(CARGO, tmp_path / word, "src/main.rs"), words)
    assert [run.out for run in runs] == words


@pytest.mark.parametrize("are_required", [False, True])
def test_a_missing_toolchain_is_skipped_unless_it_is_required(are_required, monkeypatch, tmp_path):
    monkeypatch.setattr(toolchains, "ARE_REQUIRED", are_required)
    absent = toolchains.Toolchain(("no-such-compiler",), ())
    assert absent.mark.args == (not are_required,)
    with pytest.raises(AssertionError, match="no-such-compiler is not installed"):
        absent.build(tmp_path)
