"""Lexical relevance: which lessons a query is about, and how much.

Two figures are kept apart. The score orders lessons, and weighs rare words as BM25 does. The
evidence decides whether a lesson is relevant at all; it weighs words by the vocabulary, since
three lessons say nothing about which words are rare.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from immunize_memory._index import Index
from immunize_memory._vocabulary import SYNONYM

_MOST_TERMS = 120
_AGAIN = 0.6
"""What a group counts from its second word in a query: three synonyms are not three reasons."""


class Manner(NamedTuple):
    """How far a search may reach. The same word counts 1."""

    synonym: float = 0.85
    kindred: float = 0.7
    topic: float = 0.65
    name: float = 1.0
    """A factor for a word that the vocabulary lacks, which is often an identifier."""
    least: float = 0.0
    """Evidence that is needed however short the query is."""
    lead: float = 1.0
    """The share of the floor that one lesson must reach, to show that the subject is known."""
    others: float = 0.6
    share_of_best: float = 0.35


RECALL = Manner()
SEARCH = Manner(lead=0.4, others=0.4, share_of_best=0.2)
# Nobody asked for these, so a guess does harm. An error's words are exact, and mostly stock ones.
PROMPT = Manner(synonym=0.7, topic=0.2, least=1.0, others=1.0, share_of_best=0.6)
FAILURE = PROMPT._replace(synonym=0.35, topic=0, name=1.6, least=1.6, share_of_best=0.7)


def rank(
    index: Index, query: str, wanted: Callable[[int], bool], manner: Manner
) -> list[tuple[float, int]]:
    """Return the score and the number of each relevant lesson, best first."""
    terms = _query_terms(index, query)
    floor = max(_floor(index, terms), manner.least)
    scores, evidence = _tally(index, terms, manner)
    usual = sum(index.lengths) / max(1, len(index.lengths)) or 1
    found = [
        (score / (0.8 + 0.2 * index.lengths[number] / usual), number)
        for number, score in scores.items()
        if evidence[number] >= floor * manner.others and wanted(number)
    ]
    if not any(evidence[number] >= floor * manner.lead for _, number in found):
        return []
    found.sort(key=lambda pair: (-pair[0], pair[1]))
    return [pair for pair in found if pair[0] >= found[0][0] * manner.share_of_best]


def _query_terms(index: Index, query: str) -> list[str]:
    terms = index.vocabulary.terms(query[:20_000])
    if len(terms) > _MOST_TERMS:
        terms.sort(key=lambda term: (term not in index.postings, -index.vocabulary.weight(term)))
    return terms[:_MOST_TERMS]


def _floor(index: Index, terms: list[str]) -> float:
    """The evidence needed: more for a long query, and for one full of words that we never use."""
    vocabulary = index.vocabulary
    size = sum(map(vocabulary.weight, terms))
    foreign = [t for t in terms if t not in index.postings and t not in vocabulary.groups]
    share = sum(map(vocabulary.weight, foreign)) / size if size else 1
    needed = 0.5 + 0.15 * math.sqrt(size) + 0.02 * size + 0.4 * share
    # Between one sentence and a few dozen lessons, one distinctive word is no coincidence.
    enough = max(1.0, size / 6, 0.55 * math.log10(len(index.names) + 1))
    return min(needed, 0.6 * size, enough)


def _tally(
    index: Index, terms: list[str], manner: Manner
) -> tuple[dict[int, float], dict[int, float]]:
    scores: dict[int, float] = {}
    evidence: dict[int, float] = {}
    spent: set[str] = set()
    kin = list(index.postings)
    for term in sorted(terms, key=index.vocabulary.weight, reverse=True):
        found = _links(index, term, kin, manner)
        links = [(f, s * _AGAIN if f in spent else s) for f, s in found if s]
        spent.update(feature for feature, _ in links)
        for number, (score, proof) in _best_links(index, term, links).items():
            scores[number] = scores.get(number, 0) + score
            evidence[number] = evidence.get(number, 0) + proof
    return scores, evidence


def _best_links(
    index: Index, term: str, links: list[tuple[str, float]]
) -> dict[int, tuple[float, float]]:
    """For each lesson, the score and the evidence that one word of the query gives it."""
    weight = index.vocabulary.weight(term)
    offers = []
    for feature, strength in links:
        holders = index.holders(feature)
        rarity = _rarity(sum(firm * len(numbers) for firm, numbers in holders), len(index.names))
        for firm, numbers in holders:
            proof = weight * strength * firm
            offers.append((proof * rarity, proof, numbers))
    best: dict[int, tuple[float, float]] = {}
    for score, proof, numbers in sorted(offers):
        best.update(dict.fromkeys(numbers, (score, proof)))
    return best


def _rarity(holders: float, lessons: int) -> float:
    # As if there were twenty more lessons, so that a handful gives steady figures.
    return math.log(1 + (lessons + 20 - holders) / (holders + 0.5))


def _links(index: Index, term: str, kin: list[str], manner: Manner) -> Iterator[tuple[str, float]]:
    groups = index.vocabulary.groups_of(term)
    is_name = len(term) > 7 and not groups and term not in index.vocabulary.weights
    yield term, manner.name if is_name else 1.0
    for group in groups:
        yield group, manner.synonym if group.startswith(SYNONYM) else manner.topic
    for relative in _relatives(term, kin):
        yield relative, manner.kindred


def _relatives(term: str, kin: list[str]) -> Iterator[str]:
    """Stems that the stemmer left apart: `pars` and `parser`, `quot` and `unquot`."""
    if len(term) < 4 or not term[:4].isalpha():
        return
    for prefix in ("un", "re", "de", "non", "pre"):
        yield prefix + term
        if term.startswith(prefix) and len(term) - len(prefix) >= 4:
            yield term[len(prefix) :]
    yield from (term[:end] for end in range(max(5, len(term) - 4), len(term)))
    start = bisect_left(kin, term + "0")
    longer = (other for other in kin[start : start + 6] if other.startswith(term))
    yield from (other for other in longer if len(other) - len(term) <= (4 if len(term) > 4 else 2))
