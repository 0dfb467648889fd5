"""Templates: texts that differ only in a name or a number here and there. Each is read as its fixed words alone."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Ints, Keys, Sparse, document_frequencies, find_keys
from textclust.features.cleaning.kinship import membership
from textclust.features.cleaning.shingles import HAS_DIGIT, IS_NUMBER, SLOT, Stream
from textclust.features.tokenized import spread

_LONGEST = 80  # words; longer texts from one template are near-copies anyway
_LEAST = 10  # variants
_SHORTEST = 3  # fixed words
_RARE = 0.12  # of its variants; a word that fills a slot more often is a category and not a name


@dataclass(frozen=True)
class Templates:
    """Template i has the words whose hashes are `words[owners == i]`. Longer templates come first."""

    words: Keys
    owners: Ints

    @classmethod
    def none(cls) -> "Templates":
        return cls(words=np.empty(0, np.uint64), owners=np.empty(0, np.int64))

    @classmethod
    def learn(cls, stream: Stream) -> "Templates":
        """Texts that are equal but for their rare words. What is rare varies, so several bars are tried."""
        short = np.flatnonzero(np.diff(stream.bounds) <= _LONGEST)
        found = []
        if len(short) >= _LEAST and (stream.keys & IS_NUMBER == 0).any():
            keys = np.unique(stream.keys[spread(stream.bounds[short], stream.bounds[short + 1])])
            keys = keys[keys & IS_NUMBER == 0]
            bags = _bags(stream, keys)
            frequencies, is_free = document_frequencies(bags), np.ones(len(stream), np.bool_)
            for bar in _LEAST * 2.0 ** np.arange(8)[::-1]:
                is_common = frequencies >= bar
                n_common = bags @ is_common
                usable = np.flatnonzero(is_free & (n_common >= _SHORTEST) & (2 * n_common >= np.diff(bags.indptr)))
                signatures = (bags.astype(np.uint64) @ (keys * is_common))[usable]
                _, first, sizes = np.unique(signatures, return_index=True, return_counts=True)
                for text in usable[first[sizes >= _LEAST]]:
                    words = np.intersect1d(bags[[text]].indices, np.flatnonzero(is_common))
                    holders = np.flatnonzero(is_free & (bags[:, words].sum(axis=1) == len(words)))
                    variants = holders[_slots(stream, holders, keys[words])[0]]
                    fillers = np.delete(document_frequencies(bags[variants]), words)
                    is_template = len(variants) >= max(_LEAST, 0.8 * len(holders))
                    if is_template and fillers.max(initial=0) <= _RARE * len(variants) + 2:
                        found.append(keys[words])
                        is_free[variants] = False
            if len(found) == 1 and is_free.sum() < _LEAST:  # one form for all: what is filled in is the content
                found = []
        found.sort(key=len, reverse=True)
        owners = np.repeat(np.arange(len(found)), [len(words) for words in found])
        return cls(words=np.concatenate([np.empty(0, np.uint64), *found]), owners=owners)

    def match(self, stream: Stream) -> tuple[Bools, Ints]:
        """Which texts are variants, and the places of what varies in them."""
        is_variant = np.zeros(len(stream), np.bool_)
        varying: list[Ints] = [np.empty(0, np.int32)]
        if len(self.words):
            keys, columns = np.unique(self.words, return_inverse=True)
            templates = membership(self.owners, columns, (self.owners[-1] + 1, len(keys)))
            shared = templates @ _bags(stream, keys).T
            for number, size in enumerate(np.bincount(self.owners)):
                holders = np.flatnonzero((shared[[number]].toarray()[0] == size) & ~is_variant)
                fits, places = _slots(stream, holders, self.words[self.owners == number])
                is_variant[holders[fits]] = True
                varying.append(places)
        return is_variant, np.concatenate(varying)


def _bags(stream: Stream, keys: Keys) -> Sparse:
    """Short texts by these words."""
    lengths = np.diff(stream.bounds)
    short = np.flatnonzero(lengths <= _LONGEST)
    columns, found = find_keys(keys, stream.keys[spread(stream.bounds[short], stream.bounds[short + 1])])
    return membership(np.repeat(short, lengths[short])[found], columns[found], (len(stream), len(keys)))


def _slots(stream: Stream, texts: Ints, words: Keys) -> tuple[Bools, Ints]:
    """Whether each text is these words with short slots between them, and the places of the slots of those that are."""
    lengths = np.diff(stream.bounds)[texts]
    at, owners = spread(stream.bounds[texts], stream.bounds[texts + 1]), np.repeat(np.arange(len(texts)), lengths)
    is_fixed = find_keys(words, stream.keys[at])[1]
    is_filler = ~is_fixed & (stream.keys[at] & HAS_DIGIT == 0)  # a time or an address is many numbers, but one slot
    slots = (is_fixed | (np.diff(owners, prepend=-1) != 0)).cumsum()
    overfull = np.bincount(slots, is_filler)[slots] > SLOT
    n_overfull, n_fixed, n_fillers = (
        np.bincount(owners, marks, len(texts)) for marks in (overfull, is_fixed, is_filler)
    )
    fits = (n_overfull == 0) & (n_fixed >= n_fillers)
    return fits, stream.places[at[fits[owners] & ~is_fixed]]
