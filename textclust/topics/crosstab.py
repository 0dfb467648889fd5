"""Rows counted by a key and by topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textclust.arrays import Ints, Sparse


def factorize(values: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct values, and the place of each value among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), np.int64, len(values))


@dataclass(frozen=True, eq=False)
class Crosstab:
    """`counts` has a row for each key. Its first column is topic -1, and the next is topic 0."""

    keys: list[str]
    counts: Sparse

    @classmethod
    def of(cls, keys: Sequence[str], places: Ints, topics: Ints, weights: Ints | None = None) -> "Crosstab":
        """Count entries, each with its place among the keys and its topic. Equal keys become one."""
        distinct, merged = factorize(keys)
        weights = np.ones(len(places), np.int64) if weights is None else weights
        shape = (len(distinct), int(topics.max(initial=-1)) + 2)
        return cls(distinct, sparse.csr_array((weights, (merged[places], topics + 1)), shape=shape))

    def entries(self) -> tuple[Ints, Ints, Ints]:
        """The place of the key, the topic and the count of each filled cell."""
        cells = self.counts.tocoo()
        return cells.row, cells.col - 1, cells.data

    def totals(self) -> Ints:
        return np.asarray(self.counts.sum(axis=1))

    def rekeyed(self, keys: Sequence[str]) -> "Crosstab":
        """With another key in the place of each."""
        return Crosstab.of(keys, *self.entries())

    def __add__(self, other: "Crosstab") -> "Crosstab":
        places, topics, counts = map(np.concatenate, zip(self.entries(), other.entries(), strict=True))
        places[self.counts.nnz :] += len(self.keys)
        return Crosstab.of(self.keys + other.keys, places, topics, counts)
