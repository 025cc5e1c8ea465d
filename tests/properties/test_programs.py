"""Generated programs are run before and after, and the providers' stand-in judges the requests."""

import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import event, given, note
from hypothesis import strategies as st

from rewriters.results import Safety
from tests.end_to_end.proof.standin import anthropic_messages, openai_text
from tests.helpers.engine import plan_of, rewritten
from tests.properties.checks import applied, some_of
from tests.properties.programs import programs
from tests.properties.recording import node_runner, run_python
from tests.properties.saving import savings
from tests.properties.seeded import scratch, seeded, show

JUDGES = {
    "chat": openai_text.chat,
    "responses": openai_text.responses,
    "messages": lambda body: anthropic_messages.messages(body, "2023-06-01"),
}
MAY_GO = {"temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty", "n"}
MAY_COME = {"reasoning_effort", "reasoning", "thinking", "output_config"}
LANGUAGES = {"python": ("py",), "notebook": ("ipynb",), "javascript": ("mjs", "cjs", "html"), "typescript": ("ts",)}


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request):
    """Its programs, and what runs them."""
    generated = programs(*LANGUAGES[request.param])
    if request.param in ("python", "notebook"):
        yield generated, run_python
    elif not shutil.which("node"):
        pytest.skip("Node is not installed")
    else:
        with node_runner() as run:
            yield generated, run


def with_one_cap(body):
    return {name.replace("max_completion_tokens", "max_tokens"): value for name, value in body.items()}


def check_requests(before, after, are_safe):
    for (api, old), (_, new) in zip(before, after, strict=True):
        if old["model"] == new["model"]:
            assert with_one_cap(new) == old or not are_safe
            continue
        kept = {name: value for name, value in with_one_cap(new).items() if name not in {*MAY_COME, "model"}}
        assert kept.items() <= old.items()
        assert old.keys() - kept.keys() <= {*MAY_GO, "model"}
        if are_safe:
            JUDGES[api](new)


@seeded(30)
@given(data=st.data(), saving=savings())
def test_any_subset_of_fixes_leaves_a_working_program(language, data, saving):
    generated, run = language
    program = data.draw(generated)
    saved = saving.save_all(program.files)
    before = run(saving.read_all(saved), program.main)
    with scratch() as folder:
        plan = plan_of(folder, saved)
        assert plan.fixes
        for fix in plan.fixes:
            event(fix.safety)
            note(f"{fix.lead.place} {fix.safety} {fix.doubts}")
            # Calls that share options may be held back. Nothing else in these programs is beyond a rewrite.
            assert fix.edits or "OPTIONS" in program.files[program.main] or "by hand" in " ".join(fix.doubts)
        safe = [fix for fix in plan.fixes if fix.safety is Safety.SAFE]
        for chosen in (safe, data.draw(some_of(plan.fixes)), plan.fixes):
            result = applied(plan, chosen, saved, saving)
            texts = saving.read_all(result)
            show(texts)
            comments = re.findall(r"note (\d+):", "".join(texts.values()))
            assert sorted(map(int, comments)) == list(range(program.comments))
            after = run(texts, program.main)
            check_requests(before, after, all(fix in safe for fix in chosen))
        if all(fix.edits for fix in plan.fixes):
            assert all(old["model"] != new["model"] for (_, old), (_, new) in zip(before, after, strict=True))
        assert rewritten(plan_of(folder, result)) == {}


def without_its_line(finding):
    """A few Western accents can pass for another legacy encoding, which shows them as other letters."""
    return replace(finding, context="", column=0)


@seeded(40)
@given(programs("py", "ipynb", "mjs", "ts", "html"), savings())
def test_how_a_program_is_saved_changes_neither_findings_nor_fixes(program, saving):
    plain = {path: saving.text(text) for path, text in program.files.items()}
    with scratch() as folder:
        expected, plan = plan_of(folder, plain), plan_of(folder, saving.save_all(program.files))
    assert plan.fixes
    if saving.encoding.startswith("utf"):
        assert plan.findings == expected.findings
    else:
        assert list(map(without_its_line, plan.findings)) == list(map(without_its_line, expected.findings))
    results = {path: data.decode() for path, data in rewritten(expected).items()}
    assert saving.read_all(rewritten(plan)) == results
    if len(saving.line_ends) == 1:
        assert rewritten(plan) == saving.save_all(results)
