"""Finds a project's root. Standard library only, since the hook gate uses it."""

from __future__ import annotations

import os

STATE = ".immunize"
LOCAL = ".immunize/local"
IMMUNITIES = ".immunize/immunities"


def find_root(start: str | os.PathLike[str]) -> str:
    """The nearest folder at or above `start` with `.immunize` or `.git`; else `start` itself."""
    first = folder = os.path.realpath(start)
    while True:
        if os.path.lexists(os.path.join(folder, ".git")):
            return folder
        if os.path.isdir(os.path.join(folder, STATE)) and (folder == first or _may_own(folder)):
            return folder
        parent = os.path.dirname(folder)
        if parent == folder:
            return first
        folder = parent


def _may_own(folder: str) -> bool:
    # One failed command in the home or temporary folder must not claim every project below it.
    shared = (os.path.expanduser("~"), os.environ.get("TMPDIR", "/tmp"), "/tmp", os.sep)
    return folder not in map(os.path.realpath, shared)
