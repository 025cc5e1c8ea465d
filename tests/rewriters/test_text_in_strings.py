"""Each row is a file in which `ID` is only part of a string."""

import pytest

from tests.helpers.engine import plan_of

USES = [
    ("a.sh", """body='{"model":"ID","messages":[]}'"""),
    ("a.sh", 'message="{\\"model\\": \\"ID\\", \\"input\\": \\"$1\\"}"'),
    ("a.sh", 'body=$(cat <<EOF\n{\n  "input": "$1",\n  "model": "ID"\n}\nEOF\n)'),
    ("a.sh", """body=$(jq -n --arg p "$1" '{model: "ID", input: $p}')"""),
    ("a.sh", "cat > .env <<EOF\nPORT=80\nCHAT_MODEL=ID\nEOF"),
    ("a.yaml", """run: |\n  echo '{"model": "ID"}' > body.json"""),
    ("a.yaml", 'run: echo "MODEL=ID" >> "$GITHUB_ENV"'),
    ("a.yaml", "write_files:\n  - content: |\n      [chat]\n      model = ID"),
    ("a.yaml", "docker_args: --rm -e MODEL=ID"),
    ("a.json", r'{"jsonBody": "={\n  \"model\": \"ID\",\n  \"input\": {{ $json.text }}\n}"}'),
    ("a.json", """{"body": "={{ JSON.stringify({ model: 'ID', input: $json.text }) }}"}"""),
    ("a.json", r"""{"jsCode": "const body = {\n  model: 'ID',\n};\nreturn body;"}"""),
    ("a.sh", "sed -i 's/MODEL=.*/MODEL=ID/' .env"),
    ("a.json", '{"model": "=ID"}'),
    ("a.json", """{"model": "={{ $json.choice || 'ID' }}"}"""),
    ("a.json", r"""{"jsonBody": "={\"model\": \"{{ $json.choice ?? 'ID' }}\"}"}"""),
    ("a.yaml", """run: |\n  python - <<EOF\n  name = os.getenv("MODEL", "ID")\n  EOF"""),
    ("a.py", 'DEFAULTS = """\n# Edit this file.\n[chat]\nmodel = "ID"  # cheap\n"""'),
    ("a.py", 'DEFAULTS = """\n[model]\nname = "ID"\n"""'),
    ("a.py", 'DEFAULTS = """\nsystem: |\n  You are brief.\n  Say little.\nllm:\n  model: ID\n"""'),
    ("a.py", 'DEFAULTS = """\nfallback_models = [\n  "other",\n  "ID",\n]\n"""'),
    ("a.py", 'PROMPT = """---\nmodel: ID\n---\nYou are brief.\n"""'),
    ("a.py", r'path.write_text(f"API_KEY={key}\nCHAT_MODEL=ID\n")'),
    ("a.py", r'print("CHAT_MODEL=ID", file=env)'),
    ("a.py", """body = f'{{"input": "{text}", "model": "ID"}}'"""),
    ("a.py", 'subprocess.run(f"llm --model ID {path}", shell=True)'),
    ("a.py", """db.execute("CREATE TABLE bots (id INT, model TEXT NOT NULL DEFAULT 'ID')")"""),
    ("a.js", 'const body = `{"input": ${JSON.stringify(text)}, "model": "ID"}`;'),
    ("a.js", "execSync(`claude -p ${file} --model ID`);"),
    ("a.js", 'const config = ["[chat]", \'model = "ID"\'].join("\\n");'),
    ("a.go", "package a\nconst defaults = `\nchat:\n  model: ID\n`"),
    ("a.rs", 'const DEFAULTS: &str = r#"\n[chat]\nmodel = "ID"\n"#;'),
    ("a.rb", 'BODY = <<~JSON\n  {"model": "ID"}\nJSON'),
    ("a.php", '<?php $body = \'{"input": "\' . $text . \'", "model": "ID"}\';'),
    ("A.cs", 'class A { string body = @"{""model"": ""ID"", ""input"": ""hi""}"; }'),
    ("A.java", r'class A { String body = "{" + "\"model\": \"ID\", " + "\"input\": \"" + text + "\"}"; }'),
    ("A.java", 'class A { @Value("${openai.model:" + "ID}") String name; }'),
    ("A.java", 'class A { @Value("${openai.model:" + "ID" + "}") String model; }'),
    ("A.kt", 'class A(@Value("\\${openai.model:" + "ID}") val name: String)'),
]

NO_USES = [
    ("prose", "a.py", """ask('Reply with JSON such as {"model": "ID", "score": 3}.')"""),
    ("prose", "a.py", 'TEXT = """Put this in your config:\n\n  model = "ID"\n"""'),
    ("prose", "a.py", 'TEXT = """Example:\n  model: ID\n"""'),
    ("prose", "a.py", """EXAMPLE_BODY = '{"model": "ID"}'"""),
    ("prose", "a.py", """parser.add_argument("--body", help='{"model": "ID"}')"""),
    ("prose", "a.py", 'print("model: ID")'),
    ("prose", "a.py", 'report = f"Model: ID\\nTokens: {count}"'),
    ("prose", "a.py", 'raise ValueError("CHAT_MODEL=ID")'),
    ("prose", "a.py", 'TIP = "Run it again with --model ID"'),
    ("prose", "a.py", 'DEFAULTS = """\n[chat]\n# model = "ID"\n"""'),
    ("prose", "a.py", 'DEFAULTS = """\nsystem: |\n  model: ID\n"""'),
    ("prose", "a.py", 'PROMPT = """---\nname: a\n---\nmodel: ID\n"""'),
    ("prose", "a.py", 'CODE = """\nimport llm\nmodel = "ID"\n"""'),
    ("prose", "a.jsx", 'const a = <pre>{`curl $URL -d \'{"model": "ID"}\'`}</pre>;'),
    ("prose", "a.go", 'package a\nfunc f() { fmt.Println("model = ID") }'),
    ("prose", "a.sh", 'message="Set MODEL=ID and try again"'),
    ("prose", "a.yaml", "system: 'You run on this model: ID'"),
    ("prose", "a.yaml", """prompt: 'Answer as in {"model": "ID"}'"""),
    ("prose", "a.yaml", 'run: echo "Try MODEL=ID" >&2'),
    ("prose", "a.json", """{"text": "=Made by {{ $json.model || 'ID' }}"}"""),
    ("condition", "a.py", """text.replace('model = "ID"', new_line)"""),
    ("condition", "a.py", 'OLD_DEFAULTS = """\nmodel = "ID"\n"""'),
    ("condition", "a.sh", "sed -i 's/MODEL=ID/MODEL=other/' .env"),
    ("condition", "a.yaml", "run: grep -q MODEL=ID .env"),
    ("mention", "a.py", """REPLY = '{"model": "ID", "choices": []}'"""),
    ("mention", "a.py", """db.execute("UPDATE bots SET model = ? WHERE model = 'ID'", [new])"""),
    ("catalog", "a.py", 'DEFAULTS = """\nmodels = ["ID"]\n"""'),
]


def findings(folder, path, text):
    return plan_of(folder, {path: text.replace("ID", "gpt-4o") + "\n"}).findings


@pytest.mark.parametrize(("path", "text"), USES)
def test_a_setting_inside_a_string_is_a_use(tmp_path, path, text):
    assert [one.role for one in findings(tmp_path, path, text)] == ["use"]


@pytest.mark.parametrize(("role", "path", "text"), NO_USES)
def test_text_that_only_speaks_of_a_model_is_no_use(tmp_path, role, path, text):
    assert [one.role for one in findings(tmp_path, path, text)] == [role]
