"""A command that a shell, make, env or a container runtime could not start."""

from __future__ import annotations

import re

from immunize_core._diagnostics.log import Log
from immunize_core._diagnostics.quoting import is_quoting
from immunize_core._failure import Frame

_NAME = r"['‘\"`]?(?P<name>[^\s:'‘’\"`]+)['’\"]?"
_WHERE = r"(?P<path>[^\s:]+): ?(?:(?:eval: )?(?:line )?(?P<line>\d{1,9}): )?"
_MISSING = [
    re.compile(form)
    for form in (
        rf"{_WHERE}command not found: {_NAME}$",
        rf"(?:{_WHERE})?(?:exec: |eval: )?{_NAME}: [Cc]ommand not found$",
        rf"{_WHERE}(?:exec: |eval: )?{_NAME}: not found$",
        rf"(?:\S*env|g?make(?:\[\d+\])?|xargs|nohup|timeout|sudo): (?:failed to run command )?"
        rf"(?:can't execute )?{_NAME}: No such file or directory$",
        rf"{_WHERE}(?:\S+: )?{_NAME}: bad interpreter: No such file",
        rf"{_WHERE}bad interpreter: {_NAME}: no such file",
        rf"fish: Unknown command:? {_NAME}",
        rf"{_NAME} is not recognized as an internal or external",
        rf"(?:\S+ ?: )?The term {_NAME} is not recognized",
        rf"Command {_NAME} not found",
        r"(?P<name>Python) was not found; run without arguments",
        rf".*exec: \\?{_NAME}: executable file not found",
    )
]


def read(log: Log) -> None:
    for index, line in log.free():
        if "found" in line or "o such" in line or "recognized" in line or "Unknown" in line:
            _read_line(log, index, line.strip())


def _read_line(log: Log, index: int, line: str) -> None:
    found = next(filter(None, (form.match(line) for form in _MISSING)), None)
    if not found or line[0] in "+#>" or (line[0] == "-" and not re.match(r"-\w*sh:", line)):
        return
    fields = found.groupdict()
    path = fields.get("path") or ""
    if path and line[len(path) + 1] != " " and is_quoting(line) and "not found: " not in line:
        return  # A hit of grep has no space after the file's name.
    in_script = fields.get("line") and not re.fullmatch(r"(.*/)?-?(ba|z|da|k|a)?sh", path)
    frames = [Frame(path, int(fields["line"]))] if in_script else []
    message = f"{found['name']}: command not found"
    log.add(
        index, index + 1, "shell", "command-not-found", message, frames, text=f"{line}\n{message}"
    )
