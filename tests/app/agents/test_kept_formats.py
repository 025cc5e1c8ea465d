"""Each file in formats/ was written by the first release of its format, and whatever read it can read today's."""

import json
import re
from pathlib import Path

from tests.helpers.command import modelbump
from tests.helpers.shapes import assert_keeps_the_shape

KEPT = Path(__file__).parent / "formats"


def test_the_plan(project):
    kept = json.loads((KEPT / "plan-1.json").read_text(encoding="utf-8"))
    report = json.loads(modelbump(project.root, "fix", "--format=json", "--yes").out)
    assert_keeps_the_shape(kept, report)
    assert report["schema_version"] == kept["schema_version"]
    for old, new in zip(kept["fixes"], report["fixes"], strict=True):
        assert_keeps_the_shape(old, new)
        assert (new["id"], new["safety"]) == (old["id"], old["safety"])


def test_the_brief(project):
    def frame(text):
        return re.findall(r"^<!--.*|^#.*|`modelbump (?:done|fix) .*?`", text, re.M)

    modelbump(project.root, "fix", "--yes", "--tasks=left.md", "--today=2026-12-24")
    assert frame(project.read("left.md").decode()) == frame((KEPT / "tasks-1.md").read_text(encoding="utf-8"))
