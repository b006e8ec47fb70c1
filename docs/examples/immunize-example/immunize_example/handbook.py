"""An emitter: a page in the team's handbook for each immunity."""

from collections.abc import Iterator, Sequence

from immunize_core import Emitted, Immunity, ProjectFacts


class Handbook:
    name = "handbook"
    api_version = 1
    paths = ("docs/pitfalls/*.md",)

    def emit(self, immunities: Sequence[Immunity], facts: ProjectFacts) -> Iterator[Emitted]:
        for immunity in immunities:
            yield Emitted(
                path=f"docs/pitfalls/{immunity.slug}.md",
                text=f"# {immunity.description}\n\n{immunity.guidance}",
                immunity=immunity.id,
            )
