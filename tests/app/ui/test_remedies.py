"""Answering a fix's question and switching its remedies on the screen."""

from rewriters.results import Safety
from tests.app.ui.driving import SMALL, commit_review, reviewing_repo, row, seen, shown

BEDROCK = """import boto3
client = boto3.client("bedrock-runtime")
client.converse(modelId="anthropic.claude-3-haiku-20240307-v1:0", messages=[{"role": "user", "content": []}])
"""
AZURE = 'from openai import AzureOpenAI\nAzureOpenAI().chat.completions.create(model="gpt-4o", messages=[])\n'
STOPS = 'from openai import OpenAI\nOpenAI().chat.completions.create(model="gpt-4o-mini", messages=[], stop=["x"])\n'
BIASED = STOPS.replace('stop=["x"]', 'logit_bias={"13": -100}')
CAPPED = STOPS.replace('stop=["x"]', "max_tokens=900")


def safeties(pilot):
    return [fix.safety for fix in pilot.app.screen.review.plan.fixes]


async def test_one_answer_settles_every_fix_that_asks_and_is_undone_resumed_and_committed(repo):
    repo.commit({"a.py": BEDROCK, "b.py": BEDROCK})
    async with reviewing_repo(repo, SMALL) as pilot:
        assert "In which geography may Bedrock process your data?" in shown(pilot)
        await pilot.press("R", "right", "enter")
        await seen(pilot, "is now review")
        await pilot.press("u")
        assert safeties(pilot) == [Safety.MANUAL] * 2
        await pilot.press("R", "right", "right", "enter")
        await seen(pilot, "is now review")
        assert safeties(pilot) == [Safety.REVIEW] * 2
        await pilot.press("a")
    async with reviewing_repo(repo) as pilot:
        assert "1 answer" in shown(pilot)
        await pilot.press("enter")
        await seen(pilot, "Resumed with 2 decisions")
        branch = await commit_review(pilot)
    assert all(b'"eu.anthropic.claude-haiku-4-5' in repo.show(branch, path) for path in ("a.py", "b.py"))


async def test_a_name_is_typed_and_a_bad_one_changes_nothing(repo):
    repo.commit({"a.py": AZURE})
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("R", *"a b", "enter")
        await seen(pilot, "'a b' is not a deployment's name")
        assert row(pilot).safety is Safety.MANUAL
        await pilot.press("R", *"chat-2", "enter")
        await seen(pilot, "is now review")
        assert [edit.text for edit in row(pilot).edits] == ["chat-2"]


async def test_only_the_chosen_fix_is_applied_in_part(repo):
    repo.commit({"a.py": BIASED, "b.py": BIASED})
    async with reviewing_repo(repo, SMALL) as pilot:
        await pilot.press("R", "right", "enter")
        await seen(pilot, "is now review")
        assert safeties(pilot) == [Safety.REVIEW, Safety.MANUAL]
        await pilot.press("R", "right", "enter")
        await seen(pilot, "is now manual")


async def test_a_port_is_switched_off_for_one_fix(repo):
    repo.commit({"a.py": STOPS, "b.py": STOPS})
    async with reviewing_repo(repo, SMALL) as pilot:
        assert safeties(pilot) == [Safety.REVIEW] * 2
        await pilot.press("R", "right", "enter")
        await seen(pilot, "is now manual")
        assert safeties(pilot) == [Safety.MANUAL, Safety.REVIEW]


async def test_another_remedy_is_foretold_picked_undone_resumed_and_committed(repo):
    repo.commit({"a.py": CAPPED, "requirements.txt": "openai==1.30.0\n"})
    async with reviewing_repo(repo, SMALL) as pilot:
        assert "R remedies" in shown(pilot)
        await pilot.press("R", "right")
        await seen(pilot, "(•) Raise the pin, and write the plain parameter")
        await seen(pilot, "would be review")
        await pilot.press("enter")
        await seen(pilot, "is now review")
        await pilot.press("u")
        assert (row(pilot).safety, row(pilot).paths) == (Safety.SAFE, ("a.py",))
        await pilot.press("R", "down", "enter")
        await seen(pilot, "is now review")
        await pilot.press("y")
    async with reviewing_repo(repo) as pilot:
        await pilot.press("enter")
        await seen(pilot, "Resumed with 1 decision")
        branch = await commit_review(pilot)
    assert b"extra_body" not in repo.show(branch, "a.py")
    assert repo.show(branch, "requirements.txt") == b"openai==1.58.0\n"
