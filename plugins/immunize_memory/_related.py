"""The table of related words, which tests/benchmarks/related_words.py derives from a model.

The file is a version line, a line of sorted stems, a byte for each stem with the length of its
row, and the rows. A row holds one UTF-16 character for each partner: three times its number, plus
how close the two are. A pair stands in one row only, since searching for a character finds it from
the other side in microseconds, and that halves the file.
"""

from __future__ import annotations

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from immunize_core import ImmunizeError

PATH = os.path.join(os.path.dirname(__file__), "data", "related.bin")
HEADER = b"immunize related words 1"
LEVELS = 3


class Table:
    def __init__(self, content: bytes) -> None:
        header, stems, rest = content.split(b"\n", 2)
        self._stems = stems.decode("ascii").split()
        self._starts = [0, *accumulate(rest[: len(self._stems)])]
        self._rows = rest[len(self._stems) :].decode("utf-16-le")
        if header != HEADER or len(self._rows) != self._starts[-1]:
            raise ValueError

    def __contains__(self, term: str) -> bool:
        number = bisect_left(self._stems, term)
        return self._stems[number : number + 1] == [term]

    def partners(self, term: str) -> Iterator[tuple[str, int]]:
        """Each related stem, and its level: 0 is the loosest."""
        if term not in self:
            return
        number = bisect_left(self._stems, term)
        for mark in self._rows[self._starts[number] : self._starts[number + 1]]:
            yield self._stems[ord(mark) // LEVELS], ord(mark) % LEVELS
        for level in range(LEVELS):
            mark, place = chr(number * LEVELS + level), -1
            while (place := self._rows.find(mark, place + 1)) >= 0:
                yield self._stems[bisect_right(self._starts, place) - 1], level


@cache
def load_table() -> Table:
    try:
        with open(PATH, "rb") as file:
            return Table(file.read())
    except (OSError, ValueError):
        raise ImmunizeError(f"{PATH} is missing or damaged; reinstall immunize") from None
