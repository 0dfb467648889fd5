"""The words and phrases that a cluster's name can be made of, best first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools
from textclust.topics.excerpt import Excerpt
from textclust.topics.keywords import N_KEYWORDS, Keyword
from textclust.topics.phrases import Phrase, grow, is_cut_short, is_disputed, write
from textclust.topics.ranking import Ranking, spread
from textclust.topics.spelling import VOTERS, commonest, plain_wording
from textclust.topics.wording import join_words, repeats

_OVERLAP_WORTH = 0.3  # of a document that an earlier part already describes
# A name says "verify my identity" if this share of the uses of "identity" are in just those words,
_WORDED_SHARE = 0.25
_TOGETHER_SHARE = 0.6  # and this share of its documents have both terms
_RAREST = 0.1  # uses of such a phrase for each document of the cluster
_LONGEST = 3  # terms
_LONGEST_QUOTE = 9  # words; about as many as a slide's line takes


@dataclass(frozen=True)
class Part:
    """A word or phrase of a name, and which sampled documents mention it. `rank` is that of its keyword."""

    text: str
    terms: frozenset[int]
    users: Bools
    rank: int


def best_parts(ranking: Ranking, keywords: list[Keyword], excerpt: Excerpt | None, cluster: int) -> Iterator[Part]:
    """Take keywords one by one, each time the one that is most telling and describes most further documents."""
    parts: list[Part] = []
    if excerpt and keywords and (quote := _quote(ranking, excerpt, cluster)):
        parts.append(quote)
        yield quote
    left = list(keywords)
    worths = np.where(parts[0].users, _OVERLAP_WORTH, 1) if parts else np.ones(ranking.users.shape[1])
    while left:
        gains = np.array([keyword.users for keyword in left]) @ worths
        keyword = left.pop(int(np.argmax(gains * ranking.scores[[keyword.rank for keyword in left]].clip(0))))
        if excerpt and keyword.phrase:
            if any(part.terms.intersection(keyword.phrase.terms) for part in parts):
                continue
            if (parts or left) and is_disputed(excerpt, keyword.phrase):
                continue
        part = _part(keyword, ranking, excerpt, cluster, parts)
        if not any(repeats(part.text, earlier.text) for earlier in parts):
            parts.append(part)
            worths[part.users] = _OVERLAP_WORTH
            yield part


def _quote(ranking: Ranking, excerpt: Excerpt, cluster: int) -> Part | None:
    """A repeated text or a template is named by the clause of it that has most telling terms, or else comes first."""
    # A greeting that other clusters have too has no term that scores near the best.
    is_telling = ranking.scores[:N_KEYWORDS] >= ranking.scores[0] / 2
    common = ranking.terms[np.flatnonzero(is_telling & (ranking.users[:N_KEYWORDS].mean(axis=1) > 0.5))]
    clauses = sorted(filter(None, (_shared_clause(excerpt, cluster, term) for term in common.tolist())))
    if not clauses:
        return None
    first, last = commonest(clauses)[0]
    if excerpt.word(last) in ("a", "an", "the"):  # what "from the" led to is gone
        last = first + int(np.flatnonzero(excerpt.terms[first:last])[-1])
    words = [word or "…" for word in excerpt.written(slice(first, last + 1))]
    terms = frozenset(excerpt.terms[first : last + 1].tolist()) - {0}
    text = join_words(words[:_LONGEST_QUOTE]) + "…" * (len(words) > _LONGEST_QUOTE)
    return Part(text=text, terms=terms, users=ranking.users_of(terms), rank=0)


def _shared_clause(excerpt: Excerpt, cluster: int, term: int) -> tuple[int, int] | None:
    """The first and last place of a clause with this term that most documents have word for word."""
    places = excerpt.places(cluster, term)
    places = places[np.unique(excerpt.documents[places], return_index=True)[1]]
    if not len(places):
        return None
    ends = np.searchsorted(excerpt.barriers, spread(places, VOTERS))
    spans = list(zip((excerpt.barriers[ends - 1] + 1).tolist(), (excerpt.barriers[ends] - 1).tolist(), strict=True))
    wordings = [plain_wording(excerpt, first, last) for first, last in spans]
    wording, count = commonest(wordings)
    is_shared = count / len(spans) * len(places) > excerpt.n_documents[cluster] / 2
    return spans[wordings.index(wording)] if is_shared and " " in wording else None


def _part(keyword: Keyword, ranking: Ranking, excerpt: Excerpt | None, cluster: int, earlier: list[Part]) -> Part:
    """The keyword, in a longer phrase if that takes in other good terms that go with it."""
    users = keyword.users
    if excerpt is None or keyword.phrase is None:
        return Part(
            text=keyword.text, terms=frozenset([int(ranking.terms[keyword.rank])]), users=users, rank=keyword.rank
        )
    start, half = keyword.phrase, len(users) / 2
    # No phrase is worth turning a name for most documents into one for fewer.
    fewest_users = max(_TOGETHER_SHARE * users.sum(), half if users.sum() >= half else 0)

    def belongs(longer: Phrase, partner: int) -> bool:
        return (
            len(longer.terms) <= _LONGEST
            and partner in ranking.ranks
            and not any(partner in part.terms for part in earlier)
            and ranking.users_of(longer.terms).sum() >= fewest_users
        )

    fewest_uses = max(_WORDED_SHARE * len(start), _RAREST * excerpt.n_documents[cluster])
    phrase = grow(excerpt, cluster, start, excerpt.loose, fewest_uses, belongs)
    if phrase is start or is_cut_short(excerpt, phrase):
        return Part(text=keyword.text, terms=frozenset(start.terms), users=users, rank=keyword.rank)
    return Part(
        text=write(excerpt, phrase),
        terms=frozenset(phrase.terms),
        users=ranking.users_of(phrase.terms),
        rank=keyword.rank,
    )
