"""Reads the workflow's preferences out of instruction files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from immunize_core import decode_text, redact
from immunize_task.documents import line

_PROJECT_FILES = ("AGENTS.md", "CLAUDE.md")
_USER_FILES = (".claude/CLAUDE.md", ".pi/agent/AGENTS.md", ".codex/AGENTS.md")
_HEADING = r"(immune.brain|immunize)\s+preferences\W*"
# Name: its label in a file, the values allowed, those in words, and the default.
_KNOWN = {
    "carrier": (r"initiative carrier( default)?", r"local|github", "local or github", None),
    "language": (r"reply language", r"[^\W\d][\w ()-]{0,39}", "a language's name", None),
    "subagents": (r"advisory subagents", r"allowed|solo", "allowed or solo", "allowed"),
}


@attrs.frozen
class Preference:
    value: str | None
    """None: ask the user."""
    source: str
    problem: str = ""


def read_preferences(root: Path, given: Mapping[str, str | None]) -> dict[str, Preference]:
    """The current message wins, then the project's files, then the user's."""
    stated = [("message", name, value) for name, value in given.items() if value]
    files = [(name, root / name) for name in _PROJECT_FILES]
    files += [(f"~/{name}", Path.home() / name) for name in _USER_FILES]
    for source, path in files:
        stated += [(source, name, value) for name, value in _statements(path)]
    return {name: _choose(name, [(s, v) for s, n, v in stated if n == name]) for name in _KNOWN}


def _choose(name: str, stated: list[tuple[str, str]]) -> Preference:
    _, allowed, words, default = _KNOWN[name]
    if not stated:
        return Preference(default, "default" if default else "unset")
    source, value = stated[0]
    if len({text.lower() for origin, text in stated if origin == source}) > 1:
        return Preference(None, source, "it is stated twice, differently; keep one")
    if not re.fullmatch(allowed, value, re.IGNORECASE):
        return Preference(None, source, f"{line(redact(value))!r:.60} is not {words}")
    return Preference(value if name == "language" else value.lower(), source)


def _statements(path: Path) -> Iterator[tuple[str, str]]:
    try:
        text = decode_text(path.read_bytes())
    except OSError:
        return
    text = re.sub(r"(?ms)<!--.*?-->|^[ \t]*(```|~~~).*?^[ \t]*\1", "", text)
    depth = 0
    for row in (" ".join(re.sub(r"[`*]", "", row).split()) for row in text.splitlines()):
        if heading := re.match(r"(#+) ?(.*)", row):
            if re.fullmatch(_HEADING, heading[2], re.IGNORECASE):
                depth = len(heading[1])
            elif len(heading[1]) <= depth:
                depth = 0
        for name, (label, *_) in _KNOWN.items() if depth else ():
            if found := re.fullmatch(rf"(?i)(?:[-+] ?|\d+\. )?{label} ?[:=] ?(?P<v>.*)", row):
                yield name, found["v"].strip(" .\"'")
