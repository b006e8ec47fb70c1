"""Finds guard errors that a task's edits keep from `check` without mending them.

An ignore comment, a "generated" header and a move into a vendored folder all do that.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from immunize_core import Finding, Source, decode_text
from immunize_task import documents
from immunize_task.record import Record
from immunize_task.worktree import Worktree

if TYPE_CHECKING:
    from immunize_core import Project

_MAX_BYTES = 2_000_000


def fingerprint(finding: Finding) -> str:
    return documents.digest([finding.pattern_id, finding.code])[7:23]


def settings_mark(project: Project) -> tuple[str, ...]:
    """Stands for the settings that narrow the guards, which need not come from a tracked file."""
    narrowing = [project.config.exclude, project.config.section("immunities")]
    return (documents.digest(repr(narrowing))[7:23],) if any(narrowing) else ()


def accepted(record: Record) -> list[str]:
    return [mark for entry in record.history if entry.actor == "user" for mark in entry.silenced]


def newly_silenced(
    project: Project, record: Record, tree: Worktree, reported: Iterable[Finding]
) -> list[Finding]:
    changed = tree.inside(record.plan.scope)
    marks = (row.rpartition(" ") for row in record.history[0].red)
    red = Counter(mark for path, _, mark in marks if path in changed)
    shown = {(finding.pattern_id, finding.path, finding.line) for finding in reported}
    now = _unfiltered(project, changed, tree.content)
    hidden = [
        finding
        for finding in now
        if (finding.level == "error" or fingerprint(finding) in red)
        and (finding.pattern_id, finding.path, finding.line) not in shown
    ]
    if not hidden:
        return []
    tolerated = Counter(map(fingerprint, _unfiltered(project, changed, tree.original))) - red
    tolerated.update(accepted(record))
    excess = Counter(map(fingerprint, hidden)) - tolerated
    return [
        finding
        for mark, count in excess.items()
        for finding in [f for f in hidden if fingerprint(f) == mark][-count:]
    ]


def _unfiltered(
    project: Project, names: Iterable[str], read: Callable[[str], bytes]
) -> list[Finding]:
    guards = [immunity.guard for immunity in project.immunities() if immunity.guard]
    if not guards:
        return []
    sources = [Source(n, _text(data)) for n in names if 0 < len(data := read(n)) <= _MAX_BYTES]
    return [finding for finding in project.scan(guards, sources) if not finding.silenced]


def _text(data: bytes) -> str:
    text = re.sub(r"\r\n?", "\n", decode_text(data))
    return re.sub(r"(?i)(immunize[ \t]*:[ \t]*)ignore", r"\1", text)
