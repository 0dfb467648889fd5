"""Whether a group of new rows is about something that the earlier documents were not."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Sparse, cluster_sums
from textclust.methods.memory import Memory
from textclust.weighting import presence

_MARKERS = 10  # terms; with 5 chance plays more, and with 20 small topics run out of them
_DEVIATIONS = 2  # groups and markers are picked from many, so each surplus is taken at the low end
_MISESTIMATE = 0.15  # the usual relative error of a memory's uses, against the true counts of ten corpora
_UNSEEN_USES = 0.5  # a term outside the vocabulary was in one earlier document at most


@dataclass(frozen=True, eq=False)
class Surge:
    """For each term, the new rows that have it, and how many of those are surplus."""

    present: Sparse
    observed: Floats
    surplus: Floats
    deviation: Floats  # of the surplus, by chance
    word_columns: Bools

    @classmethod
    def of(cls, memory: Memory, counts: Sparse, hosts: Ints, word_columns: Bools | None) -> "Surge":
        """Terms are expected at the rates of each row's host, the old cluster that suits it best.

        So an old topic that has merely grown gives no surplus.
        """
        present, ratio = presence(counts), memory.sizes.sum() / len(hosts)
        observed = present.sum(axis=0)
        expected = (np.bincount(hosts, minlength=len(memory.sizes)) / memory.sizes) @ memory.uses
        is_known = memory.uses.any(axis=0)
        expected *= observed[is_known].sum() / expected.sum()  # the new texts may be longer or shorter
        expected[~is_known] = _UNSEEN_USES / ratio
        return cls(
            present=present,
            observed=observed,
            surplus=observed - expected,
            deviation=np.sqrt(observed / ratio + expected + (_MISESTIMATE * expected) ** 2).clip(1e-9),
            word_columns=np.ones(len(observed), bool) if word_columns is None else word_columns,
        )

    def newness(self, labels: Ints) -> Floats:
        """For each group, up to 1: how much of its use of its markers, the terms that set it apart, is surplus."""
        return self._newness(labels, self.observed > 1, _DEVIATIONS, first_marker=0)

    def breadth(self, labels: Ints) -> Floats:
        """The same, less strictly, without each group's leading word. One new word, such as the month, is no topic."""
        return self._newness(labels, (self.observed > 1) & self.word_columns, _DEVIATIONS / 2, first_marker=1)

    def _newness(self, labels: Ints, is_eligible: Bools, deviations: float, first_marker: int) -> Floats:
        sizes, columns = np.bincount(labels)[:, None], np.flatnonzero(is_eligible)
        if len(columns) <= first_marker:
            return np.zeros(len(sizes))
        inside, observed = cluster_sums(self.present, labels, len(sizes))[:, columns], self.observed[columns]
        own = inside - (observed - inside) * (sizes / np.maximum(len(labels) - sizes, 1)).astype(np.float32)
        merit = np.maximum(own - 1, 0) ** 2 / observed
        markers = np.argpartition(-merit, range(min(_MARKERS, len(columns))), axis=1)[:, first_marker:_MARKERS]
        merit, own = np.take_along_axis(merit, markers, 1) + 1e-9, np.take_along_axis(own, markers, 1).clip(1e-3)
        sure = (self.surplus - deviations * self.deviation)[columns[markers]]
        return np.asarray(np.average((sure / own).clip(-1, 1), axis=1, weights=merit))
