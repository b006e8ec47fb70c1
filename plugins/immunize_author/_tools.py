"""The two forms that the model fills in, and the pattern folder that they make."""

from __future__ import annotations

import io
import re
from typing import Any, Literal

import attrs

from immunize_core import ImmunizeError

_RUNS = {
    "python": ("py", "python"),
    "javascript": ("js", "node"),
    "typescript": ("ts", "node"),
    "go": ("go", "go"),
    "rust": ("rs", "rust"),
}
_TEXT = {"type": "string"}
_SLUG = r"^[a-z0-9]+(-[a-z0-9]+)*$"


@attrs.frozen(kw_only=True)
class Metadata:
    proposed_slug: str
    description: str
    languages: list[Literal["python", "javascript", "typescript", "go", "rust"]]
    level: Literal["error", "warning"] = "warning"

    def check(self) -> None:
        if not re.fullmatch(_SLUG, self.proposed_slug) or len(self.proposed_slug) > 40:
            raise ImmunizeError(
                "proposed_slug: use up to 40 lower-case letters, digits and hyphens"
            )
        if not self.languages:
            raise ImmunizeError("languages: name at least one")


@attrs.frozen(kw_only=True)
class Body:
    match_rules: list[dict[str, Any]]
    guard_rules: list[dict[str, Any]] = attrs.Factory(list)
    requires: list[str] = attrs.Factory(list)
    guidance: str
    error_repro_snippet: str
    expected_fix_snippet: str

    def check(self) -> None:
        if not self.match_rules:
            raise ImmunizeError("match_rules: give at least one rule")


def _tool(name: str, description: str, /, **properties: Any) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "input_schema": schema}


TOOLS = {
    Metadata: _tool(
        "propose_pattern_metadata",
        "Name the mistake behind the failure.",
        proposed_slug={**_TEXT, "pattern": _SLUG, "maxLength": 40},
        description={**_TEXT, "description": "One short sentence that names the mistake."},
        languages={"type": "array", "items": {"enum": list(_RUNS)}, "minItems": 1},
        level={"enum": ["error", "warning"]},
    ),
    Body: _tool(
        "emit_pattern_draft",
        "Write the pattern. The programs are in its first language.",
        match_rules={"type": "array", "items": {"type": "object"}, "minItems": 1},
        guard_rules={"type": "array", "items": {"type": "object"}},
        requires={"type": "array", "items": _TEXT, "description": "Libraries, as `pandas>=2`."},
        guidance=_TEXT,
        error_repro_snippet=_TEXT,
        expected_fix_snippet=_TEXT,
    ),
}


def pattern_files(metadata: Metadata, body: Body) -> dict[str, str]:
    """The model chooses no path and no command line."""
    from ruamel.yaml import YAML

    suffix, toolchain = _RUNS[metadata.languages[0]]
    guard = {"detector": "ast-grep", "rules": body.guard_rules}
    data = {
        "schema_version": 2,
        "id": metadata.proposed_slug,
        "version": 1,
        "description": " ".join(metadata.description.split()),
        "languages": metadata.languages,
        "level": metadata.level,
        "match": {"rules": body.match_rules},
        **({"guard": guard} if body.guard_rules else {}),
        "proof": {"toolchain": toolchain, "requires": body.requires},
    }
    text = io.StringIO()
    YAML().dump(data, text)
    return {
        "pattern.yaml": text.getvalue(),
        "guidance.md": body.guidance.strip() + "\n",
        f"fixtures/repro.{suffix}": body.error_repro_snippet.strip() + "\n",
        f"fixtures/fix.{suffix}": body.expected_fix_snippet.strip() + "\n",
    }
