"""How a program is led to `verify`, and what it is kept from."""

import json
import shutil
import socketserver
import ssl
import stat
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import pytest
import trustme

from tests.end_to_end.proof.toolchains import BUILD_ENV, SEARCH_PATH
from tests.end_to_end.verify.fenced import PYTHON, verdicts, verify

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
        (["go", "run", "main.go", URL], {"main.go": GO}),
        (["java", "Main.java", URL], {"Main.java": JAVA}),
    ],
    ids=["curl", "go", "java"],
)
def test_other_languages_go_through_the_proxy(tmp_path, command, files):
    if not shutil.which(command[0], path=SEARCH_PATH):
        pytest.skip(f"{command[0]} is not installed")
    if not shutil.which("unshare") or subprocess.run([*ONLY_LOOPBACK, "true"], capture_output=True).returncode:
        pytest.skip("this machine cannot make a network that has only loopback")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    # With the real home, Go finds its standard library already compiled.
    env = [f"PATH={SEARCH_PATH}", f"HOME={BUILD_ENV['HOME']}", "GOTOOLCHAIN=local", "GOPROXY=off"]
    assert verdicts(verify(tmp_path, *command, json.dumps(BODY), env=env, prefix=ONLY_LOOPBACK)) == ACCEPTED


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
with contextlib.suppress(requests.exceptions.SSLError):
    requests.post(URL, json=BODY, verify=certifi.where())"""
    (said,) = python(tmp_path, program, code=1)["not_judged"]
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
