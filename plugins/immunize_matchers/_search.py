"""Searches with a pattern's regexes, and stops a repository's regex that never finishes."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from immunize_core import ImmunizeError, Pattern

_SECONDS = 1.0
_FEW_STEPS = 20_000_000
_CHILD = (
    "import json, re, sys; regex, texts, whole = json.load(sys.stdin); regex = re.compile(regex); "
    "find = regex.fullmatch if whole else regex.search; "
    "print(json.dumps([(m := find(t)) and m.span() for t in texts]))"
)

Span = tuple[int, int]


class RunawayRegexError(ImmunizeError):
    def __init__(self, pattern_id: str, regex: str) -> None:
        super().__init__(
            f"the regex {regex!r:.80} of pattern {pattern_id} was stopped after {_SECONDS:g} s; "
            "remove its nested or overlapping repeats"
        )
        self.pattern_id = pattern_id


def check_regex(regex: str, field: str) -> None:
    try:
        re.compile(regex)
    except (re.error, RecursionError, OverflowError) as error:
        raise ImmunizeError(f"{field}: not a valid regex ({error})") from None


def search(
    pattern: Pattern, regex: str, texts: Sequence[str], *, whole: bool = False
) -> list[Span | None]:
    """Where `regex` is found in each text; with `whole`, it must match all of the text."""
    if not pattern.in_repository or _is_quick(regex, texts):
        return _spans(regex, texts, whole)
    try:
        return (_under_timer if _has_timer() else _in_child)(regex, texts, whole)
    except TimeoutError:
        raise RunawayRegexError(pattern.id, regex) from None


def _spans(regex: str, texts: Sequence[str], whole: bool) -> list[Span | None]:
    find = re.compile(regex).fullmatch if whole else re.compile(regex).search
    return [found.span() if (found := find(text)) else None for text in texts]


def _is_quick(regex: str, texts: Sequence[str]) -> bool:
    """Whether even the worst backtracking is short. It errs towards no."""
    if re.search(r"\)[*+{]|\(\?[a-zA-Z]*x", regex):
        return False
    repeats, choices = sum(map(regex.count, "*+{")), sum(map(regex.count, "?|"))
    if repeats > 4 or choices > 24:
        return False
    return bool(sum(len(text) ** (repeats + 1) for text in texts) * 2**choices < _FEW_STEPS)


def _has_timer() -> bool:
    import signal
    import threading

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return False
    return signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL


def _under_timer(regex: str, texts: Sequence[str], whole: bool) -> list[Span | None]:
    """The timer counts CPU time, so a busy machine does not condemn a sound regex."""
    import signal

    def stop(*_: object) -> None:
        raise TimeoutError

    assert sys.platform != "win32"
    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS)
    try:
        return _spans(regex, texts, whole)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)


def _in_child(regex: str, texts: Sequence[str], whole: bool) -> list[Span | None]:
    """Nothing interrupts `re` off the main thread or on Windows, but a process can be ended."""
    import json
    import subprocess

    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _CHILD],
            input=json.dumps([regex, list(texts), whole]).encode(),
            capture_output=True,
            timeout=_SECONDS * 3,
            check=True,
        )
    except subprocess.SubprocessError:
        raise TimeoutError from None
    return [(span[0], span[1]) if span else None for span in json.loads(done.stdout)]
