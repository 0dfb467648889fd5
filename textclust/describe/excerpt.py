"""A sample of one cluster's running text, which shows how its terms are spelt and what they stand next to."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from textclust.arrays import Ints
from textclust.describe.ranking import spread
from textclust.features.reading import Reading
from textclust.features.user_words import join_words
from textclust.features.words import BREAK

_DOCUMENTS = 300
_WORDS = 30_000
_SPELLINGS = 60  # uses of a term that vote on its spelling
_NEARBY = 3


@dataclass(frozen=True)
class Phrase:
    """Two adjacent terms. `places` are where the first stands."""

    terms: tuple[int, int]
    places: Ints


class Excerpt:
    """The openings of evenly spaced documents, end to end."""

    def __init__(self, reading: Reading, rows: Ints) -> None:
        words, rows = reading.words, spread(rows, _DOCUMENTS)
        lengths = np.minimum(words.starts[rows + 1] - words.starts[rows], _WORDS // len(rows))
        self._ends = np.cumsum(lengths)
        ids = words.ids[np.arange(self._ends[-1]) + np.repeat(words.starts[rows] - self._ends + lengths, lengths)]
        ids[self._ends - 1] = BREAK
        self._ids, self._terms, self._spellings = ids, reading.term_ids[ids], words.spellings

    def places(self, term: int) -> Ints:
        """Where the term stands."""
        return (self._terms == term).nonzero()[0]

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
        return join_words([self.spell(phrase.places), self.spell(phrase.places + 1)])

    def spell(self, places: Ints) -> str:
        """The commonest word at these places, with capitals only where it has them in the middle of a sentence."""
        places = spread(places, _SPELLINGS)
        written = [self._spellings[i] for i in self._ids[places].tolist()]
        lowered = [word.lower() for word in written]
        plain = Counter(lowered).most_common(1)[0][0]
        uses = [(at, word) for at, word, low in zip(places.tolist(), written, lowered, strict=True) if low == plain]
        forms = Counter(word for _, word in uses)
        if 3 * forms[plain] >= len(uses):
            return plain
        telling = Counter(word for at, word in uses if word == plain or self._in_running_text(at))
        if not telling:
            return plain if (word := forms.most_common(1)[0][0]) == plain.capitalize() else word
        return plain if 3 * telling[plain] >= telling.total() else telling.most_common(1)[0][0]

    def _in_running_text(self, at: int) -> bool:
        """False at the start of a sentence, and in a headline, where the content words around have capitals too."""
        if self._ids[at - 1] == BREAK:
            return False
        for step in (1, -1):
            for near in range(at + step, at + step * (_NEARBY + 1), step):
                if self._ids[near] == BREAK:
                    break
                if self._terms[near] and not self._spellings[self._ids[near]][0].isupper():
                    return True
        return False
