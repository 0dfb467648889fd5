import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from textclust.arrays import as_sparse
from textclust.weighting import inverse_frequencies, shares, smoothing, tfidf, topical_weights, without_traces


@pytest.fixture
def counts():
    dense = np.random.default_rng(0).poisson(0.6, (40, 60))
    dense[3] = dense[-1] = dense[:, 5] = 0
    return as_sparse(dense)


@pytest.mark.parametrize("sublinear", [False, True])
def test_tfidf_is_that_of_scikit_learn(counts, sublinear):
    before = counts.toarray()
    expected = TfidfTransformer(sublinear_tf=sublinear).fit(before)
    np.testing.assert_allclose(inverse_frequencies(counts), expected.idf_, rtol=1e-6)
    np.testing.assert_allclose(
        tfidf(counts, None, sublinear).toarray(), expected.transform(before).toarray(), atol=1e-6
    )
    np.testing.assert_array_equal(counts.toarray(), before)


def test_fractional_counts_keep_positive_weights_in_order():
    weights = tfidf(as_sparse(np.array([[0.01, 0.3, 1, 4]]))).toarray()[0]
    assert (np.diff(weights, prepend=0) > 0).all()


def test_shares_sum_to_one_and_empty_rows_stay_empty(counts):
    dense = counts.toarray()
    np.testing.assert_allclose(shares(counts).toarray(), dense / np.maximum(dense.sum(axis=1), 1)[:, None], atol=1e-7)


def test_a_term_of_one_cluster_outweighs_spread_rare_and_unused_terms():
    labels, rows = np.arange(100) % 2, np.arange(100)
    columns = np.column_stack([labels == 0, rows < 50, rows == 0, rows < 0])
    topical, *others = topical_weights(as_sparse(columns), labels, 2)
    assert topical > max(others)
    assert min(others) > 0


def test_smoothing_is_positive_even_for_unused_terms():
    assert (smoothing(np.array([0, 0, 5], np.float32), 3) > 0).all()
    assert (smoothing(np.zeros(3, np.float32), 3) > 0).all()


@pytest.mark.parametrize("share", [0.02, 0.5])
def test_traces_are_the_entries_below_the_mean_and_the_share(share):
    rng = np.random.default_rng(0)
    dense = (rng.exponential(size=(30, 40)) * (rng.random((30, 40)) < 0.5)).astype(np.float32)
    dense[0], dense[1] = 0, 0.1
    sums = dense.sum(axis=1, keepdims=True)
    floors = np.minimum(share * sums, sums / np.maximum((dense > 0).sum(axis=1, keepdims=True), 1))
    kept = without_traces(as_sparse(dense), share).toarray()
    np.testing.assert_array_equal(kept[dense >= floors], dense[dense >= floors])
    assert not kept[dense < 0.9 * floors].any()
    assert kept[1].all()
