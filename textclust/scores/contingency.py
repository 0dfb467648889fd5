"""The contingency table of two labellings, and the scores that treat both alike."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from textclust.arrays import Ints

Mean: TypeAlias = Literal["arithmetic", "geometric"]


@dataclass(frozen=True)
class Contingency:
    """Only the cells that hold documents, so its size never exceeds theirs. No row or column is empty."""

    rows: Ints
    columns: Ints
    counts: Ints

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def row_sizes(self) -> Ints:
        return np.bincount(self.rows, self.counts).astype(np.int64)

    @cached_property
    def column_sizes(self) -> Ints:
        return np.bincount(self.columns, self.counts).astype(np.int64)

    @property
    def is_one_to_one(self) -> bool:
        """Whether the labellings differ only in their names. Every 0/0 of the chance-adjusted scores is such a case."""
        return len(self.counts) == len(self.row_sizes) == len(self.column_sizes)

    def mutual_information(self) -> float:
        independent = self.row_sizes[self.rows].astype(float) * self.column_sizes[self.columns]
        terms = self.counts * np.log(self.counts * float(self.total) / independent)
        return max(0.0, float(terms.sum()) / self.total)

    def nmi(self, mean: Mean = "arithmetic") -> float:
        if self.is_one_to_one:
            return 1.0
        scale = self._mean_entropy(mean)
        return self.mutual_information() / scale if scale else 0.0

    def ami(self) -> float:
        if self.is_one_to_one:
            return 1.0
        chance = _expected_information(self.row_sizes, self.column_sizes, self.total)
        return (self.mutual_information() - chance) / (self._mean_entropy("arithmetic") - chance)

    def ari(self) -> float:
        if self.is_one_to_one:
            return 1.0
        both, in_rows, in_columns = _pairs(self.counts), _pairs(self.row_sizes), _pairs(self.column_sizes)
        every = math.comb(self.total, 2)
        return 2 * (both * every - in_rows * in_columns) / ((in_rows + in_columns) * every - 2 * in_rows * in_columns)

    def _mean_entropy(self, mean: Mean) -> float:
        first, second = _entropy(self.row_sizes), _entropy(self.column_sizes)
        return {"arithmetic": (first + second) / 2, "geometric": math.sqrt(first * second)}[mean]


def _entropy(sizes: Ints) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(sizes: Ints) -> int:
    """The pairs within groups, as a Python integer: products of such counts overflow 64 bits."""
    return int((sizes * (sizes - 1) // 2).sum())


def _expected_information(row_sizes: Ints, column_sizes: Ints, total: int) -> float:
    """The mean mutual information of random labellings with these group sizes.

    The overlap of two groups is hypergeometric. Groups of equal size are worked out once, and only over the overlaps
    that have a chance above rounding error, so the cost hardly depends on the number of documents or groups.
    """
    sizes, repeats = np.unique(column_sizes, return_counts=True)
    column = sizes[:, None].astype(float)
    information = 0.0
    for row, row_repeats in zip(*np.unique(row_sizes, return_counts=True), strict=True):
        mean = row * column / total
        reach = 8 * np.sqrt(mean) + 12
        low = np.maximum(np.floor(mean - reach), np.maximum(0, row + column - total))
        high = np.minimum(np.ceil(mean + reach), np.minimum(row, column))
        overlap = low + np.arange((high - low).max() + 1)
        # Each probability follows from the one before it, which avoids the logarithms of huge factorials.
        above = overlap[:, 1:]
        ratio = (row - above + 1) * (column - above + 1) / (above * (total - row - column + above))
        log_chance = np.zeros_like(overlap)
        log_chance[:, 1:] = np.log(ratio, out=np.full_like(ratio, -np.inf), where=above <= high).cumsum(axis=1)
        chance = np.exp(log_chance - log_chance.max(axis=1, keepdims=True))
        terms = chance * overlap * np.log(np.maximum(overlap, 1) / mean)
        information += float(row_repeats * (repeats * terms.sum(axis=1) / chance.sum(axis=1)).sum())
    return information / total
