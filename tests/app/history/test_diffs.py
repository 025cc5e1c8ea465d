"""The diff decides which model was left, and what took its place."""

from datetime import date

import pytest

from modelbump_tui.history.finding import read_history
from registry.load import bundled_registry
from registry.model import Calendar

OLD, OTHER = "claude-3-haiku-20240307", "claude-3-opus-20240229"
NEW, BIG = "claude-haiku-4-5", "claude-opus-4-8"


def call(model, function="ask"):
    return f"def {function}(client):\n    return client.messages.create(model={model}, max_tokens=9, messages=[])\n"


def moves(repo, before, after):
    repo.commit(before)
    for name in before.keys() - after.keys():
        (repo.root / name).unlink()
    repo.commit(after, "Tidy")
    history = read_history(repo.root, bundled_registry(), Calendar(date(2026, 12, 25)))
    return [(one.from_model, one.to_model, one.evidence) for one in history.migrations]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("app.py", call('"@"')),
        ("app.ts", 'const model = process.env.MODEL ?? "@";\r\n'),
        ("main.go", 'package main\n\nconst defaultModel = "@"'),
        ("config.yaml", "llm:\n  model: anthropic/@\n"),
        (".env.example", "MODEL=@\n"),
        ('the café/"app".py', 'MODEL = "@"\n'),
        ("run.sh", 'MODEL="${MODEL:-@}"\n'),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": [\n"MODEL = \\"@\\"\\n"\n]}], "metadata": {}}'),
    ],
)
def test_a_value_changed_in_place(repo, path, template):
    before, after = ({path: template.replace("@", model)} for model in (OLD, NEW))
    assert moves(repo, before, after) == [(OLD, NEW, "diff")]


@pytest.mark.parametrize(
    "target",
    [
        "llama-3.3-70b-versatile",
        "Llama-9-405B-Instruct",
        "llama3.1:8b",
        "mistral-large-latest",
        "mixtral-9x9b",
        "deepseek-chat",
        "qwen2.5-coder",
        "grok-9",
        "command-r-plus",
        "phi-4-mini",
    ],
)
def test_another_makers_model_is_a_target(repo, target):
    assert moves(repo, {"a.py": f'MODEL = "{OLD}"\n'}, {"a.py": f'MODEL = "{target}"\n'}) == [(OLD, target, "diff")]


SHAPES = {
    "two settings": (
        {"a.py": f'FAST_MODEL = "{OLD}"\nBIG_MODEL = "{OTHER}"\n'},
        {"a.py": f'BIG_MODEL = "{BIG}"\nFAST_MODEL = "{NEW}"\n'},
        [(OLD, NEW), (OTHER, BIG)],
    ),
    "one takes the other's place": (
        {"a.py": f'FAST_MODEL = "{OLD}"\nBIG_MODEL = "{OTHER}"\n'},
        {"a.py": f'FAST_MODEL = "{OTHER}"\nBIG_MODEL = "{BIG}"\n'},
        [(OLD, OTHER), (OTHER, BIG)],
    ),
    "many files": (
        {f"job{n}.py": call(repr(OLD)) for n in range(30)},
        {f"job{n}.py": call(repr(NEW)) for n in range(30)},
        [(OLD, NEW)],
    ),
    "one of two uses": (
        {"a.py": call(repr(OLD)) + call(repr(OLD), "other")},
        {"a.py": call(repr(OLD)) + call(repr(NEW), "other")},
        [(OLD, NEW)],
    ),
    "reformatted": ({"a.py": call(repr(OLD))}, {"a.py": call(repr(NEW)).replace(", ", ",\n        ")}, [(OLD, NEW)]),
    "renamed too": (
        {"a.py": call(repr(OLD)) + "x = 1\n" * 50},
        {"b.py": call(repr(NEW)) + "x = 1\n" * 50},
        [(OLD, NEW)],
    ),
    "into a constant": (
        {"a.py": call(repr(OLD))},
        {"a.py": call("config.CHAT_MODEL"), "config.py": f'CHAT_MODEL = "{NEW}"\n'},
        [(OLD, NEW)],
    ),
    "a fallback list": (
        {"a.py": f'FALLBACK_MODELS = ["{OLD}", "{BIG}"]\n'},
        {"a.py": f'FALLBACK_MODELS = ["{BIG}", "{NEW}"]\n'},
        [(OLD, NEW)],
    ),
    "commented out": ({"a.py": f'MODEL = "{OLD}"\n'}, {"a.py": f'# MODEL = "{OLD}"\nMODEL = "{NEW}"\n'}, [(OLD, NEW)]),
    "an SDK's constant": ({"a.py": call('"gpt-4"')}, {"a.py": call("Models.GPT_4_O_MINI")}, [("gpt-4", "gpt-4o-mini")]),
    "rewritten elsewhere": ({"a.py": call(repr(OLD))}, {"b.py": f'MODEL = "{NEW}"\n'}, [(OLD, NEW)]),
    "a usual value and an exception": (
        {"a.py": "x = 1\n" + call(repr(OLD))},
        {"a.py": f'model = "{NEW}"\nif hard:\n    model = "{BIG}"\nx = 1\n' + call("model")},
        [(OLD, NEW)],
    ),
    "a deleted file": ({"a.py": call(repr(OLD))}, {"b.py": "x = 1\n"}, [(OLD, None)]),
    "an unrelated new file": ({"a.py": call(repr(OLD))}, {"other/b.py": f'model = "{NEW}"\n'}, [(OLD, None)]),
    "another kind of model": (
        {"a.py": f'MODEL = "{OLD}"\n'},
        {"a.py": 'EMBEDDING_MODEL = "text-embedding-3-small"\n'},
        [(OLD, None)],
    ),
    "its neighbour stays": (
        {"a.py": f'FALLBACK_MODELS = ["{OLD}", "{BIG}"]\n'},
        {"a.py": f'FALLBACK_MODELS = ["{BIG}"]\n'},
        [(OLD, None)],
    ),
}


@pytest.mark.parametrize(("before", "after", "pairs"), SHAPES.values(), ids=SHAPES)
def test_shapes(repo, before, after, pairs):
    assert moves(repo, before, after) == [(old, new, "diff" if new else "removal") for old, new in pairs]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", '# MODEL = "@"\n'),
        ("a.py", 'def f():\n    """Ask.\n\n    model="@"\n    """\n'),
        ("README.md", 'model="@"\n'),
        ("tests/test_a.py", call('"@"')),
        ("a.py", 'PRICES = {\n    "@": 1,\n    "x": 2,\n}\n'),
        ("a.py", 'MODELS = [{"label": "Fast", "key": "@"}]\nfor m in MODELS:\n    ChatAnthropic(model=m["key"])\n'),
        ("a.py", 'if model == "@":\n    pass\n'),
        ("results/run.json", '{"model": "@"}\n'),
        ("node_modules/a/index.js", 'const model = "@";\n'),
    ],
)
def test_what_is_no_use_is_left_alone(repo, path, template):
    before, after = ({path: template.replace("@", model)} for model in (OLD, NEW))
    assert moves(repo, before, after) == []


STAYS = {
    "renamed": ({"a.py": call(repr(OLD))}, {"b.py": call(repr(OLD))}),
    "moved to another file": ({"a.py": call(repr(OLD)), "b.py": ""}, {"a.py": "", "b.py": call(repr(OLD))}),
    "gathered": (
        {"a.py": call(repr(OLD)), "b.py": call(repr(OLD))},
        {"a.py": call("c.DEFAULT"), "b.py": call("c.DEFAULT"), "c.py": f'DEFAULT = "{OLD}"\n'},
    ),
    "reformatted": ({"a.py": call(repr(OLD))}, {"a.py": call(f'\n        "{OLD}"')}),
    "into a table that had it": (
        {"a.py": call(repr(OLD)), "c.py": f'PRICES = {{"{OLD}": 1}}\n'},
        {"a.py": call("pick()"), "c.py": f'COSTS = {{"{OLD}": Entry(1, default=True)}}\n'},
    ),
    "an alias": ({"a.py": call('"gpt-4o"')}, {"a.py": call('"gpt-4o-2024-08-06"')}),
    "an SDK's constant": ({"a.py": call('"gpt-4o"')}, {"a.py": call("Models.GPT_4O")}),
    "a repeat is deleted": ({"a.py": call(repr(OLD)) + call(repr(OLD), "other")}, {"a.py": call(repr(OLD))}),
    "reordered": (
        {"a.py": f'FALLBACK_MODELS = ["{OLD}", "{BIG}"]\n'},
        {"a.py": f'FALLBACK_MODELS = ["{BIG}", "{OLD}"]\n'},
    ),
}


@pytest.mark.parametrize(("before", "after"), STAYS.values(), ids=STAYS)
def test_a_model_that_stays_has_not_migrated(repo, before, after):
    assert moves(repo, before, after) == []


def test_a_value_that_reaches_its_request_through_many_names(repo):
    relay = "".join(f"v{step + 1} = v{step}\n" for step in range(30))
    before, after = ({"app.py": f'v0 = "{model}"\n{relay}{call("v30")}'} for model in (OLD, NEW))
    assert moves(repo, before, after) == [(OLD, NEW, "diff")]
