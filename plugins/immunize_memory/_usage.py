"""Counts, dates and outcomes. They are local history, and never reach a tracked file."""

from __future__ import annotations

import time
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from immunize_core import ImmunizeError

if TYPE_CHECKING:
    from immunize_core import Project

DAY = 86_400
_FORMAT = 1
# History is bounded by kind, so each kind holds one snapshot. Several keep a snapshot small.
_SHARDS = 16
_FREEZES = "lesson-freezes"


class Usage(NamedTuple):
    first_seen: float
    last_seen: float
    seen_count: int = 1
    effectiveness: float = 0.5
    failures: int = 0
    """How often work failed although this strategy was supplied."""

    def seen(self) -> Usage:
        return self._replace(seen_count=self.seen_count + 1, last_seen=time.time())

    def moved_to(self, target: float, rate: float) -> Usage:
        moved = (1 - rate) * self.effectiveness + rate * target
        return self._replace(effectiveness=round(moved, 4))

    def after(self, success: bool, rate: float) -> Usage:
        if success:
            return self.seen().moved_to(1, rate)
        return self._replace(failures=self.failures + 1).moved_to(0, rate)


def day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(max(0, moment)))


class Ledger:
    """Reads each snapshot once. To write, make it and use it under the project's lock."""

    def __init__(self, project: Project, *, writable: bool) -> None:
        self._writable = writable
        self._history = project.history
        self._shards: dict[str, dict[str, Usage]] = {}

    def get(self, id: str) -> Usage | None:
        return self._shard(_kind(id)).get(id)

    def put(self, changes: Mapping[str, Usage | None]) -> None:
        """None forgets a lesson."""
        changes = {id: usage for id, usage in changes.items() if usage != self.get(id)}
        for id, usage in changes.items():
            shard = self._shard(_kind(id))
            if usage is None:
                del shard[id]
            else:
                shard[id] = usage
        for kind in sorted(set(map(_kind, changes))):
            self._save(kind, [[id, *usage] for id, usage in self._shards[kind].items()])

    @cached_property
    def _freezes(self) -> list[list[float]]:
        """Start and end of each frozen spell; one that lasts has no end."""
        return self._load(_FREEZES)

    @property
    def frozen(self) -> bool:
        return bool(self._freezes) and len(self._freezes[-1]) == 1

    def set_frozen(self, frozen: bool) -> None:
        if frozen != self.frozen:
            spell = [] if frozen else self._freezes.pop()
            self._freezes.append([*spell, time.time()])
            self._save(_FREEZES, self._freezes[-1000:])

    def age(self, since: float) -> float:
        """Days since then, without those that were frozen since then."""
        now = time.time()
        spells = ((spell[0], spell[1] if spell[1:] else now) for spell in self._freezes)
        paused = sum(max(0, end - max(start, since)) for start, end in spells)
        return max(0, now - since - paused) / DAY

    def _shard(self, kind: str) -> dict[str, Usage]:
        if kind not in self._shards:
            self._shards[kind] = {id: Usage(*usage) for id, *usage in self._load(kind)}
        return self._shards[kind]

    def _load(self, kind: str) -> list[Any]:
        for record in self._history.read(kind, limit=1):
            if (version := record.data.get("format")) != _FORMAT:
                raise ImmunizeError(
                    f"the history of lessons has format {version!a:.20} and this immunize reads "
                    f"{_FORMAT}; upgrade immunize"
                )
            return list(record.data["rows"])
        return []

    def _save(self, kind: str, rows: list[Any]) -> None:
        if self._writable:
            self._history.append(kind, "snapshot", {"format": _FORMAT, "rows": rows}, keep=1)


def _kind(id: str) -> str:
    return f"lesson-usage-{zlib.crc32(id.encode()) % _SHARDS}"
