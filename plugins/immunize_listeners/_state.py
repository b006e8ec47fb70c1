"""What a conversation has already been told."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from immunize_core import Event, ImmunizeError, Project

_FORMAT = 1
_KEEP = 2000


class State:
    """Named lists of keys, shared by a conversation and its subagents."""

    def __init__(self, project: Project, event: Event) -> None:
        self._project = project
        self._path = f".immunize/local/hooks/{checksum(event.conversation.partition('/')[0])}.json"
        self._lists = self._read()

    def get(self, name: str) -> list[str]:
        return self._lists.get(name, [])

    def put(self, name: str, keys: list[str]) -> None:
        self._lists[name] = keys[-_KEEP:]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keep parallel hooks out. Where nothing can be written, we repeat ourselves."""
        with ExitStack() as stack:
            with suppress(ImmunizeError):
                stack.enter_context(self._project.lock())
            self._lists = self._read()
            yield
            lists = {name: keys for name, keys in self._lists.items() if keys}
            try:
                self._project.write(self._path, json.dumps({"format": _FORMAT, "lists": lists}))
            except ImmunizeError as error:
                self._project.warn(str(error))

    def _read(self) -> dict[str, list[str]]:
        try:
            stored: Any = json.loads(self._project.facts.read_text(self._path) or "")
            lists = stored["lists"] if stored["format"] == _FORMAT else {}
            return {name: list(keys) for name, keys in lists.items()}
        except (ValueError, TypeError, KeyError, AttributeError):
            return {}


def checksum(*parts: str) -> str:
    data = "\0".join(parts).encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
