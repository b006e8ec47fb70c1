import pytest

from immunize_core import Project
from tests.hosts.hooks import PATTERN, Claude


@pytest.fixture(autouse=True)
def _in_the_project(repo, monkeypatch, tmp_path):
    monkeypatch.chdir(repo.path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def claude(repo):
    return Claude(repo)


@pytest.fixture
def adopt(repo):
    def add(*ids):
        with Project.open(repo.path, trusted=False) as project:
            project.add(*(ids or [PATTERN]))

    return add
