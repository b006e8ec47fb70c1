"""Housekeeping and statistics."""

from __future__ import annotations

from collections import Counter
from typing import Any

import attrs

from immunize_memory._bank import Bank
from immunize_memory._lesson import ANTIBODY, STRATEGY, Lesson
from immunize_memory._scores import score_history


def housekeep(bank: Bank, *, dry_run: bool) -> dict[str, Any]:
    moves = [] if bank.ledger.frozen else _due(bank)
    for lesson, _ in () if dry_run else moves:
        bank.shelves.move(lesson, attrs.evolve(lesson, archived=True))
    return {
        "archived": [{"id": x.id, "pattern": x.pattern, "reason": reason} for x, reason in moves],
        "frozen": bank.ledger.frozen,
        "dry_run": dry_run,
    }


def _due(bank: Bank) -> list[tuple[Lesson, str]]:
    # One project's history cannot tell whether a personal lesson serves elsewhere.
    active = [x for x in bank.lessons() if not x.archived and x.scope != "user"]
    due = [(lesson, "ineffective") for lesson in active if _ineffective(bank, lesson)]
    limits = {ANTIBODY: bank.settings.max_antibodies, STRATEGY: bank.settings.max_strategies}
    for kind, limit in limits.items():
        kept = [x for x in active if x.kind == kind and not _ineffective(bank, x)]
        unused = sorted((x for x in kept if _unused(bank, x)), key=bank.age, reverse=True)
        due += [(lesson, "unused") for lesson in unused[: max(0, len(kept) - limit)]]
    return due


def _ineffective(bank: Bank, lesson: Lesson) -> bool:
    usage, settings = bank.usage(lesson), bank.settings
    tried = usage.seen_count + usage.failures >= settings.prune_count
    return lesson.kind == STRATEGY and tried and usage.effectiveness < settings.prune_effectiveness


def _unused(bank: Bank, lesson: Lesson) -> bool:
    usage, settings = bank.usage(lesson), bank.settings
    weak = lesson.kind == ANTIBODY or usage.effectiveness < settings.archive_effectiveness
    forgotten = usage.seen_count <= 1 and bank.age(lesson) > settings.archive_days
    return weak and forgotten and not bank.is_hot(lesson)


def stats(bank: Bank) -> dict[str, Any]:
    lessons = bank.lessons()
    active = [lesson for lesson in lessons if not lesson.archived]
    tiers = Counter((lesson.kind, bank.tier(lesson)) for lesson in lessons)

    def counts(kind: str) -> dict[str, int]:
        found = {tier: tiers[kind, tier] for tier in ("hot", "cold", "archived")}
        return {"total": found["hot"] + found["cold"], **found}

    return {
        "antibodies": counts(ANTIBODY),
        "strategies": counts(STRATEGY),
        "scopes": dict(sorted(Counter(lesson.scope for lesson in active).items())),
        "domains": dict(sorted(Counter(name for x in active for name in x.domains).items())),
        "frozen": bank.ledger.frozen,
        "due_for_archive": len(_due(bank)),
        "scores": score_history(bank),
    }
