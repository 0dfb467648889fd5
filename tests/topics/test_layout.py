import numpy as np
import pytest
from scipy.spatial.distance import cdist

from textclust.topics import document_map


def middles(positions, labels):
    return np.array([positions[labels == cluster].mean(axis=0) for cluster in range(labels.max() + 1)])


@pytest.mark.parametrize("k", [2, 3, 20, 150, 1000])
@pytest.mark.parametrize("alike", [True, False])
def test_clouds_do_not_pile_up(k, alike):
    random = np.random.default_rng(k)
    labels = np.concatenate([np.arange(k), random.choice(k, 2000, p=random.dirichlet(np.ones(k)))])
    centroids = random.dirichlet(np.ones(5), k) ** 0.5
    positions = document_map(np.eye(k)[labels], labels, np.ones((k, k)) if alike else centroids @ centroids.T)
    distances = cdist(positions, middles(positions, labels))
    reach = np.array([distances[labels == cluster, cluster].max() for cluster in range(k)])
    in_another_cloud = ((distances < reach) & (labels[:, None] != np.arange(k))).any(axis=1)
    assert in_another_cloud.mean() < 0.02


@pytest.mark.parametrize("seed", range(4))
def test_similar_clusters_are_neighbours(seed):
    families = np.random.default_rng(seed).permutation(np.arange(16) % 4)
    related, labels = families[:, None] == families, np.arange(800) % 16
    centres = middles(document_map(np.eye(16)[labels], labels, 0.2 + 0.5 * related + 0.3 * np.eye(16), seed), labels)
    distances = cdist(centres, centres)
    assert distances[related & (distances > 0)].mean() < 0.65 * distances[~related].mean()


def test_area_follows_size():
    labels = np.repeat([0, 1], [1600, 400])
    positions = document_map(np.eye(2)[labels], labels, np.eye(2))
    assert positions[:1600].var(axis=0).sum() / positions[1600:].var(axis=0).sum() == pytest.approx(4, rel=0.1)


def test_doubtful_documents_lean_toward_their_runner_up():
    labels = np.arange(900) % 3
    probabilities = np.eye(3)[labels]
    probabilities[0:60:3], probabilities[60:120:3] = [0.55, 0.45, 0], [0.55, 0, 0.45]
    positions = document_map(probabilities, labels, np.eye(3))
    distances = cdist(positions, middles(positions, labels))
    assert distances[0:60:3, 1].max() < np.median(distances[120::3, 1])
    assert distances[60:120:3, 2].max() < np.median(distances[120::3, 2])


@pytest.mark.parametrize(("labels", "k"), [([0], 1), ([0, 0, -1], 1), ([2, 2], 4), ([-1], 2), ([], 2)])
def test_odd_inputs_get_distinct_repeatable_places(labels, k):
    arguments = np.full((len(labels), k), 1 / k), np.array(labels, int), np.eye(k)
    positions = document_map(*arguments)
    assert np.isfinite(positions).all()
    assert np.unique(positions, axis=0).shape == (len(labels), 2)
    assert np.array_equal(positions, document_map(*arguments))
