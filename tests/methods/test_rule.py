from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from textclust.methods import METHODS, Rows, Rule, Task, cluster_rows
from textclust.weighting import level_masses, smoothing, weigh_terms


def fit(matrix, k, as_counts=True, method=METHODS["apcesa"]):
    rows, _, row_of = Rows.of_matrix(matrix, as_counts).distinct()
    labels = cluster_rows(Task(rows, k, n_members=6), method).outcome.labels
    return SimpleNamespace(rows=rows, rule=Rule.fit(rows, rows.keys(), labels), labels=labels[row_of])


@pytest.mark.parametrize("k", [3, 20])
def test_a_fitted_row_is_scored_as_by_sums_without_it(planted, k):
    fitted = fit(planted(40, 3, noise=0.6)[0], k)
    rule, counts, labels = fitted.rule.terms, fitted.rows.counts, fitted.rule.labels
    rows = level_masses(weigh_terms(counts, rule.weights), rule.typical_mass).toarray().astype(float)
    membership, pseudo_counts = labels == np.arange(k)[:, None], smoothing(rows.sum(axis=0), k)
    corpus = rows.sum(axis=0) + k * pseudo_counts

    def log_ratios(included):
        smoothed = (membership & included) @ rows + pseudo_counts
        return np.log(smoothed / smoothed.sum(axis=1, keepdims=True) / (corpus / corpus.sum()))

    left_out = [log_ratios(np.arange(40) != i) @ rows[i] for i in range(40)]
    np.testing.assert_allclose(rule.scores(counts, labels), left_out, atol=1e-4)
    np.testing.assert_allclose(rule.scores(counts, np.full(40, -1)), rows @ log_ratios(True).T, atol=1e-4)


@pytest.mark.parametrize("as_counts", [True, False])
def test_fitted_rows_keep_their_labels_alone_or_together(planted, method, as_counts):
    counts, _ = planted(40, 3, noise=0.9)
    fitted, rows = fit(counts, 5, as_counts, method), Rows.of_matrix(counts, as_counts)
    np.testing.assert_array_equal(fitted.rule.predict(rows), fitted.labels)
    alone = [fitted.rule.predict(Rows.of_matrix(counts[[i]], as_counts))[0] for i in range(0, 40, 3)]
    np.testing.assert_array_equal(alone, fitted.labels[::3])


def test_unseen_rows_join_their_topic(planted):
    counts, truth = planted(120, 4)
    fitted = fit(counts, 4)
    labels, probabilities, _ = fitted.rule.judge(Rows.of_matrix(planted(120, 4, seed=1)[0], True))
    assert (labels == fitted.labels[truth]).mean() > 0.95
    np.testing.assert_array_equal(probabilities.argmax(axis=1), labels)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)


def test_unseen_vectors_join_the_nearest_centroid():
    points, unseen = np.random.default_rng(0).normal(size=(2, 80, 5))
    fitted = fit(points, 4, as_counts=False)
    centroids = [points[fitted.labels == cluster].mean(axis=0) for cluster in range(4)]
    np.testing.assert_array_equal(
        fitted.rule.predict(Rows.of_matrix(unseen, False)), cdist(unseen, centroids).argmin(1)
    )


@pytest.mark.parametrize("as_counts", [True, False])
def test_a_merged_rule_assigns_as_one_fitted_on_the_merged_clusters(planted, as_counts):
    fitted, groups = fit(planted(120, 6)[0], 6, as_counts), np.array([0, 1, 0, 2, 1, 0])
    flat = Rule.fit(fitted.rows, fitted.rule.keys, groups[fitted.rule.labels])
    unseen = Rows.of_matrix(planted(120, 6, seed=1)[0], as_counts)
    assert (fitted.rule.merged(groups).predict(unseen) == flat.predict(unseen)).mean() > 0.98
