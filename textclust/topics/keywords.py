"""Each cluster's keywords and two-word phrases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from textclust.arrays import Ints, Sparse, as_sparse
from textclust.features.tokenized import Tokenized
from textclust.topics.excerpt import Excerpt, Phrase
from textclust.topics.ranking import cluster_members, rank_terms
from textclust.topics.wording import is_debris, repeats

N_KEYWORDS = 10
# A word gives way to a phrase that holds this share of its own uses, and of its partner's.
_OWN_SHARE = 0.5
_PARTNER_SHARE = 0.2


def text_keywords(tokenized: Tokenized, labels: Ints, n_clusters: int) -> list[list[str]]:
    """What sets each cluster apart, best first, as the cluster's own documents spell it."""
    members = cluster_members(labels, n_clusters)
    candidates = [_candidates(ranked, tokenized.terms) for ranked in rank_terms(tokenized.counts, members)]
    keywords = [
        _written(terms, Excerpt(tokenized, rows), tokenized.terms) if terms else []
        for terms, rows in zip(candidates, members, strict=True)
    ]
    # Rarely, a cluster's terms all stand past the openings that an excerpt holds, or are all units.
    if unseen := {cluster: terms[0] for cluster, terms in enumerate(candidates) if terms and not keywords[cluster]}:
        for cluster, spelling in zip(
            unseen, tokenized.spellings([tokenized.terms[term] for term in unseen.values()]), strict=True
        ):
            keywords[cluster] = [spelling]
    return keywords


def matrix_keywords(counts: Sparse, terms: Sequence[str], labels: Ints, n_clusters: int) -> list[list[str]]:
    """The same for a documents-by-terms matrix. Only positive values count."""
    ranking = rank_terms(as_sparse(counts), cluster_members(labels, n_clusters))
    return [_without_repeats(terms[term] for term in _candidates(ranked, terms)) for ranked in ranking]


def merge_keywords(keywords: list[list[str]], sizes: Sequence[int]) -> list[str]:
    """Keywords for the union of clusters. Each list votes for its keywords, by their rank and its cluster's size."""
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
        if any(term in key for key in shown) or not len(places := excerpt.places(term)) or excerpt.is_unit(places):
            continue
        phrase = _set_phrase(term, places, excerpt, terms)
        key, text = (phrase.terms, excerpt.spell_phrase(phrase)) if phrase else ((term,), excerpt.spell(places))
        # "Tony" adds nothing after "Blair", but completes it.
        completed = next((old for old in shown if set(old) < set(key)), None)
        if any(repeats(text, earlier) for old, earlier in shown.items() if old != completed):
            continue
        if completed:
            shown = dict((key, text) if old == completed else (old, earlier) for old, earlier in shown.items())
        else:
            shown[key] = text
    return list(shown.values())


def _set_phrase(term: int, places: Ints, excerpt: Excerpt, terms: Sequence[str]) -> Phrase | None:
    """The phrase to show for a term, if its two words belong together: "prime minister", but not "analysts said"."""
    phrase = excerpt.commonest_phrase(places)
    if phrase is None or len(phrase.places) - 1 < _OWN_SHARE * len(places):
        return None
    if any(len(terms[part]) == 1 or is_debris(terms[part]) for part in phrase.terms):
        return None
    partner = sum(phrase.terms) - term
    return phrase if len(phrase.places) >= _PARTNER_SHARE * len(excerpt.places(partner)) else None
