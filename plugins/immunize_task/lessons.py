"""What a task takes from memory and gives to capture, `learn` and memory.

None of it is evidence, so trouble here is a warning and never decides a task.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import immunize_learn
from immunize_memory import Memory
from immunize_task import documents
from immunize_task.record import Record

if TYPE_CHECKING:
    from immunize_core import Failure, Project

INVITATION = (
    "If this task showed something reusable, add one lesson: "
    '`immunize memory add --local --kind strategy "ONE SENTENCE"`.'
)
_SUPPLIED = "task-lessons"


def recall(project: Project, task_id: str, goal: str) -> str:
    """The lessons that bear on a goal. Remembers which were supplied, for `give_outcome`."""
    with _optional(project, "lessons could not be recalled"):
        found = Memory(project).recall(goal)
        if not set(found.ids) <= _supplied(project, task_id):
            project.history.append(_SUPPLIED, task_id, {"ids": list(found.ids)})
        return found.text
    return ""


def observe(project: Project, failure: Failure, *, capture: bool) -> str:
    """Hand on one check's result, red or green. Returns what capture recognised in it."""
    with _optional(project, "a check's result could not be learnt from"):
        matches = project.capture(failure).matches if capture and failure.exit_code else ()
        immunize_learn.observe(project, failure)
        if matches:
            return f" (known mistake: {documents.listing(m.pattern.id for m in matches)})"
    return ""


def give_outcome(project: Project, record: Record) -> None:
    """A task that stops with no failed attempt says nothing about its strategies."""
    failed = any(e.type in ("qa", "review") and not e.passed for e in record.history)
    with _optional(project, "the outcome did not reach memory"):
        ids = sorted(_supplied(project, record.task_id))
        if ids and (record.outcome == "done" or failed):
            key = f"task:{record.task_id}"
            Memory(project).record_outcome(ids, success=record.outcome == "done", key=key)


def drafts(project: Project) -> list[str]:
    with _optional(project, "drafts could not be listed"):
        return [draft.id for draft in immunize_learn.drafts(project)]
    return []


def _supplied(project: Project, task_id: str) -> set[str]:
    return {id for row in project.history.read(_SUPPLIED, task_id) for id in row.data["ids"]}


@contextmanager
def _optional(project: Project, what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        project.warn(f"{what}: {error}")
