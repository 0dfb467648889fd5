"""Parameters that several estimators share."""

from collections.abc import Callable, Iterable
from numbers import Integral
from os import PathLike
from typing import TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from textclust.corpus import read_lines, read_stop_words
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.features.tokenizers import TokenizerFunction

RandomState: TypeAlias = int | np.random.RandomState | None
WordList: TypeAlias = str | PathLike[str] | Iterable[str] | None  # a file, or the words themselves


def read_seed(random_state: RandomState) -> int:
    """A number is the seed itself, so that it gives what `--seed` gives."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def read_analyzer(
    tokenizer: str | TokenizerFunction, language: str, stop_words: WordList, user_dict: WordList
) -> Analyzer:
    return Analyzer(
        tokenizer, str(language), _read_words(stop_words, read_stop_words), _read_words(user_dict, read_lines)
    )


def _read_words(words: WordList, read: Callable[[str | PathLike[str]], list[str]]) -> tuple[str, ...]:
    if isinstance(words, str | PathLike):
        return tuple(read(words))
    if not isinstance(words, Iterable | None):
        raise InputError(f"stop_words and user_dict take a file or a list of words, not {words!r}.")
    return () if words is None else tuple(sorted(map(str, words)))
