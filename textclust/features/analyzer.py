"""The rules that turn texts into words and words into terms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from textclust.errors import InputError
from textclust.features import stop_words
from textclust.features.characters import EMOJI, HAN, fold, kind_of, tidy
from textclust.features.languages import Languages
from textclust.features.lessons import Lessons
from textclust.features.parts import PART
from textclust.features.stemming import renamed_terms, stemmer, stemmer_version
from textclust.features.tokenizers import (
    FunctionTokenizer,
    NltkTokenizer,
    ScriptTokenizer,
    Tokenizer,
    TokenizerFunction,
)
from textclust.features.user_words import EntryJoiner, join_words, parse_entry
from textclust.features.words import Words
from textclust.parallel import text_slices

TOKENIZERS = ("rjieba", "jieba", "nltk")

_UNSTEMMED = ("none", "zh", "chinese", "ja", "japanese", "ko", "korean", "th", "thai")
_FIRST_WORD_SIGN = "\u0900"  # in the alphabets before it, a single letter is no word
_FIRST_UNSTEMMED_SIGN = "\u2600"  # emoji and the scripts of East Asia
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|un)'(?=\w\w)|'(?:s|re|ve|ll|d|m)$")
_REMEMBERED = 400_000  # spellings
_memories: "WeakKeyDictionary[Analyzer, dict[str, str]]" = WeakKeyDictionary()  # kept apart, so never pickled
_corpora: "WeakKeyDictionary[Analyzer, tuple[list[str], list[str]]]" = WeakKeyDictionary()  # spellings and terms


@dataclass(frozen=True, eq=False)
class Analyzer:
    """Everything that a model must remember to read new text as it read the fitted text."""

    tokenizer: str | TokenizerFunction = "rjieba"
    language: str = "auto"
    stop_words: tuple[str, ...] = ()
    user_words: tuple[str, ...] = ()  # lines of a jieba dictionary
    lessons: Lessons | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not callable(self.tokenizer) and self.tokenizer not in TOKENIZERS:
            raise InputError(f"Unknown tokenizer {self.tokenizer!r}. Choose one of: {', '.join(TOKENIZERS)}.")
        if (language := self.language.lower()) not in ("auto", *_UNSTEMMED):
            listed = stop_words.by_language()
            if stop_words.usual_name(language) not in listed and not stemmer(language, self._from_nltk):
                known = ", ".join(["auto", *sorted([*listed, "chinese"]), "none"])
                raise InputError(f"Unknown language {self.language!r}. Choose one of: {known}.")

    def adapted_to(self, texts: Sequence[str]) -> "Analyzer":
        """These rules with what a sample, given in hash order, teaches about its own words."""
        lessons = Lessons.learn(texts, self.language.lower())
        if callable(self.tokenizer):
            lessons = Lessons(lessons.found, lessons.languages)
        return replace(self, lessons=lessons)

    def pinned(self, spellings: Sequence[str], vocabulary_terms: Sequence[str]) -> "Analyzer":
        """These rules, made to give the vocabulary's terms for the fitted `spellings` under any stemmer version."""
        wanted = set(vocabulary_terms)
        pairs = zip(spellings, self.terms(spellings), strict=True)
        kept = {spelling: term for spelling, term in pairs if term in wanted}
        version = self._lessons.stemmer if self._renamed else stemmer_version(self._from_nltk)  # as after an update
        return self._pinned(list(kept), list(kept.values()), version)

    def learned(self) -> dict[str, Any]:
        """What `adapted_to` and `pinned` added, as JSON values."""
        return self._lessons.to_values()

    def with_learned(self, values: dict[str, Any]) -> "Analyzer":
        """These rules with what `learned` gave. Damaged values raise ValueError, TypeError or KeyError."""
        return replace(self, lessons=Lessons.from_values(values))

    def as_format_1(self, vocabulary_terms: Sequence[str], spellings: Sequence[str]) -> "Analyzer":
        """The rules of a format 1 model, which holds only the commonest spelling of each term."""
        english = self.language.lower() in ("english", "en", *_UNSTEMMED)
        function_words = sorted(stop_words.CHINESE | stop_words.ENGLISH if english else stop_words.CHINESE)
        found = self._lessons.found
        plain = replace(self, lessons=Lessons(found, Languages(found, function_words, {}), emoji=False))
        return plain._pinned(spellings, vocabulary_terms, stemmer="")

    @property
    def languages(self) -> str:
        """The languages that texts are read in, for the summary."""
        return ", ".join(self._lessons.found)

    @property
    def notices(self) -> list[str]:
        """What the user should be told about how texts are read, after a fit or after loading."""
        notices, lessons = [], self._lessons
        if self.language.lower() == "auto" and set(lessons.found) - {"english", "chinese"}:
            names = " and ".join(", ".join(lessons.found).title().rsplit(", ", 1))
            notices.append(f"The texts are read as {names}. If that is wrong, set the language.")
        if lessons.segmented:
            notices.append("The Chinese text has spaces between its words, so those words are kept.")
        if self._renamed:
            notices.append(
                f"The model was fitted with {lessons.stemmer or 'another stemmer'}, and "
                f"{stemmer_version(self._from_nltk)} stems some words differently. The words that the model holds keep "
                "their terms, but other forms of them may go unrecognised. Fit it again to be sure."
            )
        return notices

    def split(self, texts: Sequence[str], threads: int = 1) -> Words:
        slices = text_slices(texts)
        return self.split_chunks((texts[rows] for rows in slices), min(threads, len(slices)))

    def split_chunks(self, chunks: Iterable[Sequence[str]], threads: int = 1) -> Words:
        """The same for texts that are still being prepared, a chunk at a time."""
        words = self._tokenizer.split(chunks, threads)
        return self._joiner.join(words) if self._joiner else words

    def terms(self, spellings: Sequence[str]) -> list[str]:
        """The term of each spelling, or an empty string where it has none."""
        if len(spellings) > _REMEMBERED // 4:  # a whole corpus at once, which `pinned` will ask for again
            if self not in _corpora or _corpora[self][0] != spellings:
                _corpora[self] = list(spellings), self._look_up(spellings)
            return list(_corpora[self][1])
        # Batch after batch brings mostly the same words.
        known = _memories.get(self)
        if known is None or len(known) > _REMEMBERED:
            known = _memories[self] = {}
        new = [spelling for spelling in spellings if spelling not in known]
        known.update(zip(new, self._look_up(new), strict=True))
        return list(map(known.__getitem__, spellings))

    def _pinned(self, spellings: Sequence[str], terms: Sequence[str], stemmer: str) -> "Analyzer":
        pairs = zip(fold(spellings), terms, strict=True)
        fitted = {word: term for word, term in pairs if word < _FIRST_UNSTEMMED_SIGN and not word.startswith(PART)}
        return replace(self, lessons=replace(self._lessons, stemmer=stemmer, fitted_terms=fitted))

    def _look_up(self, spellings: Sequence[str]) -> list[str]:
        words, fitted, changes = fold(spellings), self._lessons.fitted_terms, self._changes
        terms = self._normalise([word for word in words if word not in fitted] if fitted else words)
        if changes:
            terms = [changes.get(term, term) for term in terms]
        if not fitted:
            return terms
        others = iter(terms)
        return [fitted[word] if word in fitted else next(others) for word in words]

    def _normalise(self, words: list[str]) -> list[str]:
        function_words, lessons = self._function_words, self._lessons
        if callable(self.tokenizer):
            return ["" if word in function_words else word for word in words]
        bare = [self._without_clitics(word) if "'" in word else word for word in words]
        worded = ["" if word.isdecimal() or (len(word) < 2 and word < _FIRST_WORD_SIGN) else word for word in bare]
        if not lessons.emoji:
            worded = ["" if word and kind_of(word[0]) >= EMOJI else word for word in worded]
        terms = self._stem(["" if word in function_words else word for word in worded])
        if whole := self._whole_words:
            return [whole.get(word, term) for word, term in zip(words, terms, strict=True)]
        return terms

    def _without_clitics(self, word: str) -> str:
        start, apostrophe, rest = word.partition("'")
        if start + apostrophe in self._function_words:
            return rest
        return "" if "n't" in word else _CLITIC.sub("", word)

    def _stem(self, words: list[str]) -> list[str]:
        languages = self._lessons.languages
        if len(languages.stemmed) == 1:
            return (stemmer(languages.stemmed[0], self._from_nltk) or list)(words)
        names, groups = list(map(languages.of, words)), defaultdict(list)
        for name, word in zip(names, words, strict=True):
            groups[name].append(word)
        stems = {name: iter((stemmer(name, self._from_nltk) or list)(group)) for name, group in groups.items()}
        return [next(stems[name]) for name in names]

    @property
    def _from_nltk(self) -> bool:
        return self.tokenizer == "nltk"

    @cached_property
    def _lessons(self) -> Lessons:
        return self.lessons or Lessons.given("english" if self.language.lower() == "auto" else self.language.lower())

    @cached_property
    def _function_words(self) -> frozenset[str]:
        return frozenset(self._lessons.languages.function_words)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        if callable(self.tokenizer):
            return FunctionTokenizer(self.tokenizer)
        entries = [(fold(tidy([word]))[0], frequency) for word, frequency in map(parse_entry, self.user_words)]
        return (NltkTokenizer if self._from_nltk else ScriptTokenizer)(
            reference_jieba=self.tokenizer == "jieba",
            han_entries=tuple(entry for entry in entries if entry[0] and all(kind_of(c) == HAN for c in entry[0])),
            segmented=self._lessons.segmented,
            codes=tuple(self._lessons.codes),
        )

    @cached_property
    def _user_entries(self) -> dict[str, str]:
        """Each entry as it is read, and as it was typed if that has signs that reading loses."""
        words = tidy([parse_entry(line)[0] for line in self.user_words if line.strip()])
        entries = self._as_read(words)
        if unusable := [word for word, entry in zip(words, entries, strict=True) if not entry]:
            raise InputError(f"These user dictionary entries hold no word; remove them: {', '.join(unusable[:10])}")
        return {entry: "" if fold([word]) == [entry] else word for word, entry in zip(words, entries, strict=True)}

    @cached_property
    def _whole_words(self) -> dict[str, str]:
        """The terms of codes and of the user's entries."""
        codes = self._lessons.codes
        named = {code: name for code, name in codes.items() if name != code}
        entries = {word: entry for entry, typed in self._user_entries.items() for word in fold([entry, typed]) if word}
        return codes | dict(zip(named, self._stem(list(named.values())), strict=True)) | entries

    @cached_property
    def _stop_entries(self) -> list[str]:
        return [entry for entry in self._as_read(self.stop_words) if entry]

    @cached_property
    def _renamed(self) -> dict[str, str]:
        fitted = self._lessons.fitted_terms
        if not fitted or self._lessons.stemmer == stemmer_version(self._from_nltk):
            return {}
        return renamed_terms(fitted, self._normalise(list(fitted)))

    @cached_property
    def _changes(self) -> dict[str, str]:
        return self._renamed | dict.fromkeys(self._normalise(self._stop_entries), "")

    @cached_property
    def _joiner(self) -> EntryJoiner | None:
        entries = dict.fromkeys(self._stop_entries, "") | self._user_entries
        return EntryJoiner(entries) if entries else None

    def _as_read(self, entries: Sequence[str]) -> list[str]:
        """Each entry as it would come out of a text."""
        if not entries:
            return []
        words = self._tokenizer.split([entries])
        return fold([join_words(words.of_text(i)).strip(".") for i in range(len(words))])
