"""Which terms become columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Ints, Sparse, document_frequencies
from textclust.features.analyzer import Analyzer

MAX_TERMS = 30_000
_SMALL_CORPUS = 50  # below this many documents, no term can be spared
_COMMON = 20  # a word in fewer documents says too little alone, so its parts count too


@dataclass(frozen=True)
class Vocabulary:
    """`terms` are the columns. Words in `whole` are common enough to go without their parts."""

    terms: list[str]
    whole: list[str]

    @classmethod
    def choose(
        cls,
        counts: Sparse,
        terms: list[str],
        analyzer: Analyzer,
        max_terms: int = MAX_TERMS,
        protected: Ints | None = None,
    ) -> "Vocabulary":
        """Keep the most frequent terms that can tell documents apart, and all terms of the `protected` rows."""
        frequencies = document_frequencies(counts)
        parts = analyzer.parts(terms)
        whole = [terms[i] for i in parts if frequencies[i] >= _COMMON]
        new_terms = list(dict.fromkeys(part for i in parts if frequencies[i] < _COMMON for part in parts[i]))
        if new_terms:
            counts = cls([*terms, *new_terms], whole).rows(counts, terms, analyzer)
            terms, frequencies = [*terms, *new_terms], document_frequencies(counts)
        keep = _useful(frequencies, counts.shape[0], max_terms)
        # A document with words of its own only is still a document.
        emptied = np.flatnonzero(counts @ keep.astype(np.float32) == 0)
        for rows in (emptied, protected):
            if rows is not None:
                keep[_first_terms(counts[rows])] = True
        kept = np.flatnonzero(keep)
        # Frequent terms first, so that the busiest rows of the centroids lie together in memory.
        return cls([terms[i] for i in kept[np.argsort(-frequencies[kept], kind="stable")].tolist()], whole)

    def rows(self, counts: Sparse, terms: list[str], analyzer: Analyzer) -> Sparse:
        """Counts over `terms` as counts over this vocabulary."""
        column_of = self._columns.get
        sources, targets = list(range(len(terms))), [column_of(term, -1) for term in terms]
        for source, parts in analyzer.parts(terms).items():
            if terms[source] not in self._whole:
                sources += [source] * len(parts)
                targets += [column_of(part, -1) for part in parts]
        pairs = np.array([sources, targets], np.int32)
        pairs = pairs[:, pairs[1] >= 0]
        shape = (len(terms), len(self.terms))
        return counts @ sparse.csr_array((np.ones(pairs.shape[1], np.float32), tuple(pairs)), shape=shape)

    def knows(self, terms: list[str]) -> Bools:
        columns, whole = self._columns, self._whole
        return np.array([term in columns or term in whole for term in terms], np.bool_)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def _whole(self) -> frozenset[str]:
        return frozenset(self.whole)


def _useful(frequencies: Ints, n_documents: int, max_terms: int) -> Bools:
    small = n_documents < _SMALL_CORPUS
    keep = frequencies > 0 if small else (frequencies > 1) & (frequencies <= 0.9 * n_documents)
    keep[np.argsort(-frequencies * keep, kind="stable")[max_terms:]] = False
    return keep


def _first_terms(counts: Sparse, most: int = 20) -> Ints:
    """Some columns of each row: enough to tell it from others, without letting one huge text fill the vocabulary."""
    positions = np.arange(counts.nnz) - np.repeat(counts.indptr[:-1], np.diff(counts.indptr))
    return np.asarray(counts.indices[positions < most])
