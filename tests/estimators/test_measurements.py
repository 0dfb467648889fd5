"""Dense, positive data is points, not term counts."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from textclust import APCESA, SelectiveEnsemble

BLOBS, BLOB_LABELS = make_blobs(600, centers=4, random_state=1)


@pytest.mark.parametrize("estimator", [APCESA, SelectiveEnsemble])
@pytest.mark.parametrize(
    ("points", "truth", "floor"),
    [
        (BLOBS, BLOB_LABELS, 0.85),
        (BLOBS + 20, BLOB_LABELS, 0.85),
        (*load_iris(return_X_y=True), 0.65),
        (*load_digits(return_X_y=True), 0.6),
    ],
    ids=["blobs", "shifted blobs", "iris", "digits"],
)
def test_measurements_cluster_by_distance(estimator, points, truth, floor):
    model = estimator(len(set(truth))).fit(points)
    assert adjusted_rand_score(truth, model.labels_) > floor
    assert np.mean(model.predict(points * 1.00001) == model.labels_) > 0.9
