"""What learning keeps on this machine: a JSON file for each open failure and each draft."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from immunize_core import decode_text

if TYPE_CHECKING:
    from immunize_core import Project

FOLDER = ".immunize/local/learn"
OPEN, DRAFTS, UNTOLD = "open", "drafts", "untold"
_FORMAT = 1
_KEEP = {OPEN: 20, DRAFTS: 100, UNTOLD: 100}


class Shelf:
    def __init__(self, project: Project, name: str) -> None:
        self._project, self._name = project, name
        self._folder = project.root / FOLDER / name

    def read(self) -> dict[str, dict[str, Any]]:
        """A damaged file is dropped: it cost one observation. One from the future is left alone."""
        found = {}
        for path in sorted(self._folder.glob("*.json")):
            try:
                data = json.loads(decode_text(path.read_bytes()))
                version = data["format"]
            except FileNotFoundError:
                continue
            except (OSError, ValueError, TypeError, KeyError, RecursionError):
                self.discard(path.stem)
                continue
            if version == _FORMAT:
                found[path.stem] = data
            else:
                problem = f"has format {version!r:.20}, and this version reads {_FORMAT}"
                self._project.warn(f"{self._path(path.stem)} {problem}; upgrade immunize")
        return found

    def put(self, key: str, data: dict[str, Any]) -> None:
        self._project.local(f"learn/{self._name}")
        self._project.write(self._path(key), json.dumps({**data, "format": _FORMAT}))
        with suppress(FileNotFoundError):
            paths = sorted(self._folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
            for path in paths[: -_KEEP[self._name]]:
                self.delete(path.stem)

    def delete(self, key: str) -> None:
        self._project.delete(self._path(key))

    def discard(self, key: str) -> None:
        self._project.warn(f"{self._path(key)} was damaged, and has been dropped")
        self.delete(key)

    def _path(self, key: str) -> str:
        return f"{FOLDER}/{self._name}/{key}.json"
