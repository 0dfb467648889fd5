"""Each cluster's keywords and two-word phrases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from textclust.arrays import Ints, Sparse, as_sparse
from textclust.describe.excerpt import Excerpt, Phrase
from textclust.describe.ranking import cluster_members, rank_terms
from textclust.describe.wording import is_debris, repeats
from textclust.features.reading import Reading

N_KEYWORDS = 10
_PHRASE_SHARE = 0.5  # a word gives way to a phrase that holds this share of its uses


def text_keywords(reading: Reading, labels: Ints, n_clusters: int) -> list[list[str]]:
    """What sets each cluster apart, best first, as the cluster's own documents spell it."""
    members = cluster_members(labels, n_clusters)
    candidates = [_candidates(ranked, reading.terms) for ranked in rank_terms(reading.lead_counts, members)]
    keywords = [
        _written(terms, Excerpt(reading, rows), reading.terms) if terms else []
        for terms, rows in zip(candidates, members, strict=True)
    ]
    if unseen := [cluster for cluster, terms in enumerate(candidates) if terms and not keywords[cluster]]:
        spellings = reading.spellings()  # these clusters' terms all stand past the openings that an excerpt holds
        for cluster in unseen:
            keywords[cluster] = _without_repeats(spellings[term] for term in candidates[cluster])
    return keywords


def matrix_keywords(counts: Sparse, terms: Sequence[str], labels: Ints, n_clusters: int) -> list[list[str]]:
    """The same for a documents-by-terms matrix. Only positive values count."""
    ranking = rank_terms(as_sparse(counts), cluster_members(labels, n_clusters))
    return [_without_repeats(terms[term] for term in _candidates(ranked, terms)) for ranked in ranking]


def merge_keywords(keywords: list[list[str]], sizes: Sequence[int]) -> list[str]:
    """Keywords for the union of clusters. A keyword counts by its rank and its cluster's size, in every list it is in."""
    votes: defaultdict[str, float] = defaultdict(float)
    for words, size in zip(keywords, sizes, strict=True):
        for rank, word in enumerate(words):
            votes[word] += size**0.5 / (rank + 1)
    return _without_repeats(sorted(votes, key=lambda word: -votes[word]))


def _candidates(ranked: list[tuple[int, float]], terms: Sequence[str]) -> list[int]:
    """The terms worth showing, or the least bad ones where there are none."""
    words = [(term, score) for term, score in ranked if not is_debris(terms[term])] or ranked
    # A lone Chinese character is more often a piece of a word than a word.
    weighed = [(term, score * (0.5 if len(terms[term]) == 1 else 1)) for term, score in words if score > 0]
    return [term for term, _ in sorted(weighed, key=lambda pair: -pair[1]) or words]


def _without_repeats(words: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for word in words:
        if not any(repeats(word, earlier) for earlier in kept):
            kept.append(word)
        if len(kept) == N_KEYWORDS:
            break
    return kept


def _written(candidates: list[int], excerpt: Excerpt, terms: Sequence[str]) -> list[str]:
    """Spell the best terms, each as a phrase where it mostly stands in one. No term appears twice."""
    shown: dict[tuple[int, ...], str] = {}
    for term in candidates:
        if len(shown) == N_KEYWORDS:
            break
        if any(term in key for key in shown) or not len(places := excerpt.places(term)):
            continue
        phrase = excerpt.commonest_phrase(places)
        if phrase and len(phrase.places) >= _PHRASE_SHARE * len(places) and not _has_debris(phrase, terms):
            key: tuple[int, ...] = phrase.terms
            text = excerpt.spell_phrase(phrase)
            partner = sum(key) - term
            if (partner,) in shown and len(phrase.places) >= 0.2 * len(excerpt.places(partner)):
                # "Tony" adds nothing after "Blair", but completes it.
                shown = dict((key, text) if old == (partner,) else (old, word) for old, word in shown.items())
                continue
        else:
            key, text = (term,), excerpt.spell(places)
        if not any(repeats(text, earlier) for earlier in shown.values()):
            shown[key] = text
    return list(shown.values())


def _has_debris(phrase: Phrase, terms: Sequence[str]) -> bool:
    return any(is_debris(terms[term]) for term in phrase.terms)
