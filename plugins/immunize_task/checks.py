"""Runs a task's acceptance checks and the project's guards, and keeps what they printed."""

from __future__ import annotations

import os
import shlex
from typing import TYPE_CHECKING

import immunize_core
from immunize_core import Failure, GuardError, ImmunizeError, printable, redact, run_command
from immunize_task import documents, lessons, paths, silencing
from immunize_task.intent import Acceptance, Intent
from immunize_task.record import GUARDS, SILENCED, Finding, Record, Result
from immunize_task.worktree import Worktree, settings

if TYPE_CHECKING:
    from immunize_core import Project

_PASSED = ("PATH", "HOME")
_PASSED_ON_WINDOWS = "APPDATA COMSPEC LOCALAPPDATA PATHEXT SYSTEMROOT TEMP TMP USERPROFILE"
_MAX_LOG = 256 * 1024


def run_checks(
    project: Project, record: Record, intent: Intent
) -> tuple[tuple[Result, ...], list[Finding]]:
    results, findings = [], []
    for check in intent.acceptance:
        result, failure = _run(project, check)
        log = _keep(project, record, check.id, failure.stdout + failure.stderr)
        held = bool(record.history)  # Until then, capture would adopt what it matches.
        advice = lessons.observe(project, failure, capture=held) if failure.command else ""
        results.append(result)
        if not result.passed:
            cause = result.problem or f"exited with {result.exit_code}"
            summary = f"check {check.id} {cause}{advice}"
            findings.append(Finding(summary=summary, acceptance_id=check.id, log=log))
    return tuple(results), findings


def red_guards(project: Project) -> tuple[str, ...]:
    errors = (finding for finding in project.check(frozen=True) if finding.level == "error")
    return tuple(f"{finding.path} {silencing.fingerprint(finding)}" for finding in errors)


def run_guards(
    project: Project, record: Record, tree: Worktree
) -> tuple[list[Finding], tuple[str, ...]]:
    """Return the findings, and the fingerprints of the errors that edits have silenced."""
    try:
        reported = project.check(frozen=True)
        silenced = silencing.newly_silenced(project, record, tree, reported)
    except GuardError as error:
        cause = documents.line(documents.scrub(str(error), project.root))
        return [Finding(summary=f"the guards could not run: {cause}", acceptance_id=GUARDS)], ()
    findings = [
        Finding(summary=f"{_place(f)} is silenced, not mended", acceptance_id=SILENCED)
        for f in silenced
    ]
    marks = [m for m in silencing.settings_mark(project) if m not in silencing.accepted(record)]
    if marks:
        summary = "the guards' exclusions or levels are not those at enrollment"
        findings.append(Finding(summary=summary, acceptance_id=SILENCED))
    if errors := [finding for finding in reported if finding.level == "error"]:
        log = _keep(project, record, GUARDS, "".join(f"{_place(f)}: {f.message}\n" for f in errors))
        summary = f"`immunize check --frozen` fails: {documents.listing(map(_place, errors), 5)}"
        findings.append(Finding(summary=summary, acceptance_id=GUARDS, log=log))
    return findings, (*marks, *map(silencing.fingerprint, silenced))


def _run(project: Project, check: Acceptance) -> tuple[Result, Failure]:
    how = check.verification
    cwd = (project.root / how.cwd.replace("\\", "/")).resolve()
    if not (cwd.is_dir() and cwd.is_relative_to(project.root)):
        return Result(id=check.id, exit_code=None, problem="has no folder to run in"), Failure()
    done = run_command(how.argv, cwd=cwd, env=_environment(project), timeout=how.timeout_seconds)
    if done.stopped:
        raise ImmunizeError("the checks were interrupted, and nothing was recorded")
    problem = "timed out" if done.timed_out else "" if done.started else "could not start"
    result = Result(id=check.id, exit_code=None if problem else done.exit_code, problem=problem)
    return result, Failure(
        command=shlex.join(how.argv),
        stdout=done.stdout,
        stderr=done.stderr,
        exit_code=done.exit_code,
        cwd=str(cwd),
    )


def _environment(project: Project) -> dict[str, str]:
    names = [*_PASSED, *settings(project).pass_env]
    names += _PASSED_ON_WINDOWS.split() if os.name == "nt" else []
    # Python takes bytecode for current after an edit that keeps the size within the same second.
    return {n: os.environ[n] for n in names if n in os.environ} | {"PYTHONDONTWRITEBYTECODE": "1"}


def _keep(project: Project, record: Record, name: str, output: str) -> str:
    text = printable(redact(output))  # Before the cut, which could split a secret.
    if len(text) > _MAX_LOG:
        text = f"{text[: _MAX_LOG // 2]}\n[...]\n{text[-_MAX_LOG // 2 :]}"
    path = f"{paths.LOCAL}/logs/{record.task_id}/{len(record.history) + 1}-{name}.log"
    project.write(path, text)
    return path


def _place(finding: immunize_core.Finding) -> str:
    return documents.line(f"{finding.path}:{finding.line} [{finding.pattern_id}]")
