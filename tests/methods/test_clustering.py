import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from textclust.affinity import Constraints
from textclust.errors import InputError
from textclust.methods import METHODS, Rows, Task, cluster_rows

pytestmark = pytest.mark.filterwarnings("error")
both_views = pytest.mark.parametrize("as_counts", [True, False], ids=["counts", "vectors"])


def cluster(matrix, k, method=METHODS["apcesa"], as_counts=True, constraints=None, **settings):
    rows, _, row_of = Rows.of_matrix(matrix, as_counts).distinct()
    task = Task(rows, k, constraints and constraints.merged(row_of, len(rows)), **{"n_members": 6} | settings)
    return cluster_rows(task, method).outcome.labels[row_of]


def assert_exactly(labels, k):
    assert sorted(set(labels.tolist())) == list(range(k))


@both_views
def test_exactly_k_on_few_rows(planted, method, as_counts):
    for n_rows, k in [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3), (12, 1), (12, 11), (12, 12)]:
        assert_exactly(cluster(planted(n_rows, 3)[0], k, method, as_counts, seed=k), k)


def test_exactly_k_from_2_to_40_largest_first(planted, method):
    counts, _ = planted(60, 4)
    for k in range(2, 41):
        labels = cluster(counts, k, method, seed=k, n_members=2)
        assert_exactly(labels, k)
        assert (np.diff(np.bincount(labels)) <= 0).all()


@both_views
@pytest.mark.parametrize(
    "matrix",
    [np.eye(12), np.arange(1, 13)[:, None], np.outer(np.arange(1, 13), [1, 2, 3]), np.tri(12, k=-1)],
    ids=["equidistant", "one-column", "parallel", "zero-row"],
)
def test_exactly_k_where_nothing_favours_it(method, matrix, as_counts):
    for k in (2, 5, 12):
        assert_exactly(cluster(matrix, k, method, as_counts), k)


@pytest.mark.parametrize(("n_members", "select"), [(1, False), (1, True), (2, True)])
def test_very_few_members(planted, method, n_members, select):
    assert_exactly(cluster(planted(30, 3)[0], 3, method, n_members=n_members, select=select), 3)


def test_planted_topics_are_found(planted, method):
    counts, truth = planted(120, 4, noise=0.1)
    assert adjusted_rand_score(truth, cluster(counts, 4, method, n_members=None)) > 0.9


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e9, 0), (1, 1000)])
def test_blobs_with_negative_values_are_found_at_any_scale(method, scale, shift):
    truth = np.arange(90) % 3
    points = np.array([[-9, 0], [0, 9], [9, -3]])[truth] + np.random.default_rng(0).normal(size=(90, 2))
    labels = cluster(points * scale + shift, 3, method, as_counts=False, n_members=None)
    assert adjusted_rand_score(truth, labels) > 0.9


@both_views
def test_workers_order_and_copies_change_nothing(planted, method, as_counts):
    seed = int(as_counts)
    counts, _ = planted(50, 4, seed, noise=0.8)
    expected = cluster(counts, 5, method, as_counts, seed=seed)
    order = np.random.default_rng(seed).permutation(np.r_[np.arange(50).repeat(20), np.zeros(500, int)])
    np.testing.assert_array_equal(cluster(counts[order], 5, method, as_counts, seed=seed, threads=3), expected[order])


def wide_indices(dense):
    matrix = sparse.csr_array(dense.astype(np.float32))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


def read_only(dense):
    matrix = sparse.csr_array(dense.astype(np.float32))
    for array in (matrix.data, matrix.indices, matrix.indptr):
        array.flags.writeable = False
    return matrix


def untidy(dense):
    """Every cell twice at half its value, zeros included, with the columns in descending order."""
    n_rows, width = dense.shape
    columns = np.tile(np.arange(width)[::-1].repeat(2), n_rows)
    return sparse.csr_array((dense[:, ::-1].ravel().repeat(2) / 2, columns, np.arange(n_rows + 1) * 2 * width))


@both_views
@pytest.mark.parametrize(
    "convert",
    [wide_indices, read_only, untidy, sparse.csc_array, sparse.coo_matrix, np.asfortranarray, np.uint8, np.float16],
)
def test_any_form_of_matrix_gives_the_same_and_is_unchanged(planted, convert, as_counts):
    counts, _ = planted(40, 3, noise=0.8)
    matrix = convert(counts)
    values = matrix.data if sparse.issparse(matrix) else matrix
    before = values.copy()
    np.testing.assert_array_equal(cluster(matrix, 3, as_counts=as_counts), cluster(counts, 3, as_counts=as_counts))
    np.testing.assert_array_equal(values, before)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_values_that_are_no_numbers_are_refused(value):
    with pytest.raises(InputError, match="NaN"):
        cluster(np.array([[1, value], [0, 1]]), 2)


def test_more_clusters_than_distinct_rows_names_both_numbers(planted, method):
    with pytest.raises(InputError, match=r"\b9\b.*\b7\b"):
        cluster(planted(7, 2)[0].repeat(5, axis=0), 9, method)


@pytest.mark.parametrize("k", [0, -1, 2.5, True, 10**9, (), (0, 2), (2, 2.5)])
def test_bad_k_is_refused(k):
    with pytest.raises(InputError, match="number of clusters"):
        cluster(np.eye(4), k)


@both_views
@pytest.mark.parametrize("seed", range(3))
def test_constraints_that_can_hold_do_hold(planted, method, as_counts, seed):
    counts, _ = planted(60, 4, seed)
    rng = np.random.default_rng(seed)
    hidden, pairs = rng.permutation(60) % 4, rng.integers(60, size=(25, 2))  # unrelated to the topics
    same = hidden[pairs[:, 0]] == hidden[pairs[:, 1]]
    known = np.where((np.arange(60) < 12) & (hidden < 3), hidden, -1)
    constraints = Constraints.build(60, must_link=pairs[same], cannot_link=pairs[~same], known=known)
    labels = cluster(counts, 4, method, as_counts, constraints=constraints, seed=seed)
    assert_exactly(labels, 4)
    np.testing.assert_array_equal(labels[pairs[:, 0]] == labels[pairs[:, 1]], same)
    assert adjusted_rand_score(known[known >= 0], labels[known >= 0]) == 1


def test_impossible_cannot_links_still_give_k_clusters(planted, method):
    constraints = Constraints.build(30, cannot_link=[(0, 1), (1, 2), (0, 2)])
    labels = cluster(planted(30, 2)[0], 2, method, constraints=constraints)
    assert_exactly(labels, 2)
    assert len(constraints.violations(labels)) == 1


def test_every_row_known(planted, method):
    known = np.arange(12) // 4
    labels = cluster(planted(12, 3)[0], 3, method, constraints=Constraints.build(12, known=known))
    assert adjusted_rand_score(known, labels) == 1


def test_new_topics_are_found_beside_the_known(planted):
    counts, truth = planted(200, 5)
    known = np.where((np.arange(200) < 15) & (truth < 2), truth, -1)
    labels = cluster(counts, 5, constraints=Constraints.build(200, known=known), n_members=None)
    assert adjusted_rand_score(truth, labels) > 0.9


@pytest.mark.parametrize(("k", "message"), [(2, "3 known labels"), (4, "3 groups")])
def test_k_must_suit_the_known_labels(k, message):
    with pytest.raises(InputError, match=message):
        cluster(np.eye(6), k, constraints=Constraints.build(6, known=np.arange(6) % 3))
