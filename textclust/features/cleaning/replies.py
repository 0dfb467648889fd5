"""What a corpus teaches about its quotes and its @words. A pattern cannot tell whether they matter."""

import numpy as np

from textclust.arrays import Ints
from textclust.features.cleaning.kinship import Kinship, membership
from textclust.features.cleaning.marked import Marked
from textclust.features.cleaning.patterns import Kind
from textclust.features.words import BREAK
from textclust.weighting import inverse_frequencies, tfidf

_LEAST = 5  # documents
_SOCIAL_SHARE = 0.02  # of the documents; fewer handles cannot draw a cluster
_ADDRESSING = 0.25  # of the @words; in code they stand inside sentences, and are capitalised


def quotes_are_context(marked: Marked) -> bool:
    """Whether those who answer below a quote take up its words, as on Usenet and Reddit: then it tells the topic."""
    replies = marked.having(marked.kinds == Kind.QUOTE)
    if len(replies) < _LEAST:
        return False
    marked = marked.take(replies[:300])
    quotes = marked.whole.without(marked.kinds != Kind.QUOTE).counts
    idf = inverse_frequencies(marked.whole.counts)
    quotes, answers = tfidf(quotes, idf), tfidf(marked.own.counts, idf)
    mismatched = quotes[np.roll(np.arange(quotes.shape[0]), 1)]
    return bool((quotes * answers).sum() > 2 * (mismatched * answers).sum())


def has_handles(marked: Marked) -> bool:
    """Whether the corpus addresses people with @."""
    words = marked.whole.words
    places = np.flatnonzero((marked.kinds == Kind.HANDLE) & (words.ids != BREAK))
    texts = np.searchsorted(words.starts, places, side="right") - 1
    opens = places - words.starts[texts] <= 2
    is_plain = np.array([not words.spellings[i][0].isupper() for i in words.ids[places].tolist()], np.bool_)
    return len(np.unique(texts)) >= _SOCIAL_SHARE * len(words) and bool((opens | is_plain).mean() >= _ADDRESSING)


def topical_handles(marked: Marked) -> Ints:
    """The terms of @words whose documents share a topic, as those about `@Transactional` do."""
    uses = marked.whole.without(marked.kinds != Kind.HANDLE).counts.tocoo()
    users = membership(uses.col, uses.row, uses.shape[::-1])
    terms = np.flatnonzero(np.diff(users.indptr) >= _LEAST)
    return terms[Kinship.of(users[terms], marked.own.counts).exceeds(0.7, 3.0)]
