"""A lesson, and the file that holds one."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from immunize_core import ImmunizeError, decode_text, printable
from immunize_memory._words import is_content, words

SCHEMA_VERSION = 1
GLOBAL = "_global"
ANTIBODY, STRATEGY = KINDS = ("antibody", "strategy")
SEVERITIES = ("critical", "warning", "info")
TEXTS = ("pattern", "correction", "example", "bad", "good", "language")
_LONGEST = 20_000


@attrs.frozen(kw_only=True)
class Lesson:
    """Prose without a guard: a mistake to avoid (antibody) or a practice to follow (strategy)."""

    id: str
    kind: str
    pattern: str
    """The mistake or the practice, in a sentence."""
    domains: tuple[str, ...] = (GLOBAL,)
    severity: str = ""
    """critical, warning or info; empty for a strategy."""
    correction: str = ""
    example: str = ""
    bad: str = ""
    """With `good` and `language`: the code from which a guard can be learnt."""
    good: str = ""
    language: str = ""
    imported_as: tuple[str, ...] = ()
    """The ids that this lesson had in imported files."""
    scope: str = "project"
    """project (tracked), local (this checkout only) or user (all of one person's projects)."""
    archived: bool = False

    def to_json(self) -> dict[str, Any]:
        fields = attrs.asdict(self).items()
        return {key: list(value) if isinstance(value, tuple) else value for key, value in fields}

    def applies_to(self, domains: Iterable[str]) -> bool:
        return shares_domain(self.domains, domains)


def shares_domain(own: Iterable[str], wanted: Iterable[str]) -> bool:
    wanted = set(wanted)
    return not wanted or not {GLOBAL, *wanted}.isdisjoint(own)


def new_lesson(fields: Mapping[str, Any], scope: str) -> Lesson:
    """Validate and redact. The id comes from the text, so teammates write the same file."""
    lesson = redacted(read_fields(fields, id="", scope=scope))
    return attrs.evolve(lesson, id=derived_id(lesson))


def redacted(lesson: Lesson) -> Lesson:
    from immunize_core import redact

    texts: dict[str, Any] = {name: getattr(lesson, name) for name in TEXTS}
    clean: dict[str, Any] = {name: redact(text) for name, text in texts.items() if text}
    return attrs.evolve(lesson, imported_as=tuple(map(redact, lesson.imported_as)), **clean)


def derived_id(lesson: Lesson) -> str:
    import hashlib

    content = [" ".join(getattr(lesson, name).split()) for name in ("kind", *TEXTS)]
    digest = hashlib.sha256("\n".join(content).encode()).hexdigest()[:8]
    slug = [w[:12] for w in words(lesson.pattern) if is_content(w) and w.isascii()][:2]
    return "-".join(["ab" if lesson.kind == ANTIBODY else "cs", *slug, digest])


def read_fields(data: Mapping[str, Any], *, id: str, scope: str, archived: bool = False) -> Lesson:
    # Checked by hand: importing cattrs would add a fifth to the cost of a recall.
    if unknown := set(data) - {"kind", "domains", "severity", "imported_as", *TEXTS}:
        raise ImmunizeError(f"unknown key {', '.join(map(ascii, sorted(unknown)))}")
    kind = choice("kind", data.get("kind"), KINDS)
    texts = {name: _text(name, data.get(name)) for name in TEXTS}
    if not texts["pattern"]:
        raise ImmunizeError("pattern: the lesson's sentence is missing")
    severity = data.get("severity") or "warning"
    return Lesson(
        id=id,
        kind=kind,
        domains=domain_names(data.get("domains")) or (GLOBAL,),
        severity=choice("severity", severity, SEVERITIES) if kind == ANTIBODY else "",
        imported_as=tuple(sorted(set(text_list("imported_as", data.get("imported_as"))))),
        scope=scope,
        archived=archived,
        **texts,
    )


def choice(name: str, value: object, choices: tuple[str, ...]) -> str:
    chosen = value.strip().lower() if isinstance(value, str) else value
    if not isinstance(chosen, str) or chosen not in choices:
        raise ImmunizeError(f"{name}: expected one of {', '.join(choices)}, not {value!a:.60}")
    return chosen


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | None):
        raise ImmunizeError(f"{name}: expected text, not {value!a:.60}")
    if value and len(value) > _LONGEST:
        raise ImmunizeError(f"{name}: longer than {_LONGEST} characters; shorten it")
    return printable(unicodedata.normalize("NFC", value or "").strip())


def text_list(name: str, value: object) -> list[str]:
    items = [value] if isinstance(value, str) else [] if value is None else value
    if not isinstance(items, list | tuple):
        raise ImmunizeError(f"{name}: expected a list, not {value!a:.60}")
    return [text for item in items if (text := _text(name, item))]


def domain_names(value: object) -> tuple[str, ...]:
    """Read a name, a list of names or `a,b`, in any letter case."""
    parts = unicodedata.normalize("NFKC", ",".join(text_list("domains", value))).split(",")
    names = {re.sub(r"[^\w+#.]+", "-", part.strip().rstrip(".").lower())[:30] for part in parts}
    return tuple(sorted({GLOBAL if name == "global" else name for name in names} - {""}))


def stored_fields(lesson: Lesson) -> dict[str, Any]:
    fields = lesson.to_json().items()
    return {key: value for key, value in fields if value and key not in ("id", "scope", "archived")}


def file_text(lesson: Lesson) -> str:
    data = {"schema_version": SCHEMA_VERSION, **stored_fields(lesson)}
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def parse_file(content: bytes, *, id: str, scope: str, archived: bool) -> Lesson:
    data = json_object(decode_text(content))
    version = data.pop("schema_version", SCHEMA_VERSION)
    if version not in (SCHEMA_VERSION, str(SCHEMA_VERSION)):
        raise ImmunizeError(
            f"schema_version is {version!a:.20} and this immunize reads {SCHEMA_VERSION}; "
            "upgrade immunize"
        )
    return read_fields(data, id=id, scope=scope, archived=archived)


def json_object(text: str) -> dict[str, Any]:
    """Parse an object, with its keys in lower case."""
    if not text.strip():
        raise ImmunizeError("it is empty; expected a JSON object, in { }")
    try:
        data = json.loads(text, strict=False, object_pairs_hook=_members)
    except (ValueError, RecursionError) as error:
        if re.search(r"^(<{7}|>{7})", text, re.MULTILINE):
            raise ImmunizeError("it holds merge conflict markers; resolve the conflict") from None
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise ImmunizeError(f"not valid JSON ({cause}); mend it") from None
    if not isinstance(data, dict):
        raise ImmunizeError("expected a JSON object, in { }")
    return data


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key.strip().lower(), value) is not value:
            raise ImmunizeError(f"the key {key!a:.60} stands twice in one object; keep one")
    return members
