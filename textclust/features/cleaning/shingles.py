"""Shingles: hashes of a few consecutive words, by which a passage is recognised without keeping its text."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from textclust.arrays import Bools, Ints, Keys, find_keys
from textclust.compiled import kernel
from textclust.features.characters import Characters
from textclust.features.keys import text_keys
from textclust.features.tokenized import Tokenized
from textclust.features.words import BREAK, Words

WIDTH = 4  # words; "Sent from my iPhone" must be one
SLOT = 3  # words: a name, a date or a place that varies inside a fixed text
_MARGIN = 6  # words at either end of a text, where bylines and sign-offs stand
HAS_DIGIT, IS_NUMBER = np.uint64(1), np.uint64(2)  # bits of a word's key; a number has digits and no term
_FILTER_BITS = 19  # a table that stays in the processor's cache


def spelling_keys(tokenized: Tokenized) -> Keys:
    """A hash of each spelling, blind to case, whose lowest bits tell numbers and ids from words."""
    spellings = tokenized.words.spellings
    characters = Characters.of(spellings)
    has_digit = np.logical_or.reduceat(characters.points - np.uint32(ord("0")) < 10, characters.starts[:-1])
    bits = has_digit * HAS_DIGIT | (has_digit & (tokenized.term_ids == 0)) * IS_NUMBER
    return np.asarray(text_keys(spellings) & ~(HAS_DIGIT | IS_NUMBER) | bits)


@dataclass(frozen=True)
class Stream:
    """The words of texts without the breaks. Text i has `bounds[i]:bounds[i + 1]`; `places` lead back to `Words`."""

    keys: Keys
    ends_clause: Bools
    places: Ints
    bounds: Ints

    @classmethod
    def of(cls, words: Words, key_of: Keys, first: int = 0, stop: int | None = None) -> "Stream":
        """Of the texts from `first` up to `stop`."""
        starts = words.starts[first : None if stop is None else stop + 1]
        most = starts[-1] - starts[0]
        keys, ends_clause, places = np.empty(most, np.uint64), np.empty(most, np.bool_), np.empty(most, np.int32)
        bounds = np.zeros(len(starts), np.int64)
        _skip_breaks(words.ids, starts, key_of, keys, ends_clause, places, bounds)
        size = bounds[-1]
        return cls(keys=keys[:size], ends_clause=ends_clause[:size], places=places[:size], bounds=bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def plain(self) -> Ints:
        """The number of words without digits up to each place."""
        return np.append(0, (self.keys & HAS_DIGIT == 0).cumsum())

    def at_edge(self, blocks: "Blocks") -> Bools:
        """Whether only numbers, such as a date and a time, part each block from an end of its text."""
        first, stop = self.bounds[blocks.texts], self.bounds[blocks.texts + 1]
        return np.asarray(
            (self.plain[blocks.begins] == self.plain[first]) | (self.plain[blocks.ends] == self.plain[stop])
        )

    def frequent(self, least: int) -> Keys:
        """The shingles that occur at least this often, ascending."""
        keys = self._shingles(np.ones(1 << _FILTER_BITS, np.bool_))[0]
        keys.sort()
        repeated = keys[least - 1 :][keys[least - 1 :] == keys[: max(len(keys) - least + 1, 0)]]
        return np.asarray(repeated[np.diff(repeated, prepend=~repeated[:1]) != 0])

    def find(self, wanted: Keys) -> "Hits":
        """Where these ascending shingles stand."""
        passes = np.zeros(1 << _FILTER_BITS, np.bool_)
        passes[wanted >> np.uint64(64 - _FILTER_BITS)] = True
        keys, begins, widths = self._shingles(passes)
        shingles, found = find_keys(wanted, keys)
        begins = begins[found]
        texts = np.repeat(np.arange(len(self)), np.diff(np.searchsorted(begins, self.bounds)))
        return Hits(kinds=shingles[found], texts=texts, begins=begins, ends=begins + widths[found])

    def _shingles(self, passes: Bools) -> tuple[Keys, Ints, Ints]:
        most = 2 * len(self.keys) + 4 * _MARGIN * len(self)  # untouched pages cost nothing
        keys, begins, widths = np.empty(most, np.uint64), np.empty(most, np.int32), np.empty(most, np.int8)
        size = _hash_shingles(self.keys, self.ends_clause, self.bounds, passes, keys, begins, widths)
        return keys[:size], begins[:size], widths[:size]


@dataclass(frozen=True)
class Hits:
    """Occurrences of shingles or of passages, which `kinds` numbers, in the order of the stream."""

    kinds: Ints
    texts: Ints
    begins: Ints
    ends: Ints

    def where(self, chosen: Bools) -> "Hits":
        at = np.flatnonzero(chosen)
        return Hits(kinds=self.kinds[at], texts=self.texts[at], begins=self.begins[at], ends=self.ends[at])

    def renamed(self, kinds: Ints) -> "Hits":
        return replace(self, kinds=kinds[self.kinds])

    def joined(self) -> "Hits":
        """With each run of overlapping hits of one kind made one."""
        order = np.flatnonzero(self.ends - self.begins == WIDTH)
        goes_on = (np.diff(self.kinds[order]) == 0) & (np.diff(self.begins[order]) < WIDTH)
        kept, ends = np.ones(len(self.kinds), np.bool_), self.ends.copy()
        kept[order[1:][goes_on]] = False
        ends[order[kept[order]]] = self.ends[order[np.roll(kept[order], -1)]]
        return replace(self, ends=ends).where(kept)


@dataclass(frozen=True)
class Blocks:
    """The stretches of a stream that hits cover. Hit i lies in block `of_hit[i]`."""

    bounds: Ints
    texts: Ints
    begins: Ints
    ends: Ints
    of_hit: Ints

    @classmethod
    def of(cls, hits: Hits, bounds: Ints) -> "Blocks":
        reach = np.maximum.accumulate(hits.ends)
        opens = (np.diff(hits.texts, prepend=-1) != 0) | (hits.begins > np.roll(reach, 1))
        return cls(
            bounds=bounds,
            texts=hits.texts[opens],
            begins=hits.begins[opens],
            ends=reach[np.roll(opens, -1)],
            of_hit=opens.cumsum() - 1,
        )

    @cached_property
    def lengths(self) -> Ints:
        return self.ends - self.begins

    @cached_property
    def before(self) -> Ints:
        """The free words between each block and the one before it, or the start of its text."""
        return np.asarray(self.begins - np.maximum(np.append(0, self.ends)[:-1], self.bounds[self.texts]))

    @cached_property
    def after(self) -> Ints:
        return np.asarray(
            np.minimum(np.append(self.begins, self.bounds[-1])[1:], self.bounds[self.texts + 1]) - self.ends
        )

    @cached_property
    def covered(self) -> Ints:
        """For each block, the words that all the blocks of its text cover."""
        return np.bincount(self.texts, self.lengths).astype(np.int64)[self.texts]

    @cached_property
    def longest_gap(self) -> Ints:
        """For each block, the longest run of free words in its text."""
        longest = np.zeros(len(self.bounds), np.int64)
        np.maximum.at(longest, self.texts, np.maximum(self.before, self.after))
        return longest[self.texts]

    @cached_property
    def to_edge(self) -> Ints:
        """The free words between each block and the nearer end of its text."""
        earlier = self.lengths.cumsum() - self.lengths
        earlier -= earlier[np.searchsorted(self.texts, self.texts)]
        ahead = self.begins - self.bounds[self.texts] - earlier
        return np.asarray(np.minimum(ahead, np.diff(self.bounds)[self.texts] - self.covered - ahead))


@kernel
def _skip_breaks(
    ids: Ints, starts: Ints, key_of: Keys, keys: Keys, ends_clause: Bools, places: Ints, bounds: Ints
) -> None:
    size = 0
    for text in range(len(starts) - 1):
        for at in range(starts[text], starts[text + 1] - 1):
            keys[size], ends_clause[size], places[size] = key_of[ids[at]], ids[at + 1] == BREAK, at
            size += ids[at] != BREAK
        bounds[text + 1] = size


@kernel
def _hash_shingles(
    words: Keys, ends_clause: Bools, bounds: Ints, passes: Bools, keys: Keys, begins: Ints, widths: Ints
) -> int:
    """A shingle is WIDTH words; or fewer that are a whole clause, or that start or end one in the text's margins."""
    size = 0
    for text in range(len(bounds) - 1):
        first, stop = bounds[text], bounds[text + 1]
        for at in range(first, stop):
            key, opens_clause = np.uint64(0), at == first or ends_clause[at - 1]
            in_clause, is_early = opens_clause, at - first < _MARGIN
            for last in range(at, min(at + WIDTH, stop)):
                key = (key ^ (key >> np.uint64(29)) ^ words[last]) * np.uint64(0x9E3779B97F4A7C15)
                at_edge = (opens_clause & is_early) | (ends_clause[last] & (stop - last <= _MARGIN))
                is_shingle = (last - at == WIDTH - 1) | (in_clause & ends_clause[last]) | ((last > at) & at_edge)
                in_clause &= not ends_clause[last]
                if is_shingle and passes[key >> np.uint64(64 - _FILTER_BITS)]:
                    keys[size], begins[size], widths[size] = key, at, last - at + 1
                    size += 1
    return size
