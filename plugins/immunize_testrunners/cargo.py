"""An integration test for `cargo test`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from immunize_core import Emitted, Immunity, ProjectFacts
from immunize_testrunners.shared import folders_with, guards_any, template

_FILE = "tests/immunize.rs"


class CargoTest:
    name = "cargo-test"
    api_version = 1
    paths: tuple[str, ...] = (f"**/{_FILE}",)

    def emit(self, immunities: Sequence[Immunity], facts: ProjectFacts) -> Iterator[Emitted]:
        folders = folders_with("Cargo.toml", facts) if guards_any(immunities, ["rust"]) else []
        paths = [posixpath.join(f, _FILE) for f in folders if _is_tested(f, folders[0], facts)]
        if paths:
            # A crate that is added later must not make the file move.
            path = next(filter(facts.exists, paths), paths[0])
            yield Emitted(path=path, text=template("test.rs.txt"))


def _is_tested(crate: str, top: str, facts: ProjectFacts) -> bool:
    """Whether a plain `cargo test` in the outermost folder finds this crate's tests."""
    own, outer = (facts.read_text(posixpath.join(f, "Cargo.toml")) or "" for f in (crate, top))
    if not _has_table(own, "package") or re.search(r"(?m)^\s*autotests\s*=\s*false", own):
        return False
    if defaults := _globs(outer, "default-members"):
        return _is_listed(crate, top, defaults)
    if _has_table(outer, "package") or not _has_table(outer, "workspace"):
        return crate == top
    is_member = _is_listed(crate, top, _globs(outer, "members"))
    return is_member and not _is_listed(crate, top, _globs(outer, "exclude"))


def _has_table(manifest: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^\s*\[\s*{name}\s*\]", manifest))


def _globs(manifest: str, key: str) -> list[str]:
    found = re.search(rf"(?m)^\s*{key}\s*=\s*\[([^]]*)", re.sub(r"#.*", "", manifest))
    return re.findall(r"""["']([^"']+)["']""", found[1]) if found else []


def _is_listed(crate: str, top: str, globs: list[str]) -> bool:
    return any(fnmatchcase(crate or ".", posixpath.normpath(posixpath.join(top, g))) for g in globs)
