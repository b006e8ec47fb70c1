"""Where a task's files live, and which paths a scope covers."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

PLANS = "docs/plans"
AUDITS = ".immunize/audit"
LOCAL = ".immunize/local/task"
ACTIVE = f"{LOCAL}/active.json"
VERDICT = f"{LOCAL}/verdict.json"

GUARDS = (".immunize/config.toml", ".immunize/immunities", ".immunize/patterns_local")
# No scope reaches these: they decide what QA finds, or record what it found.
_LOCKED = (".immunize", "tests/immunized")
# Written around a task and not by it, so neither evidence nor a change outside the scope.
_RECORDS = (
    f"{PLANS}/*.intent.json",
    f"{PLANS}/*.initiative.json",
    f"{PLANS}/*.published.json",
    AUDITS,
    ".immunize/.gitignore",
    ".immunize/local",
    ".immunize/memory",
    ".immunize/state.db*",
)
_PROSE = (f"{PLANS}/*.md", "docs/specs/*.md", "docs/initiatives/*.md")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def intent_path(task_id: str) -> str:
    return f"{PLANS}/{task_id}.intent.json"


def covers(globs: Iterable[str], path: str) -> bool:
    """Whether `path` is, or lies below, one of these files, folders or globs."""
    return not path.startswith("../") and bool(_compile(tuple(globs)).fullmatch(path))


def is_locked(path: str) -> bool:
    return covers(_LOCKED, path.lower())


def is_record(path: str) -> bool:
    return covers(_RECORDS, path)


def is_planning(path: str) -> bool:
    """Whether a planner may write `path` whatever the scope is."""
    return (is_record(path) and not is_locked(path)) or covers(_PROSE, path)


def in_scope(scope: Iterable[str], path: str) -> bool:
    return covers(scope, path) and not is_locked(path) and not is_record(path)


@cache
def _compile(globs: tuple[str, ...]) -> re.Pattern[str]:
    # Brackets stay literal: web frameworks name folders `[id]`.
    parts = (re.split(r"(\*\*/|\*\*|\*|\?)", glob.rstrip("/")) for glob in globs)
    choices = ("".join(_WILDCARDS.get(part) or re.escape(part) for part in p) for p in parts)
    return re.compile(f"(?:{'|'.join(choices) or '(?!)'})(?:/.*)?", re.DOTALL)
