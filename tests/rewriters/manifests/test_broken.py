"""A manifest or lock file that does not parse is named in the report."""

import pytest

from tests.helpers.engine import plan_of

CONFLICT = "<<<<<<< ours\n{\n=======\n{\n>>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"package.json": '{"dependencies": {"left-pad": '}, ["package.json"]),
        ({"web/package.json": CONFLICT}, ["web/package.json"]),
        ({"pyproject.toml": '[project\ndependencies = ["openai<1"'}, ["pyproject.toml"]),
        ({"Pipfile": '[packages\nopenai = "<1'}, ["Pipfile"]),
        ({"Pipfile": '[packages]\nopenai = "*"\n', "Pipfile.lock": CONFLICT}, ["Pipfile.lock"]),
        ({"Pipfile": '[packages]\nopenai = "*"\n', "Pipfile.lock": "{}"}, []),
        ({"package.json": '{\n  // pinned\n  "dependencies": {"left-pad": "1"}\n}'}, []),
        ({"tests/fixtures/package.json": "{"}, []),
    ],
)
def test_it_is_listed_with_the_skipped_files(files, named, tmp_path):
    skipped = plan_of(tmp_path, files).skipped
    assert [one.path for one in skipped] == named
    assert all("cannot parse" in one.reason for one in skipped)
