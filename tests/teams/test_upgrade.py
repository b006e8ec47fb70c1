"""Upgrading a repository that immunize 0.2.1, from PyPI, really wrote."""

import json
import shutil
import sys

import pytest

from immunize_core import Project
from tests.core.sample import tracked
from tests.core.secrets import made_up
from tests.support import DATA, Repo, read_jsonl, tool

pytestmark = pytest.mark.toolchain

ASYNC, ENV = "async-fn-called-without-await", "missing-env-var"
SECRET_LINE, SECRET = made_up()[0]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    old = tool("old/bin/immunize")
    repo = Repo.create(tmp_path_factory.mktemp("old") / "project")
    repo.write("app.py", "x = 1\n")
    rows = {row["id"]: row for row in read_jsonl(DATA / "failures.jsonl")}
    for sample in ("py-0007", "py-0007", "py-0007", "py-0016"):
        text = f"{SECRET_LINE}\n{rows[sample]['stdout']}{rows[sample]['stderr']}"
        assert (
            "matched_and_verified" in repo.run(old, "capture", "--stdin-plain", stdin=text).stdout
        )
    assert repo.run(old, "install-skill").returncode == 0
    assert (repo / f".cursor/rules/{ASYNC}-3.mdc").exists()
    return repo


@pytest.fixture
def legacy(written, repo):
    shutil.copytree(written.path, repo.path, dirs_exist_ok=True)
    return repo


def test_the_plan_comes_first_and_changes_nothing(legacy, cli):
    before = tracked(legacy)
    declined = cli("sync", stdin="n\n")
    assert f"adopt {ASYNC}, folding {ASYNC}-2, {ASYNC}-3" in declined.stdout
    assert "--yes" in cli("sync", stdin="").stderr
    assert cli("sync", "--check").exit_code == 1
    assert f"--- a/tests/immunized/{ENV}/test_template.py" in cli("sync", "--dry-run").stdout
    assert tracked(legacy) == before


def test_the_upgrade_folds_copies_and_replaces_the_tests(legacy, cli):
    legacy.commit()
    result = cli("sync", "--yes")
    assert result.exit_code == 0 and "git rm --cached .immunize/state.db" in result.stderr
    assert [i.slug for i in Project.open(legacy.path).immunities()] == [ASYNC, ENV]
    assert sorted(name for name in tracked(legacy) if not name.startswith(".immunize/")) == [
        f".claude/skills/immunize-{ASYNC}/SKILL.md",
        ".claude/skills/immunize-manager/SKILL.md",
        f".claude/skills/immunize-{ENV}/SKILL.md",
        f".cursor/rules/{ASYNC}.mdc",
        f".cursor/rules/{ENV}.mdc",
        "app.py",
        f"tests/immunized/{ASYNC}/test_async_fn_called_without_await.py",
        f"tests/immunized/{ENV}/test_missing_env_var.py",
    ]
    assert cli("sync", "--check").exit_code == 0
    legacy.write("app.py", "async def load(): ...\nload().name\n")
    assert "1 failed, 1 passed" in legacy.run(sys.executable, "-m", "pytest").stdout


@pytest.mark.parametrize("store", ["sqlite", "json"])
def test_the_history_comes_over_redacted(legacy, cli, monkeypatch, store):
    monkeypatch.setenv("IMMUNIZE_STORE", store)
    assert SECRET.encode() in b"".join(p.read_bytes() for p in legacy.path.glob(".immunize/state*"))
    cli("sync", "--yes")
    files = [path for path in (legacy / ".immunize").rglob("*") if path.is_file()]
    assert not any(SECRET.encode() in path.read_bytes() for path in files)
    row = json.loads(cli("stats", "--json").stdout)["immunities"][0]
    assert (row["failures_before"], row["failures_after"]) == (1, 2)


def test_what_the_user_edited_or_added_is_kept(legacy, cli):
    edited = [
        f".claude/skills/immunize-{ASYNC}/SKILL.md",
        f".cursor/rules/{ASYNC}-2.mdc",
        f"tests/immunized/{ENV}/test_template.py",
    ]
    for name in edited:
        legacy.write(name, (legacy / name).read_bytes() + b"# mine\n")
    added = legacy.write(f"tests/immunized/{ASYNC}-3/notes.txt", "# mine\n")
    shown = cli("sync", "--yes").stdout
    assert all(legacy.read(name).endswith("# mine\n") and name in shown for name in edited)
    assert added.exists() and (legacy / f"tests/immunized/{ENV}/fixtures/repro.py").exists()
    assert cli("sync", "--check").exit_code == 0
    assert legacy.run(sys.executable, "-m", "pytest").returncode == 0


def test_a_clone_without_the_database_upgrades_even_after_an_adoption(legacy, cli):
    shutil.rmtree(legacy / ".immunize")
    assert Project.open(legacy.path).add(ASYNC)[0].slug == f"{ASYNC}-4"
    cli("sync", "--yes")
    assert sorted(path.name for path in (legacy / ".cursor/rules").iterdir()) == [
        f"{ASYNC}.mdc",
        f"{ENV}.mdc",
    ]
    assert cli("sync", "--check").exit_code == 0
