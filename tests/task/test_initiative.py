"""The github carrier runs the real `gh`, against a loopback server and never against GitHub."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support import tool
from tests.task.bench import intent

PAGE = "docs/initiatives/big.md"


@pytest.fixture(autouse=True)
def planned(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    goal = "Then <!-- /immunize:big --> this\n# @someone"
    bench.write("docs/plans/two.intent.json", json.dumps(intent(task_id="two", goal=goal)))
    tasks = [{"task_id": "fix"}, {"task_id": "two", "after": ["fix"]}]
    bench.write("docs/plans/big.initiative.json", json.dumps({"name": "Big", "tasks": tasks}))


def finish(bench):
    bench.mend()
    bench.start()
    bench.ok("qa")
    bench.ok("complete")


def test_the_local_carrier(bench):
    assert "no carrier is set" in bench.refused("publish", "big")
    bench.write("AGENTS.md", "## Immunize Preferences\nInitiative carrier default: local\n")
    assert "not published" in bench.refused("enroll", "fix")
    assert "person" in bench.refused("publish", "big")
    assert "Permanent slug: big" in bench.dialog("publish", "big").text
    assert bench.agree("publish", "big")["places"] == {"big": PAGE}
    bench.write(PAGE, page := bench.read(PAGE) + "My own notes.\n")
    bench.ok("publish", "big")
    assert bench.read(PAGE) == page and page.count("<!--") == 2
    assert "never changes" in bench.refused("publish", "big", "--carrier", "github")
    assert "comes after fix" in bench.refused("enroll", "two")
    finish(bench)
    bench.ok("publish", "big")
    assert bench.read(PAGE) == page.replace("[ ] `fix`", "[x] `fix`")
    assert bench.agree("enroll", "two")["ok"]
    bench.write("docs/plans/big.initiative.json", '{"name": "B", "tasks": [{"task_id": "two"}]}')
    assert "person" in bench.refused("publish", "big")


class Issues(BaseHTTPRequestHandler):
    """The few routes of GitHub's REST API that the carrier uses, two issues to a page."""

    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        if url.path == "/user":
            return self.answer({"login": "me"})
        if url.path.endswith("/issues"):
            page = int(parse_qs(url.query).get("page", ["0"])[0])
            link = f'<http://{url.netloc}{url.path}?page={page + 1}>; rel="next"'
            more = len(server.issues) > page * 2 + 2
            return self.answer(server.issues[page * 2 :][:2], link=link * more)
        return self.answer([{"id": id} for path, id in server.links if path == url.path])

    def do_POST(self):
        path, server = urlsplit(self.path).path, self.server
        body = json.loads(b"".join(self.chunks()))
        server.writes += 1
        if path.endswith("/issues"):
            body = add_issue(server, body, "me")
        elif self.command == "PATCH":
            server.issues[int(path.rpartition("/")[2]) - 1] |= body
        else:
            server.links.append((path, *body.values()))
        # The write has happened, and its answer is lost.
        self.answer(body, 502 if server.writes == server.fail_at else 201)

    do_PATCH = do_POST

    def chunks(self):
        while size := int(self.rfile.readline(), 16):
            yield self.rfile.read(size + 2)[:-2]
        self.rfile.readline()

    def answer(self, value, status=200, link=""):
        self.send_response(status if self.headers["Authorization"] == "token made-up" else 401)
        self.send_header("Content-Type", "application/json")
        self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


def add_issue(server, fields, login):
    number = len(server.issues) + 1
    ids = {"number": number, "id": 100 + number, "html_url": f"issues/{number}", "state": "open"}
    server.issues.append(fields | ids | {"author_association": "NONE", "user": {"login": login}})
    return server.issues[-1]


@pytest.fixture
def github(bench, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Issues) as server:
        server.issues, server.links, server.writes, server.fail_at = [], [], 0, 0
        for name in list(os.environ):
            if name.upper().startswith(("GH_", "GITHUB_")) or name.upper().endswith("_PROXY"):
                monkeypatch.delenv(name)
        # gh speaks plain HTTP to this one host, and the proxy settings bring all of it here.
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {"GH_HOST": "github.localhost", "GH_TOKEN": "made-up", "GH_TELEMETRY": "0"}
        settings |= {"HTTP_PROXY": address, "HTTPS_PROXY": address, "GH_NO_UPDATE_NOTIFIER": "1"}
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("PATH", str(tool("conda/bin/gh").parent), prepend=os.pathsep)
        bench.git("remote", "add", "origin", "http://github.localhost/own/repo.git")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.toolchain
@pytest.mark.parametrize("fail_at", [2, 5])
def test_the_github_carrier_resumes_after_a_failure_and_repeats_nothing(bench, github, fail_at):
    add_issue(github, {"title": "Planted", "body": "<!-- immunize:big/fix -->"}, "stranger")
    github.fail_at = fail_at
    assert "502" in bench.agree("publish", "big", "--carrier", "github")["error"]
    assert "not published" in bench.refused("enroll", "fix")
    assert "never changes" in bench.refused("publish", "big", "--carrier", "local")
    for _ in range(2):
        places = bench.ok("publish", "big")["places"]
        assert places == {"big": "issues/2", "fix": "issues/3", "two": "issues/4"}
    assert github.writes == 6
    assert [(path.removeprefix("/repos/own/repo/issues/"), id) for path, id in github.links] == [
        ("2/sub_issues", 103),
        ("2/sub_issues", 104),
        ("4/dependencies/blocked_by", 103),
    ]
    finish(bench)
    bench.ok("publish", "big")
    assert [issue["state"] for issue in github.issues] == ["open", "open", "closed", "open"]
