"""The linear rule that extends a clustering to any other document."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from textclust.arrays import (
    Floats,
    Ints,
    Keys,
    Matrix,
    Sparse,
    as_sparse,
    cluster_sums,
    find_keys,
    squared_lengths,
    to_dense,
)
from textclust.compiled import kernel
from textclust.ensemble.refinement import SIZE_PRIOR
from textclust.errors import InputError
from textclust.methods.rows import Rows
from textclust.weighting import level_masses, presence, smoothing, topical_weights, weigh_terms

SHARPNESS = 4.0  # turns mean log-likelihood ratios into log odds; `Model.confidence` tempers those further
_MEDIAN_MARGIN = 3.0  # the same for distances: the log odds of a middling document
_ALIKE = 0.5  # the cosine between sets of terms that admits a row to a closed cluster
_TEMPER = 0.03  # lower than in the joint polish, since these distances are not whitened


@dataclass(frozen=True, eq=False)
class TermRule:
    """A smoothed multinomial per cluster, over terms weighted by how topical they are."""

    weights: Floats
    typical_mass: float
    sums: Sparse  # terms by clusters

    @classmethod
    def fit(cls, counts: Sparse, labels: Ints, n_clusters: int) -> "TermRule":
        weights = topical_weights(counts, labels, n_clusters)
        rows = weigh_terms(counts, weights)
        mass = float(rows.data.sum() / len(labels)) or 1.0
        return cls(weights, mass, as_sparse(cluster_sums(level_masses(rows, mass), labels, n_clusters).T))

    def scores(self, counts: Sparse, own: Ints) -> Floats:
        """Log-likelihood ratios against the whole corpus. A fitted row is left out of its `own` cluster."""
        rows, scores = self._rows(counts), np.zeros((counts.shape[0], len(self._totals)), np.float32)
        _add_scores(
            starts=rows.indptr,
            terms=rows.indices,
            values=rows.data,
            own=own.astype(np.int32),
            log_ratios=self._log_ratios,
            smoothed=self._smoothed,
            totals=self._totals,
            scores=scores,
        )
        return scores

    def contributions(self, counts: Sparse, cluster: int) -> tuple[Ints, Floats]:
        """The terms of one row, and what each adds to its score for the cluster."""
        row = self._rows(counts)
        return row.indices, SHARPNESS * row.data * self._log_ratios[row.indices, cluster]

    def _rows(self, counts: Sparse) -> Sparse:
        return as_sparse(level_masses(weigh_terms(counts, self.weights), self.typical_mass))

    @cached_property
    def _smoothed(self) -> Floats:
        return np.asarray(to_dense(self.sums) + smoothing(self.sums.sum(axis=1), self.sums.shape[1])[:, None])

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray(self._smoothed.sum(axis=0))

    @cached_property
    def _log_ratios(self) -> Floats:
        background = self._smoothed.sum(axis=1, keepdims=True) / self._totals.sum()
        return np.asarray(np.log(self._smoothed / self._totals / background))


@kernel
def _add_scores(
    starts: Ints,
    terms: Ints,
    values: Floats,
    own: Ints,
    log_ratios: Floats,
    smoothed: Floats,
    totals: Floats,
    scores: Floats,
) -> None:
    for row in range(len(own)):
        mass, loss, least = np.float32(0), np.float32(0), np.float32(1e-3)
        for entry in range(starts[row], starts[row + 1]):
            term, value = np.uint32(terms[entry]), values[entry]
            for cluster in range(len(totals)):
                scores[row, cluster] += value * log_ratios[term, cluster]
            if own[row] >= 0:
                mass += value
                loss += value * np.log(max(np.float32(1) - value / smoothed[term, own[row]], least))
        if own[row] >= 0:
            scores[row, own[row]] += loss - mass * np.log(max(np.float32(1) - mass / totals[own[row]], least))


@dataclass(frozen=True, eq=False)
class VectorRule:
    """The nearest centroid."""

    centroids: Floats
    scale: float

    @classmethod
    def fit(cls, vectors: Matrix, labels: Ints, n_clusters: int, beside_words: bool) -> "VectorRule":
        precise = vectors.astype(float)
        rule = cls(cluster_sums(precise, labels, n_clusters) / np.bincount(labels)[:, None], 1.0)
        best = np.sort(rule.scores(precise[:2000]), axis=1)[:, -2:]
        if beside_words:  # a tempered Gaussian, so that embeddings count only as far as they separate the clusters
            scale = 2 * -best[:, -1].mean() / vectors.shape[1] / _TEMPER
        else:
            scale = np.median(best[:, -1] - best[:, 0]) / _MEDIAN_MARGIN
        return replace(rule, scale=float(scale) * SHARPNESS if scale > 1e-30 else 1.0)

    def scores(self, vectors: Matrix) -> Floats:
        if vectors.shape[1] != (length := self.centroids.shape[1]):
            raise InputError(f"The model was fitted on vectors of length {length}, but these have {vectors.shape[1]}.")
        precise = vectors.astype(float)
        distances = squared_lengths(precise)[:, None] - 2 * precise @ self.centroids.T + squared_lengths(self.centroids)
        return np.asarray(-distances / self.scale)


@dataclass(frozen=True, eq=False)
class Rule:
    """Scores for any row. The rows that were fitted are remembered by key, and keep their fitted labels."""

    terms: TermRule | None
    vectors: VectorRule | None
    keys: Keys  # ascending
    labels: Ints
    closed: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # clusters that are one repeated text

    @classmethod
    def fit(cls, rows: Rows, keys: Keys, labels: Ints) -> "Rule":
        k = int(labels.max()) + 1
        terms = None if rows.counts is None else TermRule.fit(rows.counts, labels, k)
        vectors = None if rows.vectors is None else VectorRule.fit(rows.vectors, labels, k, terms is not None)
        return cls(terms, vectors, keys, labels)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    def merged(self, groups: Ints) -> "Rule":
        """The rule for coarser clusters, where cluster i joins `groups[i]`. It errs less than the best part's rule."""
        k, terms, vectors = int(groups.max()) + 1, self.terms, self.vectors
        if terms is not None:
            terms = replace(terms, sums=as_sparse(cluster_sums(terms.sums.T, groups, k).T))
        if vectors is not None:
            shares = self.sizes / np.bincount(groups, self.sizes)[groups]
            vectors = replace(vectors, centroids=cluster_sums(vectors.centroids, groups, k, weights=shares))
        closed = np.setdiff1d(groups, np.delete(groups, self.closed))
        return Rule(terms=terms, vectors=vectors, keys=self.keys, labels=groups[self.labels], closed=closed)

    def judge(self, rows: Rows) -> tuple[Ints, Floats, Floats]:
        """Each row's cluster, its probability for every cluster, and how well it fits the cluster that it fits best."""
        places, is_fitted = find_keys(self.keys, rows.keys())
        own = np.where(is_fitted, self.labels[places], -1)
        scores, fit = self._scores_and_fit(rows, own)
        odds = np.exp(SHARPNESS * (scores - scores.max(axis=1, keepdims=True)))
        return np.where(own >= 0, own, scores.argmax(axis=1)), odds / odds.sum(axis=1, keepdims=True), fit

    def scores(self, rows: Rows, own: Ints) -> Floats:
        """How well each cluster suits each row. A fitted row is left out of its `own` cluster; others have -1."""
        return self._scores_and_fit(rows, own)[0]

    def _scores_and_fit(self, rows: Rows, own: Ints) -> tuple[Floats, Floats]:
        parts = []
        if self.terms is not None:
            parts.append(self.terms.scores(rows.counts, own))
        if self.vectors is not None and rows.vectors is not None:
            parts.append(self.vectors.scores(rows.vectors))
        fit = parts[0].max(axis=1)
        scores = sum(parts[1:], parts[0])
        if self.terms is not None:
            scores += (SIZE_PRIOR * np.log(self.sizes)).astype(scores.dtype)
            if len(self.closed):
                uses, wordings = presence(rows.counts), presence(self.terms.sums[:, self.closed])
                needed = _ALIKE * np.sqrt(np.outer(uses.sum(axis=1), wordings.sum(axis=0)))
                is_barred = (to_dense(uses @ wordings) < needed) & (own[:, None] != self.closed)
                scores[:, self.closed] = np.where(
                    is_barred, scores.min(axis=1, keepdims=True) - 1, scores[:, self.closed]
                )
        return scores, fit

    def predict(self, rows: Rows) -> Ints:
        return np.concatenate([self.judge(block)[0] for block in rows.blocks(len(self.sizes))])
