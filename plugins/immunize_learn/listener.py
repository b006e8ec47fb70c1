"""Watches commands, and says once that a draft is waiting."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from immunize_core import Emitted, Event, Failure, Project, Reply, Wake, printable
from immunize_learn._state import FOLDER, OPEN, UNTOLD, Shelf

# A pipe hides the exit code, and may leave nothing of the output but a summary.
_SUMMARY_OF_FAILURES = r"\b[1-9]\d* (?:failed|failing|errors?)\b|\bfail [1-9]|no tests ran"


class LearnListener:
    name = "learn"
    api_version = 1
    wakes = (
        Wake("after_command", failed=True),
        Wake("after_command", exists=f"{FOLDER}/{OPEN}"),
        Wake("user_prompt", exists=f"{FOLDER}/{UNTOLD}"),
    )

    def handle(self, event: Event, project: Project) -> Reply | None:
        if event.kind == "after_command":
            from immunize_learn._observe import follow

            failure = Failure(
                command=event.command,
                stderr=event.output,
                exit_code=event.exit_code,
                cwd=event.cwd or None,
            )
            found = follow(project, failure, failed=_failed(event, failure))
            if not event.host:  # `immunize run`: the assistant is told at its next prompt.
                return _announcement([draft.description for draft in found])
        return _announcement(_untold(project))

    def files(self, hosts: Sequence[str], features: Collection[str]) -> list[Emitted]:
        return []


def _failed(event: Event, failure: Failure) -> bool | None:
    """A run that passes may still print warnings, and errors that it has handled."""
    if event.exit_code:
        return event.failed or None
    masked = re.search(r"[|;\n]", event.command.strip())
    if event.exit_code == 0 and not masked:
        return False
    if event.failed and not all(error.kind.endswith("Warning") for error in failure.diagnostics):
        return True
    return None if re.search(_SUMMARY_OF_FAILURES, event.output[-2000:]) else False


def _untold(project: Project) -> list[str]:
    shelf = Shelf(project, UNTOLD)
    if not shelf.read():
        return []
    with project.lock():
        found = shelf.read()
        for id in found:
            shelf.delete(id)
    return [str(data.get("description", id)) for id, data in found.items()]


def _announcement(descriptions: list[str]) -> Reply | None:
    if not descriptions:
        return None
    listed = printable(" ".join(descriptions), one_line=True)[:400]
    return Reply(
        "context",
        f"immunize: a draft rule is waiting, learnt from that fix: {listed} "
        "`immunize learn` shows it; whether to adopt it is for the user to decide.",
    )
