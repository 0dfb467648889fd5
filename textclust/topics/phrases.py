"""The phrase in which a cluster's documents use a term."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from textclust.arrays import Bools, Ints
from textclust.features.characters import UNSPACED, kind_of
from textclust.topics import roles
from textclust.topics.excerpt import Bonds, Excerpt
from textclust.topics.ranking import spread
from textclust.topics.spelling import VOTERS, commonest, spell_span
from textclust.topics.wording import is_debris, is_emoji

_FEWEST_USERS = 3  # documents; two can share a phrase by chance
# A word gives way to a set phrase that holds this share of its own uses, and of its partner's.
_OWN_SHARE = 0.5
_PARTNER_SHARE = 0.2
_LONGEST_SET_PHRASE = 3  # terms
_LONGEST_RUN = 12  # in scripts such as Thai, whose terms are overlapping pairs of letters
# A little under half, because some denials stand too far off to be seen: "I don't think that it works".
_NEGATED_SHARE = 0.4
_DISPUTED_SHARE = 0.2  # negated so often, a word on its own says the opposite of too many documents
_USUAL_SHARE = 0.6  # of a phrase's uses that have the same small word beside them: "top up", "too small"
_UNIT_SHARE = 0.7  # of its uses; the rest follow "a million" or the like


@dataclass(frozen=True)
class Phrase:
    """Terms that follow each other, with at most a few small words between, and the places where it starts and ends."""

    terms: tuple[int, ...]
    firsts: Ints
    lasts: Ints

    def __len__(self) -> int:
        """The number of its uses."""
        return len(self.firsts)


def set_phrase(excerpt: Excerpt, cluster: int, word: Phrase) -> Phrase:
    """The phrase to show for a term, if its words belong together: "prime minister", but not "analysts expect"."""

    def belongs(longer: Phrase, partner: int) -> bool:
        text = excerpt.term_texts[partner]
        return (
            len(longer.terms) <= (_LONGEST_RUN if kind_of(text[0]) == UNSPACED else _LONGEST_SET_PHRASE)
            and not is_debris(text)
            and len(longer) >= _PARTNER_SHARE * len(excerpt.places(cluster, partner))
        )

    return grow(excerpt, cluster, word, excerpt.tight, _OWN_SHARE * len(word) + 1, belongs)


def grow(
    excerpt: Excerpt,
    cluster: int,
    phrase: Phrase,
    bonds: Bonds,
    fewest_uses: float,
    belongs: Callable[[Phrase, int], bool],
) -> Phrase:
    """Add the commonest neighbour for as long as enough uses are left, and the added term `belongs` to the phrase."""
    options = _extensions(excerpt, phrase, bonds, max(fewest_uses, _FEWEST_USERS))
    for longer, partner in sorted(options, key=lambda option: -len(option[0])):
        if belongs(longer, partner) and _is_sound(excerpt, cluster, longer):
            return grow(excerpt, cluster, longer, bonds, fewest_uses, belongs)
    return phrase


def _extensions(excerpt: Excerpt, phrase: Phrase, bonds: Bonds, fewest_uses: float) -> Iterator[tuple[Phrase, int]]:
    for keys, forward in ((bonds.after[phrase.lasts], True), (bonds.before[phrase.firsts], False)):
        if np.count_nonzero(keys) < fewest_uses:
            continue
        key, count = commonest(filter(None, keys.tolist()))
        if count >= fewest_uses and (partner := key // 2) not in phrase.terms:
            firsts, lasts = phrase.firsts[keys == key], phrase.lasts[keys == key]
            if forward:
                yield Phrase(terms=(*phrase.terms, partner), firsts=firsts, lasts=excerpt.following[lasts]), partner
            else:
                yield Phrase(terms=(partner, *phrase.terms), firsts=excerpt.preceding[firsts], lasts=lasts), partner


def _is_sound(excerpt: Excerpt, cluster: int, phrase: Phrase) -> bool:
    """An emoji is no part of a phrase. A lone Chinese character is one only if it seldom stands elsewhere."""
    for term in phrase.terms:
        text = excerpt.term_texts[term]
        if is_emoji(text) or (len(text) == 1 and len(phrase) < _USUAL_SHARE * len(excerpt.places(cluster, term))):
            return False
    return excerpt.n_users(phrase.firsts) >= _FEWEST_USERS


def is_cut_short(excerpt: Excerpt, phrase: Phrase) -> bool:
    """True if it usually goes straight on with the same term, as "limit to disposable" does with "cards"."""
    key, count = commonest(excerpt.tight.after[phrase.lasts].tolist())
    return key > 0 and count >= _USUAL_SHARE * len(phrase)


def write(excerpt: Excerpt, phrase: Phrase) -> str:
    """The phrase as it is most often written, with its negation and with the small words that it usually has."""
    firsts, lasts = phrase.firsts, phrase.lasts
    negations = excerpt.negation[firsts]
    if np.count_nonzero(negations) >= _NEGATED_SHARE * len(firsts):
        firsts, lasts = negations[negations > 0], lasts[negations > 0]
        firsts = firsts - (excerpt.roles[firsts - 1] == roles.AUXILIARY)  # "does not work"
    elif np.count_nonzero(late := excerpt.roles[lasts + 1] == roles.LATE_NEGATION) >= _NEGATED_SHARE * len(firsts):
        firsts, lasts = firsts[late], lasts[late] + 1
    if (kept := _usual_word(excerpt, firsts - 1, excerpt.openers)) is not None:
        firsts, lasts = firsts[kept] - 1, lasts[kept]
    if (kept := _usual_word(excerpt, lasts + 1, excerpt.endings)) is not None:
        firsts, lasts = firsts[kept], lasts[kept] + 1
    return spell_span(excerpt, firsts, lasts)


def _usual_word(excerpt: Excerpt, places: Ints, allowed: Bools) -> Bools | None:
    """Which places hold the allowed word that most of them hold, if there is one."""
    needed = max(_FEWEST_USERS, _USUAL_SHARE * len(places))
    if np.count_nonzero(allowed[places]) < needed:
        return None
    words = [word.lower() for word in excerpt.written(places)]
    word, count = commonest(words)
    return np.array(words) == word if count >= needed else None


def is_disputed(excerpt: Excerpt, phrase: Phrase) -> bool:
    """True if it is often negated, yet too seldom to be written so."""
    negations = excerpt.negation[phrase.firsts]
    if not np.count_nonzero(negations):
        return False
    direct = np.count_nonzero(negations == phrase.firsts - 1)
    return bool(direct >= _DISPUTED_SHARE * len(phrase) and np.count_nonzero(negations) < _NEGATED_SHARE * len(phrase))


def is_unit(excerpt: Excerpt, places: Ints) -> bool:
    """True for a term that nearly always follows a number, such as 元 or "pct"."""
    before = excerpt.written(spread(places, VOTERS) - 1)
    return len(before) >= 5 and sum(map(str.isdecimal, before)) >= _UNIT_SHARE * len(before)
