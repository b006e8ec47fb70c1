"""Chooses the lessons for a query and fits them into a budget."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from immunize_core import printable
from immunize_memory._bank import Bank
from immunize_memory._domains import known_domains
from immunize_memory._index import Index, open_index
from immunize_memory._lesson import ANTIBODY, GLOBAL, Lesson, shares_domain
from immunize_memory._rank import RECALL, Manner, rank
from immunize_memory._words import keywords

COLD_LINE = "Also, in keywords (`immunize memory show ID` gives the rest):"
_BYTES_PER_TOKEN = 4
_BAND = 0.05
"""Scores that differ by less than this share of the best count as equally relevant."""
_WIDEST_BAND = 60
_KEPT_PLACES = 5


class Recall(NamedTuple):
    """The lessons for a query, best first. Both the text and the JSON keep to the budget."""

    lessons: tuple[Lesson, ...]
    entries: tuple[dict[str, str], ...]
    """What is said of each lesson. In tier `cold`, the `pattern` is only its keywords."""
    budget: int

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(lesson.id for lesson in self.lessons)

    @property
    def text(self) -> str:
        lines = [f"- {_sentence(entry)}" for entry in self.entries if entry["tier"] == "hot"]
        if cold := [f"{e['pattern']} [{e['id']}]" for e in self.entries if e["tier"] == "cold"]:
            lines.append(f"{COLD_LINE} {'; '.join(cold)}")
        return "\n".join(lines)

    @property
    def tokens(self) -> int:
        """The cost of the larger form, at four bytes a token."""
        if not self.entries:
            return 0
        as_json = json.dumps(self._json(self.budget), ensure_ascii=False)
        return max(tokens_in(self.text + "\n"), tokens_in(as_json + "\n"))

    def to_json(self) -> dict[str, Any]:
        return self._json(self.tokens)

    def _json(self, tokens: int) -> dict[str, Any]:
        return {"lessons": list(self.entries), "tokens": tokens, "budget": self.budget}


def tokens_in(text: str) -> int:
    return -(-len(text.encode()) // _BYTES_PER_TOKEN)


def inert(text: str) -> str:
    """One line that cannot open or close a host's tag, or be a command to a CI runner."""
    line = printable(text, one_line=True).replace("##[", "## [")
    return re.sub(r"(?i)<(?=/|!--|\||system|[a-z]+[-_:][a-z])", "‹", line)


def _sentence(entry: dict[str, str]) -> str:
    lead = f"Avoid ({entry['severity']})" if entry["kind"] == ANTIBODY else "Do"
    parts = [f"{lead}: {entry['pattern']}"]
    parts += [f"{name}: {entry[key]}" for key, name in _DETAILS.items() if key in entry]
    return " ".join(p if p[-1] in ".!?" else p + "." for p in parts) + f" [{entry['id']}]"


_DETAILS = {"correction": "Fix", "example": "Example"}


def relevant(
    bank: Bank,
    query: str,
    *,
    kind: str | None = None,
    domains: Collection[str] = (),
    archived: bool = False,
    manner: Manner = RECALL,
) -> Iterator[Lesson]:
    """By relevance, then by heat. Files and history are read only as far as the caller goes."""
    index = open_index(bank.shelves)
    if index is None:
        return

    if domains:
        _warn_of_unknown(bank, index, domains)

    def wanted(number: int) -> bool:
        own_kind, *own_domains = index.labels[number].split()
        shelved = archived or not bank.shelves.all[index.place(number)[0]].archived
        return shelved and kind in (None, own_kind) and shares_domain(own_domains, domains)

    ranked = rank(index, query, wanted, manner)
    for _, band in groupby(ranked, key=lambda pair: int((1 - pair[0] / ranked[0][0]) / _BAND)):
        numbers = (number for _, number in band)
        while some := list(islice(numbers, _WIDEST_BAND)):
            yield from hottest(bank, read_numbered(bank, index, some))


def _warn_of_unknown(bank: Bank, index: Index, domains: Collection[str]) -> None:
    """A mistyped domain would otherwise look like a query that nothing answers."""
    known = {name for label in set(index.labels) for name in label.split()[1:]}
    known |= {GLOBAL, *known_domains(bank.settings.domains)}
    for name in sorted(set(domains) - known):
        bank.project.warn(f"no domain {name!r}; there are {', '.join(sorted(known))}")


def read_numbered(bank: Bank, index: Index, numbers: Iterable[int]) -> list[Lesson]:
    places = map(index.place, numbers)
    found = (bank.shelves.read_or_skip(bank.shelves.all[shelf], id) for shelf, id in places)
    return [lesson for lesson in found if lesson]


def hottest(bank: Bank, lessons: Iterable[Lesson]) -> list[Lesson]:
    return sorted(lessons, key=lambda lesson: (not bank.is_hot(lesson), -bank.heat(lesson)))


def fit(bank: Bank, lessons: Iterable[Lesson], budget: int) -> Recall:
    """A hot lesson that has no room in full comes as keywords, like a cold one.

    After the best lesson, one comes in full only if that leaves the first five their places.
    """
    lessons = iter(lessons)
    first = list(islice(lessons, _KEPT_PLACES))
    recall = Recall((), (), budget)
    for place, lesson in enumerate(chain(first, lessons)):
        waiting = first[place + 1 :] if place else []
        full = sum(entry["tier"] == "hot" for entry in recall.entries)
        if full < bank.settings.max_hot and bank.is_hot(lesson):
            larger = _with(recall, [lesson], _in_full)
            if _with(larger, waiting, _in_keywords).tokens <= budget:
                recall = larger
                continue
        larger = _with(recall, [lesson], _in_keywords)
        if larger.tokens > budget:
            break
        recall = larger
    return recall


def _with(recall: Recall, more: list[Lesson], form: Callable[[Lesson], dict[str, str]]) -> Recall:
    return Recall((*recall.lessons, *more), (*recall.entries, *map(form, more)), recall.budget)


def _in_full(lesson: Lesson) -> dict[str, str]:
    names = ("pattern", "severity", *_DETAILS)
    texts = {name: inert(text) for name in names if (text := getattr(lesson, name))}
    return {"id": lesson.id, "kind": lesson.kind, **texts, "tier": "hot"}


def _in_keywords(lesson: Lesson) -> dict[str, str]:
    pattern = ", ".join(keywords(lesson.pattern))
    return {"id": lesson.id, "kind": lesson.kind, "pattern": pattern, "tier": "cold"}
