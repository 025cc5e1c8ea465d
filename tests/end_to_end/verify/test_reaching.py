"""How a program is led to `verify`, and what it is kept from."""

import json
import shutil
import socketserver
import ssl
import stat
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest
import trustme

from tests.end_to_end.proof.running import FENCE, needs_node
from tests.end_to_end.proof.toolchains import BUILD_ENV, SEARCH_PATH, UNOPTIMISED_GO
from tests.end_to_end.verify.fenced import NODE, PYTHON, verdicts, verify

URL = "https://api.openai.com/v1/chat/completions"
BODY = {"model": "gpt-6-luna", "messages": [{"role": "user", "content": "Hello"}]}
ACCEPTED = {("gpt-6-luna", "openai.chat", "accepted")}
REAL_KEY = "sk-proj-" + "a1B2" * 8
# The other languages have no fence, so they get a network that has only loopback.
ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
GO = """package main
import ("net/http"; "os"; "strings")
func main() {
	reply, err := http.Post(os.Args[1], "application/json", strings.NewReader(os.Args[2]))
	if err != nil || reply.StatusCode != 200 { panic(err) }
}
"""
JAVA = """import java.net.http.*;
class Main { public static void main(String[] words) throws Exception {
  var body = HttpRequest.BodyPublishers.ofString(words[1]);
  var request = HttpRequest.newBuilder(java.net.URI.create(words[0])).POST(body);
  var reply = HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  System.exit(reply.statusCode() == 200 ? 0 : 1);
} }
"""
RUBY = """require "net/http"
Net::HTTP.post(URI(ARGV[0]), ARGV[1], "Content-Type" => "application/json").value
"""
PHP = """<?php
$call = curl_init($argv[1]);
curl_setopt_array($call, [CURLOPT_POSTFIELDS => $argv[2], CURLOPT_FAILONERROR => true]);
exit(curl_exec($call) ? 0 : 1);
"""


def python(folder, program, **options):
    return verify(folder, *PYTHON, "-c", f"import json, os\nURL, BODY = {URL!r}, {BODY!r}\n{program}", **options)


@contextmanager
def serving(handler, context=None):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


class Greeting(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"greeted at {self.path}".encode())

    def do_CONNECT(self):
        """As a company's proxy, it stands in for whatever it is asked to reach."""
        self.wfile.write(f"HTTP/1.1 200 OK\r\n\r\n{self.path} for {self.headers['Proxy-Authorization']}".encode())

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    "code",
    [
        "import requests; requests.post(URL, json=BODY).raise_for_status()",
        "import httpx; httpx.post(URL, json=BODY).raise_for_status()",
        "import urllib.request; urllib.request.urlopen(URL, json.dumps(BODY).encode())",
        "import openai; openai.OpenAI(base_url='https://api.openai.com/v1').chat.completions.create(**BODY)",
    ],
)
def test_a_client_that_names_the_providers_host(tmp_path, code):
    assert verdicts(python(tmp_path, code, env=["NO_PROXY=*,.openai.com"])) == ACCEPTED


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (["curl", "--silent", "--fail", URL, "--data"], {}),
        (["go", "run", *UNOPTIMISED_GO, "main.go", URL], {"main.go": GO}),
        (["java", "Main.java", URL], {"Main.java": JAVA}),
        (["ruby", "main.rb", URL], {"main.rb": RUBY}),
        (["php", "main.php", URL], {"main.php": PHP}),
    ],
    ids=["curl", "go", "java", "ruby", "php"],
)
def test_other_languages_go_through_the_proxy(tmp_path, command, files):
    if not shutil.which(command[0], path=SEARCH_PATH):
        pytest.skip(f"{command[0]} is not installed")
    if not shutil.which("unshare") or subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode:
        pytest.skip("this machine cannot make a network that has only loopback")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    # With the real home and the proof's flags, Go finds its standard library already compiled.
    env = [f"PATH={SEARCH_PATH}", f"HOME={BUILD_ENV['HOME']}", "GOTOOLCHAIN=local", "GOPROXY=off"]
    assert verdicts(verify(tmp_path, *command, json.dumps(BODY), env=env, prefix=ONLY_LOOPBACK)) == ACCEPTED


@pytest.mark.parametrize(
    "code",
    [
        "import urllib3; urllib3.request('POST', URL, json=BODY)",
        "import asyncio, httpx; client = httpx.AsyncClient(transport=httpx.AsyncHTTPTransport())\n"
        "asyncio.run(client.post(URL, json=BODY))",
    ],
    ids=["blocking", "asyncio"],
)
def test_a_python_client_that_ignores_the_proxy(tmp_path, code):
    """The fence is the user's own `sitecustomize` here, and has to run beside ours."""
    fenced = "import socket, pytest; pytest.raises(PermissionError, socket.getaddrinfo, 'localhost', 443)"
    program = f"URL, BODY = {URL!r}, {BODY!r}\n{fenced}\n{code}"
    report = verify(tmp_path, sys.executable, "-B", "-c", program, env=[f"PYTHONPATH={FENCE}", "STAND_IN_PORT=any"])
    assert verdicts(report) == ACCEPTED


@needs_node
def test_node_keeps_its_other_hosts_when_a_task_runner_drops_our_variables(tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with serving(Greeting, context) as port:
        code = f"https.get('https://127.0.0.1:{port}/docs', {{rejectUnauthorized: false}}, r => r.pipe(process.stdout))"
        report = verify(tmp_path, "env", "-u", "MODELBUMP_VERIFY_HOSTS", *NODE, "-e", code, code=1)
    assert "greeted at /docs" in report["said"]


def test_another_host_is_tunnelled_with_its_own_certificate(tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "own.pem")
    with serving(Greeting, context) as port:
        code = f"""import httpx, ssl
context = ssl.create_default_context(cafile=os.environ["SSL_CERT_FILE"])
print(httpx.get("https://127.0.0.1:{port}/docs", proxy=os.environ["HTTPS_PROXY"], verify=context).text)"""
        report = python(tmp_path, code, code=1, env=[f"REQUESTS_CA_BUNDLE={tmp_path / 'own.pem'}"])
    assert ("greeted at /docs" in report["said"], report["requests"], report["not_judged"]) == (True, [], [])
    assert report["warnings"] == ["The command also called 127.0.0.1. What it sent there was not judged."]


def test_a_tunnel_goes_through_the_users_own_proxy(tmp_path):
    program = """import socket
connection = socket.create_connection(("127.0.0.1", int(os.environ["HTTPS_PROXY"].rpartition(":")[2])))
connection.sendall(b"CONNECT 127.0.0.1:9 HTTP/1.1\\r\\n\\r\\n")
print(connection.makefile().read())"""
    with serving(Greeting) as port:
        report = python(tmp_path, program, code=1, env=[f"HTTPS_PROXY=http://me:pass@127.0.0.1:{port}"])
    assert "127.0.0.1:9 for Basic bWU6cGFzcw==" in report["said"]


def test_a_whole_request_that_is_sent_to_the_proxy_is_served(tmp_path):
    program = """import http.client
connection = http.client.HTTPConnection(os.environ["HTTPS_PROXY"].removeprefix("http://"))
connection.request("POST", URL, json.dumps(BODY))
assert connection.getresponse().status == 200"""
    assert verdicts(python(tmp_path, program)) == ACCEPTED


def test_a_client_that_distrusts_the_certificate_is_named(tmp_path):
    program = """import certifi, contextlib, requests
requests.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json=BODY)
with contextlib.suppress(requests.exceptions.SSLError):
    requests.post(URL, json=BODY, verify=certifi.where())"""
    (said,) = python(tmp_path, program)["not_judged"]
    assert "api.openai.com whose client did not trust" in said["what"]


def test_the_program_gets_no_real_key_and_the_recording_holds_none(tmp_path):
    (tmp_path / "saved.jsonl").write_text("An earlier file, which everyone could read.")
    program = f"""import requests
assert {REAL_KEY!r} not in str(os.environ) and "plain-secret" not in str(os.environ) and os.environ["ANTHROPIC_API_KEY"]
BODY["messages"].append({{"role": "user", "content": "My key is {REAL_KEY}."}})
requests.post(URL + "?key=hidden", json=BODY | {{"api_key": "hidden"}}, headers={{"Authorization": "Bearer hidden"}})"""
    keys = [f"OUR_KEY={REAL_KEY}", "AZURE_OPENAI_API_KEY=plain-secret"]
    assert python(tmp_path, program, env=keys, flags=["--record", "saved.jsonl"])["recorded"] == 1
    saved = (tmp_path / "saved.jsonl").read_text()
    assert "Hello" in saved and REAL_KEY not in saved and "hidden" not in saved
    assert stat.S_IMODE((tmp_path / "saved.jsonl").stat().st_mode) == 0o600


def test_the_users_base_url_tells_whose_rules_apply(tmp_path):
    program = "import openai; openai.OpenAI().chat.completions.create(**BODY, max_tokens=4096)"
    report = python(tmp_path, program, env=["OPENAI_BASE_URL=https://openrouter.ai/api/v1"])
    assert verdicts(report) == {("gpt-6-luna", "openai.chat", "unknown")}


@pytest.mark.parametrize("address", ["http://localhost:4000", "http://litellm:4000/v1"])
def test_a_server_nearby_may_have_any_makers_models(tmp_path, address):
    program = "import openai; openai.OpenAI().chat.completions.create(**BODY | {'model': 'claude-sonnet-5-5'})"
    report = python(tmp_path, program, env=[f"OPENAI_BASE_URL={address}"])
    assert verdicts(report) == {("claude-sonnet-5-5", "openai.chat", "unknown")}


def test_an_env_file_tells_whose_rules_apply_and_its_keys_are_kept_back(tmp_path):
    secret = "0123456789abcdef" * 2
    (tmp_path / ".env").write_text(
        f'export OPENAI_BASE_URL="https://openrouter.ai/api/v1"  # cheaper\nAZURE_OPENAI_API_KEY={secret}\n'
    )
    program = f"""import dotenv, openai
dotenv.load_dotenv(".env")
assert os.environ["AZURE_OPENAI_API_KEY"] != {secret!r}
openai.OpenAI().chat.completions.create(**BODY, max_tokens=4096, user={secret!r})"""
    report = python(tmp_path, program, flags=["--record", "saved.jsonl"])
    assert verdicts(report) == {("gpt-6-luna", "openai.chat", "unknown")}
    assert secret not in (tmp_path / "saved.jsonl").read_text()


def test_azures_newer_hosts_and_gateways_are_served_and_traces_are_dropped(tmp_path):
    program = """import requests
for base in ("mine.cognitiveservices.azure.com/openai", "ai-gateway.vercel.sh"):
    requests.post(f"https://{base}/v1/chat/completions", json=BODY).raise_for_status()
requests.post("https://api.openai.com/v1/traces/ingest", json={}).raise_for_status()"""
    report = python(tmp_path, program)
    assert (sum(one["count"] for one in report["requests"]), report["not_judged"]) == (2, [])


def test_a_conversation_that_waits_for_a_word_is_ended(tmp_path):
    program = """import openai, pytest
client, messages = openai.OpenAI(), BODY["messages"] + [{"role": "assistant", "content": "Yes?"}] * 97
client.chat.completions.create(model=BODY["model"], messages=messages * 2)
with pytest.raises(openai.BadRequestError):
    for _ in range(10):
        reply = client.chat.completions.create(model=BODY["model"], messages=messages)
        messages += [reply.choices[0].message.to_dict(), {"role": "user", "content": "Say TERMINATE."}]"""
    report = python(tmp_path, program)
    assert (report["requests"][0]["count"], "ended after 100 replies" in report["not_judged"][0]["what"]) == (4, True)


def test_a_project_on_litellm_gets_no_base_url_for_openai(tmp_path):
    (tmp_path / "requirements.txt").write_text("litellm\n")
    program = "import openai; assert 'OPENAI_BASE_URL' not in os.environ; openai.chat.completions.create(**BODY)"
    assert verdicts(python(tmp_path, program)) == ACCEPTED


def test_a_retry_counts_once_and_what_cannot_be_judged_is_said(tmp_path):
    program = """import requests
for count in "01":
    requests.post(URL, json=BODY, headers={"x-stainless-retry-count": count})
assert requests.post(URL, data=bytes(33 * 2**20)).status_code == 413
assert requests.post("https://api.openai.com/v1/threads/1/messages", json={}).status_code == 404"""
    report = python(tmp_path, program)
    assert report["summary"] == "Verified in part: 1 request was accepted, and 2 could not be judged."
    assert [one["what"].partition(", ")[2] for one in report["not_judged"]] == [
        "whose body is over the limit of 32 MB",
        "which verify does not serve",
    ]
