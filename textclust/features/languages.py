"""The main languages of a corpus, told by their function words."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import sparse

from textclust.arrays import Ints, Sparse
from textclust.features import stop_words
from textclust.features.characters import HAN, Characters, fold
from textclust.features.scanner import gather, scan
from textclust.features.words import number

OPENING = 6  # letters: the forms of a word mostly start alike, and so get one stemmer

_LEAST_SHARE = 0.02  # of the documents; so many would form a cluster that their function words name
_LEAST_DENSITY = 0.1  # function words among a text's words; prose has 0.2 to 0.5, and chance gives far less
_CHANCE_WORDS = 3  # so many of a language's function words may be common in another for other reasons: die, man, war
_SCRIPT_SHARE = 0.1  # of the words


@dataclass(frozen=True)
class Evidence:
    """Which words each text uses, with Chinese as single characters."""

    uses: Sparse  # texts by words, 0 or 1
    words: list[str]

    @classmethod
    def of(cls, characters: Characters) -> "Evidence":
        found = gather([scan(characters, characters.kinds == HAN)])
        ids, words = number([word if word[:1] > "9" else "" for word in fold(found.spellings)])
        shape = (len(found), len(words))
        uses = sparse.csr_array((ids[found.ids] > 0, ids[found.ids], found.starts), shape=shape)
        uses.sum_duplicates()
        return cls(uses.astype(np.float32), words)

    def listed(self, languages: list[str]) -> np.ndarray:
        """Words by languages: 1 for a function word."""
        ids = {word: i for i, word in enumerate(self.words)}
        listed = np.zeros((len(ids), len(languages)), np.float32)
        for column, language in enumerate(languages):
            listed[[ids[word] for word in stop_words.by_language()[language] if word in ids], column] = 1
        return listed

    def verdicts(self, listed: np.ndarray) -> Ints:
        """Each text's column of `listed`, or -1. A tie goes to the language that the corpus has more of."""
        hits = self.uses @ listed
        best = (hits + hits.sum(axis=0) / (1 + hits.sum())).argmax(axis=1)
        return np.where(hits.max(axis=1) > _LEAST_DENSITY * self.uses.sum(axis=1), best, -1)


def main_languages(evidence: Evidence) -> list[str]:
    """The languages with a list that enough texts are written in, commonest first."""
    names = list(stop_words.by_language())
    listed = evidence.listed(names)
    verdicts, found = evidence.verdicts(listed), []
    n_texts, unexplained = np.bincount(verdicts + 1, minlength=len(names) + 1)[1:], np.ones(len(listed))
    least = _LEAST_SHARE * len(verdicts)
    for column in np.argsort(-n_texts, kind="stable")[: np.count_nonzero(n_texts >= least)]:
        # Only words that no commoner language has count, or Danish would be found in every Norwegian corpus.
        uses = np.sort((verdicts == column) @ evidence.uses * listed[:, column] * unexplained)[:-_CHANCE_WORDS]
        if uses.sum() >= max(3, least):
            found.append(names[column])
            unexplained *= 1 - listed[:, column]
    return found


def unspaced_languages(evidence: Evidence) -> list[str]:
    """The languages that their script gives away. They need no stemmer."""
    counts: Counter[str] = Counter()
    for word, count in zip(evidence.words, evidence.uses.sum(axis=0).tolist(), strict=True):
        counts[script_of(word[:1])] += count
    scripts = {"CJK": "chinese", "HIRAGANA": "japanese", "HANGUL": "korean", "THAI": "thai"}
    found = [name for script, name in scripts.items() if counts[script] > _SCRIPT_SHARE * counts.total()]
    return [name for name in found if name != "chinese" or counts["CJK"] > 3 * counts["HIRAGANA"] or len(found) == 1]


@dataclass(frozen=True)
class Languages:
    """How words are stopped and stemmed. A word is treated alike in every text, whatever that text's language."""

    stemmed: list[str]  # a word goes to the first of these that is written in its script
    function_words: list[str]
    openings: dict[str, str]  # but a word that starts so goes to this language

    @classmethod
    def named(cls, names: list[str]) -> "Languages":
        """Chinese may stand in any text, and so may English where no language uses its alphabet."""
        if not any("LATIN" in _scripts(name) for name in names):
            names = [*names, "english"]
        lists = stop_words.by_language()
        return cls(
            names, sorted(stop_words.CHINESE.union(*(lists.get(stop_words.usual_name(n), ()) for n in names))), {}
        )

    @property
    def share_a_script(self) -> bool:
        scripts = [script for name in self.stemmed for script in _scripts(name)]
        return len(scripts) > len(set(scripts))

    def told_apart(self, evidence: Evidence) -> "Languages":
        """Give each word to the language of the texts that use it most."""
        listed = evidence.listed(self.stemmed)
        uses = evidence.uses.T @ (evidence.verdicts(listed)[:, None] == np.arange(len(self.stemmed)))
        content = {evidence.words[i] for i in np.flatnonzero((uses * (1 - 2 * listed)).sum(axis=1) > 0)}
        ids, openings = number(word[:OPENING] for word in evidence.words)
        votes = np.zeros((len(openings), len(self.stemmed)))
        np.add.at(votes, ids, uses)
        chosen = {openings[i]: self.stemmed[votes[i].argmax()] for i in np.flatnonzero(votes.any(axis=1))}
        return replace(
            self,
            function_words=[word for word in self.function_words if word not in content or word in stop_words.CHINESE],
            openings={opening: name for opening, name in chosen.items() if name != self.of(opening)},
        )

    def of(self, word: str) -> str:
        return self.openings.get(word[:OPENING]) or _first_written_in(tuple(self.stemmed), word[:1])


@cache
def script_of(character: str) -> str:
    return unicodedata.name(character or " ", "").partition(" ")[0]


@cache
def _scripts(language: str) -> frozenset[str]:
    words = stop_words.by_language().get(stop_words.usual_name(language), ["a"])
    return frozenset(script_of(word[0]) for word in words if word[0].isalpha())


@cache
def _first_written_in(languages: tuple[str, ...], character: str) -> str:
    return next((name for name in languages if script_of(character) in _scripts(name)), languages[0])
