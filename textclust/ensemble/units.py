"""What a k-means run moves: a free row, or a whole group of must-linked rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textclust.affinity import Constraints
from textclust.arrays import Ints, Sparse, as_sparse


@dataclass(frozen=True)
class Units:
    """Known classes come first, and unit i stays in cluster i. `rivals` lists the units that each must avoid."""

    of_row: Ints
    n_known: int
    rivals: Sparse

    @classmethod
    def of(cls, n_rows: int, constraints: Constraints | None) -> "Units":
        if constraints is None:
            return cls(np.arange(n_rows), 0, as_sparse(sparse.csr_array((n_rows, n_rows))))
        free = constraints.groups < 0
        of_row = np.where(free, constraints.n_groups + np.cumsum(free) - 1, constraints.groups)
        pairs = np.concatenate([constraints.cannot, constraints.cannot[:, ::-1]])
        size = int(of_row.max()) + 1
        rivals = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))
        return cls(of_row, constraints.n_known, as_sparse(rivals))

    def __len__(self) -> int:
        return int(self.rivals.shape[0])

    def merge(self, rows: Sparse, n_clusters: int, known_share: float) -> Sparse:
        """One row per unit: the sum of its rows.

        A known class weighs at least `known_share` of an average cluster, to hold it against the many that join.
        """
        n_rows = len(self.of_row)
        if not self.n_known and np.array_equal(self.of_row, np.arange(n_rows)):
            return as_sparse(rows)
        boost = np.maximum(1, known_share * n_rows / n_clusters / np.bincount(self.of_row)[self.of_row])
        weights = np.where(self.of_row < self.n_known, boost, 1).astype(np.float32)
        return as_sparse(sparse.csr_array((weights, (self.of_row, np.arange(n_rows)))) @ rows)
