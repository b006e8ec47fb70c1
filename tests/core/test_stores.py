"""What the built-in stores do beyond the contract."""

import json
import sqlite3

import pytest

from immunize_core import Project
from tests.core.sample import capture


@pytest.mark.parametrize("store", ["sqlite", "json"])
def test_history_is_bounded(repo, store):
    with Project.open(repo.path, overrides={"store.backend": store}) as project:
        project.history.append("other", "key", {})
        for number in range(30):
            project.history.append("kind", "key", {"number": number}, keep=10)
        assert [r.data["number"] for r in project.history.read("kind")] == list(range(20, 30))
        assert len(project.history.read("other")) == 1
    assert repo.changes() == ["?? .immunize/.gitignore"]


@pytest.mark.parametrize("offset", [0, 100, 4096])
def test_a_corrupt_database_is_set_aside_and_capture_goes_on(broken, offset):
    capture(broken)
    data = (broken / ".immunize/state.db").read_bytes()
    damaged = data[:offset] + b"\xa5" * (len(data) - offset)
    broken.write(".immunize/state.db", damaged)
    warnings = []
    assert capture(broken, on_warning=warnings.append).outcome == "matched_and_verified"
    assert len(warnings) == 1 and "was damaged" in warnings[0]
    assert damaged in [path.read_bytes() for path in (broken / ".immunize/local/damaged").iterdir()]
    with Project.open(broken.path) as project:
        assert project.history.read("hit")


def test_a_damaged_json_record_is_set_aside_and_the_rest_is_read(repo):
    with Project.open(repo.path, overrides={"store.backend": "json"}) as project:
        for key in "ab":
            project.history.append("kind", key, {})
        min((repo / ".immunize/local/history/kind").iterdir()).write_text("{")
        assert [record.key for record in project.history.read("kind")] == ["b"]
    assert [path.read_text() for path in (repo / ".immunize/local/damaged").iterdir()] == ["{"]


@pytest.mark.parametrize("store", ["sqlite", "json"])
def test_a_store_from_the_future_is_named_and_left_alone(repo, store):
    if store == "sqlite":
        path = repo.write(".immunize/state.db", b"")
        connection = sqlite3.connect(path)
        connection.execute("PRAGMA user_version = 2")
        connection.close()
    else:
        path = repo.write(".immunize/local/history/kind/1.json", json.dumps({"format": 2}))
    before = path.read_bytes()
    with Project.open(repo.path, overrides={"store.backend": store}) as project:
        assert project.history.read("kind") == []
    assert "upgrade immunize" in project.warnings[0] and path.read_bytes() == before


def test_the_users_own_ignore_lines_are_kept(repo):
    repo.write(".immunize/.gitignore", "mine")
    with Project.open(repo.path) as project:
        project.history.append("kind", "key", {})
    assert repo.read(".immunize/.gitignore").startswith("mine\nlocal/\n")
