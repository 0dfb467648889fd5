import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from textclust import TextVectorizer
from textclust.errors import InputError


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_tfidf_is_that_of_scikit_learn(bundled, language):
    counts = TextVectorizer(weighting="counts").fit_transform(bundled[language])
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    np.testing.assert_allclose(
        TextVectorizer().fit_transform(bundled[language]).toarray(), expected.toarray(), atol=1e-6
    )


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_transform_gives_the_fitted_rows_one_by_one(bundled, language):
    texts, vectorizer = bundled[language], TextVectorizer()
    rows = vectorizer.fit_transform(texts).toarray()
    for i in range(0, len(texts), 10):
        np.testing.assert_allclose(vectorizer.transform([texts[i]]).toarray()[0], rows[i], atol=1e-6)


def test_terms_in_one_document_or_in_all_are_dropped():
    texts = [f"everywhere topic{i % 4} once{i}" for i in range(400)]
    assert set(TextVectorizer().fit(texts).vocabulary_) == {f"topic{i}" for i in range(4)}


def test_a_document_with_only_its_own_words_keeps_a_row():
    texts = [f"topic{i % 4}" for i in range(400)] + ["aardvark", "", None]
    assert TextVectorizer(weighting="counts").fit_transform(texts).sum(axis=1).tolist() == [1] * 401 + [0, 0]


def test_the_most_frequent_terms_are_kept():
    texts = [f"half{i % 2} tenth{i % 10}" for i in range(400)]
    assert set(TextVectorizer(max_terms=2).fit(texts).vocabulary_) == {"half0", "half1"}


def test_rare_chinese_words_meet_through_their_characters():
    rows = TextVectorizer().fit_transform(["足球", "篮球", "经济"]).toarray()
    assert rows[0] @ rows[1] > 0 == rows[0] @ rows[2]


def test_unknown_words_and_no_texts_give_empty_rows():
    vectorizer = TextVectorizer().fit(["cat dog", "dog fish"])
    assert vectorizer.transform(["zebra", ""]).toarray().tolist() == [[0, 0, 0]] * 2
    assert vectorizer.transform([]).shape == (0, 3)


def test_texts_without_any_term_are_refused():
    with pytest.raises(InputError, match="usable term"):
        TextVectorizer().fit(["", None, "?!", "the 12"])
