"""Keeping one representative of each group of similar members (Xu et al., CN103995821A)."""

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.ensemble.lloyd import lloyd
from textclust.scores import pairwise_nmi


def select_members(members: Ints, fallback: int | None = None, seed: int = 0) -> Ints:
    """The positions of the members to keep: as many as a clear eigengap suggests, else `fallback` (half of them)."""
    similarity = pairwise_nmi(members)
    root_degrees = np.sqrt(similarity.sum(axis=1))
    # The random walk D⁻¹S has the eigenvalues of this symmetric matrix, and its vectors over the roots of D.
    values, vectors = np.linalg.eigh(similarity / np.outer(root_degrees, root_degrees))
    values, vectors = values[::-1], vectors[:, ::-1] / root_degrees[:, None]
    rank = int((values > 1e-9).sum())
    n_kept = min(_clear_gap(values[:rank]) or fallback or (len(members) + 1) // 2, rank)
    groups = lloyd(vectors[:, :n_kept], n_kept, seed, n_starts=10)
    support = (similarity * (groups[:, None] == groups)).sum(axis=1)
    return np.sort([np.argmax(np.where(groups == group, support, -1)) for group in range(n_kept)])


def _clear_gap(values: Floats) -> int | None:
    """The i ≥ 2 after which the eigenvalues fall to under a third, if there is one."""
    falls = values[1:-1] / values[2:]
    return int(falls.argmax()) + 2 if len(falls) and falls.max() > 3 else None
