"""A sample of each cluster's running text, which shows how its terms are spelt and what they stand next to."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Ints
from textclust.features.tokenized import Tokenized
from textclust.features.words import BREAK
from textclust.topics import roles
from textclust.topics.ranking import spread

_DOCUMENTS = 300  # of a cluster; a share measured on so many is within 6 points
_WORDS = 100_000  # of all clusters together, which bounds the time
_OPENING = 100  # words; however many clusters there are, each shows this much of a document,
_FEWEST_DOCUMENTS = 30  # and this many documents
_LONGEST_GAP = 3  # small words between two terms of a phrase: "log in to my account"


@dataclass(frozen=True)
class Bonds:
    """For each place, a key for the term that its phrase has before it and after it, or 0.

    A key is twice the term, plus one if a negation stands between: "app working" and "app not working" are rivals.
    """

    before: Ints
    after: Ints


class Excerpt:
    """The openings of evenly spaced documents, end to end. A place is the position of a word in it.

    Each array has an entry for each place. Place 0 is a break, and stands for none.
    """

    def __init__(self, tokenized: Tokenized, members: list[Ints]) -> None:
        self._spellings, self.term_texts = tokenized.words.spellings, tokenized.terms
        samples, lengths = zip(*(_openings(tokenized, rows, _WORDS // len(members)) for rows in members), strict=True)
        sizes = np.concatenate([[1], *lengths])
        ends = np.cumsum(sizes)
        origins = np.concatenate([[0], tokenized.words.starts[np.concatenate(samples)]])
        self.ids = tokenized.words.ids[np.arange(ends[-1]) + np.repeat(origins - ends + sizes, sizes)]
        self.ids[ends - 1] = BREAK
        self.documents = np.repeat(np.arange(len(sizes)), sizes)
        self.n_documents = [len(rows) for rows in samples]
        self._bounds = ends[np.cumsum([0, *self.n_documents])].tolist()
        self.roles = roles.spelling_roles(tokenized, self.ids)
        self.terms = np.where(self.roles == roles.TERM, tokenized.term_ids[self.ids], 0)
        self._bar_split_numbers()
        self._bridge_slots()
        self._link_terms()
        self.barriers = np.flatnonzero(self.roles == roles.BARRIER)
        self.openers = self.roles == roles.DEGREE
        self.endings = (self.roles == roles.LABEL) | (self.roles == roles.PARTICLE)

    def places(self, cluster: int, term: int) -> Ints:
        """Where the term stands in this cluster."""
        start = self._bounds[cluster]
        found: Ints = (self.terms[start : self._bounds[cluster + 1]] == term).nonzero()[0] + start
        return found

    def written(self, places: Ints | slice) -> list[str]:
        return [self._spellings[i] for i in self.ids[places].tolist()]

    def word(self, place: int) -> str:
        return self._spellings[int(self.ids[place])]

    def n_users(self, places: Ints) -> int:
        """How many documents these places are in."""
        return len(set(self.documents[places].tolist()))

    def _bar_split_numbers(self) -> None:
        """A date or a decimal has been cut into several numbers, and one of them alone would mislead."""
        labels = np.flatnonzero(self.roles == roles.LABEL)
        close = (np.diff(labels) <= 2) & (np.diff(self.documents[labels]) == 0)
        self.roles[labels[:-1][close]] = self.roles[labels[1:][close]] = roles.BARRIER

    def _bridge_slots(self) -> None:
        """A template's number leaves a break. Before a verb it ends no clause: "Your order … has shipped"."""
        breaks = np.flatnonzero(self.roles == roles.VERB) - 1
        is_slot = (self.ids[breaks] == BREAK) & (self.documents[breaks] == self.documents[breaks + 1])
        self.roles[breaks[is_slot & (self.terms[breaks - 1] > 0)]] = roles.FUNCTION

    def _link_terms(self) -> None:
        """For each term: the terms before and after it in its phrase, and where its negation stands."""
        places = np.flatnonzero(self.terms)
        stop = _latest(self.roles < roles.LINK)[places - 1]
        negation = _latest(self.roles >= roles.NEGATION)[places]
        linked = (self.terms[stop] > 0) & (places - stop <= _LONGEST_GAP + 1)
        negated = (negation > stop) & (places - negation <= _LONGEST_GAP)
        self.preceding, self.following, self.negation = np.zeros((3, len(self.ids)), np.intp)
        self.preceding[places[linked]], self.following[stop[linked]] = stop[linked], places[linked]
        self.negation[places[negated]] = negation[negated]
        self.loose = self._bonds(places[linked])  # across small words
        self.tight = self._bonds(places[linked & (negated | (places - stop == 1))])  # across a negation at most

    def _bonds(self, seconds: Ints) -> Bonds:
        firsts, negated = self.preceding[seconds], self.negation[seconds] > 0
        before, after = np.zeros((2, len(self.ids)), np.int32)
        before[seconds], after[firsts] = 2 * self.terms[firsts] + negated, 2 * self.terms[seconds] + negated
        return Bonds(before=before, after=after)


def _openings(tokenized: Tokenized, rows: Ints, n_words: int) -> tuple[Ints, Ints]:
    """The documents to show within about so many words, and how much of each."""
    starts = tokenized.words.starts
    opening = np.minimum(starts[rows + 1] - starts[rows], _OPENING).sum() / max(len(rows), 1)
    rows = spread(rows, int(np.clip(n_words / max(opening, 1), _FEWEST_DOCUMENTS, _DOCUMENTS)))
    return rows, np.minimum(starts[rows + 1] - starts[rows], max(_OPENING, n_words // max(len(rows), 1)))


def _latest(marked: Bools) -> Ints:
    """For each place, the last marked one up to it."""
    return np.maximum.accumulate(np.arange(len(marked)) * marked)
