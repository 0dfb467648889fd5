import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from textclust import InputError, TextClusterer, evaluate, read_corpus
from textclust.methods import METHODS

CORPUS = read_corpus(Path(__file__).parents[2] / "corpora" / "english.jsonl")
TEXTS = CORPUS.texts


class ByLength:
    """Embeds what no word shows: whether a text's length is even."""

    def encode(self, texts):
        return np.array([[len(text) % 2, 1 - len(text) % 2, len(text) / 1e4] for text in texts])


@pytest.fixture(scope="module")
def model():
    return TextClusterer(6).fit([*TEXTS, ""])


def reloaded(model, folder, **options):
    model.save(folder / "model.npz")
    return TextClusterer.load(folder / "model.npz", **options)


def test_clone_pickle_and_pipeline(model):
    expected = model.labels_[:-1].tolist()
    assert clone(model).fit_predict(TEXTS).tolist() == expected
    assert pickle.loads(pickle.dumps(model)).predict(TEXTS).tolist() == expected
    pipeline = make_pipeline(FunctionTransformer(lambda texts: [text.upper() for text in texts]), TextClusterer(6))
    assert pipeline.fit(TEXTS, CORPUS.labels[::-1]).predict(TEXTS).tolist() == expected
    assert "TextClusterer" in pipeline._repr_html_()


def test_any_collection_goes_by_position(model):
    texts = [*TEXTS, None]
    series = pd.Series(texts, index=np.random.default_rng(0).permutation(121))
    for given in (series, pl.Series(texts), iter(texts), np.array([*TEXTS, np.nan], object)):
        assert np.array_equal(TextClusterer(6).fit(given).labels_, model.labels_)
    assert model.labels_[-1] == -1
    assert model.predict([]).shape == (0,)


def test_every_k_gives_exactly_k():
    for k in [*range(1, 41), 59, 60]:
        assert set(TextClusterer(k, n_members=6, n_jobs=1).fit(TEXTS[:60]).labels_) == set(range(k))


def test_texts_that_only_rare_words_tell_apart():
    texts = [f"refund request {chr(97 + n // 26)}x{chr(97 + n % 26)}q {'late' * (n % 2)}" for n in range(60)]
    assert len(set(TextClusterer(10).fit(texts).labels_)) == 10


def test_copies_in_another_case_or_spacing_share_a_cluster(model):
    copies = [text.upper().replace(" ", " \n") for text in TEXTS]
    assert np.array_equal(model.predict(copies), model.labels_[:-1])
    assert np.array_equal(*np.split(TextClusterer(9).fit(TEXTS + copies).labels_, 2))


def test_held_back_texts_are_assigned_about_as_well():
    fitted = TextClusterer(6).fit(TEXTS[:90])
    held_back = evaluate(CORPUS.labels[90:], fitted.predict(TEXTS[90:]))
    assert held_back.nmi > 0.8 * evaluate(CORPUS.labels[:90], fitted.labels_).nmi


def test_reload_keeps_everything_but_the_texts(tmp_path):
    fitted = TextClusterer(stop_words={"goal"}, random_state=np.int64(2)).fit(TEXTS)
    loaded = reloaded(fitted, tmp_path)
    assert (loaded.clusters_, loaded.k_choice_) == (fitted.clusters_, fitted.k_choice_)
    for name, column in vars(fitted.assign(TEXTS)).items():
        assert np.array_equal(getattr(loaded.assign(TEXTS), name), column)
    assert np.array_equal(clone(loaded).fit(TEXTS).labels_, fitted.labels_)


def test_a_tokenizer_function_must_be_given_again(tmp_path):
    fitted = TextClusterer(4, tokenizer=str.split).fit(TEXTS)
    with pytest.raises(InputError, match="tokenizer="):
        reloaded(fitted, tmp_path)
    assert np.array_equal(reloaded(fitted, tmp_path, tokenizer=str.split).predict(TEXTS), fitted.labels_)


@pytest.mark.parametrize("k", range(1, 7))
def test_cut_joins_whole_clusters(model, k, tmp_path):
    cut = model.cut(k)
    assert len(set(zip(model.labels_, cut.labels_, strict=True))) == 7
    assert len(cut.clusters_) == k
    for topic in cut.clusters_:
        assert topic.size == (cut.labels_ == topic.cluster).sum()
        assert topic.cluster == cut.labels_[topic.exemplar] == model.labels_[cut.labels_ == topic.cluster].min()
    assert cut.assign(TEXTS).confidence.mean() >= model.confidence_[:-1].mean()
    loaded = reloaded(cut, tmp_path)
    assert np.array_equal(loaded.predict([*TEXTS, ""]), cut.labels_)
    assert loaded.clusters_ == cut.clusters_ == reloaded(model, tmp_path).cut(k).clusters_
    assert model.n_clusters_ == 6


def test_merge_and_rename_in_a_chain(model, tmp_path):
    changed = model.rename({5: "=最后"}).merge([0, 1]).merge([2, 5])
    assert [topic.cluster for topic in changed.clusters_] == [0, 2, 3, 4]
    assert len(set(changed.labels_[np.isin(model.labels_, [0, 1])])) == 1
    loaded = reloaded(changed, tmp_path)
    assert np.array_equal(loaded.predict(TEXTS), changed.labels_[:-1])
    assert loaded.clusters_[1].name == "=最后"
    assert model.clusters_[5].name != "=最后"


def test_merged_cohesion_equals_that_of_one_fitted_cluster(model):
    whole = TextClusterer(1).fit(TEXTS).clusters_[0]
    assert model.cut(3).cut(1).clusters_[0].cohesion == pytest.approx(whole.cohesion, abs=1e-3)


def test_explain_names_words_of_the_text(model):
    text = "The telescope showed a distant galaxy and a planet"
    words, gains = zip(*model.explain(text, 3), strict=True)
    assert {word[:5] for word in words} == {"teles", "galax", "plane"}
    assert list(gains) == sorted(gains, reverse=True)
    assert model.explain("?") == []


def test_figures(model, tmp_path):
    for shown in (model, model.cut(3)):
        assert all(shown.plot(kind).data for kind in ("map", "tree", "sizes"))
        assert shown.plot("confusion", [*CORPUS.labels, None]).data
    assert model.cut(1).plot("map").data
    assert TextClusterer().fit(TEXTS).plot("k").data
    with pytest.raises(InputError, match="fitted texts"):
        reloaded(model, tmp_path).plot("map")


def test_it_displays_as_its_clusters(model):
    assert "&lt;b&gt;" in model.rename({0: "<b>"})._repr_mimebundle_()["text/html"]
    assert "TextClusterer" in TextClusterer()._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize("method", METHODS)
def test_an_encoder_and_its_matrix_agree(method, tmp_path):
    texts = ["", *TEXTS]
    vectors, options = ByLength().encode(texts), {"method": method, "sample": 80}
    fitted = TextClusterer(4, embed=ByLength(), **options).fit(texts)
    from_matrix = TextClusterer(4, embed=vectors, **options).fit(texts)
    assert not np.array_equal(fitted.labels_, TextClusterer(4, **options).fit(texts).labels_)
    assert np.array_equal(from_matrix.labels_, fitted.labels_)
    assert np.array_equal(reloaded(fitted, tmp_path, embed=ByLength()).predict(texts), fitted.labels_)
    assert np.array_equal(reloaded(from_matrix, tmp_path).predict(texts, vectors), fitted.labels_)
    assert fitted.predict([""]).tolist() == [-1]
    with pytest.raises(InputError, match="length 3"):
        from_matrix.predict(texts, vectors[:, :2])


def test_violations_are_positions():
    with pytest.warns(UserWarning, match="1 constraints"):
        fitted = TextClusterer(3).fit(["", *TEXTS], known=["a", None, "a", "a"] + [None] * 117)
    assert fitted.violations_ == [(2, 0, "must")]


@pytest.mark.parametrize(
    "options",
    [
        *({"n_clusters": k} for k in (0, 2.5, "3", True, 121)),
        *({"embed": embed} for embed in (np.ones((3, 2)), np.full((120, 2), np.nan), object())),
        *({name: 0.5} for name in ("method", "sample", "n_members", "n_jobs", "tokenizer", "language", "stop_words")),
        {"method": ["ap"]},
        {"random_state": -1},
    ],
    ids=lambda options: next(iter(options)),
)
def test_bad_parameters(options):
    with pytest.raises(InputError):
        TextClusterer(**options).fit(TEXTS)


@pytest.mark.parametrize(
    "call",
    [
        *(lambda model, given=given: clone(model).fit(given) for given in ([], ["?", None], "text", [["a"]])),
        lambda model: model.cut(7),
        lambda model: model.merge([0, 6]),
        lambda model: model.rename({-1: "x"}),
        lambda model: model.explain("cats", -1),
        lambda model: model.predict(["cats"], [[1.0]]),
        *(lambda model, kind=kind: model.plot(kind) for kind in ("pie", "k", "confusion")),
    ],
)
def test_bad_arguments(model, call):
    with pytest.raises(InputError):
        call(model)


def test_not_fitted():
    with pytest.raises(NotFittedError):
        TextClusterer().predict(["cats"])
