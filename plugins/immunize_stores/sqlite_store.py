"""History in `.immunize/state.db`. Tables of the older tool in that file are left alone."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from immunize_core import Record, StoreError
from immunize_stores.damage import aside_path, from_the_future, refuse_link

_FORMAT = 1
_PATIENCE_SECONDS = 20
# `number` counts within a kind, so that pruning needs no count of the rows.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    kind TEXT NOT NULL, number INTEGER NOT NULL, key TEXT NOT NULL,
    time REAL NOT NULL, data TEXT NOT NULL, PRIMARY KEY (kind, number));
CREATE INDEX IF NOT EXISTS records_by_key ON records (kind, key, number);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""
_DAMAGE = ("not a database", "malformed", "no such table", "no such column", "has no column")


class SqliteStore:
    name = "sqlite"
    api_version = 1

    def __init__(self) -> None:
        self._path = Path()
        self._inode = 0
        self._connection: sqlite3.Connection | None = None

    def open(self, folder: Path) -> str | None:
        self.close()
        self._path = folder / "state.db"
        refuse_link(self._path)
        try:
            self._connect()
        except sqlite3.Error as error:
            note = self._set_aside(error)
            self._execute("SELECT 1")
            return note
        return None

    def append(self, record: Record) -> None:
        self._execute(
            "INSERT INTO records SELECT :kind, COALESCE(MAX(number), 0) + 1, :key, :time, :data "
            "FROM records WHERE kind = :kind",
            kind=record.kind,
            key=record.key,
            time=record.time,
            data=json.dumps(dict(record.data)),
        )

    def read(self, kind: str, key: str | None = None, limit: int | None = None) -> list[Record]:
        rows = self._execute(
            f"SELECT key, time, data FROM records WHERE {_where(key)} "
            "ORDER BY number DESC LIMIT :limit",
            kind=kind,
            key=key,
            limit=-1 if limit is None else limit,
        )
        records = []
        for row_key, when, data in reversed(rows):
            with suppress(ValueError, TypeError):  # One mangled row must not hide the others.
                records.append(Record(kind=kind, key=row_key, time=when, data=json.loads(data)))
        return records

    def prune(self, kind: str, keep: int, key: str | None = None) -> None:
        self._execute(
            f"DELETE FROM records WHERE {_where(key)} AND number <= (SELECT number FROM records "
            f"WHERE {_where(key)} ORDER BY number DESC LIMIT 1 OFFSET :keep)",
            kind=kind,
            key=key,
            keep=keep,
        )

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _execute(self, statement: str, **values: object) -> list[Any]:
        try:
            return (self._connection or self._connect()).execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(self._set_aside(error)) from None

    def _connect(self) -> sqlite3.Connection:
        self._connection = connection = sqlite3.connect(
            self._path, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._inode = self._path.stat().st_ino
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > _FORMAT:
            self.close()
            raise from_the_future(self._path, version)
        connection.execute("PRAGMA synchronous = NORMAL")
        if version < _FORMAT:
            _create(connection)
        return connection

    def _set_aside(self, error: sqlite3.Error) -> str:
        """Move a damaged database away and say so. Any other trouble is raised."""
        self.close()
        if not any(sign in str(error) for sign in _DAMAGE):
            raise StoreError(f"{self._path}: {error}; check its mode and the free space") from None
        aside = aside_path(self._path.parent, self._path.name)
        with suppress(FileNotFoundError):
            if self._path.stat().st_ino == self._inode:  # Else another process was quicker.
                for suffix in ("-wal", "-shm", ""):
                    with suppress(FileNotFoundError):
                        os.replace(f"{self._path}{suffix}", f"{aside}{suffix}")
        return f"{self._path} was damaged ({error}); it is now {aside}, and history starts afresh"


def _create(connection: sqlite3.Connection) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # This pragma ignores the busy timeout.
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.executescript(_SCHEMA)


def _where(key: str | None) -> str:
    return "kind = :kind" if key is None else "kind = :kind AND key = :key"
