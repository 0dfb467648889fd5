import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline

from textclust import APCESA, InputError, TextVectorizer, evaluate, read_corpus

CORPUS = read_corpus(Path(__file__).parents[2] / "corpora" / "english.jsonl")


def test_counts_under_their_commonest_spelling():
    vectorizer = TextVectorizer(weighting="counts", stop_words=["Dogs"])
    counts = vectorizer.fit_transform(["cats and cats, a cat, a dog", None, "telescope"]).toarray()
    assert dict(zip(vectorizer.get_feature_names_out(), counts.T.tolist(), strict=True)) == {
        "cats": [3, 0, 0],
        "telescope": [0, 0, 1],
    }
    assert vectorizer.transform([]).shape == (0, 2)


@pytest.mark.parametrize("tokenizer", ["rjieba", "nltk", str.split])
def test_clones_and_pickles_give_the_same_unit_rows(tokenizer):
    vectorizer = TextVectorizer(tokenizer=tokenizer, user_dict=["cup matches"])
    rows = vectorizer.fit_transform(CORPUS.texts).toarray()
    assert np.allclose(np.linalg.norm(rows, axis=1), 1)
    assert np.array_equal(pickle.loads(pickle.dumps(vectorizer)).transform(iter(CORPUS.texts)).toarray(), rows)
    assert np.array_equal(clone(vectorizer).fit_transform(CORPUS.texts).toarray(), rows)


def test_in_a_pipeline():
    pipeline = make_pipeline(TextVectorizer(weighting="counts"), APCESA(6))
    labels = pipeline.fit_predict(CORPUS.texts)
    assert evaluate(CORPUS.labels, labels).nmi > 0.6
    assert np.array_equal(pipeline.predict(CORPUS.texts), labels)


def test_bad_input():
    with pytest.raises(NotFittedError):
        TextVectorizer().transform(["cats"])
    for options, texts in [
        ({}, []),
        ({}, ["?"]),
        ({}, "cats"),
        ({"weighting": "x"}, ["cats"]),
        ({"max_terms": 0}, ["cats"]),
    ]:
        with pytest.raises(InputError):
            TextVectorizer(**options).fit(texts)


def test_it_cleans_only_on_request():
    texts = [f"{text}\nPosted through the Quillbird newsletter service, all rights reserved" for text in CORPUS.texts]
    texts = [*texts[:40], *CORPUS.texts[40:], "No comment"]
    assert "Quillbird" in TextVectorizer().fit(texts).get_feature_names_out()
    cleaning = TextVectorizer(weighting="counts", clean=True).fit(texts)
    assert "Quillbird" not in cleaning.get_feature_names_out()
    assert (cleaning.transform(texts) != cleaning.transform([*CORPUS.texts, ""])).nnz == 0
    assert cleaning.transform([]).shape[0] == 0
