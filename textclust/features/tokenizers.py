"""Texts to words."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from textclust.errors import InputError
from textclust.features.characters import Characters, tidy
from textclust.features.chinese import Entries, han_word_ends
from textclust.features.codes import mark_codes
from textclust.features.markup import strip_markup
from textclust.features.scanner import Scan, gather, scan
from textclust.features.words import Words
from textclust.parallel import run_each

TokenizerFunction = Callable[[str], Iterable[str]]


class Tokenizer(Protocol):
    def split(self, chunks: Iterable[Sequence[str]], threads: int = 1) -> Words:
        """The words of the texts of all chunks. The next chunk is asked for while others are being split."""


@dataclass(frozen=True)
class ScriptTokenizer:
    """Splits each script in its own way, so that mixed text needs no setting."""

    reference_jieba: bool = False
    han_entries: Entries = ()
    segmented: bool = False
    codes: tuple[str, ...] = ()

    def split(self, chunks: Iterable[Sequence[str]], threads: int = 1) -> Words:
        return gather(list(run_each(self._scan, chunks, threads)))

    def _scan(self, texts: Sequence[str]) -> Scan:
        characters = Characters.of(self._prepare(texts))
        han_ends = han_word_ends(characters, self.reference_jieba, self.han_entries, self.segmented)
        return scan(mark_codes(characters, self.codes), han_ends)

    def _prepare(self, texts: Sequence[str]) -> list[str]:
        return strip_markup(texts)


class NltkTokenizer(ScriptTokenizer):
    """NLTK's Treebank rules first. They know nothing of Chinese, so the script rules follow."""

    def _prepare(self, texts: Sequence[str]) -> list[str]:
        from nltk.tokenize import TreebankWordTokenizer

        tokenize = TreebankWordTokenizer().tokenize
        prepared = (" ".join(tokenize(" ".join(text.split()))) for text in strip_markup(texts))
        # Put back what would be debris on its own: "ca n't", "C #".
        return [re.sub(r"(?i) (?=n't\b|'(?:ve|ll|re)\b)|(?<=\b[cf]) (?=#)", "", text) for text in prepared]


@dataclass(frozen=True)
class FunctionTokenizer:
    """The user's own function from a text to its words."""

    function: TokenizerFunction

    def split(self, chunks: Iterable[Sequence[str]], threads: int = 1) -> Words:
        """Always on one thread: the function may not be safe on more."""
        words = Words.from_lists([self._words(text) for texts in chunks for text in texts])
        return Words(words.ids, words.starts, tidy([" ".join(word.split()) for word in words.spellings]))

    def _words(self, text: str) -> list[str]:
        result = self.function(text)
        words = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else None
        if words is None or not all(isinstance(word, str) for word in words):
            raise InputError(f"The tokenizer must return a list of strings, but returned {result!r:.80}.")
        return words
