"""The rules that turn texts into words and words into terms."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import Stemmer

from textclust.errors import InputError
from textclust.features import stop_words
from textclust.features.characters import HAN, fold, kind_of, tidy
from textclust.features.tokenizers import (
    FunctionTokenizer,
    NltkTokenizer,
    ScriptTokenizer,
    Tokenizer,
    TokenizerFunction,
)
from textclust.features.user_words import EntryJoiner, join_words, parse_entry
from textclust.features.words import Words

TOKENIZERS = ("rjieba", "jieba", "nltk")

_UNSTEMMED = ("none", "zh", "chinese", "ja", "japanese", "ko", "korean", "th", "thai")
_FIRST_WORD_SIGN = "\u0900"  # in the alphabets before it, a single letter is no word
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|un)'(?=\w\w)|'(?:s|re|ve|ll|d|m)$")
_REMEMBERED = 400_000  # spellings
_memories: "WeakKeyDictionary[Analyzer, dict[str, str]]" = WeakKeyDictionary()  # kept apart, so never pickled


@dataclass(frozen=True, eq=False)
class Analyzer:
    """Everything that a model must remember to read new text as it read the fitted text."""

    tokenizer: str | TokenizerFunction = "rjieba"
    language: str = "auto"
    stop_words: tuple[str, ...] = ()
    user_words: tuple[str, ...] = ()  # lines of a jieba dictionary

    def __post_init__(self) -> None:
        if not callable(self.tokenizer) and self.tokenizer not in TOKENIZERS:
            raise InputError(f"Unknown tokenizer {self.tokenizer!r}. Choose one of: {', '.join(TOKENIZERS)}.")
        self._stemmer()

    def adapted_to(self, texts: Sequence[str]) -> "Analyzer":
        """These rules with what a sample, given in hash order, teaches about its own words."""
        return replace(self)

    def pinned(self, spellings: Sequence[str], vocabulary_terms: Sequence[str]) -> "Analyzer":
        """These rules, made to give the vocabulary's terms for the fitted `spellings` under any stemmer version."""
        return replace(self)

    def learned(self) -> dict[str, Any]:
        """What `adapted_to` and `pinned` added, as JSON values."""
        return {}

    def with_learned(self, values: dict[str, Any]) -> "Analyzer":
        """These rules with what `learned` gave. Raises ValueError or TypeError on damaged values."""
        return replace(self)

    def as_format_1(self, vocabulary_terms: Sequence[str], spellings: Sequence[str]) -> "Analyzer":
        """The rules of a format 1 model, which holds only the commonest spelling of each term."""
        return replace(self)

    @property
    def languages(self) -> str:
        """The languages that texts are read in, for the summary."""
        return self._language

    @property
    def notices(self) -> list[str]:
        """What the user should be told about how texts are read, after a fit or after loading."""
        return []

    @property
    def _language(self) -> str:
        return "english" if self.language.lower() == "auto" else self.language.lower()

    def split(self, texts: Sequence[str], threads: int = 1) -> Words:
        words = self._tokenizer.split(texts, threads)
        return self._joiner.join(words) if self._joiner else words

    def terms(self, spellings: Sequence[str]) -> list[str]:
        """The term of each spelling, or an empty string where it has none."""
        if len(spellings) > _REMEMBERED // 4:  # a whole corpus at once
            return self._look_up(spellings)
        # Documents after batch brings mostly the same words.
        known = _memories.get(self)
        if known is None or len(known) > _REMEMBERED:
            known = _memories[self] = {}
        new = [spelling for spelling in spellings if spelling not in known]
        known.update(zip(new, self._look_up(new), strict=True))
        return list(map(known.__getitem__, spellings))

    def _look_up(self, spellings: Sequence[str]) -> list[str]:
        terms, stopped = self._normalise(fold(spellings)), self._stopped_terms
        return ["" if term in stopped else term for term in terms] if stopped else terms

    def _normalise(self, words: list[str]) -> list[str]:
        english = self._language in ("english", "en", *_UNSTEMMED)
        function_words = stop_words.CHINESE | stop_words.ENGLISH if english else stop_words.CHINESE
        if callable(self.tokenizer):
            return ["" if word in function_words else word for word in words]
        bare = [("" if "n't" in word else _CLITIC.sub("", word)) if "'" in word else word for word in words]
        worded = ["" if word.isdecimal() or (len(word) < 2 and word < _FIRST_WORD_SIGN) else word for word in bare]
        terms = self._stemmer()(["" if word in function_words else word for word in worded])
        if entries := self._user_entries:
            return [word if word in entries else term for word, term in zip(words, terms, strict=True)]
        return terms

    def _stemmer(self) -> Callable[[list[str]], list[str]]:
        """A new stemmer each time, since one cannot be shared between threads."""
        language = self._language
        if language in _UNSTEMMED:
            return list
        if self.tokenizer == "nltk":
            from nltk.stem import SnowballStemmer

            if (language := "english" if language == "en" else language) not in SnowballStemmer.languages:
                raise InputError(f"NLTK cannot stem {language!r}. It knows: {', '.join(SnowballStemmer.languages)}.")
            stem = SnowballStemmer(language).stem
            return lambda words: [stem(word) for word in words]
        try:
            return Stemmer.Stemmer(language, 0).stemWords  # type: ignore[no-any-return]
        except (KeyError, UnicodeError):
            known = ", ".join([*Stemmer.algorithms(), "chinese", "none"])
            raise InputError(f"Unknown language {self.language!r}. Choose one of: {known}.") from None

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        if callable(self.tokenizer):
            return FunctionTokenizer(self.tokenizer)
        entries = [(fold(tidy([word]))[0], frequency) for word, frequency in map(parse_entry, self.user_words)]
        han_entries = tuple(entry for entry in entries if entry[0] and all(kind_of(c) == HAN for c in entry[0]))
        return (NltkTokenizer if self.tokenizer == "nltk" else ScriptTokenizer)(self.tokenizer == "jieba", han_entries)

    @cached_property
    def _user_entries(self) -> frozenset[str]:
        words = [parse_entry(line)[0] for line in self.user_words if line.strip()]
        entries = self._as_read(words)
        if unusable := [word for word, entry in zip(words, entries, strict=True) if not entry]:
            raise InputError(f"These user dictionary entries hold no word; remove them: {', '.join(unusable[:10])}")
        return frozenset(entries)

    @cached_property
    def _stop_entries(self) -> frozenset[str]:
        return frozenset(self._as_read(self.stop_words)) - {""}

    @cached_property
    def _stopped_terms(self) -> frozenset[str]:
        return frozenset(self._normalise(list(self._stop_entries)))

    @cached_property
    def _joiner(self) -> EntryJoiner | None:
        entries = self._user_entries | self._stop_entries
        return EntryJoiner(entries) if entries else None

    def _as_read(self, entries: Sequence[str]) -> list[str]:
        """Each entry as it would come out of a text."""
        if not entries:
            return []
        words = self._tokenizer.split(entries)
        return fold([join_words(words.of_text(i)).strip(".") for i in range(len(words))])
