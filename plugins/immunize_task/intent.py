"""An intent: what a task is for, what it may touch and how it is checked."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import attrs

from immunize_core import ImmunizeError
from immunize_task import documents, paths

CONTRACT = "assurance_kernel/task_intent/v1"
Risk = Literal["routine", "material", "critical"]
RISKS: tuple[Risk, ...] = ("routine", "material", "critical")

_ID = r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}"
_ID_RULE = "use 1 to 128 letters, digits or ._- and start with a letter or digit"


@attrs.frozen(kw_only=True)
class Verification:
    argv: tuple[str, ...]
    timeout_seconds: float = 600
    cwd: str = "."


@attrs.frozen(kw_only=True)
class Acceptance:
    id: str
    assertion: str
    verification: Verification


@attrs.frozen(kw_only=True)
class Intent:
    contract: str = CONTRACT
    task_id: str
    goal: str
    acceptance: tuple[Acceptance, ...]
    scope_hint: tuple[str, ...]
    risk: Risk
    revision: int
    owner: Literal["user"] = "user"

    @property
    def digest(self) -> str:
        return documents.digest(self)


def checked_id(task_id: str) -> str:
    if not re.fullmatch(_ID, task_id):
        raise ImmunizeError(f"{task_id!r:.80} is not a usable id: {_ID_RULE}")
    return task_id


def load_intent(root: Path, task_id: str) -> Intent:
    name = paths.intent_path(checked_id(task_id))
    if (root / name).resolve() != root.resolve() / name:
        raise ImmunizeError(f"{name} is reached through a symbolic link; use a plain file")
    if not (root / name).exists():
        raise ImmunizeError(f"{name} does not exist; write it with `immunize task new {task_id}`")
    return parse_intent(documents.read_json(root, name, limit=documents.MAX_BYTES), task_id)


def parse_intent(data: dict[str, Any], task_id: str) -> Intent:
    name = paths.intent_path(task_id)
    if data.get("contract", CONTRACT) != CONTRACT:
        raise ImmunizeError(
            f"{name}: contract: this immunize reads {CONTRACT}, not {data['contract']!r:.80}; "
            "correct it, or upgrade if it is newer"
        )
    words = {key: data[key] for key in ("risk", "owner") if isinstance(data.get(key), str)}
    data = {**data, **{key: word.strip().lower() for key, word in words.items()}}
    intent = documents.build(Intent, data, name)
    intent = attrs.evolve(intent, scope_hint=tuple(map(_normal, intent.scope_hint)))
    if faults := list(_faults(intent, task_id)):
        raise ImmunizeError(f"{name}: {'; '.join(faults)}")
    return attrs.evolve(intent, scope_hint=tuple(sorted(set(intent.scope_hint))))


def leaves_project(path: str) -> bool:
    return bool(re.match(r"[/~]|[A-Za-z]:", path)) or ".." in path.split("/") or "\0" in path


def _normal(entry: str) -> str:
    entry = entry.strip().replace("\\", "/")
    return entry if leaves_project(entry) else posixpath.normpath(entry)


def _faults(intent: Intent, task_id: str) -> Iterator[str]:
    if re.search("[\ud800-\udfff]", json.dumps(attrs.asdict(intent), ensure_ascii=False)):
        yield "it holds half of a surrogate pair, which is not valid text"
    if intent.task_id != task_id:
        yield f"task_id: must be {task_id!r}, as in the file's name"
    if not 0 < len(intent.goal.strip()) <= 2000:
        yield "goal: write 1 to 2,000 characters"
    if intent.revision < 1:
        yield "revision: must be 1 or more"
    if not intent.acceptance:
        yield "acceptance: give at least one check"
    if not intent.scope_hint:
        yield "scope_hint: name at least one file, folder or glob"
    for index, check in enumerate(intent.acceptance):
        if check.id.lower() in (other.id.lower() for other in intent.acceptance[:index]):
            yield f"acceptance[{index}].id: {check.id!r} is used twice"
        yield from (f"acceptance[{index}].{fault}" for fault in _check_faults(check))
    for index, entry in enumerate(intent.scope_hint):
        if fault := _scope_fault(entry, intent.scope_hint[:index]):
            yield f"scope_hint[{index}]: {entry!r:.80} {fault}"


def _check_faults(check: Acceptance) -> Iterator[str]:
    argv = check.verification.argv
    if not re.fullmatch(_ID, check.id):
        yield f"id: {_ID_RULE}"
    if not check.assertion.strip():
        yield "assertion: say what the check shows"
    if not argv or not argv[0].strip() or "\0" in "".join(argv):
        yield "verification.argv: give a program and its arguments, one a string"
    if not 0 < check.verification.timeout_seconds <= 3600:
        yield "verification.timeout_seconds: must be above 0 and at most 3600"
    if leaves_project(check.verification.cwd.replace("\\", "/")):
        yield "verification.cwd: must be a relative path inside the project"


def _scope_fault(entry: str, earlier: tuple[str, ...]) -> str:
    if leaves_project(entry):
        return "must be a relative path without `..`"
    if not entry.strip("*?./"):
        return "covers everything; name files or folders"
    if paths.is_locked(entry) or entry.split("/")[0].lower() == ".git":
        return "holds guards or records, which no task may change"
    if re.search(r"\{.*,.*\}", entry):
        return "uses braces; give each choice as an entry of its own"
    if any(other != entry and other.lower() == entry.lower() for other in earlier):
        return "differs from another entry only in letter case"
    return ""
