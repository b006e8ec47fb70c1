"""A pattern's fixtures, and the temporary projects that are built from them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from immunize_core._errors import ImmunizeError
from immunize_core._pattern import Pattern
from immunize_core._text import decode_text, unix_lines

Files = dict[str, bytes]
"""File contents by relative path, with forward slashes."""

_LITTER = {"__pycache__", ".pytest_cache", ".ruff_cache", ".git", ".DS_Store", "Thumbs.db"}
_MAX_BYTES = 20_000_000


def read_folder(folder: Path) -> Files:
    """Read all of a pattern folder but what tools leave behind."""
    files: Files = {}
    budget = _MAX_BYTES
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _LITTER)
        for path in [Path(parent, name) for name in sorted(set(names) - _LITTER)]:
            if path.is_file():
                budget -= path.stat().st_size
                if budget < 0:
                    raise ImmunizeError("the folder holds more than 20 MB; shrink its fixtures")
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


class Fixtures:
    """What `fixtures/` holds, sorted by role."""

    def __init__(self, pattern: Pattern, files: Files) -> None:
        self._save_as = pattern.proof.get("save_as")
        self._files = _under(files, "fixtures/")
        roles = {*self.named("repro"), *self.named("fix"), "fire", "quiet"}
        self.shared = {n: data for n, data in self._files.items() if n.split("/")[0] not in roles}

    def named(self, stem: str) -> list[str]:
        return [name for name in self._files if os.path.splitext(name)[0] == stem]

    def only(self, stem: str) -> tuple[str, bytes]:
        """Return the path under which the repro or the fix is saved, and its content."""
        names = self.named(stem)
        if len(names) != 1:
            found = f"found {', '.join(names)}; keep one" if names else "write it"
            raise ImmunizeError(f"exactly one fixtures/{stem}.<ext> is needed; {found}")
        return _inside(self._save_as or names[0]), self._files[names[0]]

    def cases(self, role: str) -> dict[str, Files]:
        """Map the label of each `fire` or `quiet` case, repro or fix first, to its own files."""
        stem = "repro" if role == "fire" else "fix"
        path, content = self.only(stem)
        cases = {f"fixtures/{self.named(stem)[0]}": {path: content}}
        for name, data in _under(self._files, f"{role}/").items():
            case, _, inner = name.partition("/")
            cases.setdefault(f"fixtures/{role}/{case}", {})[inner or case] = data
        return cases


@contextmanager
def temporary_project(files: Files) -> Iterator[Path]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="immunize-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        yield folder


def text_of(content: bytes) -> str:
    return unix_lines(decode_text(content))


def _under(files: Files, prefix: str) -> Files:
    return {name[len(prefix) :]: data for name, data in files.items() if name.startswith(prefix)}


def _inside(name: object) -> str:
    path = PureWindowsPath(str(name))  # Reads both kinds of separator.
    if not isinstance(name, str) or path.anchor or ".." in path.parts or not path.parts:
        raise ImmunizeError(f"proof.save_as: {name!r} must be a relative path without '..'")
    return path.as_posix()
