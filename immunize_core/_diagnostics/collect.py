"""Keeps, in bounded memory, the parts of a long log that can explain a failure."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import IO, Any

from immunize_core._errors import ImmunizeError
from immunize_core._text import decode_text, encoding_of

GAP = "[... output left out ...]"

_WHOLE = 2_000_000
_CHUNK = 1 << 18
_HEAD, _TAIL = 8_000, 32_000
_WIDE, _NARROW = 6_000, 400
_BUDGET = 500_000
_PLACES = 20
_MOST_KEYS = 50_000
_WORDS = (
    *(b"error", b"exception", b"warning", b"panic", b"fatal", b"fail", b"not found", b"no such"),
    *(b"no module", b"not recog", b"unknown comm", b"unhandled", b"too many", b"cors", b"hook"),
    "●".encode(),
)
_HEADLINE = (
    rb"(Error|Exception|Warning|Rejection)(\W*:| \[)|panic|fatal error|error(\[E|.{0,12} TS\d)"
    rb"|DATA RACE|Unhandled|\xe2\x97\x8f|\[ERROR\] [A-Z\"]|react-hooks|externally-managed"
)
_VARYING = b"0123456789abcdef"


class LogCollector:
    """Feed it a log of any size and encoding, in pieces of any size.

    Up to `whole` bytes are kept as they are. Of more, it keeps the head, the tail and the
    surroundings of each distinct error-like line.
    """

    def __init__(self, whole: int = _WHOLE) -> None:
        self._whole = whole
        self._buffer = bytearray()
        self._excerpt: _Excerpt | None = None
        self._decoder: codecs.IncrementalDecoder | None = None

    def feed(self, data: bytes) -> None:
        for start in range(0, len(data), _CHUNK):
            self._buffer += data[start : start + _CHUNK]
            if len(self._buffer) > (_CHUNK if self._excerpt else self._whole):
                self._drain()

    def text(self) -> str:
        if self._excerpt is None:
            return decode_text(bytes(self._buffer))
        return self._drain().result().decode("utf-8-sig", "immunize-1252")

    def _drain(self) -> _Excerpt:
        data, self._buffer = bytes(self._buffer), bytearray()
        if self._excerpt is None:
            self._excerpt = _Excerpt()
            if not (encoding := encoding_of(data)).startswith("utf-8"):
                self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._excerpt.add(self._decoder.decode(data).encode() if self._decoder else data)
        return self._excerpt


class _Excerpt:
    """Works on UTF-8 bytes, which are searched faster and stay small whatever the script."""

    def __init__(self) -> None:
        self._window = b""
        self._scanned = 0  # Both offsets are into the window.
        self._copied = 0
        self._kept: list[bytes] = []
        self._seen: dict[bytes, set[int]] = {}
        self._spent = {True: 0, False: 0}

    def add(self, data: bytes) -> None:
        self._window += data
        if not self._kept:
            self._copy(0, _HEAD)
        self._scan(len(self._window) - _TAIL)
        drop = max(0, self._scanned - _WIDE)
        self._window = self._window[drop:]
        self._scanned -= drop
        self._copied -= drop

    def result(self) -> bytes:
        start = self._line_start(max(0, self._scanned - _WIDE))
        gap = f"\n{GAP}\n".encode() if start > self._copied else b""
        return b"".join([*self._kept, gap, self._window[max(start, self._copied) :]])

    def _scan(self, end: int) -> None:
        done = 0
        for hit in sorted(self._hits(end)):
            if hit >= done:
                done = self._consider(hit)
        self._scanned = max(self._scanned, end)

    def _hits(self, end: int) -> Iterator[int]:
        lowered = self._window.lower()
        for word in _WORDS:
            hit = lowered.find(word, self._scanned)
            while 0 <= hit < end:
                yield hit
                hit = lowered.find(word, hit + 40)

    def _consider(self, hit: int) -> int:
        """Keep the surroundings of a hit that is new; return where the next one may start."""
        window = self._window
        start = max(window.rfind(b"\n", max(0, hit - 24), hit) + 1, hit - 24)
        end = window.find(b"\n", hit, hit + 64)
        end = hit + 64 if end < 0 else end
        key = window[start:end].translate(None, _VARYING)
        places = self._seen.get(key)
        if places is None:
            if len(self._seen) >= _MOST_KEYS:
                self._seen.clear()
            places = self._seen[key] = set()
        if len(places) < _PLACES:
            # The same message from another file or function is another crash site.
            before = window[max(0, start - 300) : start].translate(None, _VARYING)[-100:]
            place = hash(before + window[end : end + 300].translate(None, _VARYING)[:100])
            if place not in places:
                self._keep(hit, bool(re.search(_HEADLINE, window[start:end])), not places)
                places.add(place)
        return end

    def _keep(self, hit: int, headline: bool, first: bool) -> None:
        """As the budget runs out, repeats go first, then the wide surroundings."""
        spent = self._spent[headline] / (_BUDGET if headline else _BUDGET // 5)
        if spent < (3 if first else 0.5):
            reach = _WIDE if headline and spent < 1 else _NARROW
            self._spent[headline] += self._copy(hit - reach, hit + reach)

    def _copy(self, start: int, end: int) -> int:
        start = self._line_start(max(0, start))
        newline = self._window.find(b"\n", end, end + _NARROW)
        end = min(end if newline < 0 else newline, len(self._window))
        if start > self._copied:
            self._kept.append(f"\n{GAP}\n".encode())
        piece = self._window[max(start, self._copied) : max(end, self._copied)]
        if piece:
            self._kept.append(piece)
        self._copied = max(end, self._copied)
        return len(piece)

    def _line_start(self, offset: int) -> int:
        newline = self._window.rfind(b"\n", max(0, offset - _NARROW), offset)
        return offset if newline < 0 else newline + 1


def excerpt(text: str, whole: int) -> str:
    """`text` itself if it is no longer than `whole`."""
    if len(text) <= whole:
        return text
    kept = _Excerpt()
    for start in range(0, len(text), _CHUNK):
        kept.add(text[start : start + _CHUNK].encode("utf-8", "replace"))
    return kept.result().decode("utf-8", "replace")


def read_log(stream: IO[bytes]) -> str:
    """Read a log to its end, as `LogCollector` keeps it."""
    collector = LogCollector()
    while data := stream.read(_CHUNK):
        collector.feed(data)
    return collector.text()


def read_capture_json(stream: IO[bytes]) -> dict[str, Any]:
    """Read one JSON object, keeping each long string as `LogCollector` would."""
    import json

    head = stream.read(_WHOLE)
    try:
        if len(head) < _WHOLE:
            data = json.loads(decode_text(head), strict=False)
        else:
            from immunize_core._diagnostics.long_json import shorten_strings

            data = json.loads("".join(shorten_strings(head, stream)))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ImmunizeError(f"the input is not valid JSON ({cause}); send one object") from None
    if not isinstance(data, dict):
        raise ImmunizeError('the input is not a JSON object; send {"stdout": ..., "stderr": ...}')
    return data
