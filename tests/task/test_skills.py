import json
import re
import shlex

import click
import pytest
from ruamel.yaml import YAML

from immunize_cli.app import cli
from immunize_core import parse_as
from immunize_task import machine
from immunize_task.cli import task
from immunize_task.intent import parse_intent
from immunize_task.listener import TaskListener
from immunize_task.manifest import Manifest
from immunize_task.review import Verdict
from tests.support import ROOT

SKILLS = "brainstorm planner loop pr-fix doc-prune agent-doc-maintain"
FILES = {f.path: f.text for f in TaskListener().files(["claude-code", "pi"], {"workflow"})}
MANUAL = (ROOT / "docs/tasks.md").read_text("utf-8")


def parse(words):
    """Take a command line through the real parsers, without running it."""
    command, context = cli, click.Context(cli)
    while isinstance(command, click.Group) and words:
        command, words = command.get_command(context, words[0]), words[1:]
        assert command is not None
    if not isinstance(command, click.Group):
        command.make_context("immunize", words)


def test_every_named_command_parses():
    texts = [*FILES.values(), MANUAL, *machine.ADVICE.values()]
    texts += [command.epilog for command in task.commands.values()]
    spans = r"(?m)(?:`|^ *)immunize ([^`\n#]+)"
    named = {found.strip() for text in texts for found in re.findall(spans, text)}
    assert len(named) > 25
    for line in named:
        parse(shlex.split(line))
    with pytest.raises(click.UsageError):
        parse(["task", "enroll", "x", "--yes"])


def test_the_files_are_opt_in_and_load_in_both_hosts():
    assert not list(TaskListener().files(["claude-code", "pi"], {"memory"}))
    for host in (".claude", ".pi"):
        for name in SKILLS.split():
            head = YAML(typ="safe").load(
                FILES[f"{host}/skills/imm-{name}/SKILL.md"].split("---")[1]
            )
            assert head["name"] == f"imm-{name}" and len(head["description"]) <= 1024
    assert "\ntools: Read, Grep, Glob\n" in FILES[".claude/agents/imm-reviewer.md"]
    assert all(f"`{step}`" in FILES[".pi/skills/imm-loop/SKILL.md"] for step in machine.ADVICE)


def test_the_json_examples_are_valid():
    def example(text):
        return json.loads(re.search(r"(?s)```json\n(.*?)```", text)[1])

    assert parse_as(Verdict, example(FILES[".pi/imm-reviewer.md"])).findings
    for name in ("doc-prune", "agent-doc-maintain"):
        assert parse_as(Manifest, example(FILES[f".pi/skills/imm-{name}/SKILL.md"])).entries
    assert parse_intent(example(MANUAL), "fix-tax").acceptance
