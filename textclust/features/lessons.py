"""What an analyzer learns from a sample, and a model saves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from textclust.features import stop_words
from textclust.features.characters import Characters
from textclust.features.chinese import is_segmented
from textclust.features.codes import shared_codes
from textclust.features.languages import Evidence, Languages, main_languages, unspaced_languages
from textclust.features.markup import strip_markup

# Characters to read. Each step takes a few hundredths of a second, whatever the corpus.
_FOR_LANGUAGES, _FOR_CODES = 200_000, 1_000_000
_FOR_MIXED = 20_000_000  # languages that share a script are told apart word by word, which needs many words
_OF_A_TEXT = 1_500  # so that long texts leave room for enough others


@dataclass(frozen=True)
class Lessons:
    found: list[str]  # the languages to tell the user of
    languages: Languages
    codes: dict[str, str] = field(default_factory=dict)  # each with the word that it is read as
    segmented: bool = False  # Chinese comes with spaces between its words
    emoji: bool = True  # they are terms, except in format 1
    stemmer: str = ""  # the version that gave `fitted_terms`
    fitted_terms: dict[str, str] = field(default_factory=dict)  # of each word that has a term of the vocabulary

    @classmethod
    def given(cls, language: str) -> "Lessons":
        """For a language that the user named. It is the stemmer's name too, so porter stays porter."""
        usual = stop_words.usual_name(language)
        name = language if language.endswith("porter") else usual
        if usual in stop_words.by_language():
            return cls([name], Languages.named([name]))
        return cls([name], replace(Languages.named([]), stemmed=[name]))

    @classmethod
    def learn(cls, texts: Sequence[str], language: str) -> "Lessons":
        lessons = cls._of_languages(texts) if language == "auto" else cls.given(language)
        characters = _excerpt(texts, _FOR_CODES)
        return replace(lessons, codes=shared_codes(characters), segmented=is_segmented(characters))

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> "Lessons":
        """The reverse of `to_values`. Damaged values raise ValueError, TypeError or KeyError."""
        languages = Languages(**values["languages"])
        lessons = replace(cls(**values), languages=languages)
        tables = lessons.codes, lessons.fitted_terms, languages.openings
        lists = lessons.found, languages.stemmed, languages.function_words
        if not (
            all(type(table) is dict and set(map(type, table.values())) <= {str} for table in tables)
            and all(type(words) is list and set(map(type, words)) <= {str} for words in lists)
            and (type(lessons.segmented), type(lessons.emoji), type(lessons.stemmer)) == (bool, bool, str)
            and languages.stemmed
            and all(lessons.codes)
        ):
            raise ValueError("these are not what an analyzer learns")
        return lessons

    def to_values(self) -> dict[str, Any]:
        return vars(self) | {"languages": dict(vars(self.languages))}

    @classmethod
    def _of_languages(cls, texts: Sequence[str]) -> "Lessons":
        evidence = Evidence.of(_excerpt(texts, _FOR_LANGUAGES))
        names = main_languages(evidence)
        languages = Languages.named(names)
        if languages.share_a_script:
            languages = languages.told_apart(Evidence.of(_excerpt(texts, _FOR_MIXED)))
        return cls([*unspaced_languages(evidence), *names] or ["english"], languages)


def _excerpt(texts: Sequence[str], size: int) -> Characters:
    """The first texts, up to about `size` characters. A long one gives its middle, away from headers and menus."""
    pieces = []
    for text in texts:
        if size <= 0:
            break
        start = max(len(text) - _OF_A_TEXT, 0) // 2
        pieces.append(text[start : start + _OF_A_TEXT])
        size -= len(pieces[-1]) + 1
    return Characters.of(strip_markup(pieces))
