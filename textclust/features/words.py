"""Tokenized texts, with each distinct spelling stored once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textclust.arrays import Ints

BREAK = 0  # the id of the empty spelling, which stands for punctuation: no phrase reaches across it


@dataclass(frozen=True)
class Words:
    """Text i is `ids[starts[i]:starts[i + 1]]`, as positions in `spellings`, and ends with a break."""

    ids: Ints
    starts: Ints
    spellings: list[str]

    @classmethod
    def from_lists(cls, texts: Sequence[Sequence[str]]) -> "Words":
        ids, spellings = number(chain.from_iterable((*words, "") for words in texts))
        return cls(ids, np.cumsum([0, *(len(words) + 1 for words in texts)]), spellings)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def of_text(self, index: int) -> list[str]:
        """One text's words, with an empty string for each break inside it."""
        return [self.spellings[i] for i in self.ids[self.starts[index] : self.starts[index + 1] - 1]]


def number(strings: Iterable[str]) -> tuple[Ints, list[str]]:
    """Each string's id, and the distinct strings in order of first appearance, after the empty one."""
    ids = {"": BREAK}
    return np.array([ids.setdefault(string, len(ids)) for string in strings], np.int32), list(ids)
