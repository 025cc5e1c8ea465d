"""A small project with one fix of each safety, for tests that run the real engine."""

RETIRED, SUCCESSOR = "claude-3-haiku-20240307", "claude-haiku-4-5-20251001"

SAFE = f"""\
import anthropic

anthropic.Anthropic().messages.create(model="{RETIRED}", max_tokens=100, messages=[])
"""
FIXED = SAFE.replace(RETIRED, SUCCESSOR).encode()
REVIEW = "answer_model: gpt-4o\n"
MANUAL = """\
from google import genai

genai.Client().models.embed_content(model="text-embedding-004", contents="hello")
"""

LIVE = "gpt-6-luna"
REJECTED = f"""\
from openai import OpenAI

OpenAI().chat.completions.create(model="{LIVE}", messages=[], max_tokens=50)
"""
REPAIRED = REJECTED.replace("max_tokens", "max_completion_tokens").encode()

PROJECT = {
    "app/llm.py": SAFE,
    "config.yaml": REVIEW,
    "search.py": MANUAL,
    "notes.py": "# We began with gpt-4.\n",
    "tests/test_llm.py": 'assert name() == "gpt-4-0613"\n',
}

# Its request has to change when the model in an env file goes from gpt-4o to its successor.
ENV_CALLER = """\
import os
from openai import OpenAI
OpenAI().chat.completions.create(model=os.environ["OPENAI_MODEL"], messages=[], max_tokens=5)
"""
