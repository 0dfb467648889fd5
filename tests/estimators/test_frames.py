from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from textclust import InputError, TextClusterer

POSTS = pl.read_ndjson(Path(__file__).parents[2] / "corpora" / "english.jsonl").with_columns(
    stars=pl.Series([1, 5] * 60), site=pl.Series(["a", "b", "c"] * 40)
)


@pytest.fixture(params=["pandas", "polars"])
def frame(request):
    return POSTS if request.param == "polars" else pd.DataFrame(POSTS.to_dict(as_series=False), index=range(120, 0, -1))


def test_the_rows_that_where_left_out_stay_out(frame):
    model = TextClusterer(3).fit(frame, where={"stars": 1})
    assert model.breakdown(frame, by="site")["count"].sum() == 60
    assert len(model.split(0, 2, frame).labels_) == len(model.update(frame).labels_) == 60
    assert model.update(frame, where={"stars": 5}).ids_ == POSTS["id"].to_list()[1::2]
    assert len(model.update(frame, where={}).labels_) == len(model.update(frame["text"]).labels_) == 120
    with pytest.raises(InputError, match="60 fitted texts"):
        model.split(0, 2, frame["text"])


def test_a_column_is_given_by_its_name_or_by_its_values(frame):
    named = TextClusterer(6).fit(frame, known="label", where={"stars": 1})
    names = {topic.cluster: topic.name for topic in named.clusters_}
    assert [names[label] for label in named.labels_] == POSTS["label"].to_list()[::2]
    assert (TextClusterer(6).fit(frame, known=frame["label"], where={"stars": 1}).labels_ == named.labels_).all()
    assert named.breakdown(frame, by=frame["site"]).equals(named.breakdown(frame, by="site"))
    assert set(named.breakdown(frame, by=frame["stars"] * 2)["value"]) == {"2"}


def test_columns_may_have_numbers_for_names():
    frame = pd.DataFrame(POSTS.select("site", "text").rows())
    assert TextClusterer(3).fit(frame, text_field=1).breakdown(frame, by=0)["count"].sum() == 120
