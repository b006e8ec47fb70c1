"""Turns an antibody into a guard: the next rung of the ladder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from immunize_learn import teach
from immunize_memory._lesson import Lesson
from immunize_memory._recall import inert
from immunize_memory._words import keywords

if TYPE_CHECKING:
    from immunize_core import Project

_SHELLS = ("shell", "bash", "sh")


def promote(project: Project, lesson: Lesson, pattern_id: str | None) -> str:
    words = [word[:12] for word in keywords(lesson.pattern, 3) if word.isascii()]
    id = pattern_id or "-".join(["no", *(words or [lesson.id])])
    is_command = lesson.language.lower() in _SHELLS
    teach(
        project,
        id=id,
        language="shell" if is_command else lesson.language.lower(),
        bad=lesson.bad,
        good=lesson.good,
        message=inert(f"{lesson.pattern.rstrip('.')}. {lesson.correction}"),
        command=is_command,
    )
    return id
