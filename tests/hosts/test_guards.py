"""Edits, commands about to run, the end of a turn and the start of a conversation."""

import os
from unittest import mock

import pytest

from immunize_core import Project
from tests.hosts.hooks import AGAIN, BROKEN, MENDED, PATTERN, Claude, recorded, send, tick


@pytest.fixture
def guarded(repo, adopt):
    repo.write("old.py", BROKEN)
    adopt()
    repo.commit()


@pytest.fixture
def no_python(adopt, monkeypatch, tmp_path):
    adopt("python-command-not-found")
    monkeypatch.setenv("PATH", str(tmp_path))


def hits(repo):
    with Project.open(repo.path) as project:
        return [(record.key, dict(record.data)) for record in project.history.read("hit")]


def test_a_new_finding_is_reported_once_and_again_when_it_returns(repo, claude, guarded):
    assert f"b.py:9 error {PATTERN}" in claude.write("b.py", AGAIN)
    assert claude.write("b.py", f"# moved\n{AGAIN}") is None
    assert hits(repo) == [(PATTERN, {"how": "guard", "path": "b.py"})]
    assert claude.write("b.py", MENDED) is None
    assert "b.py:9" in claude.write("b.py", AGAIN)


def test_what_was_there_before_the_edit_is_not_reported(repo, claude, guarded):
    assert claude.write("old.py", f"{BROKEN}# baselined\n") is None
    repo.write("theirs.py", AGAIN)
    assert claude.write("theirs.py", f"{AGAIN}# not baselined, but not new\n") is None
    told = claude.write("theirs.py", AGAIN + BROKEN)
    assert told.count("theirs.py:") == 1


def test_files_that_are_ignored_deleted_or_elsewhere_are_passed_over(repo, claude, guarded):
    repo.write(".gitignore", "scratch/\n")
    assert claude.write("scratch/b.py", AGAIN) is None
    assert claude.write("../outside.py", AGAIN) is None
    patch = "*** Begin Patch\n*** Delete File: gone.py\n*** Add File: b c.py\n+x\n*** End Patch\n"
    repo.write("b c.py", AGAIN)
    payload = recorded("codex/PostToolUse-apply-patch", repo.path) | {
        "tool_input": {"command": patch}
    }
    assert "b c.py:9" in send("codex", payload)["hookSpecificOutput"]["additionalContext"]


def test_the_model_is_sent_back_once_for_what_a_command_wrote(repo, claude, guarded):
    claude.prompt()
    claude.writes_by_command("b.py", AGAIN)
    assert "b.py:9" in claude.stop()
    assert claude.stop(again=True) is None
    claude.prompt()
    claude.writes_by_command("b.py", f"# moved\n{AGAIN}")
    assert claude.stop() is None
    claude.writes_by_command("c.py", AGAIN)
    told = claude.stop()
    assert ("c.py" in told, "b.py" in told) == (True, False)
    assert len(hits(repo)) == 2


def test_an_error_that_was_reported_and_left_sends_the_model_back(repo, claude, guarded):
    claude.write("b.py", AGAIN)
    assert "b.py:9" in claude.stop()
    assert len(hits(repo)) == 1


def test_the_users_own_changes_send_nobody_back(repo, claude, guarded):
    repo.write("before.py", AGAIN)
    tick()
    claude.prompt()
    claude.writes_by_command("fine.py", MENDED)
    tick()
    repo.write("between.py", AGAIN)
    tick()
    claude.writes_by_command("while-reading.py", AGAIN, command="git status && ls")
    assert claude.stop() is None
    assert Claude(repo, "another").stop() is None


def test_an_error_that_was_committed_earlier_is_not_new(repo, claude, guarded):
    repo.write("b.py", AGAIN)
    repo.commit()
    claude.prompt()
    claude.writes_by_command("b.py", f"{AGAIN}# a comment\n")
    assert claude.stop() is None


def test_a_warning_sends_nobody_back(repo, claude, guarded):
    repo.write(".immunize/config.toml", f'[immunities.{PATTERN}]\nlevel = "warning"\n')
    assert "b.py:9 warning" in claude.write("b.py", AGAIN)
    assert claude.stop() is None


def test_a_command_guard_advises_and_blocks_only_if_told_to(repo, claude, no_python):
    payload = claude.payload("PreToolUse-bash")
    advised = send("claude-code", payload)["hookSpecificOutput"]
    assert set(advised) == {"hookEventName", "additionalContext"}
    assert "python3" in advised["additionalContext"]
    assert claude.before("python3 app.py") is None
    repo.write(".immunize/config.toml", "[hooks]\nblock_commands = true\n")
    assert send("claude-code", payload)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert send("gemini", recorded("gemini/BeforeTool-shell", repo.path))["decision"] == "deny"


def test_a_quiet_command_is_judged_again_when_the_machine_changes(claude, no_python, tmp_path):
    python = tmp_path / ("python.exe" if os.name == "nt" else "python")
    python.touch(0o755)
    assert claude.before("python app.py") is None
    with mock.patch.object(Project, "open") as opened:
        assert claude.before("python app.py") is None
    assert not opened.called
    tick()
    python.unlink()
    assert "python3" in claude.before("python app.py")
    assert "python3" in claude.before("python app.py")


def test_advice_that_a_host_would_drop_comes_with_the_result(repo, no_python):
    assert send("gemini", recorded("gemini/BeforeTool-shell", repo.path)) is None
    after = recorded("gemini/AfterTool-shell-dir-path", repo.path)
    assert "python3" in send("gemini", after)["hookSpecificOutput"]["additionalContext"]
    assert send("gemini", after) is None


def test_the_index_is_bounded_and_puts_the_most_often_hit_first(repo, claude, adopt):
    assert claude.start() is None
    adopt("python-command-not-found")
    manifest = repo.read(".immunize/immunities/python-command-not-found/immunity.json")
    for name in (f"copy-{number:02}" for number in range(40)):
        text = manifest.replace("python-command-not-found", name)
        repo.write(f".immunize/immunities/{name}/immunity.json", text)
    with Project.open(repo.path) as project:
        for name in ("copy-39", "copy-20", "copy-39"):
            project.history.append("hit", name, {"how": "guard"})
    index = claude.start()
    lines = index.splitlines()
    assert 1300 < len(index) <= 1500
    assert [line[2:9] for line in lines[1:4]] == ["copy-39", "copy-20", "copy-00"]
    assert f"and {41 - len(lines) + 2} more" in lines[-1]
    assert claude.tell("SubagentStart-general") == index


def test_a_turn_that_had_no_end_is_not_held_against_the_next(repo, claude, guarded):
    claude.write("b.py", MENDED)
    claude.writes_by_command("c.py", AGAIN)
    tick()
    repo.write("b.py", AGAIN)
    claude.prompt()
    assert claude.stop() is None


@pytest.mark.skipif(os.name == "nt", reason="programs have suffixes there, and take the slow way")
def test_a_program_that_is_there_needs_no_guard_loaded(repo, claude, no_python, tmp_path):
    (tmp_path / "python3").touch(0o755)
    repo.write(".venv/bin/python", "").chmod(0o755)
    assert "instead" in claude.before("python3 -V && sh -c 'python app.py'")
    with mock.patch.object(Project, "open") as opened:
        assert claude.before("python3 a.py; .venv/bin/python b.py") is None
    assert not opened.called
    assert "instead" in claude.before("python3 -V && python app.py")
