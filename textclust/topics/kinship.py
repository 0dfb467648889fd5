"""Whether a cluster's documents belong together even where they do not share a keyword."""

from functools import cached_property

import numpy as np

from textclust.arrays import Ints, Sparse, unit_rows, with_values
from textclust.topics.ranking import Ranking

_TERMS = 20  # the best of a cluster, which about half of its documents use even if they are headlines
# On public corpora, heaps of unrelated stories stay under this, and headlines on sport or politics are over it.
_TIMES, _SHARE = 3, 0.75
_FEWEST_USERS = 3  # of a term; fewer may be in the cluster for the very word that they share with it by chance


class Kinship:
    """Tells a broad topic from a catch-all, where neither has a few words that most documents use.

    Headlines on two teams share "coach" or "wins". Two stories that were merely left over share next to nothing.
    """

    def __init__(self, counts: Sparse, members: list[Ints]) -> None:
        self._counts, self._members = counts, members
        self._bounds = np.cumsum([0, *map(len, members)])
        self._n_distinct = np.array([len(np.unique(rows)) for rows in members])

    def holds_together(self, cluster: int, ranking: Ranking) -> bool:
        """True if, for most of its best terms, their documents are far more like the rest of it than like others."""
        if 2 * self._n_distinct[cluster] > self._n_distinct.sum():  # too few others to show what chance gives
            return False
        own = self._rows[self._bounds[cluster] : self._bounds[cluster + 1]]
        users, total = ranking.users[:_TERMS], own.sum(axis=0)
        groups = users.astype(np.float32) @ own
        rests = (total - groups) / (~users).sum(axis=1, keepdims=True).clip(1)
        others = (self._total - total).clip(0) / (self._bounds[-1] - own.shape[0])
        groups[np.arange(len(users)), ranking.terms[:_TERMS]] = 0
        is_tied = (groups * rests).sum(axis=1) > _TIMES * (groups @ others) + 1e-6
        return bool(np.mean(is_tied & (users.sum(axis=1) >= _FEWEST_USERS)) >= _SHARE)

    @cached_property
    def _rows(self) -> Sparse:
        """Each sampled document's terms, weighted by their rarity. A term of one document links nothing."""
        rows = self._counts[np.concatenate(self._members)]
        n_users = np.bincount(rows.indices)[rows.indices]
        return unit_rows(with_values(rows, np.log(rows.shape[0] / n_users) * (n_users > 1) * (rows.data > 0)))

    @cached_property
    def _total(self) -> np.ndarray:
        return np.asarray(self._rows.sum(axis=0))
