"""Each host turns its payloads into neutral events, and replies into its own form."""

import json
import os
import random

import pytest

from immunize_core import Host, Reply
from immunize_hosts.claude_code import ClaudeCode
from immunize_hosts.codex import Codex
from immunize_hosts.copilot import Copilot
from immunize_hosts.cursor import Cursor
from immunize_hosts.gemini import Gemini
from immunize_hosts.pi import Pi
from tests.hosts.hooks import recorded
from tests.support import DATA

HOSTS = {host.name: host for host in (ClaudeCode(), Codex(), Gemini(), Pi(), Cursor(), Copilot())}
NAMES = sorted(f"{p.parent.name}/{p.stem}" for p in (DATA / "payloads").glob("*/*.json"))
IGNORED = (
    *("PermissionRequest", "PostToolBatch", "SessionEnd", "read-missing", "transcript-"),
    *("bash-background", "timeout-backgrounded"),
)
KINDS = {
    "conversation_start": ("SessionStart", "SubagentStart", "session_start"),
    "user_prompt": ("-prompt",),
    "turn_end": ("-done",),
    "before_command": ("PreToolUse-bash", "BeforeTool-shell", "tool_call-bash"),
    "before_edit": ("PreToolUse", "BeforeTool", "tool_call"),
    "after_command": ("-bash-", "-shell-", "task-failed"),
    "after_edit": ("-",),
}


@pytest.fixture(autouse=True)
def _in_the_project():
    """Translation needs no repository."""


def translate(name, **changes):
    return HOSTS[name.partition("/")[0]].event({**recorded(name), **changes})


def test_every_recorded_payload_becomes_the_event_that_its_name_says():
    def expected(name):
        kinds = (kind for kind, marks in KINDS.items() if any(mark in name for mark in marks))
        return None if any(mark in name for mark in IGNORED) else next(kinds)

    assert len(NAMES) >= 74
    assert {n: getattr(translate(n), "kind", None) for n in NAMES} == {
        n: expected(n) for n in NAMES
    }
    assert all(isinstance(host, Host) for host in HOSTS.values())


@pytest.mark.parametrize(
    ("name", "exit_code", "output"),
    [
        ("claude-code/PostToolUseFailure-bash-merged-streams", 3, "out1\nerr1\nout2"),
        ("claude-code/PostToolUseFailure-bash-no-output", 1, ""),
        ("codex/PostToolUse-bash-merged-streams", None, "out1\nerr1\n"),
        ("gemini/AfterTool-shell-merged-streams", 3, "out1\nerr1"),
        ("pi/tool_result-bash-merged-streams", 3, "out1\nerr1\n"),
    ],
)
def test_output_comes_without_the_hosts_wrapping(name, exit_code, output):
    event = translate(name)
    assert (event.exit_code, event.output) == (exit_code, output)


def test_older_pi_gives_the_exit_code_in_the_text():
    event = translate("pi/tool_result-bash-traceback-v0.73")
    assert (event.exit_code, event.output[-11:]) == (1, "'nosuchmod'")


def test_codex_exit_code_and_whole_output_come_from_its_transcript(tmp_path):
    line = recorded("codex/transcript-command-completed")
    line["payload"]["item"] |= {"id": "call_6", "aggregated_output": "first\nsecond\n"}
    transcript = tmp_path / "rollout.jsonl"
    transcript.write_text(f"cut off\n{json.dumps(line)}\n{{}}\n")
    name = "codex/PostToolUse-bash-polled-last-chunk"
    event = translate(name, transcript_path=str(transcript))
    assert (event.exit_code, event.output) == (3, "first\nsecond\n")
    assert translate(name, transcript_path=str(transcript), tool_use_id="other").exit_code is None


def test_paths_are_absolute_and_a_patch_names_all_of_its_files():
    app, new = (os.path.abspath(f"/home/dev/project/{name}") for name in ("app.py", "new.py"))
    patch = translate("codex/PostToolUse-apply-patch")
    assert (patch.paths, patch.changes) == ((app, new), ((app, "x = 1", "x = 10"),))
    assert translate("gemini/AfterTool-replace").paths == (app,)
    assert translate("pi/tool_result-edit", cwd="/home/dev/project").changes == patch.changes
    assert translate("claude-code/PostToolUse-edit").changes == (
        (app, "x = 1\ny = 2\n", "x = 10\ny = 2\n"),
    )
    assert translate("gemini/AfterTool-shell-dir-path").cwd.endswith("sub")


def test_a_subagent_has_its_own_conversation_and_a_prompt_is_the_users_alone():
    payload = recorded("claude-code/SubagentStart-general")
    expected = f"{payload['session_id']}/{payload['agent_id']}"
    assert translate("claude-code/SubagentStart-general").conversation == expected
    assert translate("gemini/BeforeAgent-prompt").prompt == "Do the task."


def test_asking_is_offered_only_where_it_is_sound():
    assert translate("claude-code/PreToolUse-bash").can_ask
    assert translate("pi/tool_call-bash", hasUI=True).can_ask
    assert not translate("claude-code/PreToolUse-bash", permission_mode="bypassPermissions").can_ask
    for name in ("pi/tool_call-bash", "codex/PreToolUse-bash", "gemini/BeforeTool-shell"):
        assert not translate(name).can_ask


def test_ask_keeps_the_rest_of_the_tools_input():
    reply = ClaudeCode().reply(recorded("claude-code/PreToolUse-bash"), Reply("ask", "Sure?", "ls"))
    assert json.loads(reply)["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "ask",
        "permissionDecisionReason": "Sure?",
        "updatedInput": {"command": "ls", "description": "Run a command"},
    }


def test_no_payload_however_damaged_makes_a_host_raise():
    dice = random.Random(3)

    def damaged(value):
        if dice.random() < 0.15:
            return dice.choice([None, 7, True, "", "{", [], [None], {}, {"a": []}])
        return {k: damaged(v) for k, v in value.items()} if isinstance(value, dict) else value

    events = [
        host.event({key: damaged(value) for key, value in payload.items()})
        for payload in map(recorded, NAMES)
        for host in HOSTS.values()
        for _ in range(10)
    ]
    assert all(isinstance(e.output + e.command + e.cwd, str) for e in events if e)
    assert sum(map(bool, events)) > 300
