import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy
from sklearn import metrics

from textclust.errors import InputError
from textclust.scores import TopicScore, evaluate, score_counts

pytestmark = pytest.mark.filterwarnings("ignore:The number of unique classes")


def noisy_labels(seed, n, n_topics, n_clusters):
    rng = np.random.default_rng(seed)
    truth = (n_topics * rng.random(n) ** 2).astype(int)
    return truth, np.where(rng.random(n) < 0.6, truth % n_clusters, rng.integers(-1, n_clusters, n))


def assert_equals_scikit_learn(truth, predicted, tolerance=1e-9):
    scores = evaluate(truth, predicted)
    assert scores.nmi == pytest.approx(metrics.normalized_mutual_info_score(truth, predicted), abs=tolerance)
    assert scores.ami == pytest.approx(metrics.adjusted_mutual_info_score(truth, predicted), abs=tolerance)
    assert scores.ari == pytest.approx(metrics.adjusted_rand_score(truth, predicted), abs=tolerance)
    assert all(0 <= value <= 1 for value in (scores.nmi, scores.accuracy, scores.purity, scores.entropy))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", [(12, 3, 3), (300, 4, 9), (300, 9, 4), (200, 150, 150), (5000, 2, 2)])
def test_every_score_against_its_definition(seed, shape):
    truth, predicted = noisy_labels(seed, *shape)
    assert_equals_scikit_learn(truth, predicted)
    scores, n = evaluate(truth, predicted), len(truth)
    table = metrics.cluster.contingency_matrix(truth, predicted)
    assigned = table[:, np.unique(predicted) != -1]
    f1 = 2 * assigned / (table.sum(axis=1)[:, None] + assigned.sum(axis=0))
    assert scores.confusion.counts == table.tolist()
    assert scores.accuracy == assigned[linear_sum_assignment(assigned, maximize=True)].sum() / n
    assert scores.purity == assigned.max(axis=0).sum() / n
    assert scores.entropy == pytest.approx(entropy(table, base=len(table)) @ table.sum(axis=0) / n)
    assert scores.f_measure == pytest.approx(f1.max(axis=1) @ table.sum(axis=1) / n)
    topic_of = {topic.cluster: topic.topic for topic in scores.topics}
    guesses = [topic_of.get(cluster, -1) for cluster in predicted]
    expected = metrics.precision_recall_fscore_support(truth, guesses, labels=np.unique(truth), zero_division=0)
    assert np.allclose([(t.precision, t.recall, t.f1, t.size) for t in scores.topics], np.transpose(expected))


@pytest.mark.parametrize("truth", [[0, 0, 0, 0], [0, 1, 2, 3], [0, 0, 1, 1]])
@pytest.mark.parametrize("predicted", [[-1, -1, -1, -1], [3, 2, 1, 0], [0, 1, 0, 1], [1, 1, 0, 0]])
def test_constant_and_distinct_labels(truth, predicted):
    assert_equals_scikit_learn(truth, predicted)


def test_a_million_labels():
    assert_equals_scikit_learn(*noisy_labels(0, 1_000_000, 5, 4))


@pytest.mark.parametrize("odd_ones", [[0], [1], [0, 1, 2]])
def test_nearly_constant_labels(odd_ones):
    truth, predicted = np.zeros((2, 200_000), int)
    truth[0] = predicted[odd_ones] = 1
    assert_equals_scikit_learn(truth, predicted, tolerance=1e-6)


def test_a_billion_tallied_documents():
    scores = score_counts({("a", 0): 4 * 10**8, ("a", 1): 10**8, ("b", 0): 10**8, ("b", 1): 4 * 10**8})
    assert (scores.accuracy, scores.n_documents) == (0.8, 10**9)
    assert scores.ari == pytest.approx(0.6**2)
    assert [scores.nmi, scores.ami] == pytest.approx([1 - entropy([0.8, 0.2], base=2)] * 2)


@pytest.mark.parametrize(("topic_size", "cluster_size", "accuracy"), [(1, 1, 1), (1, 2, 0.5), (2, 1, 0.5)])
def test_distinct_labels_need_no_square_table(topic_size, cluster_size, accuracy):
    ids = np.arange(100_000)
    scores = evaluate(ids // topic_size, ids // cluster_size)
    assert scores.accuracy == accuracy
    assert len(scores.topics) == len(ids) // topic_size
    confusion = scores.to_dict()["confusion"]
    assert np.shape(confusion["counts"]) == (1000, 1000)
    assert np.sum(confusion["counts"]) + confusion["n_omitted"] == len(ids)


def test_a_cut_confusion_table_keeps_the_largest_clusters():
    confusion = evaluate(["a"] * 1502, [*range(1500), 1499, 1499]).confusion
    assert (confusion.clusters[-1], confusion.counts[0][-1], confusion.n_omitted) == (1499, 3, 500)


@pytest.mark.parametrize("unassigned", [-1, -1.0, "-1", " -1 ", "-1.0", None, float("nan"), ""])
def test_unassigned_documents_are_a_cluster_but_never_right(unassigned):
    scores = evaluate(["a", "a", "b", "b"], [0, 0, unassigned, -1])
    assert (scores.nmi, scores.accuracy, scores.purity, scores.f_measure) == (1, 0.5, 0.5, 0.5)
    assert scores.topics == [TopicScore("a", 2, 0, 1, 1, 1), TopicScore("b", 2, None, 0, 0, 0)]
    assert scores.confusion.clusters == [-1, 0]


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, "", " \t", "\u3000"])
def test_documents_without_a_topic_are_left_out_and_counted(missing):
    scores = evaluate(["NA", missing, "null", missing, 0, -1], [0, 0, 1, 9, 2, 3])
    assert (scores.n_documents, scores.n_unlabelled, scores.accuracy) == (4, 2, 1)
    assert scores.confusion.clusters == [0, 1, 2, 3]


def test_spellings_of_a_label_are_one_label_shown_as_the_commonest():
    truth = ["sport", " Sport", "Sport ", "CAFÉ", "cafe\u0301", "10", 10, 10.0, "7", "007", "体育"]
    scores = evaluate(truth, [0, 0, "0", "x", "X", 2, 2, 2, 3, 4, 5])
    assert scores.confusion.topics == ["007", "7", 10, "CAFÉ", "Sport", "体育"]
    assert scores.accuracy == 1


@pytest.mark.parametrize(
    "column",
    [
        tuple,
        iter,
        pl.Series,
        lambda labels: np.array(labels, dtype=object),
        lambda labels: pd.Series(labels, index=[3, 0, 4, 2, 1]),
        lambda labels: pd.Series(labels).convert_dtypes(),
        lambda labels: pd.Series(labels, dtype="category"),
    ],
)
@pytest.mark.parametrize("truth", [["a", "b", None, "b", "a"], [1, 2, None, 2, 1]])
def test_any_kind_of_column(column, truth):
    predicted = [0, 1, 1, 1, 1]
    scores = evaluate(column(truth), column(predicted))
    assert json.dumps(scores.to_dict()) == json.dumps(evaluate(truth, predicted).to_dict())


def test_row_order_and_tallying_change_nothing():
    truth, predicted = noisy_labels(0, 60, 12, 12)
    counts = Counter(zip(truth[::-1], predicted[::-1], strict=True))
    counts["never seen", 99] = 0
    assert score_counts(counts) == evaluate(truth, predicted)


def test_dictionary_and_repr():
    scores = evaluate(np.array(["a", "b", "b", ""]), np.array([1, 0, 0, 0]))
    assert json.loads(json.dumps(scores.to_dict(), allow_nan=False)) == {
        **dict.fromkeys(["nmi", "ami", "ari", "accuracy", "purity", "f_measure"], 1),
        "entropy": 0,
        "n_documents": 3,
        "n_unlabelled": 1,
        "topics": [
            {"topic": "a", "size": 1, "cluster": 1, "precision": 1, "recall": 1, "f1": 1},
            {"topic": "b", "size": 2, "cluster": 0, "precision": 1, "recall": 1, "f1": 1},
        ],
        "confusion": {"topics": ["a", "b"], "clusters": [0, 1], "counts": [[0, 1], [2, 0]]},
    }
    assert repr(scores) == "Scores(nmi=1.000, ari=1.000, accuracy=1.000, purity=1.000, n_documents=3)"


@pytest.mark.parametrize(
    ("truth", "predicted", "message"),
    [
        ([1, 2, 3], [1, 2], "3 true labels but 2 predicted"),
        ([], [], "No document has a known topic"),
        ([None, " "], [0, 1], "No document has a known topic"),
        (None, [0, 1], "'truth' must be a list"),
        ("ab", [0, 1], "'truth' must be a list"),
        ({"id1": "a", "id2": "b"}, [0, 1], "'truth' must be a list"),
        (["a", "b"], pd.DataFrame({"id": [0, 1], "cluster": [0, 1]}), "'predicted' must be a list"),
        ([["a", "b"], ["a"]], [0, 1], "single label"),
    ],
)
def test_bad_input_is_explained(truth, predicted, message):
    with pytest.raises(InputError, match=message):
        evaluate(truth, predicted)


def test_scoring_loads_nothing_heavy():
    code = "import sys, textclust.scores as s; s.evaluate([0, 0, 1, 1], [0, 1, 0, 1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "numba", "pandas", "scipy.optimize"} & set(loaded)
