"""A model's terms outlast its stemmer. Porter's algorithm stands in for another version of the English one."""

import json

import pytest
import Stemmer

from textclust.features import analyzer as analyzer_module
from textclust.features import stop_words
from textclust.features.analyzer import Analyzer

WORDS = ["Generously", "general", "skies", "dying", "cats"]
TERMS = ["generous", "general", "sky", "die", "cat"]


def change_stemmer(monkeypatch):
    porter = Stemmer.Stemmer("porter").stemWords
    monkeypatch.setattr(analyzer_module, "stemmer", lambda language, from_nltk: porter)
    monkeypatch.setattr(analyzer_module, "stemmer_version", lambda from_nltk: "PyStemmer 9")
    assert Analyzer().terms(WORDS) == ["gener", "gener", "ski", "dy", "cat"]


def saved_and_loaded(analyzer):
    return Analyzer(stop_words=analyzer.stop_words).with_learned(json.loads(json.dumps(analyzer.learned())))


def test_fitted_words_keep_their_terms_and_the_user_is_told(monkeypatch):
    fitted = Analyzer(stop_words=("generate",)).pinned(WORDS, TERMS)
    assert saved_and_loaded(fitted).notices == []
    change_stemmer(monkeypatch)
    loaded = saved_and_loaded(fitted)
    assert loaded.terms([*WORDS, "cat", "generate"]) == [*TERMS, "cat", ""]
    assert "PyStemmer 9" in loaded.notices[0]


def test_other_forms_follow_the_fitted_ones(monkeypatch):
    fitted = Analyzer().pinned(["generously"], ["generous"])
    change_stemmer(monkeypatch)
    assert saved_and_loaded(fitted).terms(["generousness"]) == ["generous"]
    updated = saved_and_loaded(fitted).pinned(["generously", "cats"], ["generous", "cat"])
    assert saved_and_loaded(updated).terms(["generousness"]) == ["generous"]


def test_format_1_is_rescued_by_its_spellings(monkeypatch):
    assert Analyzer(language="english").as_format_1(TERMS, WORDS).notices == []
    change_stemmer(monkeypatch)
    rescued = saved_and_loaded(Analyzer(language="english").as_format_1(TERMS, WORDS))
    assert rescued.terms(WORDS) == TERMS
    assert rescued.notices


@pytest.mark.parametrize(
    ("language", "terms"), [("english", ["dont", "", "", "und"]), ("de", ["dont", "", "the", "und"])]
)
def test_format_1_has_no_emoji_and_only_its_own_stop_words(language, terms):
    assert Analyzer(language=language).as_format_1([], []).terms(["dont", "🍕", "the", "und"]) == terms


def test_a_model_keeps_its_function_words(monkeypatch):
    fitted = Analyzer(language="german").adapted_to([])
    monkeypatch.setattr(stop_words, "by_language", lambda: {"german": frozenset(["haus"])})
    assert saved_and_loaded(fitted).terms(["und", "Haus"]) == ["", "haus"]


@pytest.mark.parametrize("damage", [None, 7, [1], {"a": 1}])
@pytest.mark.parametrize("name", Analyzer().learned())
def test_damaged_values_are_refused(name, damage):
    with pytest.raises((ValueError, TypeError, KeyError)):
        Analyzer().with_learned(Analyzer().learned() | {name: damage})
