"""Finds, among a guard's findings, the ones that a failure came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import attrs

from immunize_core._failure import Diagnostic, Frame
from immunize_core._findings import Finding


def project_frames(diagnostic: Diagnostic, locate: Callable[[str], str | None]) -> list[Frame]:
    """The frames that lie in the project, innermost first, with paths from its root."""
    frames = list(dict.fromkeys(diagnostic.frames))[:60]
    paths = {printed: locate(printed) for printed in {frame.path for frame in frames}}
    return [attrs.evolve(f, path=path) for f in frames if (path := paths[f.path])]


def crashed(diagnostic: Diagnostic, findings: Sequence[Finding]) -> list[Finding]:
    """`diagnostic` has project frames only."""
    for frame in diagnostic.frames:
        here = [finding for finding in findings if finding.path == frame.path]
        on_the_line = [finding for finding in here if finding.line == frame.line]
        if hits := on_the_line or [f for f in here if frame.line in f.crash_lines]:
            return _named(diagnostic, hits) or hits
    return _nearby(diagnostic, [finding for finding in findings if finding.level == "error"])


def _nearby(diagnostic: Diagnostic, certain: Sequence[Finding]) -> list[Finding]:
    """Code that fails whenever it runs is the cause even if it shows a few lines later."""
    for frame in diagnostic.frames[:3]:
        scope = frame.function.rpartition(".")[2]
        earlier = [
            finding
            for finding in certain
            if finding.path == frame.path
            and finding.scope.rpartition(".")[2] == ("" if scope == "<module>" else scope)
            and finding.line <= frame.line
        ]
        if earlier:
            return (_named(diagnostic, earlier) or earlier)[-1:]
    paths = {frame.path for frame in diagnostic.frames}
    quoting = [f for f in certain if (not paths or f.path in paths) and _quotes(diagnostic, f)]
    named = _named(diagnostic, certain)
    return quoting or (named if len(named) == 1 else [])


def _quotes(diagnostic: Diagnostic, finding: Finding) -> bool:
    """Whether the error repeats the string that is the finding, as one with no line often does."""
    string = re.fullmatch(r"""["'`]((?:\.\.?/)*)(.+)["'`]""", finding.code)
    if string is None:
        return False
    before = "/" if string[1] else r"""[\s'"]"""  # A relative path is printed resolved.
    message = diagnostic.message.replace("\\", "/")
    return bool(re.search(rf"""{before}{re.escape(string[2])}(?![^\s'";])""", message))


def _named(diagnostic: Diagnostic, findings: Sequence[Finding]) -> list[Finding]:
    """The findings whose code holds the last name that the error quotes."""
    quoted = re.findall(r"""['"`]([\w./-]+)['"`]""", diagnostic.message)
    if not quoted:
        return []
    name = rf"(?<!\w){re.escape(quoted[-1].rpartition('.')[2] or quoted[-1])}(?!\w)"
    return [finding for finding in findings if re.search(name, finding.code)]
