import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from textclust import APCESA, APKMeans, InputError, SelectiveEnsemble

ESTIMATORS = [APCESA, SelectiveEnsemble, APKMeans]
TOPICS = np.arange(60) % 3
COUNTS = np.random.default_rng(0).poisson(np.where(np.arange(30) // 10 == TOPICS[:, None], 4, 0.1))


@parametrize_with_checks([APCESA(2, n_members=6), SelectiveEnsemble(2, n_members=6), APKMeans(2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("shift", [0, 1])
def test_any_storage_gives_the_same_labels_and_stays_unchanged(estimator, shift):
    values = COUNTS - shift
    expected = estimator(3).fit(values).labels_
    assert adjusted_rand_score(TOPICS, expected) > 0.9
    wide = sparse.csr_array(values.astype(np.float32))
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    frozen = values.astype(np.float32)
    frozen.flags.writeable = False
    for matrix in (wide, frozen, sparse.csc_matrix(values), sparse.coo_array(values), values.tolist()):
        model = estimator(3).fit(matrix)
        assert model.labels_.tolist() == model.predict(matrix).tolist() == expected.tolist()
        assert np.array_equal(matrix.toarray() if sparse.issparse(matrix) else matrix, values)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_order_and_copies_change_nothing(estimator):
    order = np.random.default_rng(1).permutation(np.r_[np.tile(np.arange(60), 3), [5] * 200])
    assert np.array_equal(estimator(7).fit(COUNTS[order]).labels_, estimator(7).fit(COUNTS).labels_[order])


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_known_labels_and_links(estimator):
    known = ["a", "b", None, "b"] + [None] * 56
    model = estimator(4).fit(COUNTS, known=known, must_link=[(4, 5)], cannot_link=[(2, 8)])
    assert [model.cluster_names_[model.labels_[row]] for row in (0, 1, 3)] == ["a", "b", "b"]
    assert (model.labels_[4] == model.labels_[5], model.labels_[2] == model.labels_[8]) == (True, False)
    with pytest.warns(UserWarning, match="could not be honoured"):
        assert estimator(1).fit(COUNTS, cannot_link=[(0, 1)]).violations_ == [(0, 1, "cannot")]


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("value", [0, 1])
def test_equal_rows_are_one_cluster(estimator, value):
    assert estimator().fit(np.full((9, 3), value)).labels_.tolist() == [0] * 9
    with pytest.raises(InputError, match="2 clusters from 1"):
        estimator(2).fit(np.full((9, 3), value))


@pytest.mark.parametrize("options", [{}, {"paper": True}, {"select": True}])
def test_attributes_go_by_the_given_rows(options):
    model = APCESA(3, n_members=8, **options).fit(np.vstack([COUNTS, COUNTS[:5], np.zeros((1, 30))]))
    assert model.members_.shape == (8, 66)
    assert np.array_equal(model.embedding_[:5], model.embedding_[60:65])
    assert model.labels_[model.cluster_centers_indices_].tolist() == [0, 1, 2]
    assert (len(model.kept_members_) < 8) == ("select" in options)


def test_centres_are_the_means():
    model = APKMeans(3).fit(COUNTS)
    assert np.allclose(model.cluster_centers_, [COUNTS[model.labels_ == n].mean(axis=0) for n in range(3)])
