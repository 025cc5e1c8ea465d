"""Each row is a file with `ID` for the model, and the role of its one finding."""

import pytest

from rewriters.languages.choose import parse
from rewriters.source import Source
from tests.helpers.engine import plan_of, rewritten

USES = [
    (".env", 'declare -x MODEL="ID"'),
    (".env", "set MODEL=ID"),
    (".env", '$env:MODEL = "ID"'),
    (".env", "MODEL: ID"),
    (".env", "MODEL=`ID`"),
    (".env", 'NOTE="é\nMODEL=other"\nMODEL="ID" # not "the best"'),
    (".env", 'TITLE="Draft\nMODEL=ID\nNAME="x"'),
    (".envrc", "export PORT=80 MODEL=ID"),
    ("a.ini", "[a]\nmodel =\n    # cheap\n    ID\nname = b"),
    ("a.ini", "[a]\nfallback_models =\n    other\n    ID"),
    ("a.ini", "[a]\nModel Name = ID"),
    ("a.ini", '[a]\ntitle = "Draft\nmodel = ID\nname = "x"'),
    ("tox.ini", "[env]\nsetenv =\n    MODEL = ID"),
    ("a.toml", 'model = """\nID"""'),
    ("a.json", r'{"model": "openai\/ID"}'),
    ("a.json5", "// Settings\n{llm: {model: 'ID',},}"),
    ("a.ps1", '$env:OPENAI_MODEL = "ID"'),
    ("a.ps1", "${env:OPENAI_MODEL} = 'ID'"),
    ("a.ps1", "param([string]$Name = 'it''s', [string]$Model = 'ID')"),
    ("a.ps1", '$model = $env:MODEL ?? "ID"'),
    ("a.ps1", '$model = if ($env:MODEL) { $env:MODEL } else { "ID" }'),
    ("a.ps1", "[Environment]::SetEnvironmentVariable('MODEL', 'ID', 'User')"),
    ("a.ps1", '$root = "C:\\"; $body = @{ model = "ID" }'),
    ("a.ps1", '$body = @"\n{"model": "ID"}\n"@'),
    ("a.ps1", '$body = "{`"model`":`"ID`"}"'),
    ("a.ps1", "Invoke-Chat -Model ID -Prompt $text"),
    ("a.ps1", "llm --model=ID"),
    ("a.ps1", "Invoke-Chat $text -Model:ID"),
    ("a.ps1", '$body = @"  \n{"model": "ID"}\n"@'),
    ("a.bat", "set MODEL=ID"),
    ("a.bat", '@SET "MODEL=ID"'),
    ("a.cmd", 'if "%MODEL%"=="" (set MODEL=ID)'),
    ("a.cmd", "set PORT=80 && setx MODEL ID"),
    ("a.cmd", "python run.py --model ID"),
    ("a.cmd", "echo MODEL=ID>> .env"),
    ("a.bicep", "@description('The model')\nparam chatModel string = 'ID'"),
    ("a.bicep", "var chat = {\n  ...shared\n  modelName: empty(given) ? 'ID' : given\n}"),
    ("a.bicepparam", "using './main.bicep'\nparam chatModel = readEnvironmentVariable('CHAT', 'ID')"),
]

NO_USES = [
    ("prose", ".env", "; MODEL=ID"),
    ("prose", ".env", "PORT=80 # MODEL=ID"),
    ("prose", "a.ini", "[a]\nmodel =\n    # ID\n    other"),
    ("prose", "a.ps1", "<#\n  $model = 'ID'\n#>"),
    ("prose", "a.ps1", 'Write-Host "MODEL=ID"'),
    ("condition", "a.ps1", 'if ($model -eq "ID") { exit }'),
    ("condition", "a.ps1", 'switch ($model) {\n  "ID" { exit }\n}'),
    ("catalog", "a.ps1", "param([ValidateSet('other', 'ID')][string]$Model)"),
    ("catalog", "a.ps1", '$prices = @{ "ID" = 2.5 }'),
    ("catalog", "a.ps1", "$supportedModels = 'ID', 'other'"),
    ("catalog", "a.ps1", '$choices = $(\n  "other"\n  "ID"\n)'),
    ("prose", "a.bat", "REM set MODEL=ID"),
    ("prose", "a.bat", "echo Try set MODEL=ID"),
    ("condition", "a.bat", 'if /i "%MODEL%"=="ID" exit'),
    ("catalog", "a.bicep", "@allowed([\n  'ID'\n])\nparam chatModel string"),
    ("prose", "a.bicep", "@description('For example ID')\nparam chatModel string"),
    ("condition", "a.bicep", "var capacity = chatModel == 'ID' ? 10 : 30"),
]

NEW_SYNTAX = [
    ("a.py", "def first[T = int, U: str = list[int]](items: T): ..."),
    (
        "a.py",
        "class Box[T = int]: ...\ntype Rows[T = int] = list[T]",
    ),
    ("a.py", "lazy import json\nif True:\n    lazy from os import path"),
    ("a.toml", 'point = {\n  x = "}", # across\n  y = [\n    1,\n  ],\n}\nz = 1'),
    ("a.html", "<script>\nimport a from '{{ url_for('static', filename='a.js') }}';\n</script>"),
    (
        "a.html",
        "<script>\n{% if b %}go({{ c|tojson }});{% endif %}\n</script>",
    ),
    ("a.html", "<script>const user = <%- JSON.stringify(user) %>;</script>"),
]


def roles(folder, path, text, newline):
    written = (text.replace("ID", "gpt-4o") + "\n").replace("\n", newline)
    return [one.role for one in plan_of(folder, {path: written.encode()}).findings]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("role", "path", "text"), [*(("use", *row) for row in USES), *NO_USES])
def test_roles(tmp_path, role, path, text, newline):
    assert roles(tmp_path, path, text, newline) == [role]


@pytest.mark.parametrize(("path", "text"), NEW_SYNTAX)
def test_syntax_that_is_newer_than_its_grammar_is_read(path, text):
    assert not parse(Source(path, f"{text}\n".encode())).trouble


def test_a_lazy_import_is_followed(tmp_path):
    request = "OpenAI().chat.completions.create(model=MODEL, messages=[], max_tokens=5)"
    code = f"lazy from openai import OpenAI\nlazy from settings import MODEL\ndef ask[T = str]():\n    {request}\n"
    plan = plan_of(tmp_path, {"settings.py": 'MODEL = "gpt-4o-mini"\n', "a.py": code})
    assert [fix.safety for fix in plan.fixes] == ["safe"]
    assert b"max_completion_tokens=5" in rewritten(plan)["a.py"]


def test_a_file_that_is_cut_anywhere_is_still_read():
    for path, text in [*USES, *NEW_SYNTAX]:
        for end in range(len(text)):
            document = parse(Source(path, text[:end].encode()))
            assert all(0 <= node.start <= node.end <= len(document.code.utf8) for node in document.root.walk()), text
