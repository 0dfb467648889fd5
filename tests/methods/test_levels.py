from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from textclust.affinity import Constraints
from textclust.errors import InputError
from textclust.methods import METHODS, Rows, Task, cluster_rows

pytestmark = pytest.mark.filterwarnings("error")


def nested_counts(n_rows, seed=0):
    """Documents on 12 topics within 3 themes, and their topics."""
    topics = np.arange(n_rows) % 12
    words = np.hstack([0.5 * np.eye(12).repeat(15, axis=1), 0.3 * np.eye(3).repeat(4, axis=0).repeat(15, axis=1)])
    return np.random.default_rng(seed).multinomial(30, (words / 15 + 0.2 / 225)[topics]), topics


def fit(matrix, k, method="apcesa", as_counts=True, constraints=None, **settings):
    """The clustering, and each level's labels of the given rows."""
    rows, _, row_of = Rows.of_matrix(matrix, as_counts).distinct()
    task = Task(rows, k, constraints and constraints.merged(row_of, len(rows)), **{"n_members": 12} | settings)
    clustering = cluster_rows(task, METHODS[method])
    return clustering, [level.labels[row_of] for level in clustering.levels]


def assert_nested(levels):
    for labels in levels:
        assert np.bincount(labels).all()
    for coarse, fine in pairwise(levels):
        assert ((contingency_matrix(coarse, fine) > 0).sum(axis=0) == 1).all()


def test_given_levels_find_the_planted_themes_and_topics():
    counts, topics = nested_counts(360)
    clustering, (coarse, fine) = fit(counts, (3, 12))
    assert clustering.main == 1
    assert adjusted_rand_score(topics // 4, coarse) > 0.95
    assert adjusted_rand_score(topics, fine) > 0.95


@pytest.mark.parametrize("as_counts", [True, False])
@pytest.mark.parametrize("counts", [(1, 2), (2, 3, 4), (5, 6, 7, 8), (3, 30), (29, 30)])
def test_given_levels_are_exact_and_nested_where_nothing_favours_it(planted, counts, as_counts):
    _, levels = fit(planted(30, 3, noise=1)[0], counts, as_counts=as_counts, n_members=4)
    assert tuple(labels.max() + 1 for labels in levels) == counts
    assert_nested(levels)


def test_chosen_levels_are_nested_around_what_the_chosen_count_gives():
    counts, topics = nested_counts(720)
    clustering, levels = fit(counts, None)
    assert (len(levels), clustering.main, clustering.choice.chosen) == (2, 1, 12)  # no subtopics were planted
    assert_nested(levels)
    assert adjusted_rand_score(topics // 4, levels[0]) > 0.95
    np.testing.assert_array_equal(levels[1], fit(counts, 12)[1][0])
    np.testing.assert_array_equal(levels, np.array(fit(counts[::-1], None, threads=3)[1])[:, ::-1])


def test_a_small_corpus_has_one_level(planted):
    assert len(fit(planted(120, 6)[0], None)[1]) == 1


@pytest.mark.parametrize("k", [None, (3, 12), (2, 5, 20)])
def test_guidance_holds_on_the_main_level_and_must_links_on_all(k):
    counts, _ = nested_counts(720)
    known = np.full(720, -1)
    known[[0, 1, 12, 5]] = 0, 0, 1, 1
    must, cannot = [(20, 27), (30, 35), (35, 100)], [(40, 52)]
    constraints = Constraints.build(720, known=known, must_link=must, cannot_link=cannot)
    clustering, levels = fit(counts, k, constraints=constraints)
    assert len(levels) > 1
    assert_nested(levels)
    assert not constraints.violations(levels[clustering.main])
    assert all(labels[a] == labels[b] for labels in levels for a, b in must)


def test_other_methods_keep_one_level():
    counts, _ = nested_counts(720)
    assert len(fit(counts, None, "selective")[1]) == 1
    with pytest.raises(InputError, match="Only the method apcesa"):
        fit(counts, (3, 12), "selective")


@pytest.mark.parametrize(("counts", "message"), [((5, 5), "more clusters"), ((6, 3), "more clusters"), ((2, 9), "8")])
def test_impossible_levels_are_refused(counts, message):
    with pytest.raises(InputError, match=message):
        fit(np.eye(8), counts)


def test_the_documents_of_a_known_label_may_go_to_different_subtopics():
    counts, topics = nested_counts(720)
    known = np.where(np.arange(720) < 360, topics // 2, -1)
    clustering, levels = fit(counts, None, constraints=Constraints.build(720, known=known))
    assert len(set(levels[clustering.main][:360].tolist())) == 6
    assert len(set(levels[-1][:360].tolist())) >= 12
