"""Snowball stemmers, and what keeps a model's terms the same when they change."""

from collections.abc import Callable, Mapping

import Stemmer

Stem = Callable[[list[str]], list[str]]


def stemmer(language: str, from_nltk: bool) -> Stem | None:
    """A new stemmer each time, since one cannot be shared between threads. None if there is none for the language."""
    if from_nltk:
        from nltk.stem import SnowballStemmer

        if language not in SnowballStemmer.languages:
            return None
        stem = SnowballStemmer(language).stem
        return lambda words: [stem(word) for word in words]
    try:
        return Stemmer.Stemmer(language, 0).stemWords  # type: ignore[no-any-return]
    except (KeyError, UnicodeError):
        return None


def stemmer_version(from_nltk: bool) -> str:
    if from_nltk:
        import nltk

        return f"NLTK {nltk.__version__}"
    return f"PyStemmer {Stemmer.version()}"


def renamed_terms(fitted: Mapping[str, str], terms_now: list[str]) -> dict[str, str]:
    """From today's terms to the fitted ones, where they differ. `fitted` has the fitted term of each word."""
    pairs = list(zip(terms_now, fitted.values(), strict=True))
    unchanged = {now for now, then in pairs if now == then}
    return {now: then for now, then in reversed(pairs) if now and now not in unchanged}
