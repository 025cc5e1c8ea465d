"""Finding model IDs as text."""

import sys

import pytest

from registry.load import bundled_registry
from rewriters.files.model_ids import IdFinder

FOUND = [
    ("use gpt-4.", "gpt-4"),
    ("(gpt-4o)", "gpt-4o"),
    ("gpt-9-imagined", "gpt-9-imagined"),
    ("${MODEL:-gpt-4o}", "gpt-4o"),
    ("${model:openai/gpt-4o}", "gpt-4o"),
    ("ft:gpt-4o-mini:acme::a1", "gpt-4o-mini"),
    ("/v1beta/models/gemini-2.5-flash:generateContent", "gemini-2.5-flash"),
    ("/model/us.anthropic.claude-v2%3A1/invoke", "us.anthropic.claude-v2%3A1"),
    ("claude-3-opus@20240229", "claude-3-opus@20240229"),
    ("groq/meta-llama/llama-guard-4-12b", "meta-llama/llama-guard-4-12b"),
    ("gemini-flash-latest", "gemini-flash-latest"),
    ("mistral-large-latest", "mistral-large-latest"),
    ("o3-mini", "o3-mini"),
    ("openai/o1", "o1"),
    ("使用gpt-4o模型", "gpt-4o"),
]
PASSED_OVER = [
    *(
        "ubuntu-latest",
        "GPT-4",
        "my-gpt-4o",
        "gpt-tokenizer",
        "claude-code",
        "x_gpt-4",
        "gpt-4é",
        "o1-visa",
        "foo1-mini",
    ),
    *('"ada"', "command = 1", "metadata: adapter", "google.protobuf", "meta.llama"),
]


@pytest.fixture(scope="module", params=["ahocorasick", "plain search"])
def finder(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "plain search":
            patch.setitem(sys.modules, "ahocorasick_rs", None)
        made = IdFinder(bundled_registry())
        made.find(b"")  # the matcher is chosen on first use
        return made


@pytest.mark.parametrize(("text", "found"), FOUND)
def test_found(finder, text, found):
    data = f"x = {text} y".encode()
    assert [data[hit.start : hit.end].decode() for hit in finder.find(data)] == [found]


@pytest.mark.parametrize("text", PASSED_OVER)
def test_passed_over(finder, text):
    assert finder.find(text.encode()) == []
