"""No secret beside a model reaches anything that a command writes, apart from a patch."""

import json

import pytest

import modelbump_tui
from tests.helpers.command import modelbump
from tests.helpers.engine import write
from tests.helpers.keys import KEY, made_up, private_key
from tests.helpers.samples import RETIRED, SAFE

PASSWORD = made_up("pw", 7)
LITERAL = "a string of our own"
PROJECT = {
    "a.py": (
        "import os\nfrom openai import OpenAI\n"
        f'OpenAI(api_key="{KEY}").chat.completions.create(\n'
        f'    model=os.getenv("{KEY}", "gpt-4o"), messages=[], max_tokens=500, **auth("{LITERAL}"))\n'
    ),
    "config.json": json.dumps({"password": PASSWORD, "model": "gpt-4o", f"{KEY} model": "gpt-4o"}),
    "threads.py": f'get("https://api.openai.com/v1/threads", headers={{"Authorization": "Bearer {KEY}"}})\n',
}
PRICED = """\
from openai import OpenAI
MODEL = "gpt-4o"
ROWS = {
    "gpt-4o": ROW,
}
print(ROWS[MODEL])
OpenAI().chat.completions.create(model=MODEL, messages=[])
"""


def leaks(text):
    """Any stretch of a secret counts, in any letter case."""
    pieces = [PASSWORD, *(KEY[at : at + 8] for at in range(8, len(KEY) - 8))]
    return [piece for piece in pieces if piece.lower() in text.lower()]


def contexts(folder):
    return [one["context"] for one in json.loads(modelbump(folder, "scan", "--format", "json").out)["findings"]]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown"])
def test_no_report_holds_a_secret(tmp_path, form):
    write(tmp_path, PROJECT)
    text = modelbump(tmp_path, "scan", "--all", "--format", form).out
    assert all(path in text for path in PROJECT)
    assert not leaks(text)
    assert form in ("text", "json") or LITERAL not in text


def test_the_api_masks_all_but_its_patch(tmp_path):
    write(tmp_path, PROJECT)
    planned = modelbump_tui.plan(tmp_path)
    assert not leaks(repr(planned))
    assert KEY.encode() in planned.patch(planned.fixes)


@pytest.mark.parametrize("gap", [20, 50, 70])
def test_a_line_is_masked_before_it_is_cut(tmp_path, gap):
    filler = "x" * gap
    write(tmp_path, {"a.py": f'f(api_key="{made_up(length=99)}", {filler}, model="gpt-4o", {filler}, b="{KEY}")\n'})
    (context,) = contexts(tmp_path)
    assert 'model="gpt-4o"' in context and not leaks(context)
    assert made_up(length=99)[-4:] not in context


def test_the_model_is_shown_even_under_the_name_of_a_secret(tmp_path):
    write(tmp_path, {"a.yaml": f"model: gpt-4o\nmodel_secret: {PASSWORD} gpt-4o\n"})
    found = json.loads(modelbump(tmp_path, "scan", "--all", "--format", "json").out)["findings"]
    assert [one["context"] for one in found] == ["model: gpt-4o", "model_secret: ***gpt-4o"]


def test_commits_pull_requests_and_history_quote_nothing(repo):
    repo.commit(PROJECT)
    check = f"echo 'Authorization: Bearer {PASSWORD}1' --password {PASSWORD} | tr ' ' '\\n'; cat threads.py"
    done = modelbump(repo.root, "fix", "--yes", "--include-review", "--pr-body", "../body.md", "--check", check)
    body = (repo.root.parent / "body.md").read_text()
    assert "Bearer ***' --password *** | tr" in body
    assert '"Authorization": "Bearer ***"' in done.err
    history = modelbump(repo.root, "history", "--format", "json").out
    assert "gpt-4o" in history
    for text in (done.out, done.err, body, repo.git("log", "--format=%B"), history):
        assert not leaks(text) and LITERAL not in text


def test_history_names_an_address_without_its_password(tmp_path):
    done = modelbump(tmp_path, "history", f"https://me:{PASSWORD}@example.com/app.git", code=2)
    assert "me:***@example.com" in done.err


@pytest.mark.parametrize(
    ("row", "is_given"), [("{}", True), (f'"{LITERAL}"', False), (f'{{"price": 1, "api_key": "{KEY}"}}', False)]
)
def test_sarif_leaves_out_a_fix_that_copies_a_string(tmp_path, row, is_given):
    write(tmp_path, {"a.py": PRICED.replace("ROW,", f"{row},")})
    assert modelbump(tmp_path, "fix", "--diff", "--include-review").out.count('+    "gpt-') == 1
    text = modelbump(tmp_path, "scan", "--format", "sarif").out
    assert ("insertedContent" in text) == is_given
    assert not leaks(text) and LITERAL not in text


@pytest.mark.parametrize(
    ("text", "encoding", "places"),
    [
        (f'{SAFE}\n\nAPI_KEY = "{KEY}"\n', "utf-8", "a.py:6"),
        (f'{SAFE}\n\n\nAPI_KEY = "{KEY}"\n', "utf-8", None),
        (f'{SAFE}\n\n\nAPI_KEY = "{KEY}"\n', "utf-16", "a.py:7"),
        (SAFE.replace("Anthropic()", f'Anthropic(api_key="{PASSWORD}")'), "utf-8", "a.py:3"),
        (SAFE.replace("Anthropic()", 'Anthropic(api_key=os.environ["KEY"])'), "utf-8", None),
        (SAFE + '"""' + "\n".join(private_key()) + '"""\n', "utf-8", "a.py:5, a.py:6"),
    ],
    ids=["last context line", "beyond the context", "binary patch", "changed line", "no literal", "part of a block"],
)
def test_a_patch_keeps_its_bytes_and_warns(repo, text, encoding, places):
    repo.commit({"a.py": text.encode(encoding)})
    done = modelbump(repo.root, "fix", "--diff")
    warnings = [line for line in done.err.splitlines() if "secret" in line]
    assert [line.partition(", at ")[2].partition(". ")[0] for line in warnings] == ([places] if places else [])
    assert not leaks(done.err)
    (repo.root.parent / "fix.patch").write_bytes(done.stdout)
    repo.git("apply", "../fix.patch")
    assert RETIRED not in repo.read("a.py").decode(encoding)
