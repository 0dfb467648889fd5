"""Users' dictionary entries that span several words, such as "New York" or "T恤"."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from textclust.features.characters import HAN, fold, kind_of
from textclust.features.words import Words


def parse_entry(line: str) -> tuple[str, int | None]:
    """The word and frequency of a jieba dictionary line: `word [frequency [tag]]`, or a Chinese word and its tag."""
    fields = line.split()
    has_tag = len(fields) > 1 and re.fullmatch("[a-z]{1,4}", fields[-1])
    if has_tag and ((len(fields) > 2 and fields[-2].isdecimal()) or not fields[-2].isascii()):
        fields.pop()
    frequency = int(fields.pop()) if len(fields) > 1 and fields[-1].isdecimal() else None
    return " ".join(fields), frequency


def join_words(words: Sequence[str]) -> str:
    """Words as they read in a row: Chinese takes no spaces. A break is written as a full stop."""
    joined = ""
    for word in words:
        spaced = joined and word and joined[-1] != "." and HAN not in (kind_of(joined[-1]), kind_of(word[0]))
        joined += " " + word if spaced else word or "."
    return joined


class EntryJoiner:
    """Joins runs of whole words that spell an entry, so an entry never cuts a longer word apart.

    `entries` maps each, as it is read, to how it is shown; or to an empty string, to show the text's own words.
    """

    def __init__(self, entries: Mapping[str, str]) -> None:
        self._entries = entries
        self._prefixes = {entry[:length] for entry in entries for length in range(1, len(entry) + 1)}

    def join(self, words: Words) -> Words:
        folded = fold(words.spellings)
        can_start = np.array([word in self._prefixes for word in folded])
        ids, keep = words.ids.copy(), np.ones(len(words.ids), np.bool_)
        joined_ids: dict[str, int] = {}
        candidates = np.flatnonzero(can_start[ids])
        text_ends = words.starts[np.searchsorted(words.starts, candidates, "right")]
        for first, text_end in zip(candidates.tolist(), text_ends.tolist(), strict=True):
            if keep[first] and (end := self._longest_entry(words, folded, first, text_end)):
                run = words.ids[first:end]
                typed = self._entries[join_words([folded[i] for i in run])]
                spelling = typed or join_words([words.spellings[i] for i in run])
                ids[first] = joined_ids.setdefault(spelling, len(folded) + len(joined_ids))
                keep[first + 1 : end] = False
        starts = np.concatenate([[0], np.cumsum(keep)])[words.starts]
        return Words(ids[keep], starts, [*words.spellings, *joined_ids])

    def _longest_entry(self, words: Words, folded: list[str], first: int, text_end: int) -> int | None:
        longest = None
        for end in range(first + 2, text_end):
            run = join_words([folded[i] for i in words.ids[first:end]])
            if run not in self._prefixes:
                break
            if run in self._entries:
                longest = end
        return longest
