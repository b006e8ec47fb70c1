"""The results of the `memory` commands, as lines for a person."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from immunize_memory._recall import inert

_PLACES = {
    "project": "commit .immunize/memory to share it",
    "local": "it stays in this checkout until `immunize memory accept`",
    "user": "it applies in all your projects",
}


def added(lesson: dict[str, Any], is_new: bool) -> Iterator[str]:
    if is_new:
        domains = ", ".join(lesson["domains"])
        yield f"Added {lesson['kind']} {lesson['id']} ({domains}): {_PLACES[lesson['scope']]}."
        return
    yield f"Already stored as {lesson['id']}: {inert(lesson['pattern'])}"
    yield "Counted as seen again. `memory update` changes it; --force adds yours beside it."


def table(lessons: list[dict[str, Any]], empty: str) -> Iterator[str]:
    width = max((len(lesson["id"]) for lesson in lessons), default=0)
    for x in lessons:
        columns = f"{x['id']:{width}}  {x['kind']}  {x['tier']:4}  {x['scope']:7}"
        yield f"{columns}  {inert(x['pattern'])}"
    if not lessons:
        yield empty


def fields(lesson: dict[str, Any]) -> Iterator[str]:
    for name, value in lesson.items():
        text = ", ".join(value) if isinstance(value, list) else str(value)
        if text and value is not None and name != "archived":
            first, *rest = text.split("\n")
            yield f"{name + ':':15}{inert(first)}"
            # The bar keeps a line of the lesson from starting a line of the output.
            yield from (f"{'|':>14} {' ' * (len(x) - len(x.lstrip()))}{inert(x)}" for x in rest)


def recorded(scan: dict[str, Any]) -> Iterator[str]:
    verdict = "passed" if scan["passed"] else "failed"
    yield f"Scan {scan['scan_result']}: score {scan['score']}, {verdict} (bar {scan['threshold']})."
    for found in scan["findings"]:
        yield inert(
            f"Guard {found['pattern_id']}: {found['path']}:{found['line']}: {found['message']}"
        )
    yield from (f"Seen again: {id}" for id in scan["matched"] + scan["reactivated"])
    yield from (f"Proposed: {id} (local until `immunize memory accept`)" for id in scan["added"])
    yield from (f"Not kept, as {x['reason']}: {inert(x['pattern'])}" for x in scan["rejected"])


def housekept(result: dict[str, Any]) -> Iterator[str]:
    verb = "Would archive" if result["dry_run"] else "Archived"
    for moved in result["archived"]:
        yield f"{verb} {moved['id']} ({moved['reason']}): {inert(moved['pattern'])}"
    if result["frozen"]:
        yield "Nothing is archived while frozen; `immunize memory unfreeze` ends that."
    elif not result["archived"]:
        yield "Nothing to archive."


def stats(data: dict[str, Any]) -> Iterator[str]:
    for name in ("antibodies", "strategies", "scopes", "domains"):
        counts = ", ".join(f"{count} {key}" for key, count in data[name].items())
        yield f"{name.capitalize() + ':':12}{counts or 'none'}"
    for domains, scores in data["scores"].items():
        recent = " ".join(str(scan["score"]) for scan in scores["recent"])
        yield f"Scans of {domains}: mean {scores['mean']}, bar {scores['threshold']}, last {recent}"
    if data["frozen"]:
        yield "Frozen: lessons do not age."
    if data["due_for_archive"]:
        yield f"`immunize memory housekeep` would archive {data['due_for_archive']}."
