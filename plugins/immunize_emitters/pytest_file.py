"""A test for each guard, which checks the project's own code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from immunize_core import Emitted, Immunity, ProjectFacts
from immunize_emitters.prose import guards_code


class PytestFile:
    name = "pytest"
    api_version = 1
    paths: tuple[str, ...] = ("tests/immunized/*/test_*.py",)
    artifact = (3, "pytest")

    def emit(self, immunities: Sequence[Immunity], facts: ProjectFacts) -> Iterator[Emitted]:
        guarded = [immunity for immunity in immunities if guards_code(immunity)]
        if not guarded or "python" not in facts.languages:
            return
        template = (Path(__file__).parent / "data" / "test.py.txt").read_text("utf-8")
        for immunity in guarded:
            # Each file has a name of its own and no __init__.py, so any test layout collects it.
            name = immunity.slug.replace("-", "_")
            yield Emitted(
                path=f"tests/immunized/{immunity.slug}/test_{name}.py",
                text=template.replace("__ID__", immunity.id).replace("__NAME__", name),
                immunity=immunity.id,
            )
