import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score

from textclust.affinity import find_exemplars
from textclust.errors import InputError
from textclust.methods import METHODS, Rows, Task
from textclust.methods.apcesa import DEFAULT, PAPER, consensus

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_recipe_step_for_step(planted, seed):
    counts, _ = planted(90, 4, seed, noise=0.5)
    outcome = METHODS["apcesa-paper"](Task(Rows.of_matrix(counts, True), 4, n_members=8, seed=seed))

    # 1. Each member is a fixed point of Lloyd's step on unit rows of plain TF-IDF.
    points = TfidfTransformer().fit_transform(counts).toarray()
    assert outcome.members.shape == (8, 90)
    for member in outcome.members:
        centres = [points[member == cluster].mean(axis=0) for cluster in range(4)]
        np.testing.assert_array_equal(cdist(points, centres).argmin(axis=1), member)

    # 2 and 3. The embedding is the leading eigenvectors of the dense similarity, unscaled.
    similarity = sum(member[:, None] == member for member in outcome.members)
    vectors = np.linalg.eigh(similarity)[1][:, -4:]
    np.testing.assert_allclose(outcome.embedding @ outcome.embedding.T, vectors @ vectors.T, atol=1e-5)

    # 4 and 5. Plain AP picks k exemplars, and each document joins the nearest.
    np.testing.assert_array_equal(cdist(vectors, vectors[outcome.exemplars]).argmin(axis=1), outcome.labels)
    assert adjusted_rand_score(find_exemplars(vectors.round(9), 4, swap=False).labels, outcome.labels) > 0.9


@pytest.mark.parametrize("recipe", [DEFAULT, PAPER], ids=["default", "paper"])
@pytest.mark.parametrize("n_components", [4, 5, 9])
@pytest.mark.parametrize("n_members", [5, 80])
def test_members_that_all_agree_give_k_clusters(recipe, n_components, n_members):
    components = np.arange(60) % n_components
    outcome = consensus(np.tile(components, (n_members, 1)), 4, recipe=recipe)
    assert set(outcome.labels.tolist()) == set(range(4))
    assert np.isfinite(outcome.embedding).all()
    assert len(set(zip(components, outcome.labels, strict=True))) == n_components


@pytest.mark.parametrize("recipe", [DEFAULT, PAPER], ids=["default", "paper"])
@pytest.mark.parametrize("n_components", [1, 2, 3])
def test_fewer_components_than_k_give_k_clusters(recipe, n_components):
    members = 2 * (np.arange(60) % n_components) + np.random.default_rng(0).integers(2, size=(5, 60))
    outcome = consensus(members, 4, recipe=recipe)
    assert set(outcome.labels.tolist()) == set(range(4))
    assert np.isfinite(outcome.embedding).all()


def test_rows_that_no_member_tells_apart_are_not_split():
    with pytest.raises(InputError, match=r"\b4\b.*\b2\b"):
        consensus(np.tile(np.arange(60) % 2, (5, 1)), 4)


def test_the_consensus_beats_its_members():
    rng, truth = np.random.default_rng(0), np.arange(1500) % 5
    noisy = np.where(rng.random((20, 1500)) < 0.4, rng.integers(5, size=(20, 1500)), truth)
    members = np.array([rng.permutation(5)[member] for member in noisy])
    assert adjusted_rand_score(truth, consensus(members, 5).labels) > 0.95
