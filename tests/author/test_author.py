"""`author-pattern`, with the real SDK against a scripted server on loopback."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from immunize_author.cli import DEFAULT_MODEL, author_pattern
from immunize_core import ImmunizeError, Project

SECRET = "ghp_" + "a1B2" * 9
METADATA = {
    "proposed_slug": "dict-has-key",
    "description": "Dictionaries have no has_key method.",
    "languages": ["python"],
    "level": "error",
}
BODY = {
    "match_rules": [{"kind": "AttributeError", "literals": ["has_key"]}],
    "guard_rules": [{"match": {"pattern": "$D.has_key($K)"}, "message": "Write `$K in $D`."}],
    "requires": [],
    "guidance": "`has_key` is gone. Use `in`.",
    "error_repro_snippet": "{}.has_key(1)",
    "expected_fix_snippet": "1 in {}",
}
UNSOUND = {**BODY, "expected_fix_snippet": "raise SystemExit(3)"}


def reply(given, stop="tool_use"):
    name = "propose_pattern_metadata" if "proposed_slug" in given else "emit_pattern_draft"
    block = {"type": "tool_use", "id": "toolu_1", "name": name, "input": given}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "content": [block]}
    return 200, json.dumps({**message, "stop_reason": stop})


LIMITED = 429, '{"type": "error", "error": {"type": "rate_limit_error", "message": "Slow down."}}'
BAD_REPLIES = {
    "truncated": reply(METADATA, "max_tokens"),
    "a field is missing": reply({"proposed_slug": "x"}),
    "a path as the slug": reply({**METADATA, "proposed_slug": "../../x"}),
    "no tool call": (200, '{"content": [{"type": "text", "text": "No."}]}'),
    "cut-off JSON": (200, '{"content": [{"ty'),
    "not a message": (200, "[]"),
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        status, text = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def api(repo, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.replies = [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    monkeypatch.setenv("no_proxy", "*")
    output = f"in {repo.path}/a.py with {SECRET}\nAttributeError: no attribute 'has_key'"
    repo.write("failure.json", json.dumps({"stderr": output, "session_id": "s-1"}).encode("utf-16"))
    yield server
    server.shutdown()
    server.server_close()


def author(repo, api, *replies):
    api.replies += replies
    args = ["--from-error", str(repo / "failure.json"), "--output", str(repo / "out")]
    opener = lambda: Project.open(repo.path)  # noqa: E731
    return CliRunner().invoke(author_pattern, args, obj=opener, catch_exceptions=False)


def test_a_drafted_pattern_is_proved_and_can_be_adopted(repo, api):
    api.replies += [reply(METADATA), reply(BODY)]
    result = repo.immunize(
        "author-pattern", "--from-error", "failure.json", "--output", ".immunize/patterns_local"
    )
    assert (result.returncode, result.stdout) == (0, "")
    assert "About to run the code" in result.stderr
    assert [request["model"] for request in api.requests] == [DEFAULT_MODEL] * 2
    sent = json.dumps(api.requests)
    assert "has_key" in sent
    assert [text for text in (SECRET, str(repo.path), "s-1") if text in sent] == []
    with Project.open(repo.path) as project:
        assert project.prove(project.patterns()["dict-has-key"]).status == "executed"


def test_lint_errors_go_back_once_and_the_rejected_draft_is_kept(repo, api):
    author(repo, api, reply(METADATA), reply(UNSOUND), reply(BODY))
    assert "the proof failed" in api.requests[2]["messages"][0]["content"]
    assert repo.read("out/dict-has-key/fixtures/fix.py") == "1 in {}\n"
    assert "the proof failed" in repo.read(".immunize/rejected/dict-has-key/REJECTION.md")
    assert not any("rejected" in line for line in repo.changes())


def test_two_rejections_write_no_pattern(repo, api):
    with pytest.raises(ImmunizeError, match=r"dict-has-key-2/REJECTION\.md"):
        author(repo, api, reply(METADATA), reply(UNSOUND), reply(UNSOUND))
    assert not (repo / "out").exists()


def test_a_rate_limit_is_waited_out_and_then_named(repo, api):
    with pytest.raises(ImmunizeError, match=r"429.*rate limit"):
        author(repo, api, LIMITED, LIMITED, LIMITED)
    assert author(repo, api, LIMITED, reply(METADATA), reply(BODY)).exit_code == 0


@pytest.mark.parametrize("name", BAD_REPLIES)
def test_a_bad_reply_is_asked_for_once_more(repo, api, name):
    with pytest.raises(ImmunizeError, match=r"second reply was (truncated|malformed)"):
        author(repo, api, BAD_REPLIES[name], BAD_REPLIES[name])
    assert len(api.requests) == 2
    assert not (repo / "out").exists()


def test_a_good_second_reply_is_used(repo, api):
    author(repo, api, reply(METADATA), reply(BODY, "max_tokens"), reply(BODY))
    assert api.requests[2]["max_tokens"] > api.requests[1]["max_tokens"]
    assert (repo / "out/dict-has-key/pattern.yaml").exists()


def test_an_existing_pattern_is_left_alone(repo, api):
    repo.write("out/dict-has-key/pattern.yaml", "mine")
    with pytest.raises(ImmunizeError, match="exists already"):
        author(repo, api, reply(METADATA))
    assert repo.read("out/dict-has-key/pattern.yaml") == "mine"


@pytest.mark.parametrize("text", ["{", "[]", '{"stderr": 1}', '{"stderr": " "}'])
def test_the_key_and_then_the_payload_are_checked_first(repo, api, monkeypatch, text):
    repo.write("failure.json", text)
    with pytest.raises(ImmunizeError, match=r"failure\.json"):
        author(repo, api)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(ImmunizeError, match="ANTHROPIC_API_KEY"):
        author(repo, api)
    assert api.requests == []


def test_loading_every_command_leaves_the_sdk_alone(repo):
    result = repo.run(sys.executable, "-X", "importtime", "-m", "immunize_cli", "plugins")
    assert "author-pattern" in result.stdout
    assert "anthropic" not in result.stderr
