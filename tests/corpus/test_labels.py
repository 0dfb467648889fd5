import pytest

from textclust.corpus import JoinedLabels, canonical_labels, join_labels
from textclust.errors import InputError


def test_labels_take_their_commonest_spelling():
    labels = ["SPORT", "Sport ", " Sport", "NA", " ", None, float("nan"), 0]
    assert canonical_labels(labels) == ["Sport", "Sport", "Sport", "NA", None, None, None, "0"]
    assert canonical_labels(["a", "A"]) == canonical_labels(["A", "a"])


def test_join_by_id_counts_the_mismatch():
    predicted = (["a", "b", "=c", "d", "e"], ["0", "1", "2", "3", "4"])
    truth = (["z", "'=c", "b ", "a", "e"], ["x", "y", "Y", "y", None])
    assert join_labels(predicted, truth) == JoinedLabels(["0", "1", "2"], ["y"] * 3, ["d"], ["z"], 1)


def test_join_by_position():
    assert join_labels((["b", "a"], ["0", "1"]), (None, ["x", "y"])) == JoinedLabels(["0", "1"], ["x", "y"], [], [], 0)


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        ((["a", "a"], ["x", "y"]), "repeats the ids 'a'"),
        ((None, ["x"]), "2 rows.*1"),
        ((["q"], ["x"]), "no id in common"),
    ],
)
def test_impossible_joins(truth, cause):
    with pytest.raises(InputError, match=cause):
        join_labels((["a", "b"], ["0", "1"]), truth)


def test_unicode_forms_and_whole_numbers_are_one_label():
    labels = ["Caf\u00e9", "Cafe\u0301", "Caf\u00e9", "1", "1.0", "1", "1.10", "1.1"]
    assert canonical_labels(labels) == ["Caf\u00e9"] * 3 + ["1"] * 3 + ["1.10", "1.1"]
