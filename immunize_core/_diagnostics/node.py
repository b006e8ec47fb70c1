"""Errors with a V8 stack, as Node, browsers, Vitest, Mocha and node:test print them."""

from __future__ import annotations

import re

from immunize_core._diagnostics.collect import GAP
from immunize_core._diagnostics.lines import Named, is_quoting, is_shrugged, named_error
from immunize_core._diagnostics.log import Log, Rank, indent
from immunize_core._diagnostics.stacks import frame_at, frame_of, frames_of, is_code, own_text
from immunize_core._failure import Frame

_WARNING = re.compile(r"\(node:\d+\) (?:\[\w+\] )?(\w*Warning): (.*)")
_REJECTION = re.compile(r"(?i)unhandled[ _]?(?:promise ?)?rejection")
_BOUNDARY = ("⎯", "FAIL ", "✖", "✔", "✓", "ℹ", "Node.js v", "stdout |", "stderr |", GAP)
_LONGEST_MESSAGE = 60


def read(log: Log) -> None:
    for index, line in log.free():
        if (named := named_error(line)) and (end := _stack_end(log, index)):
            _read_error(log, index, end, named)
        elif found := _WARNING.match(line):
            rank: Rank = "error" if _REJECTION.match(found[1]) else "minor"
            log.add(index, index + 1, "javascript", found[1], found[2], rank=rank)
        elif line.lstrip().startswith("→ ") and log[index - 1].lstrip().startswith(("×", "❯")):
            log.add(index, index + 1, "javascript", "", line.lstrip()[2:], rank="echo")
        elif frame_of(line) and (end := _stack_end(log, index - 1)):
            _read_nameless(log, index, end)


def add_rejection(log: Log, index: int, report: str, frames: list[Frame]) -> None:
    """That nobody handled an error is a mistake of its own, beside the error."""
    kind, message = "UnhandledRejection", "Unhandled promise rejection"
    log.add(index, index, "javascript", kind, message, frames, text=f"{message}\n{report}")


def _stack_end(log: Log, headline: int) -> int:
    """Where the error at `headline` ends; 0 if no stack follows it."""
    index = headline + 1
    while not frame_of(log[index]):
        line = log[index].lstrip()
        if not log.is_free(index) or index > headline + _LONGEST_MESSAGE:
            return 0
        if line.startswith(_BOUNDARY) or _starts_another(log, headline, index):
            return 0
        index += 1
    end = index
    while index < len(log) and index - end < 2 and log.is_free(index):
        if frame_of(log[index]) or is_code(log[index]) or "lines matching cause" in log[index]:
            end = index + 1
        elif log[index]:
            break
        index += 1
    return _properties_end(log, headline, end) if log[end - 1].endswith("{") else end


def _starts_another(log: Log, headline: int, index: int) -> bool:
    line = log[index]
    return bool(named_error(line)) and "Assertion" not in log[headline]


def _properties_end(log: Log, headline: int, end: int) -> int:
    """Node prints an error's own properties after it. A cause among them is read by itself."""
    while log.is_free(end) and indent(log[end]) > indent(log[headline]):
        if log[end].lstrip().startswith(("[cause]", "[errors]", "cause: ")):
            break
        end += 1
    return end


def _read_error(log: Log, headline: int, end: int, named: Named) -> None:
    lines = log.lines[headline:end]
    frames = frames_of(lines)
    start, thrown = _throw_site(log, headline)
    if thrown:
        same = [at for at, f in enumerate(frames) if (f.path, f.line) == (thrown.path, thrown.line)]
        if same:
            frames[same[0]] = Frame(thrown.path, thrown.line, frames[same[0]].function, thrown.code)
        elif thrown.path[:1] != "<":
            frames.insert(0, thrown)
    banner = named.lead or log[log.next_filled(headline - 1, -1)]
    if _REJECTION.search(banner) and (named.lead or banner.startswith("⎯")):
        add_rejection(log, headline, banner, frames)
        lines[0] = lines[0][len(named.lead) :]
    if not any(frame.code or _is_user(frame) for frame in frames):
        frames = _named_in_message(named.message) + frames
    rank: Rank = "crash" if thrown else "logged" if named.lead.strip() else "error"
    if not thrown and is_shrugged(named.lead) and not _REJECTION.search(named.lead):
        rank = "minor"
    message = named.message or log[log.next_filled(headline + 1)]
    text = own_text(log.lines[start:headline] + lines)
    log.add(start, end, "javascript", named.kind, message, frames, rank=rank, text=text)


def _is_user(frame: Frame) -> bool:
    return (
        bool(frame.line) and not frame.path.startswith("node:") and "node_modules" not in frame.path
    )


def _named_in_message(message: str) -> list[Frame]:
    """The loader and Babel name the file at fault only in their messages."""
    if found := re.search(r" imported from (.+)$", message):
        return [Frame(found[1].strip("'"))]
    if found := re.match(r"(\S+\.\w+): .*\((\d{1,9}):\d+\)$", message):
        return [Frame(found[1], int(found[2]))]
    return []


def _throw_site(log: Log, headline: int) -> tuple[int, Frame | None]:
    """Above an uncaught error, Node prints `path:line`, that line, and carets."""
    carets = log.next_filled(headline - 1, -1)
    if log[carets].strip(" ^\t") or not re.fullmatch(r"\s*\S.*:\d{1,9}", log[carets - 2]):
        return headline, None
    return carets - 2, frame_at(log[carets - 2].strip(), code=log[carets - 1].strip())


def _read_nameless(log: Log, first: int, end: int) -> None:
    """A stack under a plain message, as React and Vite print them."""
    above = first - 1
    if not log[above] or not log.is_free(above) or is_quoting(log[above][: indent(log[above]) + 2]):
        log.take(first, end)
        return
    lines = log.lines[above:end]
    log.add(
        above,
        end,
        "javascript",
        "",
        lines[0],
        frames_of(lines),
        text=own_text(lines),
        rank="logged",
    )
