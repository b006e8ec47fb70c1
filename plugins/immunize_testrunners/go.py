"""A test for `go test ./...`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence

from immunize_core import Emitted, Immunity, ProjectFacts
from immunize_testrunners.shared import folders_with, guards_any, is_within, template


class GoTest:
    name = "go-test"
    api_version = 1
    paths: tuple[str, ...] = ("**/internal/immunized/immunize_test.go",)

    def emit(self, immunities: Sequence[Immunity], facts: ProjectFacts) -> Iterator[Emitted]:
        modules = folders_with("go.mod", facts) if guards_any(immunities, ["go"]) else []
        # Go's test cache sees no file outside a module, so modules side by side get a test each.
        for module in modules:
            if not any(is_within(module, other) for other in modules if other != module):
                path = posixpath.join(module, "internal/immunized/immunize_test.go")
                yield Emitted(path=path, text=template("test.go.txt"))
