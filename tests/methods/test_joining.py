import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from textclust.arrays import as_sparse
from textclust.methods.joining import join_clusters


@pytest.mark.parametrize("seed", range(3))
def test_the_parts_of_a_large_topic_are_joined_before_small_topics(planted, seed):
    counts, truth = planted(1200, 4, seed)
    kept = (truth == 0) | (np.arange(1200) < 40)
    counts, truth = counts[kept], truth[kept]
    cuts = np.where(truth == 0, np.random.default_rng(seed).integers(4, 8, (7, len(truth))), truth) - 1
    labels = join_clusters(as_sparse(counts), cuts[1:], cuts[0], 4)
    assert sorted(set(labels.tolist())) == [0, 1, 2, 3]
    assert adjusted_rand_score(truth, labels) == 1
