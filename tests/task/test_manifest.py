import json

import pytest


@pytest.fixture
def apply(bench, tmp_path):
    bench.write("README.md", "\ufeffPort 80.\r\nSee [old](docs/old.md).\r\nBye.\r\n".encode())
    for name in ("docs/old.md", "docs/lone.md", "CHANGELOG.md", "src/notes.md"):
        bench.write(name, "text\n")
    bench.write("AGENTS.md", "- Use tabs.\n- Never push.\n")
    (bench / "CLAUDE.md").symlink_to("AGENTS.md")
    bench.commit()
    hashes = {row["path"]: row.get("hash", "") for row in bench.ok("manifest")["documents"]}

    def run(entries, approve):
        rows = [
            {"id": name, "path": path, "action": action, "evidence": "seen", **edit}
            | {"hash": hashes.get(path, "")}
            for name, (path, action, edit) in entries.items()
        ]
        (tmp_path / "m.json").write_text(json.dumps({"entries": rows}))
        flags = [f"--approve={name}" for name in approve]
        found = bench.task("manifest", str(tmp_path / "m.json"), *flags)
        run.last = found
        return {r["id"]: r.get("reason", r["status"]) for r in found.get("entries", ())}

    return run


ENTRIES = {
    "old": ("docs/old.md", "DELETE", {}),
    "port": ("README.md", "EDIT", {"old": "80.\n", "new": "[8080](gone.md).\n"}),
    "link": ("README.md", "EDIT", {"old": "See [old](docs/old.md).\n"}),
    "lone": ("docs/lone.md", "HISTORICAL_GIT_ONLY", {}),
    "tabs": (
        "AGENTS.md",
        "POINTER",
        {"old": "Use tabs", "new": "README.md", "target": "README.md"},
    ),
}


def test_only_approved_entries_are_applied(bench, apply):
    assert set(apply(ENTRIES, []).values()) == {"ready"}
    assert apply(ENTRIES, ["all"]) == {} and "name each by its id" in apply.last["error"]
    assert bench.changes() == []
    assert apply(ENTRIES, ["old"])["old"] == "it is still referred to by README.md"
    assert apply(ENTRIES, ["old", "port", "link", "tabs"])["lone"] == "left"
    assert apply.last["broken_links"] == ["README.md: gone.md"]
    assert bench.changes()[:-1] == [" M AGENTS.md", " M README.md", " D docs/old.md"]
    assert (bench / "README.md").read_bytes() == "\ufeffPort [8080](gone.md).\r\nBye.\r\n".encode()


def test_drift_blocks_that_entry_alone(bench, apply):
    bench.write("README.md", "Port 80.\n")
    bench.commit()
    bench.write("docs/lone.md", "unsaved work\n")
    found = apply(ENTRIES, ["port", "lone", "tabs"])
    assert "hash" in found["port"] and "uncommitted" in found["lone"]
    assert found["tabs"] == "applied" and not apply.last["ok"]
    assert bench.read("docs/lone.md") == "unsaved work\n"


def test_what_no_entry_may_touch(bench, apply):
    bench.start()
    entries = {
        "spared": ("CHANGELOG.md", "DELETE", {}),
        "not a document": ("other.txt", "DELETE", {}),
        "outside": ("../README.md", "DELETE", {}),
        "symbolic link": ("CLAUDE.md", "REMOVE", {"old": "- Use tabs.\n"}),
        "scope of task fix": ("src/notes.md", "DELETE", {}),
        "instruction files": ("AGENTS.md", "DELETE", {}),
        "exactly once": ("AGENTS.md", "REMOVE", {"old": "- "}),
        "tracked document": (
            "AGENTS.md",
            "POINTER",
            {"old": "Use", "new": "a.md", "target": "a.md"},
        ),
    }
    before = bench.changes()
    assert [cause for cause, reason in apply(entries, entries).items() if cause not in reason] == []
    assert bench.changes() == before
