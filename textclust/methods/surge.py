"""Whether a group of new rows is about something that the earlier documents were not."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Sparse, cluster_sums
from textclust.methods.memory import Memory
from textclust.weighting import presence

_MARKERS = 10  # terms; with 5 chance plays more, and with 20 small topics run out of them
_MISESTIMATE = 0.15  # the usual relative error of a memory's uses, against the true counts of ten corpora
_UNSEEN_USES = 0.5  # a term outside the vocabulary was in one earlier document at most
_TELLING_ROWS = 4  # a term in fewer can hardly surprise, so it is no further try for chance
_GROUP_SHARE = 1 / 16  # about so many of the terms are a group's, from which its lesser markers are picked
# A word strewn over old topics had a breadth under 0.25 and a rank over 0.3. No true topic had both.
_BROAD, _ILL_FITTING = 0.25, 0.27


@dataclass(frozen=True)
class _Markers:
    """Groups by rank: the terms that set a group apart, how well, and how many more of its rows have them."""

    columns: Ints
    merit: Floats
    own: Floats

    def share_of(self, surplus: Floats) -> Floats:
        """How much of each group's own use of its markers is surplus, up to 1."""
        return np.asarray(np.average((surplus[self.columns] / self.own).clip(-1, 1), axis=1, weights=self.merit))


@dataclass(frozen=True, eq=False)
class Surge:
    """For each term, the new rows that have it, and how many were to be expected."""

    present: Sparse
    observed: Floats
    expected: Floats
    ratio: float  # of earlier documents to new ones
    fit_ranks: Floats  # for each row, the share of the rows that fit the old topics worse
    word_columns: Bools

    @classmethod
    def of(cls, memory: Memory, counts: Sparse, hosts: Ints, word_columns: Bools | None) -> "Surge":
        """Terms are expected at the rates of each row's host, the old cluster that suits it best.

        So an old topic that has merely grown gives no surplus.
        """
        present, ratio, k = presence(counts), float(memory.sizes.sum() / len(hosts)), len(memory.sizes)
        observed = present.sum(axis=0)
        expected = (np.bincount(hosts, minlength=k) / memory.sizes) @ memory.uses
        is_known = memory.uses.any(axis=0)
        expected *= observed[is_known].sum() / expected.sum()  # the new texts may be longer or shorter
        expected[~is_known] = _UNSEEN_USES / ratio
        fit = memory.joined(counts[:0], hosts[:0], k).scores(counts, np.full(len(hosts), -1)).max(axis=1)
        return cls(
            present=present,
            observed=observed,
            expected=expected,
            ratio=ratio,
            fit_ranks=np.searchsorted(np.sort(fit), fit) / len(fit),
            word_columns=np.ones(len(observed), bool) if word_columns is None else word_columns,
        )

    def surplus(self, deviations: float) -> Floats:
        """The rows beyond those expected, less so many standard deviations."""
        variance = self.observed / self.ratio + self.expected + (_MISESTIMATE * self.expected) ** 2
        return np.asarray(self.observed - self.expected - deviations * np.sqrt(variance))

    def surprise(self, observed: Floats, expected: Floats) -> Floats:
        """About minus the log of the chance that so many of something fall among the new rows, and so few before."""
        observed, expected = observed + 1e-9, expected + 1e-9
        pooled = (observed + self.ratio * expected) / (1 + self.ratio)
        log_ratio = observed * np.log(observed / pooled) + self.ratio * expected * np.log(expected / pooled)
        spread = 1 + _MISESTIMATE**2 * expected * self.ratio / (1 + self.ratio)
        return np.where(observed > expected, log_ratio / spread, 0)

    def evidence(self, labels: Ints) -> tuple[Floats, Floats]:
        """For each group, how new it is, up to 1, and its surprise beyond that of the luckiest of so many terms."""
        luck = np.log1p((self.observed >= _TELLING_ROWS).sum())
        sizes, surplus = np.bincount(labels).astype(float), self.surplus(0)
        markers = self._markers(labels, self.observed > 1, first=0)
        is_its_own = markers.own > 0.4 * surplus[markers.columns]
        each = np.sort(self.surprise(self.observed[markers.columns], self.expected[markers.columns]) * is_its_own)
        # Markers share rows, so the lesser ones count half, and all together no more than the rows themselves.
        together = each[:, -1] + (each[:, :-1] - max(luck + np.log(_GROUP_SHARE), 1)).clip(0).sum(axis=1) / 2
        of_rows = self.surprise(sizes, sizes * (1 - markers.share_of(surplus)).clip(0.02))
        return markers.share_of(self.surplus(0.5)), np.maximum(each[:, -1], np.minimum(together, of_rows)) - luck

    def is_more_than_a_word(self, labels: Ints) -> Bools:
        """A new word, such as the month, is no topic: a group needs other new words, or must fit the old topics ill."""
        breadth = self._markers(labels, (self.observed > 1) & self.word_columns, first=1).share_of(self.surplus(1))
        ranks = np.bincount(labels, self.fit_ranks) / np.bincount(labels).clip(1)
        return np.asarray((breadth > _BROAD) | (ranks < _ILL_FITTING))

    def _markers(self, labels: Ints, is_eligible: Bools, first: int) -> _Markers:
        sizes = np.bincount(labels)[:, None]
        columns = np.flatnonzero(is_eligible | (np.arange(len(is_eligible)) <= first))  # so that there is one
        inside, observed = cluster_sums(self.present, labels, len(sizes))[:, columns], self.observed[columns]
        own = inside - (observed - inside) * (sizes / np.maximum(len(labels) - sizes, 1)).astype(np.float32)
        merit = np.maximum(own - 1, 0) ** 2 / observed.clip(1)
        best = np.argpartition(-merit, range(min(_MARKERS, len(columns))), axis=1)[
            :, min(first, len(columns) - 1) : _MARKERS
        ]
        return _Markers(
            columns=columns[best],
            merit=np.take_along_axis(merit, best, 1) + 1e-9,
            own=np.take_along_axis(own, best, 1).clip(1e-3),
        )
