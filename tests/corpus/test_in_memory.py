import numpy as np
import pandas as pd
import polars as pl
import pytest

from textclust.corpus import as_texts, limits
from textclust.errors import InputError


@pytest.mark.parametrize(
    "documents",
    [
        ["a", None, "b"],
        iter(("a", float("nan"), "b")),
        np.array(["a", "", "b"]),
        np.array(["a", np.float32("nan"), "b"], object),
        pd.Series(["a", None, "b"], index=[2, 0, 1]),
        pd.Series(["a", pd.NA, "b"], dtype="string"),
        pl.Series(["a", None, "b"]),
    ],
)
def test_collections_keep_their_order_and_gaps(documents):
    texts = as_texts(documents)
    assert texts == ["a", "", "b"]
    assert set(map(type, texts)) == {str}


def test_numbers_and_lone_surrogates():
    assert as_texts([7, "a\ud83d"]) == ["7", "a\ufffd"]


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ("news.csv", "one string"),
        (pd.DataFrame({"text": ["a"]}), "whole table"),
        (pl.DataFrame({"text": ["a"]}), "whole table"),
        (np.array([["a"]]), "flat sequence"),
        (None, "flat sequence"),
        (["a", ["b", "c"]], "position 1 is a list"),
        (["a" * (limits.MAX_DOCUMENT_CHARACTERS + 1)], "limit"),
    ],
)
def test_other_things_are_refused(documents, cause):
    with pytest.raises(InputError, match=cause):
        as_texts(documents)
