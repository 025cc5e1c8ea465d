"""What is masked, and what a reviewer still sees. In a row, `§` stands for the secret."""

import string
import time

import pytest

from rewriters.masking.masks import masked_command, masked_slice, masked_text
from rewriters.masking.signs import signs
from rewriters.source import Source
from tests.helpers.keys import KEY, made_up, private_key

WORD = "hunter" + "two"  # only its name can give this away


def shown(path, text):
    source = Source(path, text.encode())
    return masked_slice(source, 0, len(source.utf8))


BY_NAME = [
    ("a.py", 'Chat(model="gpt-4o", api_key="§", max_tokens=500)'),
    ("a.py", "openai.api_key = '§'  # ours"),
    ("a.py", 'api_key: str | None = "§"'),
    ("a.py", 'os.environ["OPENAI_API_KEY"] = "§"'),
    ("a.py", 'key = os.getenv("OPENAI_API_KEY", "§")'),
    ("a.py", 'key = os.getenv("OPENAI_API_KEY") or "§"'),
    ("a.py", 'Chat(api_key=SecretStr("§"))'),
    ("a.py", 'api_key: str = Field(default="§")'),
    ("a.py", 'DB_PASSWORD = (\n    "§"\n)'),
    ("a.py", 'SECRET = """\n    §\n    §\n"""\nMODEL = "gpt-4o"'),
    ("a.py", 'API_KEY_PROD = "§"; API_KEY_2 = b"§"'),
    ("a.py", 'headers = {"x-api-key": "§", "Authorization": "Basic §"}'),
    ("a.py", 'get("https://host/v1/models/gpt-4o:generate?api_key=§&alt=sse")'),
    ("a.py", 'connect("Server=db;Password=§;Database=app")'),
    ("a.py", 'run("llm --api-key § --model gpt-4o")'),
    ("a.py", 'print("é"); token = "§"'),
    ("a.ts", 'const apiKey =\n  "§";'),
    ("a.ts", "const key = process.env.OPENAI_API_KEY ?? `§`"),
    ("a.js", 'headers.set("api-key", "§")'),
    ("a.js", 'a={model:"gpt-4o",apiKey:"§",b:1}'),
    ("a.go", 'apiKey := "§"\nvar authToken string = "§"'),
    ("a.go", 'NewClient(option.WithAPIKey("§"))'),
    ("a.java", 'builder().apiKey("§").modelName("gpt-4o")'),
    ("a.cs", 'new ChatClient("gpt-4o", new ApiKeyCredential("§"))'),
    ("a.rb", "Client.new(access_token: '§', :password => '§')"),
    ("a.php", "$config = ['api_key' => '§'];"),
    ("a.rs", 'const API_KEY: &str = "§";'),
    ("a.tf", 'client_secret = "§"'),
    ("a.ipynb", r'    "client = OpenAI(api_key=\"§\", model=\"gpt-4o\")\n",'),
    ("a.json", '{"model":"gpt-4o","apiKey":"§"}'),
    ("a.json", r'{"body": "{\"api_key\": \"§\", \"model\": \"gpt-4o\"}"}'),
    ("a.json", '[{"name": "API_KEY", "value": "§"}]'),
    ("a.yaml", "api_key: § # ours\r\nmodel: gpt-4o\r\n"),
    ("a.yaml", "llm: {api_key: §, model: gpt-4o}"),
    ("a.yaml", "env:\n  - name: OPENAI_API_KEY\n    value: §\n  - name: MODEL\n    value: gpt-4o"),
    ("a.yaml", "environment:\n  - OPENAI_API_KEY=§\n  - KEY=${OPENAI_API_KEY:-§}"),
    ("a.yaml", "llm:\n  password: |\n    §\n    §\n  model: gpt-4o"),
    ("secrets.toml", 'OPENAI_KEY = "§"'),
    ("a.ini", "[llm]\npassword = §\nmodel = gpt-4o"),
    ("a.properties", "spring.ai.openai.api-key=§"),
    ("a.xml", '<apiKey>§</apiKey><add key="OpenAI:ApiKey" value="§"/>'),
    (".dev.vars", "HF_TOKEN=§\nMODEL=gpt-4o"),
    ("a.sh", "OPENAI_API_KEY=§ MODEL=gpt-4o ./run --token=§"),
    ("a.sh", 'curl -H "x-api-key: §" -u me:§ -d model=gpt-4o'),
    ("Dockerfile", "ENV OPENAI_API_KEY §"),
    ("README.md", "export OPENAI_API_KEY=§"),
    ("a.py", 'connect("postgres://app:§@db:5432/app")'),
    ("a.py", 'api_key = os.environ.get("K") or "§"'),
    ("a.py", 'parser.add_argument("--api-key", default="§")'),
    ("a.py", 'run(["llm", "--api-key", "§"])'),
    ("a.jsx", '<Chat apiKey={"§"} model="gpt-4o"/>'),
    ("a.java", '@Value("${openai.api-key:§}")'),
    ("a.c", '#define API_KEY "§"'),
    ("a.tf", 'variable "api_key" {\n  default = "§"\n}'),
    ("a.plist", "<key>APIKey</key>\n<string>§</string>"),
    ("a.yaml", "args:\n  - --api-key\n  - §\n  - --model"),
    ("a.yaml", "url: https://host/gpt-4o?key=§&alt=sse"),
    ("a.yaml", "cache: redis://:§@cache"),
]


@pytest.mark.parametrize(("path", "text"), BY_NAME)
def test_a_value_is_masked_for_its_name(path, text):
    assert shown(path, text.replace("§", WORD)) == text.replace("§", "***")


@pytest.mark.parametrize("value", ["two words", "pä§§wörd", "密码", "a#b$c", r"a\"b", "123456", "p@ss:w/rd", "$2b$x9"])
@pytest.mark.parametrize(("path", "text"), [("a.py", 'f(password="§", b=1)'), ("a.yaml", "password: §\nb: 1")])
def test_a_password_is_masked_whole(path, text, value):
    assert shown(path, text.replace("§", value)) == text.replace("§", "***")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'KEY = "§"'),
        ("a.py", 'if key == "§": pass'),
        ("a.py", 'API_KEYS = [\n    "§",\n    "§",\n]'),
        ("a.py", 'KEYS = {"gpt-4o": "§"}'),
        ("a.py", "# api_key: §"),
        ("a.py", 'api_key = os.getenv("OPENAI", "§") if local else "§"'),
        ("a.js", 'fetch("https://host/blob?sv=1&sig=§")'),
        ("a.yaml", "keys:\n- §\n- §\nmodel: gpt-4o"),
        ("a.yaml", "api_key:\n  §"),
    ],
)
def test_a_name_that_may_hold_a_secret_has_a_random_value_masked(path, text):
    assert shown(path, text.replace("§", made_up(length=22))) == text.replace("§", "***")


@pytest.mark.parametrize(
    "secret",
    [
        *(made_up(prefix.decode(), 20) for prefix in signs().prefixes),
        made_up("AKIA", 16, string.ascii_uppercase),
        made_up("sk-" + "ant-api03-", 95, string.ascii_letters + string.digits + "-_"),
        ".".join([made_up("eyJ", 17), made_up("eyJ", 30), made_up("", 43)]),
        made_up("", 32, "0123456789abcdef"),
        made_up("", 32),
        "-".join(["glpat", made_up("", 9), made_up("", 10)]),
    ],
    ids=lambda secret: secret[:8],
)
@pytest.mark.parametrize("text", ['Client("gpt-4o", "§")', "# was § until May"])
def test_a_key_is_masked_for_its_shape(secret, text):
    assert shown("a.py", text.replace("§", secret)) == text.replace("§", "***")


@pytest.mark.parametrize(
    "text", ['h = "Bearer §"', "git clone https://§@host/app", "https://hooks.slack.com/services/§"]
)
def test_a_token_is_masked_for_where_it_stands(text):
    assert shown("a.py", text.replace("§", made_up(length=24))) == text.replace("§", "***")


@pytest.mark.parametrize("joint", ['" "', '" + "', '" +\n  "'])
def test_strings_that_are_joined_are_masked_together(joint):
    assert WORD not in shown("a.py", f'password = "one{joint}{WORD}"')


def test_a_private_key_keeps_its_lines():
    first, *body, last = private_key()
    text = "".join(f"  {line}\n" for line in [first, *body, last])
    assert shown("a.txt", text) == "".join(f"  {line}\n" for line in [first, *["***"] * len(body), last])
    assert shown("a.json", "\\n".join([first, *body, last])) == f"{first}***{last}"
    assert shown("a.txt", "\n".join([first, *body[:2], "model: gpt-4o"])) == f"{first}\n***\n***\nmodel: gpt-4o"


LEFT_ALONE = [
    ("a.py", 'create(model="gpt-4o", max_tokens=500, max_completion_tokens=100000, tokenizer="cl100k_base")'),
    ("a.py", 'Chat(api_key=os.environ["X"], token=os.getenv("HF_TOKEN"), secret=settings.secret, password=password)'),
    ("a.py", 'API_KEY=os.environ.get("OPENAI_API_KEY", "")'),
    ("a.py", 'def chat(api_key: str, token: str | None = None, model="gpt-4o"): ...'),
    ("a.py", 'key = input("API key: ") or ask("Password: ", model="gpt-4o")'),
    ("a.py", 'headers = {"Authorization": f"Bearer {key}", "x-api-key": key, "a": "Bearer " + key}'),
    ("a.py", 'url = "https://host/gpt-4o?api_key=" + key + "&alt=sse"'),
    ("a.py", 'url = f"https://{user}:{password}@host:8080/gpt-4o?token={token}"'),
    ("a.py", 'api_key = get_secret("openai"); api_key_env = "OPENAI_API_KEY"'),
    ("a.py", 'FIELDS = ["api_key", "model"]'),
    ("a.py", 'eos_token = "[END]"; cache_key = "claude-3-5-sonnet-20241022"; author = "someone"'),
    ("a.py", 'if token == "[DONE]": hf_hub_download_with_retries("xai-grok-4-fast-reasoning")'),
    ("a.py", "# Sends a Bearer token, or Bearer authentication."),
    ("a.py", 'pem.replace("-----BEGIN PRIVATE' + ' KEY-----", "").replace("-----END PRIVATE KEY-----", "")'),
    ("a.py", 'parser.add_argument("--api-key", "-k", default=None)'),
    ("a.ipynb", r'"api_key = key\n",'),
    ("a.yaml", "fields:\n  - password\n  - model"),
    ("a.py", 'Summarizer("dummy_api_key", "gemini-2.0-flash")'),
    ("a.toml", 'tiktoken = "0.7.0"\njsonwebtoken = "^9.0"'),
    ("a.md", "Send `X-Api-Key:`, then name `gpt-4o`."),
    ("a.ts", 'new OpenAI({ apiKey: process.env.OPENAI_API_KEY!, key: "gpt-4o", credentials: "include" })'),
    ("a.ts", "const headers = { Authorization: `Bearer ${apiKey}` }"),
    ("a.java", "void createsChatCompletionWithGpt4oMiniByDefault () {}"),
    ("a.json", '{"max_tokens": 4096, "input_cost_per_token": 2.5e-06, "token": 500, "api_key": null}'),
    ("a.json", '{\n  "token": {\n    "model": "gpt-4o"\n  },\n  "secret": false,\n  "apiKey": ""\n}'),
    ("a.yaml", "api_key: os.environ/OPENAI_API_KEY\ntoken: ${{ secrets.TOKEN }}\npassword: !Ref Password"),
    ("a.yaml", 'secret:\n  "model": gpt-4o\napi_key: "{{ .Values.key }}"\nmax_token: 500'),
    ("a.yaml", "- name: API_KEY\n  valueFrom:\n    secretKeyRef:\n      key: openai"),
    ("a.sh", 'API_KEY=$(cat key) TOKEN="$1" curl -H "Authorization: Bearer $OPENAI_API_KEY" --token --verbose'),
    ("a.sh", 'echo "${API_KEY:?missing}" "${TOKEN:-}"; export API_KEY=<your-key>'),
]


@pytest.mark.parametrize(("path", "text"), LEFT_ALONE)
def test_what_a_reviewer_needs_is_left_alone(path, text):
    assert shown(path, text) == text


def test_a_slice_never_shows_part_of_a_key():
    source = Source("a.py", f'f("{KEY}")'.encode())
    assert masked_slice(source, 0, 20) == 'f("***'
    assert masked_slice(source, 20, len(source.utf8)) == '***")'


@pytest.mark.parametrize("filler", range(14_500, 16_600, 300))
def test_a_secret_is_masked_wherever_it_lies_in_a_large_file(filler):
    lines = private_key()
    text = shown("a.txt", "\n".join(["#" * filler, *lines, KEY, "#" * 40_000]))
    assert text.split("\n")[1:-1] == [lines[0], *["***"] * (len(lines) - 2), lines[-1], "***"]


@pytest.mark.parametrize("piece", ["key", "key=", 'token:"', "sk-", "://a:", "eyJ", "keys=[", "a", "\\", "token=\\"])
def test_repetitive_text_takes_little_time(piece):
    started = time.process_time()
    shown("a.yaml", piece * (20_000 // len(piece)))
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    "command",
    [
        'curl -H "Authorization: Bearer §" https://host/health',
        "curl -H 'x-api-key: §' -u me:§ 'https://host/?token=§&a=1'",
        "ANYTHING=§ pytest -q --api-key § -k 'not slow'",
        "psql postgres://§@db/app",
    ],
)
def test_a_command_is_masked(command):
    assert masked_command(command.replace("§", WORD)) == command.replace("§", "***")


def test_text_that_is_not_unicode_survives():
    assert masked_text(f"\udcff {KEY}") == masked_command(f"\udcff {KEY}") == "\udcff ***"
