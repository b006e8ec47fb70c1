"""Tells from its words which domains a text belongs to."""

from __future__ import annotations

from collections.abc import Mapping

from immunize_memory._lesson import GLOBAL
from immunize_memory._words import stem, words

KEYWORDS = {
    "code": """function class import def async await sql api endpoint code database query bug
        test exception variable git commit deploy docker server http json webhook cache schema
        migration python javascript typescript react rust golang shell script regex thread
        dependency token config compile refactor timeout retry logging timestamp repository""",
    "fitness": """reps sets squat muscle workout deload deadlift gym cardio exercise protein
        hypertrophy barbell dumbbell lifts warmup mileage calorie""",
    "writing": """article paragraph blog seo sentence headline essay prose draft newsletter reader
        grammar tone jargon wording""",
    "research": """source study analysis findings cite citation hypothesis evidence survey paper
        preprint statistics methodology correlation research""",
    "strategy": """market competitor revenue roi pricing churn investor growth business profit
        fundraising forecast kpi sales""",
    "webdesign": """css html responsive layout ux ui font contrast accessibility viewport
        typography animation button colour flexbox""",
    "travel": """hotel beach visa destination flight passport itinerary airport trip travel
        layover luggage tourist holiday""",
}


def known_domains(own: Mapping[str, list[str]]) -> list[str]:
    return sorted({GLOBAL, *KEYWORDS, *own})


def detect_domains(text: str, own: Mapping[str, list[str]]) -> tuple[str, ...]:
    """The domain with the most keywords in the text, and any with over half as many."""
    found = words(text[:100_000])
    plain, stemmed = f" {' '.join(found)} ", f" {' '.join(map(stem, found))} "
    counts = {
        name: _count(KEYWORDS.get(name, "").split(), plain, stemmed)
        + 2 * _count(own.get(name, []), plain, stemmed)  # The user's own words say more.
        for name in known_domains(own)
    }
    best = max(counts.values())
    return tuple(name for name, count in counts.items() if count * 2 > best) or (GLOBAL,)


def _count(keywords: list[str], plain: str, stemmed: str) -> int:
    # A plural keyword counts only as written: "sets" is about lifting, "set" is not.
    return sum(
        f" {' '.join(parts)} " in plain
        or (not parts[-1].endswith("s") and f" {' '.join(map(stem, parts))} " in stemmed)
        for parts in map(words, keywords)
        if parts
    )
