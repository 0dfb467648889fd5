"""Which terms set each cluster apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Floats, Ints, Sparse, divide_rows, unit_rows, with_values

_CANDIDATES = 60  # enough to leave ten keywords once debris and repeats are gone
# Documents that are read of all clusters together, and at least of each. More hardly change the best terms.
_DOCUMENTS, _FEWEST_DOCUMENTS = 12_000, 300
# A term that a cluster shares with its siblings is their parent's, but half of its worth stays as context.
_SIBLING_WEIGHT = 0.5
_FEWEST_OTHERS = 10  # documents, to show that a term is everywhere


@dataclass(frozen=True)
class Ranking:
    """A cluster's best terms, best first. `users[i, d]` tells whether its sampled document d has term i."""

    terms: Ints
    scores: Floats
    users: Bools

    @cached_property
    def ranks(self) -> dict[int, int]:
        return {term: rank for rank, term in enumerate(self.terms.tolist())}

    def users_of(self, terms: Iterable[int]) -> Bools:
        """The documents that have all of these terms, as far as they are ranked."""
        rows: list[Bools] = [self.users[self.ranks[term]] for term in terms if term in self.ranks]
        return reduce(np.logical_and, rows)

    def take(self, order: Ints) -> "Ranking":
        return Ranking(terms=self.terms[order], scores=self.scores[order], users=self.users[order])


def sample_members(labels: Ints, n_clusters: int, copies: Ints) -> list[Ints]:
    """An even sample of each cluster's documents, in which each stands as often as its copies make it."""
    order = np.argsort(labels, kind="stable")
    ends = np.cumsum(copies[order])
    bounds = np.concatenate([[0], ends])[np.searchsorted(labels[order], np.arange(n_clusters + 1))].tolist()
    limit = max(_FEWEST_DOCUMENTS, _DOCUMENTS // max(n_clusters, 1))
    picks = [start + _spaced(end - start, limit) for start, end in pairwise(bounds)]
    return [order[np.searchsorted(ends, picked, "right")] for picked in picks]


def spread(rows: Ints, limit: int) -> Ints:
    """At most `limit` of the rows, evenly spaced."""
    return rows if len(rows) <= limit else rows[_spaced(len(rows), limit)]


def _spaced(count: int, limit: int) -> Ints:
    return np.arange(count) if count <= limit else np.arange(limit) * count // limit


def rank_terms(counts: Sparse, samples: list[Ints], parents: Ints | None) -> list[Ranking]:
    """A term scores by its share of the cluster's text, times the log of how much larger that is than elsewhere."""
    sizes = np.array([len(rows) for rows in samples])
    rows = counts[np.concatenate(samples)].astype(np.float32, copy=False)
    rows.data[~(rows.data > 1e-12)] = 0  # what is left survives squaring, so the sums below share one pattern
    rows.eliminate_zeros()
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    grouping = sparse.csr_array((np.ones(starts[-1], np.float32), np.arange(starts[-1], dtype=np.int32), starts))
    # Square roots and unit rows keep one long or repetitive document from speaking for its cluster.
    mass = grouping @ unit_rows(with_values(rows, np.sqrt(rows.data)))
    users = grouping @ with_values(rows, np.ones_like(rows.data))
    shares = divide_rows(mass, mass.sum(axis=1))
    # A document repeats the words of its topic, but has a byline or a signature only once. This runs from 1 to 2.
    repetition = (grouping @ with_values(rows, (rows.data > 1) + np.float32(1))).data / users.data
    scores = _scores(sparse.csr_array(shares), users, sizes, parents) * repetition
    ranked, slots = [], np.full(rows.shape[1], _CANDIDATES)
    for (start, end), (first, last) in zip(pairwise(mass.indptr), pairwise(starts), strict=True):
        terms, own = mass.indices[start:end], scores[start:end]
        # All that tie with the last candidate are sorted, so that the order of the entries decides nothing.
        cut = np.partition(own, -_CANDIDATES)[-_CANDIDATES] if len(own) > _CANDIDATES else -np.inf
        best = np.flatnonzero(own >= cut)
        best = best[np.lexsort((terms[best], -own[best]))[:_CANDIDATES]]
        slots[terms[best]] = np.arange(len(best))
        has_term = np.zeros((_CANDIDATES + 1, last - first), bool)  # the last row takes all other terms
        documents = np.repeat(np.arange(last - first), np.diff(rows.indptr[first : last + 1]))
        has_term[slots[rows.indices[rows.indptr[first] : rows.indptr[last]]], documents] = True
        slots[terms[best]] = _CANDIDATES
        ranked.append(Ranking(terms=terms[best], scores=own[best], users=has_term[: len(best)]))
    return ranked


def _scores(shares: Sparse, users: Sparse, sizes: Ints, parents: Ints | None) -> Floats:
    """One score per stored entry. `users` counts the documents that use a term, and has the pattern of `shares`."""
    if not shares.nnz:
        return np.zeros(0)
    terms, lengths = shares.indices, np.diff(shares.indptr)
    # A flood of one text has many documents but few terms. Counted in full, it would make every common word look rare.
    voices = np.minimum(sizes, lengths)
    elsewhere = _share_elsewhere(shares, voices, np.zeros_like(sizes))
    if parents is not None:
        among_siblings = _share_elsewhere(shares, voices, np.unique(parents, return_inverse=True)[1])
        elsewhere += _SIBLING_WEIGHT * np.maximum(among_siblings - elsewhere, 0)
    # Smoothing by a typical term's share stops rare terms from winning on their ratio alone.
    typical = np.mean((with_values(shares, shares.data**2).sum(axis=1))[lengths > 0])
    lift = np.log((shares.data + 0.05 * typical) / (elsewhere + 0.05 * typical))
    # Words that all clusters use lose to rarer ones, up to one document in twenty (e to the 3).
    heard = users.data * np.repeat(voices / sizes.clip(1), lengths)
    rarity = np.log(1 + voices.sum() / np.bincount(terms, heard)[terms])
    # A term of a single document counts for almost nothing.
    support = (users.data - 0.9) / (users.data + 1)
    # What nearly every other document has too, such as the prefix of a log, is ahead only where texts are short.
    n_others = voices.sum() - np.repeat(voices, lengths)
    lift[(np.bincount(terms, heard)[terms] - heard > 0.9 * n_others) & (n_others >= _FEWEST_OTHERS)] = 0
    # The power keeps a frequent word with little lift from beating a telling one.
    return np.asarray(shares.data**0.6 * lift * np.sqrt(np.minimum(rarity, 3)) * support)


def _share_elsewhere(shares: Sparse, sizes: Ints, groups: Ints) -> Floats:
    """For each entry, the term's mean share in the other clusters of its group. Large clusters weigh a little more."""
    lengths, weights = np.diff(shares.indptr), np.sqrt(sizes)
    weighted = shares.data * np.repeat(weights, lengths)
    cells = shares.indices + np.repeat(groups, lengths) * shares.shape[1]
    if groups.any():
        cells = np.unique(cells, return_inverse=True)[1]
    others = np.maximum(np.bincount(groups, weights)[groups] - weights, 1)
    return np.asarray(np.maximum(np.bincount(cells, weighted)[cells] - weighted, 0) / np.repeat(others, lengths))
