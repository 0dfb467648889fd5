import numpy as np
import pytest

from textclust.methods import METHODS


@pytest.fixture(params=list(METHODS))
def method(request):
    return METHODS[request.param]


@pytest.fixture(scope="session")
def planted():
    """A function that gives counts of documents on k topics, each with 20 terms of its own, and their topics."""

    def planted(n_rows, k, seed=0, noise=0.3, length=25):
        rng, truth = np.random.default_rng(seed), np.arange(n_rows) % k
        topics = (1 - noise) * np.eye(k).repeat(20, axis=1) / 20 + noise / (20 * k)
        return rng.multinomial(length, topics[truth]), truth

    return planted
