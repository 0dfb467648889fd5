"""Several sequential k-means runs on one matrix, from their start to convergence."""

from collections.abc import Sequence

import numpy as np

from textclust.arrays import Floats, Ints, Sparse
from textclust.ensemble.sweeps import sweep
from textclust.ensemble.units import Units

_VECTOR = 16  # float32 lanes in the widest registers
_SETTLED = 0.01  # once a smaller share of the rows moves, further sweeps change little that the consensus keeps
_ROWS_PER_CLUSTER = 100  # enough to find the clusters
_FEWEST_ROWS = 2000  # sweeps over fewer are cheap anyway


class Runs:
    """Runs by cosine or, given `pseudo_counts`, by KL divergence. `labels` has a column for each."""

    def __init__(
        self,
        rows: Sparse,
        units: Units,
        cluster_counts: Sequence[int],
        pseudo_counts: Floats | None = None,
        size_prior: float = 0.0,
    ) -> None:
        self._rows, self._units, self._size_prior = rows, units, size_prior
        self._pseudo_counts = np.empty(0, np.float32) if pseudo_counts is None else pseudo_counts
        self._offsets = np.cumsum([0, *cluster_counts])
        n_lanes = -(-self._offsets[-1] // _VECTOR) * _VECTOR
        self._sums = _aligned_zeros(rows.shape[1], n_lanes)
        self._totals, self._sizes = np.zeros((2, n_lanes), np.float32)
        self.labels: Ints = np.full((rows.shape[0], len(cluster_counts)), -1, np.int32)

    def place(self, labels: Ints) -> None:
        """Put the first rows into the given clusters."""
        self._sweep(0, len(labels), np.ascontiguousarray(labels, np.int32))

    def improve(self, passes: int, n_rows: int | None = None) -> None:
        """Sweep over the first rows until few move."""
        n_rows = len(self.labels) if n_rows is None else n_rows
        for _ in range(passes):
            moves = self._sweep(self._units.n_known, n_rows, self.labels[:0])
            if moves <= _SETTLED * self.labels[:n_rows].size:
                break

    def run_from_random(self, rng: np.random.Generator) -> Ints:
        """Find the clusters on a share of the rows, where sweeps are cheap, then let the rest join by halves.

        The rows must be in random order, as they are when sorted by hash.
        """
        counts, n_known = np.diff(self._offsets), self._units.n_known
        stages = [len(self.labels)]
        while stages[0] // 2 >= max(_ROWS_PER_CLUSTER * counts.max(), _FEWEST_ROWS):
            stages.insert(0, stages[0] // 2)
        # With known classes most rows join one by one, so that clusters grow from those and not from noise.
        n_placed = min(stages[0] - n_known, 2 * counts.max()) if n_known else stages[0]
        start = np.column_stack([(n_known + rng.permutation(n_placed)) % count for count in counts])
        self.place(np.vstack([np.tile(np.arange(n_known)[:, None], len(counts)), start]))
        self.improve(5 if len(stages) > 1 else 8, stages[0])  # fewer sweeps where later stages add theirs
        for n_rows in stages[1:]:
            self.improve(2, n_rows)
        return self.labels

    def _sweep(self, first: int, last: int, targets: Ints) -> int:
        rows, rivals = self._rows, self._units.rivals
        return sweep(
            starts=rows.indptr,
            terms=rows.indices,
            values=rows.data,
            first=first,
            last=last,
            labels=self.labels,
            targets=targets,
            offsets=self._offsets,
            sums=self._sums,
            totals=self._totals,
            sizes=self._sizes,
            pseudo_counts=self._pseudo_counts,
            size_prior=self._size_prior,
            rival_starts=rivals.indptr,
            rivals=rivals.indices,
        )


def _aligned_zeros(n_rows: int, n_lanes: int) -> Floats:
    """A table whose rows start on cache lines; otherwise every vector load would touch two."""
    spare = np.zeros(n_rows * n_lanes + _VECTOR, np.float32)
    skip = -spare.ctypes.data // 4 % _VECTOR
    return spare[skip : skip + n_rows * n_lanes].reshape(n_rows, n_lanes)
