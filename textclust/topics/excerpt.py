"""A sample of one cluster's running text, which shows how its terms are spelt and what they stand next to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textclust.arrays import Ints
from textclust.features.tokenized import Tokenized
from textclust.features.words import BREAK
from textclust.topics.ranking import spread
from textclust.topics.wording import join_pair

_DOCUMENTS = 300
_WORDS = 30_000
_SPELLINGS = 60  # uses of a term that vote on its spelling
_NEARBY = 3
_ACRONYM = 4  # letters


@dataclass(frozen=True)
class Phrase:
    """Two adjacent terms. `places` are where the first stands."""

    terms: tuple[int, int]
    places: Ints


class Excerpt:
    """The openings of evenly spaced documents, end to end."""

    def __init__(self, tokenized: Tokenized, rows: Ints) -> None:
        words, rows = tokenized.words, spread(rows, _DOCUMENTS)
        lengths = np.minimum(words.starts[rows + 1] - words.starts[rows], _WORDS // len(rows))
        self._ends = np.cumsum(lengths)
        ids = words.ids[np.arange(self._ends[-1]) + np.repeat(words.starts[rows] - self._ends + lengths, lengths)]
        ids[self._ends - 1] = BREAK
        self._ids, self._terms, self._spellings = ids, tokenized.term_ids[ids], words.spellings

    def places(self, term: int) -> Ints:
        """Where the term stands."""
        return np.flatnonzero(self._terms == term)

    def is_unit(self, places: Ints) -> bool:
        """True for a term that nearly always follows a number, such as 元 or "pct"."""
        before = self._written(spread(places, _SPELLINGS) - 1)
        return len(before) >= 5 and sum(word.isdecimal() for word in before) >= 0.7 * len(before)

    def commonest_phrase(self, places: Ints) -> Phrase | None:
        """The phrase in which the term at `places` most often stands, if at least three documents use it."""
        if len(places) < 3:
            return None
        term, best = int(self._terms[places[0]]), None
        for step in (-1, 1):
            neighbours = self._terms[places + step]
            votes = Counter(neighbours.tolist())
            del votes[0], votes[term]
            for partner, count in votes.most_common(1):
                if count >= 3 and (best is None or count > len(best.places)):
                    found = places[neighbours == partner]
                    best = Phrase((partner, term), found - 1) if step < 0 else Phrase((term, partner), found)
        if best is None or len(set(np.searchsorted(self._ends, best.places, "right").tolist())) < 3:
            return None
        return best

    def spell_phrase(self, phrase: Phrase) -> str:
        """The phrase as it is most often written."""
        first, second = self.spell(phrase.places), self.spell(phrase.places + 1)
        if second.istitle():  # a name, whose first half keeps its capital even if it only ever opens a line
            first = _commonest(word for word in self._written(phrase.places) if word.lower() == first.lower())
        return join_pair(first, second)

    def spell(self, places: Ints) -> str:
        """The commonest word at these places, with capitals only where it has them in the middle of a sentence."""
        places = spread(places, _SPELLINGS)
        written = self._written(places)
        plain = _commonest(word.lower() for word in written)
        uses = [(at, word) for at, word in zip(places.tolist(), written, strict=True) if word.lower() == plain]
        if 2 * written.count(plain) > len(uses):
            return plain
        telling = [word for at, word in uses if self._in_running_text(at)]
        if 5 * len(telling) >= len(uses):
            return _commonest(telling)
        word = _commonest(word for _, word in uses)
        shouted = word.isupper() and word.isalpha() and len(word) > _ACRONYM
        return plain if plain in written or shouted or word == plain.capitalize() else word

    def _written(self, places: Ints) -> list[str]:
        return [self._spellings[i] for i in self._ids[places].tolist()]

    def _in_running_text(self, at: int) -> bool:
        """False at the start of a sentence, and in a headline, where the content words around have capitals too."""
        if self._ids[at - 1] == BREAK:
            return False
        around = 0
        for step in (1, -1):
            for near in range(at + step, at + step * (_NEARBY + 1), step):
                if self._ids[near] == BREAK:
                    break
                if self._terms[near] and not self._spellings[self._ids[near]][0].isupper():
                    return True
                around += 1
        # Two words on their own are more often a name than a headline.
        return around == 1 and not self._spellings[self._ids[at]].isupper()


def _commonest(words: Iterable[str]) -> str:
    return Counter(words).most_common(1)[0][0]
