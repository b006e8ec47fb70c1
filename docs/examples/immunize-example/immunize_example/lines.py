"""A store: history as one file of JSON lines, which `grep` and `jq` can read."""

import json
import os
from pathlib import Path

from filelock import FileLock

from immunize_core import Record


class LinesStore:
    name = "lines"
    api_version = 1

    def open(self, folder: Path) -> str | None:
        self._path = folder / "local" / "history.v1.jsonl"
        self._lock = FileLock(f"{self._path}.lock")
        with self._lock:
            try:
                self._load()
            except (ValueError, TypeError):
                aside = self._path.rename(f"{self._path}.damaged-{os.urandom(4).hex()}")
                return f"{self._path} was damaged; it is now {aside}"
        return None

    def append(self, record: Record) -> None:
        with self._lock:
            self._save([*self._load(), record])

    def read(self, kind: str, key: str | None = None, limit: int | None = None) -> list[Record]:
        found = [r for r in self._load() if r.kind == kind and key in (None, r.key)]
        return found if limit is None else found[max(len(found) - limit, 0) :]

    def prune(self, kind: str, keep: int, key: str | None = None) -> None:
        with self._lock:
            records = self._load()
            own = [n for n, r in enumerate(records) if r.kind == kind and key in (None, r.key)]
            if old := set(own[::-1][keep:]):
                self._save([r for n, r in enumerate(records) if n not in old])

    def close(self) -> None:
        """Nothing stays open between calls."""

    def _load(self) -> list[Record]:
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        return [Record(**json.loads(line)) for line in lines]

    def _save(self, records: list[Record]) -> None:
        rows = ({"kind": r.kind, "key": r.key, "time": r.time, "data": r.data} for r in records)
        temporary = self._path.with_suffix(".tmp")
        temporary.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
        temporary.replace(self._path)
