"""A kill or a failed write loses nothing, and running the command again finishes it."""

import itertools
import json
import sys

import pytest

from immunize_core import ImmunizeError
from immunize_memory import Memory

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and rlimits")

KILLED = """
import os, signal, sys
left = int(sys.argv.pop(1))
def count(event, args):
    global left
    if event in ("os.rename", "os.remove") and "memory" in str(args[:2]).partition(".immunize")[2]:
        if (left := left - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""
SMALL_FILES = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
MAIN = "\nimport runpy; runpy.run_module('immunize_cli', run_name='__main__')"
USELESS = [
    {"id": pattern, "pattern": pattern, "effectiveness": 0.1, "seen_count": 9}
    for pattern in ("Copy the leader", "Guess the price")
]


def killed_runs(repo, *args):
    """Kills the command at its first change to a lesson's file, then at its second, and so on."""
    for number in itertools.count():
        result = repo.run(sys.executable, "-c", KILLED + MAIN, str(number), "memory", *args)
        if result.returncode == 0:
            return
        assert result.returncode == -9, result.stderr
        yield number


def states(memory, **filters):
    return [(x["pattern"], x["seen_count"]) for x in memory.describe(memory.lessons(**filters))]


def tracked(repo):
    return sorted(
        repo.git("ls-files", "--others", "--exclude-standard", ".immunize/memory").split()
    )


def test_a_killed_import_is_finished_by_the_next(store, repo, memory, pack, warnings):
    for number in killed_runs(repo, "import", str(pack(strategies=USELESS))):
        assert len(memory.lessons()) == number
    assert number == 1
    assert states(memory) == [("Copy the leader", 9), ("Guess the price", 9)]
    assert tracked(repo) == [f".immunize/memory/{x.id}.json" for x in memory.lessons()]
    assert not warnings


def test_a_killed_housekeep_keeps_each_lesson_once(repo, memory, pack, warnings):
    ids = memory.import_file(pack(strategies=USELESS))["added"]
    for number in killed_runs(repo, "housekeep"):
        both = states(memory) + states(memory, tier="archived")
        assert sorted(both) == [("Copy the leader", 9), ("Guess the price", 9)], number
    assert number >= 2
    assert tracked(repo) == [f".immunize/memory/archive/{id}.json" for id in ids]
    assert not warnings


def test_an_import_that_cannot_write_says_so_and_can_be_repeated(repo, memory, pack):
    path = pack(strategies=[USELESS[0], {**USELESS[1], "example": "long " * 1000}])
    result = repo.run(sys.executable, "-Bc", SMALL_FILES + MAIN, "memory", "import", str(path))
    assert result.returncode == 1
    (line,) = [line for line in result.stderr.splitlines() if "history" not in line]
    assert "File too large" in line
    assert "import the file again" in line
    assert len(tracked(repo)) == len(memory.lessons()) == 1
    memory.import_file(path)
    assert states(memory) == [("Copy the leader", 9), ("Guess the price", 9)]


def test_a_lesson_stays_if_the_archive_cannot_be_written(repo, memory, pack):
    memory.import_file(pack(strategies=USELESS))
    repo.write(".immunize/memory/archive", "a file in the folder's place")
    with pytest.raises(ImmunizeError, match="archive"):
        memory.housekeep()
    assert len(memory.lessons()) == 2


def test_a_failed_update_leaves_the_old_text(repo, memory):
    lesson = memory.add("strategy", "Sign the webhooks")
    argv = ("memory", "update", lesson.id, "--example", "long " * 1000)
    assert repo.run(sys.executable, "-Bc", SMALL_FILES + MAIN, *argv).returncode == 1
    assert (memory.lessons(), len(tracked(repo))) == ([lesson], 1)


def test_freeze_does_not_claim_what_it_could_not_store(open_project, monkeypatch):
    monkeypatch.setenv("IMMUNIZE_STORE", "absent")
    with pytest.raises(ImmunizeError, match="history could not be written"):
        Memory(open_project()).freeze()


def test_a_pack_may_be_piped_in_and_an_empty_one_is_named(cli):
    assert (
        len(cli("import", "-", "--json", stdin=json.dumps({"strategies": USELESS}))["added"]) == 2
    )
    with pytest.raises(ImmunizeError, match="stdin: it is empty"):
        cli("import", "-", stdin="\n")
