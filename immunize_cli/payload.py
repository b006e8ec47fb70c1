"""Capture JSON. It needs only `stdout` or `stderr`, and unknown keys are ignored."""

from __future__ import annotations

from typing import Any

from immunize_core import Failure, ImmunizeError

_TEXTS = ("stdout", "stderr", "command", "cwd", "source", "session_id")


def failure_from(payload: object) -> Failure:
    if not isinstance(payload, dict):
        raise ImmunizeError('capture JSON must be an object, such as {"stderr": "..."}')
    given = {key.strip().lower(): value for key, value in payload.items() if value is not None}
    if "stdout" not in given and "stderr" not in given:
        raise ImmunizeError(
            'capture JSON needs "stdout" or "stderr"; for plain text use --stdin-plain'
        )
    texts = {key: given[key] for key in _TEXTS if key in given}
    for key, value in texts.items():
        if not isinstance(value, str):
            raise ImmunizeError(f'"{key}" in capture JSON must be a string, not {value!r:.40}')
    return Failure(**texts, exit_code=_exit_code(given.get("exit_code")))


def _exit_code(value: Any) -> int | None:
    try:
        return None if value is None else int(value)
    except (ValueError, TypeError, OverflowError):
        raise ImmunizeError(
            f'"exit_code" in capture JSON must be an integer, not {value!r:.40}'
        ) from None
