"""Which terms become columns."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Ints, Sparse, document_frequencies, with_values
from textclust.features.analyzer import Analyzer
from textclust.features.parts import split_into_parts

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
        """Keep the most frequent terms that can tell documents apart, and some rare ones of `protected` rows."""
        frequencies, whole = document_frequencies(counts), []
        by_part, parts = _parts(terms, analyzer)
        if parts:
            # In a small corpus, a word in an eighth of the documents is common.
            common = (frequencies >= np.clip(counts.shape[0] / 8, 5, _COMMON)) & (np.diff(by_part.indptr) > 0)
            whole = [terms[i] for i in np.flatnonzero(common).tolist()]
            counts = sparse.hstack([counts, counts @ _without_rows(by_part, common)], format="csr")
            terms, frequencies = [*terms, *parts], document_frequencies(counts)
        keep = _useful(frequencies, counts.shape[0], max_terms)
        # A document with words of its own only is still a document.
        emptied = np.flatnonzero(counts @ keep.astype(np.float32) == 0)
        keep[_first_terms(counts[emptied if protected is None else np.union1d(emptied, protected)])] = True
        kept = np.flatnonzero(keep)
        # Frequent terms first, so that the busiest rows of the centroids lie together in memory.
        return cls([terms[i] for i in kept[np.argsort(-frequencies[kept], kind="stable")].tolist()], whole)

    def rows(self, counts: Sparse, terms: list[str], analyzer: Analyzer) -> Sparse:
        """Counts over `terms` as counts over this vocabulary."""
        mapping = self._mapping(terms)
        by_part, parts = _parts(terms, analyzer)
        if parts:
            is_whole = np.fromiter(map(self._whole.__contains__, terms), np.bool_, len(terms))
            mapping += _without_rows(by_part, is_whole) @ self._mapping(parts)
        return counts @ mapping

    def knows(self, terms: list[str]) -> Bools:
        return np.fromiter(map(self._known.__contains__, terms), np.bool_, len(terms))

    def _mapping(self, terms: list[str]) -> Sparse:
        columns = np.fromiter(map(self._columns.get, terms, repeat(-1)), np.int32, len(terms))
        found = columns >= 0
        starts = np.concatenate([[0], found.cumsum()], dtype=np.int32)
        shape = (len(terms), len(self.terms))
        return sparse.csr_array((np.ones(starts[-1], np.float32), columns[found], starts), shape=shape)

    @cached_property
    def _known(self) -> frozenset[str]:
        return self._whole.union(self.terms)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def _whole(self) -> frozenset[str]:
        return frozenset(self.whole)


def _parts(terms: list[str], analyzer: Analyzer) -> tuple[Sparse, list[str]]:
    """The words of a user's own tokenizer are taken as they are."""
    return (None, []) if callable(analyzer.tokenizer) or max(terms) < "\u3000" else split_into_parts(terms)


def _without_rows(matrix: Sparse, dropped: Bools) -> Sparse:
    kept = with_values(matrix, matrix.data * np.repeat(~dropped, np.diff(matrix.indptr))).copy()
    kept.eliminate_zeros()
    return kept


def _useful(frequencies: Ints, n_documents: int, max_terms: int) -> Bools:
    small = n_documents < _SMALL_CORPUS
    keep = frequencies > 0 if small else (frequencies > 1) & (frequencies <= 0.9 * n_documents)
    keep[np.argsort(-frequencies * keep, kind="stable")[max_terms:]] = False
    return keep


def _first_terms(counts: Sparse, most: int = 20) -> Ints:
    """Some columns of each row: enough to tell it from others, without letting one huge text fill the vocabulary."""
    positions = np.arange(counts.nnz) - np.repeat(counts.indptr[:-1], np.diff(counts.indptr))
    return np.asarray(counts.indices[positions < most])
