"""The score of a scan, and the history that it is judged against."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence
from typing import Any

from immunize_memory._bank import Bank
from immunize_memory._usage import day

_KIND = "lesson-score"
_SHOWN = 20


def record_score(bank: Bank, domains: Sequence[str], severities: Iterable[str]) -> dict[str, Any]:
    """The bar comes from earlier scans alone: a score that set its own bar would always pass."""
    settings, history, key = bank.settings, bank.project.history, ",".join(domains)
    score = max(0, 100 - sum(getattr(settings, f"{name}_penalty") for name in severities))
    earlier = [record.data["score"] for record in history.read(_KIND, key)]
    bar = _bar(earlier) if earlier else settings.first_pass_score
    history.append(_KIND, key, {"score": score, "passed": score >= bar})
    return {"score": score, "threshold": bar, "passed": score >= bar}


def _bar(scores: list[int]) -> float:
    return round(max(0, statistics.fmean(scores) - statistics.pstdev(scores)), 1)


def score_history(bank: Bank) -> dict[str, Any]:
    scans: dict[str, list[dict[str, Any]]] = {}
    for record in bank.project.history.read(_KIND):
        scans.setdefault(record.key, []).append({"date": day(record.time), **record.data})
    return {domains: _summary(found) for domains, found in sorted(scans.items())}


def _summary(scans: list[dict[str, Any]]) -> dict[str, Any]:
    scores = [scan["score"] for scan in scans]
    mean = round(statistics.fmean(scores), 1)
    return {"scans": len(scans), "mean": mean, "threshold": _bar(scores), "recent": scans[-_SHOWN:]}
