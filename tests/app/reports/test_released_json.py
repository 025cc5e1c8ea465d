"""A program that reads the JSON report of the first release can read today's. That release wrote released/scan.json."""

import json
from pathlib import Path

from tests.helpers.command import modelbump
from tests.helpers.repos import write_files
from tests.helpers.shapes import assert_keeps_the_shape

RELEASED = json.loads((Path(__file__).parent / "released" / "scan.json").read_text(encoding="utf-8"))
PROJECT = {
    "llm.py": (
        'import anthropic\n\nanthropic.Anthropic().messages.create(model="claude-3-haiku-20240307", max_tokens=9)\n'
    ),
    "search.py": 'from google import genai\n\ngenai.Client().models.embed_content(model="text-embedding-004")\n',
    "threads.py": "import openai\n\nopenai.OpenAI().beta.assistants.create()\n",
    "notes.py": "# We began with gpt-4.\n",
}
# The other values may change with the model data and the wording.
FROM_THE_CODE = ("path", "line", "column", "kind", "model_id", "registry_id", "platform", "role", "context", "safety")


def test_every_released_field_is_still_there(tmp_path):
    write_files(tmp_path, PROJECT)
    report = json.loads(modelbump(tmp_path, "scan", "--format=json").out)
    assert_keeps_the_shape(RELEASED, report)
    assert report["schema_version"] == RELEASED["schema_version"]
    for old, new in zip(RELEASED["findings"], report["findings"], strict=True):
        assert_keeps_the_shape(old, new)
        assert [new[field] for field in FROM_THE_CODE] == [old[field] for field in FROM_THE_CODE]
        assert len(new["notes"]) == len(new["diagnostics"])
