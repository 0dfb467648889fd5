"""The methods as users meet them: on texts, through TextClusterer."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from textclust import TextClusterer, read_corpus
from textclust.errors import InputError
from textclust.methods import METHODS


@pytest.fixture(scope="module", params=["english", "chinese"])
def texts(request):
    return list(read_corpus(Path(__file__).parents[2] / "corpora" / f"{request.param}.jsonl").texts)


def fit(texts, k=5, **settings):
    n_members = None if settings.get("method") in ("ap", "fast-ap", "ap-kmeans") else 6
    return TextClusterer(k, n_members=n_members, **settings).fit(texts)


def test_rows_without_terms_keep_their_place_and_change_nothing(texts):
    blanks = [None, np.nan, pd.NA, "", " \n", "?!。"]
    column = pd.Series([*texts[:50], *blanks, *texts[50:]], index=np.random.default_rng(0).permutation(len(texts) + 6))
    labels = fit(column).labels_
    assert labels[50:56].tolist() == [-1] * 6
    np.testing.assert_array_equal(np.delete(labels, range(50, 56)), fit(texts).labels_)


def test_only_blank_rows_are_refused():
    with pytest.raises(InputError, match="usable term"):
        fit([None, "", "?!"], 1)


@pytest.mark.parametrize("name", METHODS)
def test_order_workers_and_copies_change_nothing(texts, name):
    expected = fit(texts, method=name, n_jobs=1).labels_
    order = np.random.default_rng(0).permutation(np.r_[np.arange(len(texts)), np.arange(30).repeat(3)])
    shuffled = [f" {texts[row].upper()}\n" if place % 3 == 0 else texts[row] for place, row in enumerate(order)]
    model = fit(shuffled, method=name, n_jobs=3)
    np.testing.assert_array_equal(model.labels_, expected[order])
    np.testing.assert_array_equal(model.predict(texts), expected)


@pytest.mark.parametrize("tokenizer", ["rjieba", "nltk", str.split])
def test_predict_gives_the_fitted_labels_one_by_one_and_after_reload(texts, tokenizer, tmp_path):
    model = fit(texts, 9, tokenizer=tokenizer, sample=80)
    model.save(tmp_path / "model.npz")
    loaded = TextClusterer.load(tmp_path / "model.npz", tokenizer=tokenizer if callable(tokenizer) else None)
    np.testing.assert_array_equal(loaded.predict(texts), model.labels_)
    assert [loaded.predict([text])[0] for text in texts[::8]] == model.labels_[::8].tolist()


def test_a_flood_of_copies_leaves_the_others_alone(planted):
    counts, _ = planted(2000, 5)
    texts = [" ".join(f"w{term}" for term in np.arange(100).repeat(row)) for row in counts]
    labels = fit(texts + ["thanks a lot"] * 100_000, k=6).labels_
    assert set(labels[2000:].tolist()) == {5} != set(labels[:2000].tolist()) & {5}
    assert adjusted_rand_score(fit(texts).labels_, labels[:2000]) > 0.98


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(("n_texts", "k"), [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)])
def test_one_to_three_texts(name, n_texts, k):
    assert set(fit(["cat", "cat dog", "股票"][:n_texts], k, method=name).labels_.tolist()) == set(range(k))


@pytest.mark.parametrize("name", METHODS)
def test_texts_that_differ_only_in_how_often_a_word_comes(name):
    assert set(fit(["spam", "spam spam", "ham"], 3, method=name).labels_.tolist()) == {0, 1, 2}


def test_texts_that_only_rare_words_tell_apart():
    assert len(set(fit([f"order item{number}" for number in range(70)], 70).labels_.tolist())) == 70


def test_more_clusters_than_distinct_texts_names_both_numbers():
    with pytest.raises(InputError, match=r"\b3\b.*\b2\b"):
        fit(["cat", "CAT", " cat ", "dog", ""], 3)


@pytest.mark.parametrize("guidance", [{"known": [None, "pet", None, "pest"]}, {"cannot_link": [(1, 3)]}])
def test_identical_texts_cannot_be_kept_apart(guidance):
    with pytest.raises(InputError, match=r"(?s)\b1\b.*\b3\b|\b3\b.*\b1\b"):
        TextClusterer(2).fit(["stock market", "cat food", "rain cloud", "Cat  food"], **guidance)


def test_known_labels_name_their_clusters_and_links_hold(texts):
    known = ["first", "second", "first"] + [None] * (len(texts) - 3)
    model = TextClusterer(5, n_members=6, sample=60).fit(texts, known=known, must_link=[(7, 8)], cannot_link=[(8, 9)])
    labels = model.labels_
    assert [model.clusters_[label].name.removeprefix("Mixed: ") for label in labels[:3]] == known[:3]
    assert labels[7] == labels[8] != labels[9]


def test_markup_and_numbers_are_not_among_the_keywords(texts):
    marked = [
        f'<p class="story{i % 3}">{text}&nbsp;{2020 + i % 3} https://site{i % 3}.example/x desk{i % 3}@a.example</p>'
        for i, text in enumerate(texts)
    ]
    model = fit(marked)
    words = {word.lower() for cluster in model.clusters_ for keyword in cluster.keywords for word in keyword.split()}
    assert len(words) > 5
    assert not [word for word in words if word.startswith(("nbsp", "202", "http", "site0", "desk0", "story0", "·"))]
