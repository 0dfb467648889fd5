"""Texts as sequences of terms, which both the vocabulary and the keywords start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Ints, Sparse
from textclust.compiled import kernel
from textclust.features.analyzer import Analyzer
from textclust.features.words import BREAK, Words, number

# Titles and opening sentences say most about the topic, so a text's first terms count up to three times.
# Sixteenths add up exactly, which keeps a row, and so its hash, the same on every machine.
_LEAD_WEIGHTS = (np.round(16 + 32 * 0.94 ** np.arange(80)) / 16).astype(np.float32)
_SPELLING_SAMPLE = 1_000_000  # words; enough to know how a term is usually written


@dataclass(frozen=True)
class Tokenized:
    """Word `words.ids[j]` has the term `terms[term_ids[words.ids[j]]]`. Term 0 is empty: a stop word or a break."""

    words: Words
    term_ids: Ints
    terms: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], analyzer: Analyzer, threads: int = 1) -> "Tokenized":
        return cls.of_words(analyzer.split(texts, threads), analyzer)

    @classmethod
    def of_words(cls, words: Words, analyzer: Analyzer) -> "Tokenized":
        return cls(words, *number(analyzer.terms(words.spellings)))

    @cached_property
    def counts(self) -> Sparse:
        """Texts by terms: how often each occurs."""
        return self._count(np.ones(1, np.float32))

    @cached_property
    def lead_counts(self) -> Sparse:
        """The same, with more weight on the start of each text."""
        return self._count(_LEAD_WEIGHTS)

    def without(self, places: Ints | Bools) -> "Tokenized":
        """With breaks in place of these words."""
        ids = self.words.ids.copy()
        ids[places] = BREAK
        return replace(self, words=replace(self.words, ids=ids))

    def take(self, texts: Ints) -> "Tokenized":
        starts = self.words.starts
        ids = self.words.ids[spread(starts[texts], starts[texts + 1])]
        return replace(self, words=replace(self.words, ids=ids, starts=np.append(0, np.diff(starts)[texts].cumsum())))

    def spellings(self, terms: Sequence[str]) -> list[str]:
        """The commonest spelling of each term. One that no word has, such as a part of a word, stays as it is."""
        uses = np.bincount(self.words.ids[:_SPELLING_SAMPLE], minlength=len(self.term_ids))
        order = np.argsort(-uses, kind="stable")
        commonest = np.full(len(self.terms), len(order))
        np.minimum.at(commonest, self.term_ids[order], np.arange(len(order)))
        wanted = set(terms)
        found = np.flatnonzero([term in wanted for term in self.terms])
        best = dict(zip(map(self.terms.__getitem__, found.tolist()), order[commonest[found]].tolist(), strict=True))
        return [self.words.spellings[best[term]] if term in best else term for term in terms]

    def _count(self, weights: np.ndarray) -> Sparse:
        words = self.words
        columns, values = np.empty(len(words.ids), np.int32), np.empty(len(words.ids), np.float32)
        starts, places = np.zeros(len(words) + 1, np.int32), np.full(len(self.terms), -1, np.int32)
        _count_terms(words.ids, words.starts, self.term_ids, weights, places, starts, columns, values)
        size = starts[-1]
        return sparse.csr_array((values[:size], columns[:size], starts), shape=(len(words), len(self.terms)))


def spread(begins: Ints, ends: Ints) -> Ints:
    """Every position of these ranges."""
    lengths = ends - begins
    return np.asarray(np.repeat(begins - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum()))


@kernel
def _count_terms(
    ids: Ints,
    texts: Ints,
    term_ids: Ints,
    weights: np.ndarray,
    places: Ints,
    starts: Ints,
    columns: Ints,
    values: np.ndarray,
) -> None:
    size = 0
    for text in range(len(texts) - 1):
        first, position = size, 0
        for at in range(texts[text], texts[text + 1]):
            term = term_ids[ids[at]]
            if term:
                if places[term] < first:
                    places[term], columns[size], values[size] = size, term, 0
                    size += 1
                values[places[term]] += weights[min(position, len(weights) - 1)]
                position += 1
        starts[text + 1] = size
