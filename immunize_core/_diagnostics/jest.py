"""Jest's failure reports and console blocks, which often show no error's name."""

from __future__ import annotations

import re

from immunize_core._diagnostics.lines import named_error
from immunize_core._diagnostics.log import Log, indent
from immunize_core._diagnostics.stacks import frames_of, own_text

_HEADING = re.compile(r"\s*(?:● (?!Console$).*|(console\.(?:error|warn)))$")


def read(log: Log) -> None:
    for index, line in log.free():
        if found := _HEADING.match(line):
            end = log.end_of_indent(index + 1, indent(line))
            _read_block(log, index, end, found[1] or "Error")


def _read_block(log: Log, start: int, end: int, kind: str) -> None:
    first = log.next_filled(start + 1)
    lines = [log[index] for index in range(first, end) if log.is_free(index)]
    if not any(lines):
        return
    message = lines[0].strip()
    if message.startswith(("expect(", "assert")):
        kind = "AssertionError"
    else:
        depth = indent(lines[0])
        named = (named_error(line) for line in lines if indent(line) <= depth)
        kind, message = next(
            ((found.kind, found.message) for found in named if found), (kind, message)
        )
    log.add(start, end, "javascript", kind, message, frames_of(lines), text=own_text(lines))
