"""Follows commands from red to green. A failure stays open until its command passes."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from immunize_core import Failure, Frame, Project, redact
from immunize_learn._clues import Clue, read_clue
from immunize_learn._groups import Error, as_error, fingerprint, mark_fixed, silent_error
from immunize_learn._shell import Step, repeats, steps
from immunize_learn._state import OPEN, Shelf

if TYPE_CHECKING:
    from immunize_learn._draft import Draft

Entry = dict[str, Any]

CLOSE_COMMANDS, CLOSE_SECONDS = 6, 900
"""How closely a variant of a command has to follow it."""
_PATIENCE = {True: 60, False: 12}
"""For how many commands a failure stays open, by whether it named a file of the project."""
_MAX_SECONDS = 3 * 24 * 3600
_MAX_CLUES, _MAX_FILES, _MAX_SOURCE, _MAX_SEARCHED = 12, 4, 400_000, 3000
_DAMAGE = (KeyError, TypeError, AttributeError, IndexError, ValueError)


def follow(project: Project, failure: Failure, *, failed: bool | None) -> list[Draft]:
    """`failed` is None for a command that neither passed nor failed, such as an empty search."""
    found = _went_green(project, failure) if failed is False else []
    _grow_older(project, failure)
    if failed:
        _went_red(project, failure)
    return found


def _went_red(project: Project, failure: Failure) -> None:
    ran = _steps(project, failure)
    if not ran:
        return
    cwd = str(project.root / ran[-1].folder)
    errors = [(as_error(project, e, cwd), e) for e in failure.diagnostics[:_MAX_CLUES]]
    command = redact(failure.command or "")
    listed = [error for error, _ in errors] or [silent_error(failure.exit_code)]
    sites = {
        fingerprint(error, command): _site(project, error, clue, found.text, cwd)
        for error, found in errors
        if (clue := read_clue(found))
    }
    entry = {
        "steps": ran,
        "output": _excerpt(failure.text),
        "errors": listed[:3],
        "groups": [fingerprint(error, command) for error in listed],
        "files": sorted({frame["path"] for error in listed for frame in error["frames"]}),
        "sites": sites,
    }
    _open(project, ran[-1], entry)


def _went_green(project: Project, failure: Failure) -> list[Draft]:
    """Close what this run shows to be fixed, and return the new drafts that pass the gate."""
    shelf, ran = Shelf(project, OPEN), _steps(project, failure)
    if not (ran and shelf.read()):
        return []
    masked = "||" in (failure.command or "")
    found: list[Draft] = []
    with project.lock():
        for key, entry in shelf.read().items():
            try:
                found += _settle(project, key, entry, ran, masked)
            except _DAMAGE:
                shelf.discard(key)
    return found


def _grow_older(project: Project, failure: Failure) -> None:
    """While a failure is open every command wakes us, so none stays open for long."""
    shelf = Shelf(project, OPEN)
    if not shelf.read():
        return
    with project.lock():
        for key, entry in shelf.read().items():
            try:
                late = time.time() - entry["time"] > _MAX_SECONDS
                if late or entry["age"] >= _PATIENCE[bool(entry["files"] or entry["sites"])]:
                    shelf.delete(key)
                else:
                    installed = entry["installed"] or _installs(failure.command or "")
                    shelf.put(key, entry | {"age": entry["age"] + 1, "installed": installed})
            except _DAMAGE:
                shelf.discard(key)


def _installs(command: str) -> bool:
    return bool(
        re.search(r"\s(?:install|i|sync|add|ci|venv)(?:\s|$)|activate\b|chmod |ln -s", command)
    )


def _steps(project: Project, failure: Failure) -> list[Step]:
    return steps(redact(failure.command or ""), failure.cwd, project.root)


def _open(project: Project, step: Step, entry: Entry) -> None:
    """An earlier error of the same command may have been fixed already, so its site is kept."""
    shelf = Shelf(project, OPEN)
    key = hashlib.sha256(ascii([step.folder, step.argv[0], step.plain]).encode()).hexdigest()[:16]
    with project.lock():
        earlier = shelf.read().get(key, {})
        try:
            sites = list((earlier.get("sites", {}) | entry["sites"]).items())[-_MAX_CLUES:]
            groups = list(dict.fromkeys(earlier.get("groups", []) + entry["groups"]))[-100:]
        except _DAMAGE:
            sites, groups = entry["sites"].items(), entry["groups"]
        fresh = {"time": time.time(), "age": 0, "installed": False}
        shelf.put(key, entry | fresh | {"sites": dict(sites), "groups": groups})


def _settle(project: Project, key: str, entry: Entry, ran: list[Step], masked: bool) -> list[Draft]:
    failed = [Step(*step) for step in entry["steps"]]
    repeated = any(repeats(step, failed[-1], entry["files"]) for step in ran)
    close = entry["age"] < CLOSE_COMMANDS and time.time() - entry["time"] < CLOSE_SECONDS
    found: list[Draft] = []
    if close and not masked and failed[-1] not in ran:
        from immunize_learn._from_commands import command_drafts

        found += command_drafts(project, entry, failed, ran)
    if not (found or repeated):
        return []
    if repeated and entry["sites"]:
        from immunize_learn._from_code import code_drafts

        found += code_drafts(project, entry["sites"])
    from immunize_learn._drafts import keep

    kept = [stored for draft in found if (stored := keep(project, draft))]
    mark_fixed(project, entry["groups"])
    Shelf(project, OPEN).delete(key)
    return [draft for draft in kept if not draft.refused]


def _site(project: Project, error: Error, clue: Clue, text: str, cwd: str | None) -> Entry:
    from immunize_learn._syntax import scrub

    sources = {}
    for path, line, source in islice(_suspects(project, error, clue, text, cwd), _MAX_FILES):
        if kept := scrub(source, path):
            sources[path] = {"line": line, "text": kept}
    said = redact(clue.said)
    return {
        "error": error,
        "clue": clue._replace(said=said),
        "sources": sources if said == clue.said else {},
    }


def _suspects(
    project: Project, error: Error, clue: Clue, text: str, cwd: str | None
) -> Iterator[tuple[str, int, str]]:
    """The files that hold the missing name: those that the error names or, failing that, any."""
    suffix = r"\.py" if clue.python else r"\.[cm]?[jt]sx?"
    named = {frame["path"]: frame["line"] for frame in reversed(error["frames"])}
    for word in re.findall(rf"[^\s'\"()]{{1,300}}{suffix}\b", text[:5000])[:20]:
        named.setdefault(project.locate(Frame(word), cwd) or "", 0)
    holds = re.compile(rf"(?<![\w$]){re.escape(clue.word)}(?![\w$])").search
    found = False
    for everywhere in (False, True):
        paths = project.facts.files()[:_MAX_SEARCHED] if everywhere else named
        for path in (path for path in paths if re.search(f"{suffix}$", path)):
            source = project.facts.read_text(path) or ""
            if len(source) < _MAX_SOURCE and holds(source):
                found = True
                yield path, named.get(path, 0), source
        if found:
            return


def _excerpt(text: str) -> str:
    if len(text) <= 12_000:
        return redact(text)
    return f"{redact(text[:8000])[:4000]}\n{redact(text[-8000:])[-4000:]}"
