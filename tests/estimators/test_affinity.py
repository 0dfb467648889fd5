import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from textclust.errors import InputError
from textclust.estimators.affinity import AffinityPropagation


def blobs(seed=0):
    return make_blobs(120, n_features=3, centers=4, cluster_std=1.5, random_state=seed)[0]


def assert_same_as_scikit_learn(X, **parameters):
    theirs = cluster.AffinityPropagation(random_state=0, **parameters).fit(X)
    ours = AffinityPropagation(random_state=0, **parameters).fit(X)
    np.testing.assert_array_equal(ours.cluster_centers_indices_, theirs.cluster_centers_indices_)
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)
    np.testing.assert_allclose(ours.affinity_matrix_, theirs.affinity_matrix_, atol=1e-9)
    assert ours.n_iter_ == theirs.n_iter_
    assert {name for name in vars(theirs) if name.endswith("_")} <= set(vars(ours))
    return ours, theirs


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([AffinityPropagation()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_parameters_and_defaults_are_those_of_scikit_learn():
    assert cluster.AffinityPropagation().get_params().items() <= AffinityPropagation().get_params().items()


@pytest.mark.parametrize("damping", [0.5, 0.9])
@pytest.mark.parametrize("seed", range(4))
def test_same_as_scikit_learn(seed, damping):
    X = sparse.csr_matrix(blobs(seed)) if seed % 2 else blobs(seed)
    ours, theirs = assert_same_as_scikit_learn(X, damping=damping)
    np.testing.assert_array_equal(ours.predict(blobs(9)), theirs.predict(blobs(9)))
    np.testing.assert_array_equal(ours.predict(X), ours.labels_)


def test_same_as_scikit_learn_on_iris_with_its_repeated_row():
    assert_same_as_scikit_learn(load_iris().data)


def test_same_as_scikit_learn_with_a_preference_per_row():
    assert_same_as_scikit_learn(blobs(), preference=np.random.default_rng(0).uniform(-200, -50, 120))


@pytest.mark.parametrize("preference", [None, -20])
def test_same_as_scikit_learn_on_asymmetric_and_positive_similarities(preference):
    similarities = 10 - cdist(blobs(), blobs()) + np.random.default_rng(0).random((120, 120))
    before = similarities.copy()
    ours, _ = assert_same_as_scikit_learn(similarities, affinity="precomputed", preference=preference)
    np.testing.assert_array_equal(similarities, before)
    with pytest.raises(ValueError, match="precomputed"):
        ours.predict(similarities)


@pytest.mark.parametrize("n_clusters", [None, 6])
def test_precomputed_equals_features_with_copies_and_weights(n_clusters):
    X, weights = np.repeat(blobs()[:40], 3, axis=0), np.arange(1, 121)
    features = AffinityPropagation(n_clusters=n_clusters, random_state=0).fit(X, sample_weight=weights)
    table = AffinityPropagation(n_clusters=n_clusters, affinity="precomputed", random_state=0)
    table.fit(5 - cdist(X, X, "sqeuclidean"), sample_weight=weights)
    assert adjusted_rand_score(table.labels_, features.labels_) == 1


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_weights_equal_repeats(container):
    rng = np.random.default_rng(0)
    X, weights, order = blobs(), rng.integers(0, 5, 120), rng.permutation(120)
    repeated = AffinityPropagation(random_state=0).fit(container(np.repeat(X, weights, axis=0)))
    weighted = AffinityPropagation(random_state=0).fit(container(X[order]), sample_weight=weights[order])
    np.testing.assert_array_equal(repeated.predict(X), weighted.predict(X))


def test_it_converges_where_scikit_learn_oscillates():
    X, _ = make_moons(200, noise=0.05, random_state=0)
    with pytest.warns(ConvergenceWarning):
        cluster.AffinityPropagation(preference=-60, random_state=0).fit(X)
    model = AffinityPropagation(preference=-60, random_state=0).fit(X)
    assert model.converged_
    assert model.damping_ > 0.5
    assert 2 <= len(model.cluster_centers_) <= 4


def test_a_run_cut_short_warns_and_still_labels_every_row(capsys):
    with pytest.warns(ConvergenceWarning):
        model = AffinityPropagation(max_iter=1, verbose=True).fit(blobs())
    assert (model.converged_, model.n_iter_, model.labels_.min()) == (False, 1, 0)
    assert capsys.readouterr().out == "Did not converge\n"


@pytest.mark.parametrize("affinity", ["euclidean", "precomputed"])
def test_pooling_is_announced(affinity):
    X, classes = make_blobs(600, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)
    model = AffinityPropagation(n_clusters=3, max_points=50, affinity=affinity, random_state=0)
    with pytest.warns(UserWarning, match="600 rows were pooled into 50"):
        model.fit(X if affinity == "euclidean" else -cdist(X, X))
    assert model.pooled_
    assert (model.affinity_matrix_ is None) == (affinity == "euclidean")
    assert adjusted_rand_score(classes, model.labels_) == 1


def test_known_labels_guide_and_name_clusters_but_y_does_not():
    X, classes = make_moons(200, noise=0.05, random_state=0)
    known = [("upper", "lower")[label] if row < 30 else None for row, label in enumerate(classes)]
    model = AffinityPropagation(n_clusters=2, random_state=0)
    assert adjusted_rand_score(classes, model.fit_predict(X, classes)) < 0.5
    assert adjusted_rand_score(classes, model.fit_predict(X, known=known)) > 0.9
    assert [model.cluster_names_[label] for label in model.labels_[:30]] == known[:30]


def test_links_hold_for_copies_and_broken_ones_are_listed():
    X = np.array([[0.0], [0.0], [1.0], [9.0], [10.0]])
    model = AffinityPropagation(n_clusters=2, random_state=0)
    labels = model.fit_predict(X, must_link=[(0, 4)])
    assert labels[0] == labels[1] == labels[4]
    with pytest.raises(InputError, match="row 0 and row 1 are identical"):
        model.fit(X, cannot_link=[(0, 1)])
    with pytest.warns(UserWarning, match="violations_"):
        model.fit(X, cannot_link=[(2, 3), (3, 4), (2, 4)])
    assert len(model.violations_) == 1


@pytest.mark.parametrize(
    "bad", [{"damping": 0.3}, {"affinity": "cosine"}, {"max_iter": 0}, {"n_clusters": 121}, {"preference": "low"}]
)
def test_bad_parameters(bad):
    with pytest.raises(InputError, match=r"121 clusters from 120|" + next(iter(bad))):
        AffinityPropagation(**bad).fit(blobs())


def test_precomputed_clusters_are_numbered_by_row_even_with_equal_rows():
    points = np.array([[9.0], [0], [0], [4]])
    for rows in (points, points[::-1], points[[3, 1, 2, 0]]):
        similarities = -cdist(rows, rows, "sqeuclidean")
        fitted = AffinityPropagation(affinity="precomputed", preference=-1).fit(similarities)
        assert fitted.labels_.tolist() == [0, 1, 1, 2]
