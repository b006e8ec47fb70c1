import json

import pytest

from immunize_core import ImmunizeError
from immunize_task.intent import load_intent, parse_intent
from immunize_task.paths import covers
from tests.task.bench import INTENT, check, intent


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"extra": 1}, "unknown key 'extra'"),
        ({"contract": "assurance_kernel/task_intent/v2"}, "upgrade"),
        ({"task_id": "other"}, "task_id"),
        ({"goal": "x" * 2001}, "goal"),
        ({"goal": " "}, "goal"),
        ({"risk": "low"}, "risk: expected one of routine, material, critical"),
        ({"revision": 0}, "revision"),
        ({"revision": True}, "revision"),
        ({"owner": "assistant"}, "owner"),
        ({"acceptance": []}, "at least one check"),
        ({"acceptance": [check("a", "x"), check("A", "y")]}, "used twice"),
        ({"acceptance": [check("../a", "x")]}, r"acceptance\[0\].id"),
        ({"acceptance": [check("a")]}, "argv"),
        ({"acceptance": [check("a", "x", timeout_seconds=0)]}, "timeout_seconds"),
        ({"acceptance": [check("a", "x", cwd="../up")]}, "cwd"),
        ({"acceptance": [{"id": "a", "assertion": "b", "verification": "ls"}]}, "verification"),
        ({"scope_hint": "src"}, "expected a list"),
        ({"scope_hint": []}, "scope_hint"),
        *(({"scope_hint": [s]}, "relative") for s in ("../x", "a/../b", "/etc", "C:\\x", "~/x")),
        *(({"scope_hint": [s]}, "everything") for s in ("", ".", "./", "*", "**/*", "**/*.*")),
        *(({"scope_hint": [s]}, "guards") for s in (".immunize", "./tests/immunized/x", ".git")),
        ({"scope_hint": ["src/*.{js,ts}"]}, "braces"),
        ({"scope_hint": ["src", "SRC/"]}, "letter case"),
    ],
)
def test_a_faulty_intent_is_refused_by_field(fields, cause):
    with pytest.raises(ImmunizeError, match=cause):
        parse_intent(intent(**fields), "fix")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_digest_ignores_how_the_file_was_saved(tmp_path, encoding):
    clean = parse_intent(intent(goal="Répare", scope_hint=["a/b", "src"]), "fix")
    saved = intent(goal="Répare", scope_hint=["./src/", " a\\b"], risk=" Routine", owner="user")
    text = json.dumps(saved, indent="\t", sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / INTENT).parent.mkdir(parents=True)
    (tmp_path / INTENT).write_bytes(text.encode(encoding))
    assert load_intent(tmp_path, "fix").digest == clean.digest


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b"[]", "one JSON object"),
        (b"[" * 60_000, "nested too deeply|not valid JSON"),
        (b" " * 70_000, "64 KiB"),
        (b'{"goal": 1, "goal": 2}', "appears twice"),
        (b"{\n<<<<<<< HEAD\n", "merge conflict"),
        (json.dumps(intent(goal="\ud800")).encode(), "not valid text"),
    ],
    ids=range(7),
)
def test_a_damaged_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / INTENT).parent.mkdir(parents=True)
    (tmp_path / INTENT).write_bytes(content)
    with pytest.raises(ImmunizeError, match=cause):
        load_intent(tmp_path, "fix")


def test_a_linked_ignored_or_misnamed_intent_is_refused(bench):
    assert "usable id" in bench.refused("validate", "../fix")
    bench.write(".gitignore", "docs/plans/new*\n")
    bench.write("docs/plans/new.intent.json", json.dumps(intent(task_id="new")))
    assert "must be tracked" in bench.refused("validate", "new")
    (bench / INTENT).rename(bench / "moved.json")
    (bench / INTENT).symlink_to(bench / "moved.json")
    assert "symbolic link" in bench.refused("validate", "fix")


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("src", "src/a/b.py", "src2/a.py"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/**/*.py", "src/a.py", "src/a.pyc"),
        ("**/*.py", "a/b.py", "../b.py"),
        ("app/[id]", "app/[id]/page.tsx", "app/i/page.tsx"),
    ],
)
def test_what_a_scope_entry_covers(glob, inside, outside):
    assert covers([glob], inside) and not covers([glob], outside)


def test_new_writes_an_intent_and_never_replaces_one(bench):
    bench.ok("new", "tax", "--goal", "Round", "--scope", "src", "--check", "pytest -k 'a b'")
    assert load_intent(bench.path, "tax").acceptance[0].verification.argv == ("pytest", "-k", "a b")
    assert bench.ok("validate", "tax")["tracked"] is False
    assert "exists already" in bench.refused("new", "tax")
    assert "without a shell" in bench.refused("new", "b", "--check", "make && make test")
    assert "secret" in bench.refused("new", "b", "--check", "db --password=hunter2hunter2")
    bench.ok("new", "blank")
    assert "goal" in bench.refused("validate", "blank")
    states = {row["task_id"]: row["state"] for row in bench.ok("list")["tasks"]}
    assert states == {"blank": "invalid", "fix": "candidate", "tax": "candidate"}
