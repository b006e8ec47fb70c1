"""Plans what `init` and `uninstall` change. Nothing is written before `apply`."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from immunize_core._errors import ImmunizeError
from immunize_core._events import HostSettings
from immunize_core._git import git
from immunize_core._registry import Registry
from immunize_core._root import LOCAL, STATE
from immunize_core._settings import SettingsFile, Trace
from immunize_core._setup_record import PRIVATE, SHARED, file_digest, load_record
from immunize_core._writer import Change, Writer

if TYPE_CHECKING:
    from immunize_core._values import Emitted

PROGRAM = "immunize"
_OLDER_FILES = ("d0adba5e139d7981",)
"""The manager skill of immunize 0.2, which is replaced unless it was edited."""


class Setup:
    def __init__(self, root: Path, registry: Registry, *, force: bool = False) -> None:
        self.root = root
        self.kept: list[str] = []
        """Whatever was left alone because it is not as we wrote it."""
        self.notes: list[str] = []
        self._registry = registry
        self._force = force
        self._writer = Writer(root)
        self._writer.settle()
        self._planned: dict[str, Change] = {}
        self._shared = load_record(SHARED, self._writer.read(SHARED))
        self._private = load_record(PRIVATE, self._writer.read(PRIVATE))

    @property
    def features(self) -> list[str]:
        return self._shared.features

    @property
    def changes(self) -> list[Change]:
        records = (self._writer.change(SHARED, self._shared.dump()),)
        private = (self._writer.change(PRIVATE, self._private.dump()),)
        return [c for c in (*self._planned.values(), *records, *private) if c.before != c.after]

    def apply(self) -> None:
        self._writer.apply(self.changes)

    def add_hooks(self, name: str, executable: str | None = None) -> HostSettings:
        """With `executable`, an absolute path, the hooks are for this checkout alone."""
        wanted = self.settings_of(name, executable)
        mine, other = (self._private, self._shared) if executable else (self._shared, self._private)
        if executable:
            self._keep_untracked(wanted.path)
        elif wanted.path in (*other.files, *other.settings):
            self._drop_file(_ignore_file(wanted.path))
        if wanted.text:
            self._put(wanted.path, wanted.text, private=bool(executable))
            return wanted
        trace = other.settings.pop(wanted.path, None) or mine.settings.get(wanted.path) or Trace()
        mine.settings[wanted.path] = trace
        before = self._writer.read(wanted.path)
        file = SettingsFile(wanted.path, before)
        kept = file.install(wanted, trace, force=self._force)
        self.kept += [f"the {event} hook in {wanted.path}" for event in kept]
        self.notes += unreadable(file, wanted)
        self._planned[wanted.path] = Change(wanted.path, before, file.data)
        return wanted

    def add_files(self, hosts: Sequence[str], features: Collection[str], only: str = "") -> None:
        """Install the listeners' skills and subagents, or those whose path holds `only`."""
        self._shared.features = sorted({*self.features, *features})
        for wanted in self._listener_files(hosts, self.features):
            if only in wanted.path:
                self._put(wanted.path, wanted.text)

    def remove(self, hosts: Sequence[str], staying: Sequence[str]) -> None:
        """Take out these hosts' hooks, and the files that no staying host needs."""
        paths = [self.settings_of(h, program) for h in hosts for program in (None, PROGRAM)]
        for wanted in {wanted.path: wanted for wanted in paths}.values():
            if wanted.text:
                self._drop_file(wanted.path, wanted.text)
            else:
                self._drop_hooks(wanted.path)
            self._drop_file(_ignore_file(wanted.path))
        needed = {file.path for file in self._listener_files(staying, self.features)}
        # A clone controls the record, so it counts only for paths that a plugin claims.
        for file in self._listener_files(hosts, self.features):
            if file.path not in needed:
                self._drop_file(file.path, file.text)
        if not staying:
            self.kept += [p for p in self._shared.files if self._writer.read(p) is not None]
            self._shared.files.clear()

    def settings_of(self, name: str, executable: str | None = None) -> HostSettings:
        host = self._registry.get("hosts", name)
        if not hasattr(host, "settings"):
            names = ", ".join(self._registry.names("hosts"))
            raise ImmunizeError(f"no host {name!r} can be set up; choose from {names}")
        wanted: HostSettings = host.settings(executable or PROGRAM, local=bool(executable))
        return wanted

    def _listener_files(self, hosts: Sequence[str], features: Collection[str]) -> list[Emitted]:
        files: list[Emitted] = []
        for name, listener in self._registry.all("listeners").items() if hosts else ():
            try:
                files += listener.files(hosts, features) if hasattr(listener, "files") else ()
            except Exception as error:
                self._registry.raised("listeners", name, error)
        return files

    def _is_ours(self, path: str, data: bytes, text: str) -> bool:
        known = (self._shared.files.get(path), self._private.files.get(path), *_OLDER_FILES)
        return file_digest(data) in (*known, text and file_digest(text.encode()))

    def _put(self, path: str, text: str, *, private: bool = False) -> None:
        change = self._writer.change(path, text)
        if change.before is None or self._force or self._is_ours(path, change.before, text):
            self._planned[path] = change
            mine, other = (
                (self._private, self._shared) if private else (self._shared, self._private)
            )
            mine.files[path] = file_digest(text.encode())
            other.files.pop(path, None)
        else:
            self.kept.append(path)

    def _drop_file(self, path: str, text: str = "") -> None:
        change = self._writer.change(path, None)
        recorded = path in chain(self._shared.files, self._private.files)
        if change.before is not None and (recorded or text):
            if self._is_ours(path, change.before, text):
                self._planned[path] = change
            elif recorded:
                self.kept.append(path)
        self._shared.files.pop(path, None)
        self._private.files.pop(path, None)

    def _drop_hooks(self, path: str) -> None:
        traces = [record.settings.pop(path, None) for record in (self._private, self._shared)]
        before = self._writer.read(path)
        if before is not None and PROGRAM in before.replace(b"\0", b"").decode("latin-1"):
            after = SettingsFile(path, before).uninstall(next(filter(None, traces), Trace()))
            self._planned[path] = Change(path, before, after)

    def _keep_untracked(self, path: str) -> None:
        if git(self.root, "ls-files", "--", path):
            raise ImmunizeError(
                f"{path} is tracked by git, and --local would put this machine's path in it; "
                "put immunize on PATH and leave out --local"
            )
        if git(self.root, "check-ignore", "--", path):
            return
        ignore = _ignore_file(path)
        text = f"/{posixpath.basename(path)}\n/.gitignore\n"
        if self._writer.read(ignore) in (None, text.encode()):
            self._put(ignore, text, private=True)
        else:
            self.notes.append(f"{path} holds this machine's path: add it to {ignore}.")


def unreadable(file: SettingsFile, wanted: HostSettings) -> list[str]:
    """Why the host may not read a file that we can."""
    faults = []
    if file.encoding != "utf-8" or file.text.startswith("\ufeff"):
        form = "UTF-8 with a byte-order mark" if file.encoding == "utf-8" else file.encoding.upper()
        faults.append(f"{file.path} is {form}, which the assistant may not read: save it as UTF-8.")
    if file.has_comments and not wanted.comments:
        faults.append(f"{file.path} has comments, which the assistant may not read: remove them.")
    return faults


def tidy_state(root: Path) -> None:
    """Remove a state folder that holds nothing but what setting up left there."""
    import shutil

    state = root / STATE
    spent = (f"{STATE}/.gitignore", f"{LOCAL}/lock")
    files = (p.relative_to(root).as_posix() for p in state.rglob("*") if not p.is_dir())
    if state.is_dir() and all(p in spent or p.startswith(f"{LOCAL}/hooks/") for p in files):
        if not git(root, "ls-files", "--", STATE):
            shutil.rmtree(state, ignore_errors=True)


def _ignore_file(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), ".gitignore")
