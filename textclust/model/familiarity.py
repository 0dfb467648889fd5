"""How well the fitted documents know another one's terms."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Floats, Ints, Sparse, as_sparse, cluster_sums, unit_rows, with_values
from textclust.compiled import kernel
from textclust.saved import Saved, checked_array, require
from textclust.weighting import presence


@dataclass(frozen=True, eq=False)
class Familiarity:
    uses: Sparse  # terms by clusters: the documents that use the term
    sizes: Floats  # documents in each cluster
    centre: Floats  # the sum of the documents' unit TF-IDF rows
    parts: Ints  # the terms that are parts of words

    @classmethod
    def fit(
        cls, counts: Sparse, labels: Ints, n_clusters: int, parts: Ints, earlier: "Familiarity | None" = None
    ) -> "Familiarity":
        """`earlier` stands for more documents, over the first of these terms and clusters."""
        uses = cluster_sums(presence(counts), labels, n_clusters).T
        sizes, centre = np.bincount(labels, minlength=n_clusters).astype(float), np.zeros(len(uses), np.float32)
        if earlier is not None:
            n_terms, n_earlier = earlier.uses.shape
            uses[:n_terms, :n_earlier] += earlier.uses.toarray()
            sizes[:n_earlier] += earlier.sizes
            centre[:n_terms] = earlier.centre
        fitted = cls(uses=as_sparse(uses), sizes=sizes, centre=centre, parts=parts)
        centre += unit_rows(with_values(counts, np.sqrt(counts.data) * fitted._idf.take(counts.indices))).sum(axis=0)
        return fitted

    def measures(self, counts: Sparse, labels: Ints, is_fitted: Bools) -> Floats:
        """Five for each row, higher for a familiar one. A fitted row is left out of what it is compared with.

        cosine: the mean of its cosines to all documents.
        currency: the mean, over its terms, of the root of the share of all documents that use the term.
        support: the mean, over its terms, of log(1 + the documents of its cluster that use the term).
        best: the highest, over its terms, of the share of its cluster that uses the term, times the term's IDF.
        shared: the share of its words that two documents use, as they must for a new row's word to be known.
        """
        measures, uses = np.zeros((len(labels), 5)), self.uses
        _measure(
            (counts.indptr, counts.indices, counts.data),
            (uses.indptr, uses.indices, uses.data),
            labels.astype(np.int32),
            is_fitted,
            self._frequencies,
            self._is_word,
            self._idf,
            self.centre,
            measures,
        )
        measures[:, :2] /= self.sizes.sum(), np.sqrt(self.sizes.sum())
        measures[:, 3] /= self.sizes[labels].clip(1)
        return measures

    def to_saved(self) -> Saved:
        uses = self.uses
        table = {"uses": uses.data, "columns": uses.indices, "starts": uses.indptr}
        return table | {"sizes": self.sizes, "centre": self.centre, "parts": self.parts}

    @classmethod
    def from_saved(cls, saved: Saved, n_terms: int, n_clusters: int) -> "Familiarity":
        data = checked_array(saved, "uses", "real", None)
        pattern = checked_array(saved, "columns", "whole", None), checked_array(saved, "starts", "whole", None)
        uses = sparse.csr_array((data, *pattern), shape=(n_terms, n_clusters))
        uses.check_format()
        sizes, centre = (
            checked_array(saved, "sizes", "real", n_clusters),
            checked_array(saved, "centre", "real", n_terms),
        )
        parts = checked_array(saved, "parts", "whole", None)
        require((data >= 0).all() and (sizes >= 0).all() and sizes.any())
        return cls(uses=as_sparse(uses), sizes=sizes, centre=centre.astype(np.float32), parts=parts)

    @cached_property
    def _is_word(self) -> Bools:
        return np.isin(np.arange(len(self.centre)), self.parts, invert=True)

    @cached_property
    def _frequencies(self) -> Floats:
        return np.asarray(self.uses.sum(axis=1))

    @cached_property
    def _idf(self) -> Floats:
        return np.asarray(1 + np.log(self.sizes.sum() / self._frequencies.clip(1)), np.float32)


@kernel
def _measure(
    rows: tuple[Ints, Ints, Floats],
    uses: tuple[Ints, Ints, Floats],
    labels: Ints,
    is_fitted: Bools,
    frequencies: Floats,
    is_word: Bools,
    idf: Floats,
    centre: Floats,
    measures: Floats,
) -> None:
    (starts, terms, values), (use_starts, clusters, users) = rows, uses
    for row in range(len(labels)):
        own = np.float32(is_fitted[row])
        product = length = currency = support = mass = best = words = shared = 0.0
        for entry in range(starts[row], starts[row + 1]):
            term, weight = terms[entry], np.sqrt(values[entry])
            product += weight * idf[term] * centre[term]
            length += (weight * idf[term]) ** 2
            currency += weight * np.sqrt(max(frequencies[term] - own, np.float32(0)))
            words += values[entry] * is_word[term]
            shared += values[entry] * (is_word[term] and frequencies[term] - own >= 2)
            mass += weight
            low, high = use_starts[term], use_starts[term + 1]
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (middle, high) if clusters[middle] <= labels[row] else (low, middle)
            if low < high and clusters[low] == labels[row] and users[low] > own:
                support += weight * np.log(users[low] - own + np.float32(1))
                best = max(best, (users[low] - own) * idf[term])
        measures[row, 0] = max(product / np.sqrt(max(length, 1e-30)) - own, 0.0)
        measures[row, 1] = currency / max(mass, 1e-30)
        measures[row, 2] = support / max(mass, 1e-30)
        measures[row, 3] = best
        measures[row, 4] = shared / words if words else 1
