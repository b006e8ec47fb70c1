"""Errors that take one line and show no stack: the last reader, and the tests for quotation."""

from __future__ import annotations

import re
from typing import NamedTuple

from immunize_core._diagnostics.log import Log, Rank, indent

_CLUES = ("rror", "xception", "Rejection", "Warning")
_NAMED = (
    r"(?<![\w./-])((?:[a-z_]\w*\.)*(?:(?:[A-Z]\w*)?(?:Error|Exception)|UnhandledPromiseRejection))"
    r"(?: \[\w+\])?(?::(?: +|$)(.*)|$)"
)
# Hits of grep, diffs, lists, comments, numbered source, commit subjects and test titles.
_QUOTING = (
    r"\s*(?:[-+*>#✓✔✕✗✖×○↓●›|│$]|//|/\*|\d+\s*[|│\t]|\d+\) |\d+[:-](?!\d\d[:-])|=== |(?:not )?ok \d"
    r"|[0-9a-f]{7,40} |[^\s:]*\.[A-Za-z]\w{0,4}(?::\d+:|-\d+-|:(?! )|::)|[^\s:]+:\d+:(?![\d ])"
    r"|test |(?:PASS|FAIL|SKIP|XFAIL)(?:ED|PED)? |(?:raise|throw|assert|except|return|def|class) )"
)
_LEVEL = (
    r"(?<![\w./=-])(?:(ERROR|FATAL|CRITICAL|ERR!)|(WARNING|WARN))\b[\]:]*"
    r"|(?i:(?<![\w./-])(?:error|fatal|failed|failure|exception|aborted)(?: [^\s:]+){0,5} ?[:\]]"
    r"|level=(?:error|fatal)|^(?:could not|cannot|unable to|failed to) )|^\s*[×⨯] "
)
_STATUS = (
    r"(?i)\b(?:HTTP(?:/[\d.]+)?(?: error| status)?|status(?:[ _]?code)?|returned(?: error)?)"
    r"\W{1,3}(?:of )?[45]\d\d\b|\b429\W{1,3}Too Many"
)
# Browsers and React report these without an error's name or a level.
_CONSOLE = (
    r"Access to \w+ at .* blocked by CORS|Cross-Origin Request Blocked|Credentials flag is true"
    r"|Cannot use wildcard in Access-Control|React has detected a change in the order"
    r"|Cannot update a component .* while rendering|Too many re-renders\.|Rendered \w+ hooks than"
)
_CONSOLE_CLUES = ("CORS", "Cross-Origin", "Access-Control", "React", "render", "hooks")
_LEVEL_CLUES = ("err", "fatal", "critical", "warn", "fail", "exception", "abort", "could", "cannot", "unable", "×", "⨯")  # fmt: skip
_PYTHON_KINDS = (
    r".*\..*|(Attribute|Key|Value|Import|ModuleNotFound|Name|Runtime|Index|OS|FileNotFound|Unicode\w+"
    r"|ZeroDivision|JSONDecode|Recursion|Permission|Indentation)Error"
)


class Named(NamedTuple):
    lead: str
    kind: str
    message: str


def is_quoting(lead: str) -> bool:
    """Whether what follows `lead` on its line is only being quoted."""
    if not lead.strip():
        return False
    bare = re.sub(r"(?<=\w)'(?=\w)", "", lead)
    return bool(re.match(_QUOTING, lead)) or any(bare.count(quote) % 2 for quote in "\"'`")


def is_shrugged(lead: str) -> bool:
    """Whether a log line's start says that the program carries on."""
    words = r"(?i)\b(warn|warning|info|debug|note|hint|retrying|ignor\w+|falling back|handled)\b"
    return bool(lead.strip() and re.search(words, lead))


def named_error(line: str) -> Named | None:
    """Read `TypeError: message`, alone or after a logger's words."""
    if not any(clue in line for clue in _CLUES) or not (found := re.search(_NAMED, line)):
        return None
    lead = line[: found.start()]
    if lead.strip():
        introduced = re.search(
            r"(?:[:\]⨯|)-]|[A-Z]{4}|Uncaught|\d|error) +$|[A-Z]:[\w.]+:$", lead[-80:]
        )
        if is_quoting(lead) or found[2] is None or not (introduced or lead.count(" ") < 4):
            return None
    kind, message = found[1], found[2] or ""
    if kind == "Error" and (inner := re.match(_NAMED, message)) and inner[2]:
        kind, message = inner[1], inner[2]
    return Named(lead, kind, message)


def read(log: Log) -> None:
    for index, line in log.free():
        lowered = line.lower()
        if any(clue in line for clue in _CONSOLE_CLUES) and _read_console(log, index, line):
            continue
        if (named := named_error(line)) and named.message:
            rank = _rank(named.lead) if named.lead.strip() else "error"
            text = log.join(index, _end(log, index))
            language = _language(named.kind, named.message)
            log.add(index, index + 1, language, named.kind, named.message, rank=rank, text=text)
        elif any(clue in lowered for clue in _LEVEL_CLUES) and _read_logged(log, index, line):
            continue
        elif ("4" in line or "5" in line) and (
            "http" in lowered or "status" in lowered or "429" in line
        ):
            _read_status(log, index, line)


def _rank(lead: str) -> Rank:
    return "minor" if is_shrugged(lead) else "logged"


def _read_console(log: Log, index: int, line: str) -> bool:
    found = re.search(_CONSOLE, line)
    lead = line[: found.start()] if found else ""
    # Chromium's own log puts the message in quotes.
    if not found or (is_quoting(lead) and "CONSOLE" not in lead):
        return False
    log.add(index, index + 1, "javascript", "console.error", line[found.start() :])
    return True


def _read_logged(log: Log, index: int, line: str) -> bool:
    found = re.search(_LEVEL, line[:200])
    if not found or is_quoting(line[: found.start()]) or re.match(_QUOTING, line):
        if not (found and (line.startswith("× ") or line.startswith('{"error"'))):
            return False
    end = _end(log, index)
    is_level = found[1] or found[2] or found[0].lower() in ("error:", "fatal:", "error]")
    message = line[found.end() :].lstrip(" :-]") if is_level else line
    if line.endswith(":"):
        message += " " + log.join(index + 1, end).strip().partition("\n")[0]
    rank = "minor" if found[2] or "retrying" in line.lower() else _rank(line[: found.start()])
    kind = "warning" if found[2] else "error"
    log.add(index, index + 1, "", kind, message, rank=rank, text=log.join(index, end))
    return True


def _read_status(log: Log, index: int, line: str) -> None:
    found = re.search(_STATUS, line)
    if found and not is_quoting(line[: found.start()].removeprefix("< ")):
        log.add(index, index + 1, "", "http", line, rank="minor")


def _end(log: Log, start: int) -> int:
    """An error goes on over indented lines, and over a paragraph that it announces."""
    end = start + 1
    below = log.next_filled(end)
    announced = log[start].endswith(":") or log[below].lstrip().startswith("×")
    end = below if announced else end
    while end < start + 20 and log[end] and log.is_free(end):
        if not announced and indent(log[end]) <= indent(log[start]):
            break
        end += 1
    return end


def _language(kind: str, message: str) -> str:
    if kind in ("ReferenceError", "RangeError") or message.startswith("Cannot read prop"):
        return "javascript"
    return "python" if re.fullmatch(_PYTHON_KINDS, kind) else ""
