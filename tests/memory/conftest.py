import json
import time

import pytest
from click.testing import CliRunner

from immunize_core import Project
from immunize_memory import Memory
from immunize_memory.cli import memory as group


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def open_project(repo, warnings):
    """Opens the project afresh, as each command does, so that a new configuration counts."""
    opened = []

    def open_(root=repo.path):
        opened.append(Project.open(root, on_warning=warnings.append))
        return opened[-1]

    yield open_
    for project in opened:
        project.__exit__(None, None, None)


@pytest.fixture
def memory(open_project):
    return Memory(open_project())


@pytest.fixture
def configured(repo, open_project):
    def configure(text):
        repo.write(".immunize/config.toml", text)
        return Memory(open_project())

    return configure


@pytest.fixture(params=["sqlite", "json"])
def store(request, monkeypatch):
    monkeypatch.setenv("IMMUNIZE_STORE", request.param)


@pytest.fixture
def cli(open_project):
    def run(*args, stdin=None):
        args = list(map(str, args))
        result = CliRunner().invoke(group, args, stdin, obj=open_project, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in args else result.stdout

    return run


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on by some days."""

    def move(days):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + days * 86_400)

    return move


@pytest.fixture
def pack(tmp_path):
    def write(**content):
        path = tmp_path / "pack.json"
        path.write_text(json.dumps({"version": 3, **content}), "utf-8")
        return path

    return write
