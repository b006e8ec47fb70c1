"""Reads payloads that may hold anything, and the files that they point to."""

from __future__ import annotations

import os
import re
from typing import Any

Payload = dict[str, Any]

_HEAD, _TAIL = 1_000_000, 4_000_000


def text(source: object, *keys: str) -> str:
    """The first of these keys that holds a string which is not empty."""
    values = [source.get(key) for key in keys] if isinstance(source, dict) else []
    return next((value for value in values if value and isinstance(value, str)), "")


def table(source: Payload, key: str) -> Payload:
    """The object under a key, also where it comes as JSON inside a string."""
    value = source.get(key)
    if isinstance(value, str) and value.lstrip().startswith("{"):
        import json

        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}


def tables(source: Payload, key: str) -> list[Payload]:
    value = source.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def number(source: Payload, key: str) -> int | None:
    value = source.get(key)
    return value if type(value) is int else None


def absolute(cwd: str, *paths: str) -> tuple[str, ...]:
    return tuple(os.path.abspath(os.path.join(cwd, path)) for path in paths if path)


def cut_exit_code(pattern: str, output: str, default: int | None) -> tuple[str, int | None]:
    """Take a host's note of the exit code, which `pattern` finds near the end, off the output."""
    found = re.compile(pattern).search(output, max(0, len(output) - 200))
    return (output[: found.start()], int(found[1])) if found else (output, default)


def saved_output(path: str) -> str:
    """What a host saved of a long output: the whole, or both ends of a huge one."""
    from immunize_core import decode_text

    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            if os.path.getsize(path) <= _HEAD + _TAIL:
                return decode_text(file.read())
            head = file.read(_HEAD)
            file.seek(-_TAIL, os.SEEK_END)
            return decode_text(head + b"\n" + file.read())
    except OSError:
        return ""
