"""A program on one of Google's old SDKs sends the same requests, and prints the same, once it is ported."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.end_to_end.proof.running import NODE_MODULES, compile_typescript, needs_node, needs_node_sdks, run
from tests.end_to_end.proof.standin.wire import ANSWER, TODAY
from tests.helpers.command import modelbump_process
from tests.helpers.repos import write_files

PROGRAMS = tomllib.loads((Path(__file__).parent / "google_sdks.toml").read_text(encoding="utf-8"))
# The old Python SDK's default is gRPC, which the fence cannot see.
CONFIGURE = """genai.configure(api_key="dummy", transport="rest", client_options={"api_endpoint": os.environ["URL"]})"""
ADDRESS = "{ baseUrl: process.env.URL }"
PYTHON = {"requirements.txt": "google-generativeai\n"}
NODE = {"package.json": '{"dependencies": {"@google/generative-ai": "^0.24.1"}}'}
# That SDK also sends each enum as its number.
ENUMS = {
    "category": {7: "HARM_CATEGORY_HARASSMENT", 8: "HARM_CATEGORY_HATE_SPEECH"},
    "threshold": {3: "BLOCK_ONLY_HIGH", 4: "BLOCK_NONE"},
    "type": {1: "STRING", 6: "OBJECT", "string": "STRING", "object": "OBJECT"},
}

ASYNCHRONOUS = """\
import asyncio

import google.generativeai as genai

genai.configure(api_key="dummy")
model = genai.GenerativeModel("gemini-3.6-flash")


async def main():
    print((await model.generate_content_async("One")).text)
    print((await asyncio.to_thread(model.generate_content, "Two")).text)
    chat = model.start_chat()
    async for piece in await chat.send_message_async("Three", stream=True):
        print(piece.text)


asyncio.run(main())
"""
VERTEX = """\
import vertexai
from google.oauth2.credentials import Credentials
from vertexai.generative_models import Content, GenerativeModel, Part

vertexai.init(project="garden", location="global", credentials=Credentials("dummy"))
model = GenerativeModel("gemini-3.8-flash", system_instruction="Be brief.", generation_config={"seed": 1})
parts = [Part.from_uri("gs://bucket/a.pdf", "application/pdf"), Part.from_data(b"PNG", mime_type="image/png"), "Say it"]
print(model.generate_content(parts, generation_config={"max_output_tokens": 9000}).text)
history = [Content(role="user", parts=[Part.from_text("Hello")]), Content(role="model", parts=[Part.from_text("Hi")])]
print(model.start_chat(history=history).send_message("More").text)
"""


def spelled_out(text):
    text = text.replace("CONFIGURE", CONFIGURE).replace("ADDRESS", ADDRESS)
    return re.sub(r"\bURL\b", "GOOGLE_GEMINI_BASE_URL", text)


def launch(folder, main):
    if main.endswith(".ts"):
        compiled = compile_typescript(folder, main)
        assert compiled.returncode == 0, compiled.stdout + compiled.stderr
        main = "dist/app.js"
    done = run(folder, main)
    assert done.code == 0, str(done)
    return done


def port(folder):
    report = modelbump_process(folder, "fix", "--write", "--include-review", "--today", TODAY)
    left = [path.name for path in folder.glob("*.*") if re.search("generative-?ai|generative_models", path.read_text())]
    assert not left, report.out + report.err


def meaning(value, key=""):
    """A request without what Google reads alike: a key's case, an enum's spelling, empty fields, the system's role."""
    if isinstance(value, list):
        return [meaning(one) for one in value]
    if not isinstance(value, dict):
        return ENUMS.get(key, {}).get(value, value)
    idle = ("role",) if key == "systemInstruction" else ()
    fields = {name.replace("_", "").lower(): meaning(one, name) for name, one in value.items() if name not in idle}
    return {name: one for name, one in fields.items() if one not in ({}, [])}


def programs():
    for name, files in PROGRAMS.items():
        yield pytest.param(files, id=name, marks=[] if "app.py" in files else [needs_node, needs_node_sdks])


@pytest.mark.parametrize("files", list(programs()))
def test_the_port_keeps_the_requests_and_the_output(files, tmp_path):
    folder, main = tmp_path / "app", next(iter(files))
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    write_files(folder, {path: spelled_out(text) for path, text in files.items()})
    write_files(folder, PYTHON if main == "app.py" else NODE)

    before = launch(folder, main)
    port(folder)
    after = launch(folder, main)

    assert ANSWER in before.out and after.out == before.out, f"{before}\n{after}"
    sent_before, sent = ([(one.path, meaning(one.body)) for one in done.exchanges] for done in (before, after))
    assert sent == sent_before


def test_asynchronous_calls_get_their_answers(tmp_path):
    """It is not run before the port, since the old SDK makes these calls only over gRPC."""
    write_files(tmp_path, {"app.py": ASYNCHRONOUS} | PYTHON)
    port(tmp_path)

    assert launch(tmp_path, "app.py").out.count(ANSWER) == 3


def test_vertex_calls_get_their_answers(tmp_path):
    """It is not run before the port, since that SDK cannot be installed beside google-genai 3."""
    write_files(tmp_path, {"app.py": VERTEX, "requirements.txt": "google-cloud-aiplatform\n"})
    port(tmp_path)

    after = launch(tmp_path, "app.py")

    assert after.out.count(ANSWER) == 2
    first, second = (meaning(one.body) for one in after.exchanges)
    assert "/projects/garden/locations/global/" in after.exchanges[0].path
    assert (first["generationconfig"], second["generationconfig"]) == ({"maxoutputtokens": 9000}, {"seed": 1})
    assert first["systeminstruction"] == second["systeminstruction"] == {"parts": [{"text": "Be brief."}]}
    assert [list(part) for part in first["contents"][0]["parts"]] == [["filedata"], ["inlinedata"], ["text"]]
