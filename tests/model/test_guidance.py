import numpy as np
import pandas as pd
import pytest

from textclust.errors import InputError
from textclust.model.guidance import read_constraints


@pytest.mark.parametrize(
    ("known", "names"),
    [
        (["tax", None, "art", " Tax", "tax"], ["art", "tax"]),
        (np.array(["tax", -1, "art", "tax", "tax"]), ["art", "tax"]),
        (pd.Series(["tax", pd.NA, "art", "tax", "tax"], index=[4, 2, 0, 1, 3]), ["art", "tax"]),
        (["tax", " ", "NA", "tax", "tax"], ["NA", "tax"]),
        ([10, -1, 0, 10, 10], ["0", "10"]),
        (np.array([10, np.nan, 2, 10, 10]), ["2", "10"]),
    ],
)
def test_known_labels_as_users_hold_them(known, names):
    constraints, found = read_constraints(5, known, None, None)
    assert (constraints.groups.tolist(), found) == ([1, -1, 0, 1, 1], names)


@pytest.mark.parametrize("links", [[(0, 2)], {(0, 2)}, np.array([[0, 2]]), pd.DataFrame({"a": [0], "b": [2]})])
def test_links_as_users_hold_them(links):
    assert read_constraints(3, None, links, None)[0].groups.tolist() == [0, -1, 0]


def test_no_knowledge_is_no_constraints():
    assert read_constraints(2, [None, -1], [], np.empty((0, 2))) == (None, [])


@pytest.mark.parametrize("known", [["a"], "ab", {0: "a", 1: "b"}, np.zeros((2, 1)), 3])
def test_known_must_have_one_label_per_row(known):
    with pytest.raises(InputError, match="per row"):
        read_constraints(2, known, None, None)
