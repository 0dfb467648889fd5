"""Writing words as the documents do, but without the capitals of a headline or of a sentence's start."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from textclust.arrays import Ints
from textclust.features.words import BREAK
from textclust.topics import roles
from textclust.topics.excerpt import Excerpt
from textclust.topics.ranking import spread
from textclust.topics.wording import join_words

Vote = TypeVar("Vote", bound=Hashable)

VOTERS = 30  # uses that vote on a wording; more change little but the time
_WORD_VOTERS = 100  # on one word, where a vote is cheap and forms are often close: "cancel", "cancelled"
_NEARBY = 3  # words on each side that show whether a capital is a headline's
_ACRONYM = 4  # letters; a longer word in capitals is shouted


def spell_span(excerpt: Excerpt, firsts: Ints, lasts: Ints) -> str:
    """The commonest wording of the spans from each first place to its last. A tie goes to the shorter."""
    if firsts[0] == lasts[0]:
        return _spell_word(excerpt, spread(firsts, _WORD_VOTERS))
    firsts, lasts = spread(firsts, VOTERS), spread(lasts, VOTERS)
    spans = sorted(zip(firsts.tolist(), lasts.tolist(), strict=True), key=lambda span: span[1] - span[0])
    wordings = [plain_wording(excerpt, first, last) for first, last in spans]
    best = commonest(wordings)[0]
    first, last = spans[wordings.index(best)]
    starts = np.array([span[0] for span, wording in zip(spans, wordings, strict=True) if wording == best])
    words = [_spell_word(excerpt, starts + offset) for offset in range(last - first + 1)]
    # The first half of a name keeps its capital even if it only ever opens a line.
    if len(words) > 1 and words[1][0].isupper() and not words[1].isupper() and excerpt.terms[starts[0]]:
        words[0] = commonest(excerpt.written(starts))[0]
    return join_words(words)


def plain_wording(excerpt: Excerpt, first: int, last: int) -> str:
    return " ".join(excerpt.written(slice(first, last + 1))).lower()


def commonest(votes: Iterable[Vote]) -> tuple[Vote, int]:
    """The winner, which is the earliest in a tie, and its count."""
    counts = Counter(votes)
    winner = max(counts, key=counts.__getitem__)
    return winner, counts[winner]


def _spell_word(excerpt: Excerpt, places: Ints) -> str:
    """The commonest word at these places, with capitals only where it has them in the middle of a sentence."""
    written = excerpt.written(places)
    usual, count = commonest(written)
    if 2 * count > len(written) and usual == usual.lower():
        return usual
    plain = commonest(map(str.lower, written))[0]
    if excerpt.roles[places[written.index(usual)]] not in (roles.TERM, roles.LABEL):
        return plain.capitalize() if plain.partition("'")[0] == "i" else plain
    uses = [(at, word) for at, word in zip(places.tolist(), written, strict=True) if word.lower() == plain]
    if 2 * written.count(plain) > len(uses):
        return plain
    voters = uses[:: 1 + len(uses) // VOTERS]
    telling = [word for at, word in voters if _in_running_text(excerpt, at)]
    if 5 * len(telling) >= len(voters):
        return commonest(telling)[0]
    word = commonest(word for _, word in uses)[0]
    shouted = word.isupper() and (plain in written or (word.isalpha() and len(word) > _ACRONYM))
    return plain if len(word) > 1 and (shouted or word == plain.capitalize()) else word


def _in_running_text(excerpt: Excerpt, at: int) -> bool:
    """False at the start of a sentence, and in a headline, where the content words around have capitals too."""
    if excerpt.ids[at - 1] == BREAK:
        return False
    around: list[int] = []
    for step in (1, -1):
        for near in range(at + step, at + step * (_NEARBY + 1), step):
            if excerpt.ids[near] == BREAK:
                break
            if excerpt.terms[near] and not excerpt.word(near)[0].isupper():
                return True
            around.append(near)
    # Two words on their own are more often a name than a headline, and no headline has so many small words in a row.
    is_amid_small_words = len(around) >= _NEARBY and all(excerpt.word(near).islower() for near in around)
    return (len(around) == 1 or is_amid_small_words) and not excerpt.word(at).isupper()
