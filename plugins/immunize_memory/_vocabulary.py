"""What ranking knows about words, whichever lessons there are: weights, synonyms and topics."""

from __future__ import annotations

import os
import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from immunize_memory._words import identifiers, is_content, stem, words

PATH = os.path.join(os.path.dirname(__file__), "data", "vocabulary.txt")

SYNONYM = "="
TOPIC = "~"
_WEAK, _EVERYDAY, _DISTINCTIVE = 0.3, 0.7, 1.0


class Vocabulary(NamedTuple):
    """Plain data, so that the index can hold it ready stemmed."""

    weights: dict[str, float]
    groups: dict[str, str]
    """For a stem, the groups that it is in: `=3 ~7` is synonym line 3 and topic line 7."""

    def weight(self, term: str) -> float:
        if term.isdigit() and term not in self.groups:
            return _WEAK
        return self.weights.get(term, _DISTINCTIVE)

    def groups_of(self, term: str) -> list[str]:
        return self.groups.get(term, "").split()

    def terms(self, text: str) -> list[str]:
        """The distinct stems of a text, with its whole identifiers and known phrases."""
        text = re.sub(r"\b[A-Za-z]{1,30}[A-Z][A-Za-z]*", self._lower_if_known, text)
        found = words(text)
        phrases = (stem(a + b) for a, b in pairwise(found) if len(b) > 1)  # `do I` is no DOI.
        single = [stem(word) for word in found + identifiers(text) if is_content(word)]
        return list(dict.fromkeys(single + [term for term in phrases if term in self.groups]))

    def _lower_if_known(self, name: re.Match[str]) -> str:
        """Keeps `JavaScript` from being split into two other subjects."""
        return name[0].lower() if stem(name[0].lower()) in self.groups else name[0]


@cache
def sections() -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    with open(PATH, encoding="utf-8") as file:
        for line in file:
            if line.startswith("["):
                lines = found[line.strip("[]\n")] = []
            elif line.strip() and not line.startswith("#"):
                lines.append(line.replace("-", "").split())
    return found


@cache
def load_vocabulary() -> Vocabulary:
    weights = {
        stem(word): weight
        for name, weight in (("everyday", _EVERYDAY), ("weak", _WEAK))
        for line in sections()[name]
        for word in line
    }
    groups: dict[str, list[str]] = {}
    for name, mark in (("synonyms", SYNONYM), ("topics", TOPIC)):
        for number, line in enumerate(sections()[name]):
            for term in dict.fromkeys(map(stem, line)):
                groups.setdefault(term, []).append(f"{mark}{number}")
    return Vocabulary(weights, {term: " ".join(names) for term, names in groups.items()})
