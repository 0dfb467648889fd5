"""The rules that turn texts into words and words into terms."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import Stemmer

from textclust.errors import InputError
from textclust.features import stop_words
from textclust.features.characters import HAN, LETTER, fold, kind_of, tidy
from textclust.features.tokenizers import (
    FunctionTokenizer,
    NltkTokenizer,
    ScriptTokenizer,
    Tokenizer,
    TokenizerFunction,
)
from textclust.features.user_words import EntryJoiner, join_words, parse_entry
from textclust.features.words import Words
from textclust.parallel import run_all, text_slices

TOKENIZERS = ("rjieba", "jieba", "nltk")
PART = "·"  # starts a term that is a piece of a word: it helps to cluster, but is no keyword

_UNSTEMMED = ("none", "zh", "chinese", "ja", "japanese", "ko", "korean", "th", "thai")
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|un)'(?=\w\w)|'(?:s|re|ve|ll|d|m)$")


@dataclass(frozen=True)
class Analyzer:
    """Everything that a model must remember to read new text as it read the fitted text."""

    tokenizer: str | TokenizerFunction = "rjieba"
    language: str = "english"
    stop_words: tuple[str, ...] = ()
    user_words: tuple[str, ...] = ()  # lines of a jieba dictionary

    def __post_init__(self) -> None:
        if not callable(self.tokenizer) and self.tokenizer not in TOKENIZERS:
            raise InputError(f"Unknown tokenizer {self.tokenizer!r}. Choose one of: {', '.join(TOKENIZERS)}.")
        self._stemmer()

    def split(self, texts: Sequence[str], jobs: int = 1) -> Words:
        return Words.concatenate(run_all(self._split_chunk, [texts[rows] for rows in text_slices(texts)], jobs))

    def terms(self, spellings: Sequence[str]) -> list[str]:
        """The term of each spelling, or an empty string where it has none."""
        words = fold(spellings)
        distinct = list(set(words))
        term_of = dict(zip(distinct, self._normalise(distinct), strict=True))
        stopped = self._stopped_terms
        return ["" if (term := term_of[word]) in stopped else term for word in words]

    def parts(self, terms: Sequence[str]) -> dict[int, list[str]]:
        """By position, pieces that relate terms to their kin: a Chinese word's characters, a Korean word's start."""
        if callable(self.tokenizer):
            return {}
        return {
            i: [PART + term[:2]] if "가" <= term[0] <= "힣" else [PART + character for character in term]
            for i, term in enumerate(terms)
            if "㐀" <= term < "ꀀ" or "가" <= term < "힤"
        }

    def _split_chunk(self, texts: Sequence[str]) -> Words:
        words = self._tokenizer.split(texts)
        return self._joiner.join(words) if self._joiner else words

    def _normalise(self, words: list[str]) -> list[str]:
        english = self.language.lower() in ("english", "en", *_UNSTEMMED)
        function_words = stop_words.CHINESE | stop_words.ENGLISH if english else stop_words.CHINESE
        if callable(self.tokenizer):
            return ["" if word in function_words else word for word in words]
        bare = [("" if word.endswith("n't") else _CLITIC.sub("", word)) if "'" in word else word for word in words]
        usable = [word if word not in function_words and _has_content(word) else "" for word in bare]
        stems, entries = self._stemmer()(usable), self._user_entries
        return [word if word in entries else stem for word, stem in zip(words, stems, strict=True)]

    def _stemmer(self) -> Callable[[list[str]], list[str]]:
        """A new stemmer each time, since one cannot be shared between threads."""
        language = self.language.lower()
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


def _has_content(word: str) -> bool:
    """False for bare numbers and single letters. One Chinese character or Korean syllable is a word."""
    if len(word) > 1:
        return not word.isdecimal()
    return bool(word) and (kind_of(word) > LETTER or "가" <= word <= "힣")
