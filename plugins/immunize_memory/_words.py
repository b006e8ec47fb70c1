"""Splits prose and identifiers into words, and reduces words to stems."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

# English, and the French that older memory files mix in.
STOP_WORDS = frozenset(
    """
    a about above after again against all almost along already also although always am among an
    and another any anybody anyone anything are around as at be because been before being below
    between both but by can cannot could did do does doing down during each either else
    enough etc even ever every everyone everything few for from further had has have having he
    her here hers him his how however i if in inside instead into is it its itself just least
    less let many may me might more most much must my neither never no nobody none nor not
    nothing now of off often ok okay on once one only onto or other others our ours out over own
    per please quite rather really same several shall she should since so some somebody someone
    something sometimes still such than thank thanks that the their them themselves then there
    these they this those though through thus to too toward towards under unless until up upon
    us very via was we were what whatever when whenever where wherever whether which while who
    whole whom whose why will with within without would yes yet you your yours
    au aux avec ce ces cette dans de des du elle en est et etre il ils jamais je la le les leur
    mais ne nous ou par pas pour qu que qui sa sans se ses sont sur toujours un une vous
    """.split()  # noqa: SIM905
)

_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    analyses:analysis ate:eat bought:buy broke:break broken:break built:build caught:catch
    children:child chose:choose chosen:choose died:die drawn:draw dying:die feet:foot flew:fly
    forgot:forget forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give
    goes:go gone:go got:get grew:grow grown:grow held:hold hid:hide hidden:hide hung:hang
    indices:index kept:keep knew:know known:know lost:lose made:make meant:mean
    overwritten:overwrite overwrote:overwrite paid:pay ran:run rewritten:rewrite said:say
    seen:see sent:send shown:show slept:sleep sold:sell spent:spend stole:steal stolen:steal
    taken:take threw:throw thrown:throw told:tell took:take used:use using:use went:go
    written:write wrote:write
    """.split()  # noqa: SIM905
)

# Ending, replacement, and the fewest letters that must stand before it. The first that fits wins.
_INFLECTIONS = (
    *(("sses", "ss", 1), ("ies", "y", 2), ("ss", "ss", 0), ("us", "us", 0), ("sis", "sis", 0)),
    ("s", "", 3),
)
_TENSES = (("ied", "y", 2), ("eed", "eed", 0), ("ed", "", 2), ("ing", "", 2))
_DERIVATIONS = (
    *(("ically", "ic", 3), ("ably", "able", 3), ("ibly", "ible", 3), ("ily", "y", 3)),
    *(("ply", "ply", 0), ("ly", "", 4), ("iness", "y", 3), ("ness", "", 4)),
    *(("ability", "able", 3), ("ibility", "ible", 3), ("ification", "ify", 3)),
    *(("isation", "ize", 3), ("ization", "ize", 3), ("ise", "ize", 4), ("yse", "yze", 3)),
    *(("urate", "ure", 5), ("ional", "ion", 4), ("ical", "ic", 4)),
    *(("ation", "ate", 3), ("ator", "ate", 4), ("tion", "t", 4), ("ssion", "ss", 4)),
    *(("ment", "", 5), ("ency", "ent", 4), ("ence", "ent", 4), ("ancy", "ant", 4)),
    *(("able", "", 4), ("ible", "", 5), ("ity", "", 5), ("ful", "", 4), ("ure", "", 4)),
    *(("our", "or", 3), ("ate", "", 6), ("ive", "", 6), ("ent", "", 6), ("er", "", 6)),
)

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Every word in lower case and without accents; `parseJSON_body` gives three."""
    if not text.isascii():
        text = _plain(text)
    text = re.sub(r"(?i)\b(?:can't|won't|shan't)|n't\b", " not", text)
    text = re.sub(r"'(?:s|re|ve|ll|d|m)\b", "", text)
    return _WORD.findall(_CASE_CHANGE.sub(" ", text).casefold())


def identifiers(text: str) -> list[str]:
    """Names of several words, each as one: `fetch_one` and `fetchOne` both give `fetchone`."""
    names = (name for name in re.findall(r"[A-Za-z]\w*", text) if len(name) <= 60)
    joined = (name for name in names if "_" in name or _CASE_CHANGE.search(name))
    return [name.replace("_", "").casefold() for name in joined]


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
    text = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    # Chinese, Japanese and Thai are written without spaces: pairs of characters stand for words.
    return re.sub(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+", _pairs, text)


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[i : i + 2] for i in range(max(1, len(text) - 1)))} "


def is_content(word: str) -> bool:
    return len(word) > 1 and word not in STOP_WORDS


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """One form for `retry`, `retries` and `retried`. It need not be a word."""
    word = _IRREGULAR.get(word, word)
    if not (word.isascii() and word.isalpha()):
        return word
    word = _untensed(_replace_ending(word, _INFLECTIONS))
    for _ in range(3):
        word = _replace_ending(word, _DERIVATIONS)
    word = word[:-1] if len(word) > 3 and word[-1] == "e" else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1] != "s" else word


def _untensed(word: str) -> str:
    base = _replace_ending(word, _TENSES)
    if base == word or not set(base) & set("aeiouy"):
        return word
    return base + "e" if base.endswith(("at", "is", "iz", "ys", "ur", "iv", "abl", "enc")) else base


def _replace_ending(word: str, rules: tuple[tuple[str, str, int], ...]) -> str:
    for ending, replacement, shortest in rules:
        if word.endswith(ending) and len(word) - len(ending) >= shortest:
            return word[: -len(ending)] + replacement
    return word


def keywords(text: str, limit: int = 6) -> list[str]:
    """The words that stand for a sentence: its longest, in their order."""
    found = list(dict.fromkeys(filter(is_content, words(text))))
    chosen = sorted(found, key=len, reverse=True)[:limit]
    return [word[:40] for word in found if word in chosen]
