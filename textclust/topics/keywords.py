"""Each cluster's keywords: its best terms, each in its set phrase where it has one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textclust.arrays import Bools
from textclust.topics.excerpt import Excerpt
from textclust.topics.phrases import Phrase, is_unit, set_phrase, write
from textclust.topics.ranking import Ranking
from textclust.topics.wording import is_debris, repeats, without_repeats, worth

N_KEYWORDS = 10
# What looks like debris is a code that matters, such as 404, if so many of a cluster's documents have it.
_CODE_SHARE, _CODE_USERS = 0.25, 5
_COMPLETED_SHARE = 0.3  # of the uses of "minister" that make "prime minister" a fair stand-in for it
_COMPLETED_PHRASE_SHARE = 0.6  # more, since the longer phrase is credited with every mention of the shorter


@dataclass(frozen=True)
class Keyword:
    """`rank` is the position of its best term in the cluster's ranking. A matrix has no phrases."""

    text: str
    rank: int
    users: Bools
    phrase: Phrase | None = None


def worth_showing(ranking: Ranking, terms: Sequence[str]) -> Ranking:
    """The terms worth showing, or the least bad ones where there are none."""
    words = [terms[term] for term in ranking.terms.tolist()]
    shared = ranking.users.sum(axis=1) >= max(_CODE_USERS, _CODE_SHARE * ranking.users.shape[1])
    sound = np.array([not is_debris(word, common) for word, common in zip(words, shared.tolist(), strict=True)], bool)
    weights = [worth(word) for word in words]
    weighed = replace(ranking, scores=ranking.scores * weights)
    for kept in (sound & (ranking.scores > 0), sound, np.ones_like(sound)):
        if kept.any():
            break
    order = np.argsort(-weighed.scores, kind="stable")
    return weighed.take(order[kept[order]])


def text_keywords(ranking: Ranking, excerpt: Excerpt, cluster: int) -> list[Keyword]:
    """Spell the best terms as the cluster's own documents do."""
    shown: dict[frozenset[int], Keyword] = {}
    for rank, term in enumerate(ranking.terms.tolist()):
        if len(shown) == N_KEYWORDS:
            break
        if any(term in key for key in shown) or not len(places := excerpt.places(cluster, term)):
            continue
        if is_unit(excerpt, places):
            continue
        phrase = set_phrase(excerpt, cluster, Phrase(terms=(term,), firsts=places, lasts=places))
        key, text = frozenset(phrase.terms), write(excerpt, phrase)
        within = next((old for old in shown if old < key), None)
        if any(key & old or repeats(text, earlier.text) for old, earlier in shown.items() if old != within):
            continue
        best = shown.pop(within).rank if within and _completes(text, phrase, shown[within]) else rank
        # Two terms are enough for a mention: "Sundance film" is one of the "Sundance film festival".
        users = ranking.users_of([part for part in ranking.ranks if part in key][:2] if len(key) > 2 else key)
        shown[key] = Keyword(text=text, rank=best, users=users, phrase=phrase)
    return sorted(shown.values(), key=lambda keyword: keyword.rank)


def matrix_keywords(ranking: Ranking, terms: Sequence[str]) -> list[Keyword]:
    words = [terms[term] for term in ranking.terms.tolist()]
    ranks = map(words.index, without_repeats(words, N_KEYWORDS))
    return [Keyword(text=words[rank], rank=rank, users=ranking.users[rank]) for rank in ranks]


def merge_keywords(keywords: list[list[str]], sizes: Sequence[int]) -> list[str]:
    """Keywords for the union of clusters. Each list votes for its keywords, by their rank and its cluster's size."""
    votes: defaultdict[str, float] = defaultdict(float)
    for words, size in zip(keywords, sizes, strict=True):
        for rank, word in enumerate(words):
            votes[word] += size**0.5 / (rank + 1)
    return without_repeats(sorted(votes, key=lambda word: -votes[word]), N_KEYWORDS)


def _completes(text: str, phrase: Phrase, earlier: Keyword) -> bool:
    """The word "Tony" adds nothing after "Blair", but completes it. "Today" does not complete an invoice."""
    share = _COMPLETED_SHARE if len(phrase.terms) <= 2 else _COMPLETED_PHRASE_SHARE
    return text.istitle() or len(phrase) >= share * len(earlier.phrase or ())
