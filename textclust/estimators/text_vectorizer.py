"""Texts to a sparse matrix of counts or TF-IDF."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from textclust.arrays import Sparse, as_sparse
from textclust.corpus import as_texts
from textclust.errors import InputError, check_whole
from textclust.estimators.parameters import WordList, read_analyzer
from textclust.features.cleaning import Cleaner, Kind
from textclust.features.keys import text_keys
from textclust.features.tokenized import Tokenized
from textclust.features.tokenizers import TokenizerFunction
from textclust.features.vocabulary import MAX_TERMS, Vocabulary
from textclust.parallel import count_threads
from textclust.weighting import inverse_frequencies, tfidf


class TextVectorizer(TransformerMixin, BaseEstimator):
    """English, Chinese and mixed texts as rows of terms.

    Parameters
    ----------
    weighting : "tfidf" or "counts"
        Unit rows of sublinear TF-IDF, or plain counts, which is what `APCESA` does best on.
    max_terms : int
        Keep about this many of the most frequent terms.
    clean : bool
        Set aside boilerplate, quoted replies and the like, as `TextClusterer` does. A non-answer gets an empty row.
    tokenizer, language, stop_words, user_dict, n_jobs
        As for `TextClusterer`.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each term. Terms are folded and stemmed; `get_feature_names_out` gives their usual spellings.
        One that starts with "·" is a part of rare words, such as a Chinese character.
    idf_ : ndarray

    Examples
    --------
    >>> vectorizer = TextVectorizer(weighting="counts").fit(["apples and pears", "the apples"])
    >>> vectorizer.get_feature_names_out().tolist()
    ['apples', 'pears']
    >>> vectorizer.transform(["one pear, two pears"]).toarray().tolist()
    [[0.0, 2.0]]
    """

    def __init__(
        self,
        *,
        weighting: Literal["tfidf", "counts"] = "tfidf",
        max_terms: int = MAX_TERMS,
        clean: bool = False,
        tokenizer: str | TokenizerFunction = "rjieba",
        language: str = "auto",
        stop_words: WordList = None,
        user_dict: WordList = None,
        n_jobs: int | None = None,
    ) -> None:
        self.weighting = weighting
        self.max_terms = max_terms
        self.clean = clean
        self.tokenizer = tokenizer
        self.language = language
        self.stop_words = stop_words
        self.user_dict = user_dict
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(self, texts: Any, y: object = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Any, y: object = None) -> Sparse:
        if self.weighting not in ("tfidf", "counts"):
            raise InputError(f"weighting must be 'tfidf' or 'counts', not {self.weighting!r}.")
        check_whole("max_terms", self.max_terms, 1, 10**9)
        texts = as_texts(texts)
        # What is learned depends neither on the order of the texts nor on their copies.
        firsts = np.unique(text_keys(texts), return_index=True)[1]
        distinct = [texts[first] for first in firsts.tolist()]
        analyzer = read_analyzer(self.tokenizer, self.language, self.stop_words, self.user_dict).adapted_to(distinct)
        self._analyzer, self._cleaner = analyzer, Cleaner()
        if self.clean:
            self._cleaner = Cleaner.fit(distinct, analyzer, threads=count_threads(self.n_jobs))[0]
        tokenized = self._read(texts)
        if not tokenized.counts.nnz:
            raise InputError("No text has a usable term: all are blank, or only punctuation, numbers or stop words.")
        self._vocabulary = Vocabulary.choose(tokenized.counts, tokenized.terms, self._analyzer, self.max_terms)
        self._analyzer = analyzer.pinned(tokenized.words.spellings, [*self._vocabulary.terms, *self._vocabulary.whole])
        self._spellings = tokenized.spellings(self._vocabulary.terms)
        self.vocabulary_ = {term: column for column, term in enumerate(self._vocabulary.terms)}
        counts = self._count(tokenized)
        self.idf_ = inverse_frequencies(counts)
        return self._weigh(counts)

    def transform(self, texts: Any) -> Sparse:
        check_is_fitted(self)
        return self._weigh(self._count(self._read(texts)))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The commonest spelling of each column's term."""
        check_is_fitted(self)
        return np.array(self._spellings, dtype=object)

    def _read(self, texts: Any) -> Tokenized:
        marked = self._cleaner.clean(as_texts(texts), self._analyzer, count_threads(self.n_jobs))
        return marked.marking(marked.places(np.flatnonzero(marked.is_non_answer)), Kind.RESIDUE).cleaned

    def _count(self, tokenized: Tokenized) -> Sparse:
        counts = as_sparse(self._vocabulary.rows(tokenized.counts, tokenized.terms, self._analyzer))
        counts.sort_indices()
        return counts

    def _weigh(self, counts: Sparse) -> Sparse:
        return counts if self.weighting == "counts" else tfidf(counts, self.idf_)
