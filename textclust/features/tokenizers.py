"""Texts to words."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from textclust.errors import InputError
from textclust.features.characters import Characters, tidy
from textclust.features.chinese import Entries, han_word_ends
from textclust.features.scanner import Scan, gather, scan
from textclust.features.words import Words
from textclust.parallel import run_all, text_slices

TokenizerFunction = Callable[[str], Iterable[str]]

_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};)")
_MARKUP = "(?i)" + "|".join(
    (
        r"<(script|style)(\s[^<>]*)?>([^<]|<[^/s]|</?s[^ct]|</[^s])*</(script|style)>",
        r"<!--([^<]|<[^!])*?-->|<[!?](doctype|xml)[^<>]*>",
        r"</?[a-z][a-z0-9:-]*(\s[^<>]*=[^<>]*)?\s*/?>",
        r"((https?|ftp)://|(?-u:\b)www\.)[!-;=?-~]+",
        r"[a-z0-9._%+-]+@[a-z0-9-]+(\.[a-z0-9-]+)+",
    )
)


class Tokenizer(Protocol):
    def split(self, texts: Sequence[str], threads: int = 1) -> Words: ...


@dataclass(frozen=True)
class ScriptTokenizer:
    """Splits each script in its own way, so that mixed text needs no setting."""

    reference_jieba: bool = False
    han_entries: Entries = ()

    def split(self, texts: Sequence[str], threads: int = 1) -> Words:
        return gather(run_all(self._scan, [texts[rows] for rows in text_slices(texts)], threads))

    def _scan(self, texts: Sequence[str]) -> Scan:
        characters = Characters.of(self._prepare(texts))
        return scan(characters, han_word_ends(characters, self.reference_jieba, self.han_entries))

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

    def split(self, texts: Sequence[str], threads: int = 1) -> Words:
        """Always on one thread: the function may not be safe on more."""
        words = Words.from_lists([self._words(text) for text in texts])
        return Words(words.ids, words.starts, tidy([" ".join(word.split()) for word in words.spellings]))

    def _words(self, text: str) -> list[str]:
        result = self.function(text)
        words = list(result) if isinstance(result, Iterable) and not isinstance(result, str) else None
        if words is None or not all(isinstance(word, str) for word in words):
            raise InputError(f"The tokenizer must return a list of strings, but returned {result!r:.80}.")
        return words


def strip_markup(texts: Sequence[str]) -> list[str]:
    """Resolve HTML entities, and put a break in place of tags, URLs and e-mail addresses."""
    plain = [_ENTITY.sub(_resolve, text) if "&" in text else text for text in texts]
    suspects = [i for i, text in enumerate(plain) if "<" in text or "@" in text or "/" in text or "." in text]
    column = pl.Series([plain[i].encode(errors="replace") for i in suspects], dtype=pl.Binary).cast(pl.String)
    for i, text in zip(suspects, column.str.replace_all(_MARKUP, " . ").to_list(), strict=True):
        plain[i] = text
    return plain


def _resolve(entity: re.Match[str]) -> str:
    return html.unescape("&" + entity[1])
