"""A skill for each immunity, in the Agent Skills format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from immunize_core import Emitted, Immunity, ProjectFacts
from immunize_emitters.prose import page, quoted


class ClaudeSkill:
    name = "claude-skill"
    api_version = 1
    paths: tuple[str, ...] = (".claude/skills/immunize-*/SKILL.md",)
    artifact = (1, "skill")

    def emit(self, immunities: Sequence[Immunity], facts: ProjectFacts) -> Iterator[Emitted]:
        return _skills(".claude/skills", immunities)


class AgentSkills:
    name = "agent-skills"
    api_version = 1
    paths: tuple[str, ...] = (".agents/skills/immunize-*/SKILL.md",)

    def on_by_default(self, facts: ProjectFacts) -> bool:
        """Codex, Gemini CLI and Pi read this folder."""
        signs = (".agents/skills", ".codex/hooks.json", ".gemini/settings.json", ".pi/extensions")
        return any(map(facts.exists, signs))

    def emit(self, immunities: Sequence[Immunity], facts: ProjectFacts) -> Iterator[Emitted]:
        return _skills(".agents/skills", immunities)


def _skills(folder: str, immunities: Sequence[Immunity]) -> Iterator[Emitted]:
    for immunity in immunities:
        name = f"immunize-{immunity.slug}"
        subject = " or ".join(immunity.languages) or "any"
        purpose = f"{immunity.description.rstrip('.')}. Use when writing or fixing {subject} code."
        text = page(immunity, {"name": name, "description": quoted(purpose)})
        yield Emitted(path=f"{folder}/{name}/SKILL.md", text=text, immunity=immunity.id)
