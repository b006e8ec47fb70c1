"""Whatever is done in whatever order, and wherever it is killed, `done` needs fresh evidence."""

import itertools
import os
import random
import shutil
import signal
import sys

import attrs
import pytest

from immunize_core import ImmunizeError
from immunize_task import audit, machine
from immunize_task.intent import RISKS
from immunize_task.proposals import entry_for
from immunize_task.record import Check, Finding, Plan, Record, Result, View
from tests.task.bench import ACTIVE, Bench

NEEDS = {"routine": ["qa"], "material": ["qa", "review"], "critical": ["qa", "review", "approve"]}
ATTESTERS = {"qa": ["qa"], "review": ["reviewer:a", "user"], "approve": ["user"]}


def plan(risk, revision=1, command="a"):
    checks = (Check(id="c", assertion="", command=command, digest=command),)
    texts = {
        "task_id": "t",
        "goal": "g",
        "goal_digest": "g",
        "digest": f"{risk}{revision}{command}",
    }
    return Plan(revision=revision, risk=risk, scope=("src",), checks=checks, **texts)


def test_the_machine_never_reaches_done_on_stale_or_missing_evidence():
    reached = set()
    for seed in range(300):
        reached.add(walk_the_machine(random.Random(seed)))
    assert reached >= set(RISKS)


def walk_the_machine(dice):
    enrolled = on_disk = plan(dice.choice(RISKS))
    record, world, passed = Record(task_id="t", base="b"), {"content": "0"}, {}
    record = machine.apply(record, entry_for(record, "enroll", "user", View(), plan=enrolled))
    for _ in range(80):
        if dice.random() < 0.1:
            world["content"] = dice.choice("012")
            world["strays"] = dice.choice([(), (), (), ("x",)])
            world["protected"] = dice.choice([(), (), ("p",)])
        if dice.random() < 0.03:
            on_disk = plan(dice.choice(RISKS), on_disk.revision + 1, dice.choice("ab"))
        kind = dice.choice(["qa", "review", "approve", "revise", "decide", "complete"])
        actor = dice.choice([*ATTESTERS.get(kind, ["user"]) * 2, "executor"])
        good, view = dice.random() < 0.8, View(intent=on_disk.digest, **world)
        details = {
            "qa": {"results": (Result(id="c", exit_code=int(not good)),)},
            "review": {"findings": () if good else (Finding(summary="no"),)},
            "revise": {"plan": on_disk},
        }
        try:
            entry = entry_for(record, kind, actor, view, **details.get(kind, {}))
            record = machine.apply(record, entry)
        except ImmunizeError:
            continue
        assert machine.apply(record, entry) == record
        with pytest.raises(ImmunizeError):
            machine.apply(record, attrs.evolve(entry, summary="different"))
        if kind == "revise":
            assert actor == "user" or on_disk.checks == enrolled.checks
            enrolled = on_disk
        if kind in ATTESTERS:
            assert actor in ATTESTERS[kind]
            passed[kind, on_disk, view.content] = good or kind == "approve"
        if record.outcome:
            needs = NEEDS[enrolled.risk] + ["review"] * bool(view.protected)
            assert on_disk == enrolled and not view.strays
            assert all(passed.get((need, on_disk, view.content)) for need in needs)
            machine.replay(record)
            return enrolled.risk
    return None


LONG = pytest.param(range(1, 10), marks=pytest.mark.toolchain, id="long")


@pytest.mark.parametrize("seeds", [pytest.param(range(1), id="short"), LONG])
def test_real_commands_and_edits_never_reach_done_on_stale_evidence(template, tmp_path, seeds):
    outcomes = [
        walk_a_repository(Bench(shutil.copytree(template.path, tmp_path / str(seed))), seed)
        for seed in seeds
    ]
    assert any(outcomes)


def walk_a_repository(bench, seed):
    """The oracle is the files' own bytes, and none of the product's digests."""
    dice, risk, passed = random.Random(seed), RISKS[seed % 3], {}
    bench.start(risk=risk)
    edits = [
        lambda: bench.mend(dice.choice(["right\n", "right too\n", "right 3\n", "wrong\n"])),
        lambda: bench.write("src/extra.txt", dice.choice("ab")),
        lambda: (bench / "src/extra.txt").unlink(missing_ok=True),
        lambda: bench.write("other.txt", "stray\n"),
        lambda: bench.plan(risk=risk, revision=dice.randrange(2, 9)),
        bench.commit,
    ]
    for _ in range(14):
        # An edit just before completion is the one that stale evidence would let through.
        if dice.random() < (0.7 if bench.next() == "complete" else 0.2):
            dice.choice(edits[:2] * 2 + edits)()
        files = [
            *sorted(bench.path.glob("src/*")),
            bench / "other.txt",
            *bench.path.glob("docs/*/*"),
        ]
        now = tuple((path.name, path.read_bytes()) for path in files)
        if bench.task("complete")["ok"]:
            assert all(passed.get((need, now)) for need in NEEDS[risk])
            assert b"right" in dict(now)["answer.txt"]
            return True
        step = bench.next() if dice.random() < 0.8 else dice.choice(list(machine.ADVICE))
        if step == "resolve_findings":
            edits[0]()
        elif step == "run_qa" and "passed" in (result := bench.task("qa")):
            passed["qa", now] = result["passed"]
        elif step == "run_review" and bench.task("review")["ok"]:
            passed["review", now] = good = dice.random() < 0.8
            bench.review("pass" if good else "rework")
        elif step == "authorize_user" and bench.agree("approve")["ok"]:
            passed["approve", now] = True
        elif step in ("revise_intent", "resolve_outside_changes"):
            bench.agree("revise", "--accept")
    return False


STEPS = {
    "enroll": lambda bench: bench.granted("enroll", "fix"),
    "run_qa": lambda bench: bench.mend() or ["qa"],
    "run_review": lambda bench: ["review", "--verdict", bench.verdict("pass")],
    "authorize_user": lambda bench: bench.granted("approve"),
    "complete": lambda bench: ["complete"],
}
STOP = ["stop", "--reason", "Not needed"]


def due(bench):
    step = bench.next()
    return step or ("" if (bench / ".immunize/audit").exists() else "enroll")


def killed_at(bench, args, count):
    """Run a command in a child that gets SIGKILL before its Nth rename or deletion of a file."""
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    writes = itertools.count()

    def watch(event, details):
        ours = event in ("os.rename", "os.remove") and str(bench.path) in str(details[0])
        if ours and not str(details[0]).endswith(".old") and next(writes) == count:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        bench.task(*args)
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "step",
    [s if s == "complete" else pytest.param(s, marks=pytest.mark.toolchain) for s in STEPS],
)
def test_a_kill_at_each_write_is_followed_by_a_clean_resume(bench, tmp_path, step):
    order = [*STEPS, ""]
    bench.plan(risk="critical")
    for earlier in order[: order.index(step)]:
        bench.ok(*STEPS[earlier](bench))
    args = STEPS[step](bench)
    for count in itertools.count():
        copy = Bench(shutil.copytree(bench.path, tmp_path / str(count)))
        if not killed_at(copy, args, count):
            break
        assert due(copy) in order[order.index(step) :][:2]
        assert bool(list(copy.path.glob(".immunize/local/holds/*"))) == (copy / ACTIVE).exists()
        while following := due(copy):
            copy.ok(*STEPS[following](copy))
        assert copy.ok("audit", "fix")["content_at"] == "worktree"
        assert copy.read(".immunize/audit/fix/task-record.json").count('"type"') == len(STEPS)
        assert sorted(os.listdir(copy / ".immunize/audit/fix")) == [
            "task-record.json",
            "terminal-proof.json",
        ]
    assert count >= 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.toolchain
@pytest.mark.parametrize(
    ("command", "history"),
    [(["revise"], ["enroll", "revise", "qa", "complete"]), (STOP, ["enroll", "stop"])],
    ids=["revise", "stop"],
)
def test_a_killed_revision_or_stop_happens_once(bench, tmp_path, command, history):
    bench.start()
    bench.mend()
    bench.plan(revision=2, scope_hint=["src", "other.txt"])
    args = bench.granted(*command)
    for count in itertools.count():
        copy = Bench(shutil.copytree(bench.path, tmp_path / str(count)))
        if not killed_at(copy, args, count):
            break
        if copy.next() == "revise_intent":
            assert copy.agree(*command)["ok"]
        while following := due(copy):
            copy.ok(*STEPS[following](copy))
        assert [entry.type for entry in audit.read(copy.path, "fix").history] == history
        assert not [*copy.path.glob(".immunize/local/holds/*"), *copy.path.glob(ACTIVE)]
    assert count >= 2
