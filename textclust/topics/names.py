"""Short names for clusters: the few phrases that most of their documents use."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, reduce
from itertools import islice, zip_longest

import numpy as np

from textclust.topics.parts import Part
from textclust.topics.ranking import Ranking
from textclust.topics.wording import repeats, without_repeats

_MIXED = "Mixed: "
_AND_MORE = ", etc."
_SEPARATOR = ", "
_MARKS = re.compile(rf"(?i)^{_MIXED}|({re.escape(_AND_MORE)})?( \(\d+\))*$")  # an id is added to a repeated name
_USUAL_PARTS = 3
_MOST_PARTS = 5  # where three describe too few documents, or do not tell two clusters apart
_LENGTH = 44  # characters; a line of a slide's legend
_MOST = 0.5
# A broad topic, such as sport in headlines, has no words that most documents use. Its name gives examples if they
# cover this share, and if the first is connected to most documents; or if the documents hold together by their other
# words. Otherwise the cluster is a catch-all.
_BROAD = 0.25
# A name that this share of the documents mention is complete, but for a part that a good share of them use too.
# A single word says little, and takes a second from half that share.
_ENOUGH, _COMMON = 0.7, 0.35
_TELLING = 0.45  # of the first part's score, at which a part is wanted however few use it


class Draft:
    """A cluster's name, as long as it needs to be on its own. It keeps further parts in hand."""

    def __init__(self, parts: Iterator[Part], ranking: Ranking, holds_together: Callable[[], bool]) -> None:
        self._holds_together = cache(holds_together)
        self._ranking, self._unread = ranking, islice(parts, _MOST_PARTS)
        self._read = list(islice(self._unread, 1))
        self.parts = self._read.copy()
        while self.parts and self._wants_more():
            self.lengthen()
        if self.name().startswith(_MIXED):  # more examples would not describe it either
            del self.parts[_USUAL_PARTS:]

    def name(self) -> str:
        name = _SEPARATOR.join(part.text for part in self.parts)
        if not self.parts or (coverage := _coverage(self.parts)) >= _MOST:
            return name
        is_broad = (coverage >= _BROAD and self._reach() >= _MOST) or self._holds_together()
        return name + _AND_MORE if is_broad else mixed(name)

    def terms(self) -> set[int]:
        return {term for part in self.parts for term in part.terms}

    def lengthen(self) -> bool:
        """Add the next part, if there is one."""
        if part := self._next():
            self.parts.append(part)
        return part is not None

    def _next(self) -> Part | None:
        if len(self._read) == len(self.parts):
            self._read += islice(self._unread, 1)
        return self._read[len(self.parts)] if len(self._read) > len(self.parts) else None

    def _wants_more(self) -> bool:
        parts, coverage = self.parts, _coverage(self.parts)
        if (len(parts) >= _USUAL_PARTS and coverage >= _MOST) or not (part := self._next()):
            return False
        if len(_SEPARATOR.join(other.text for other in [*parts, part])) > _LENGTH:
            return False
        is_one_word = len(parts) == len(parts[0].terms) == len(parts[0].text.split()) == 1
        is_telling = self._ranking.scores[part.rank] >= _TELLING * self._ranking.scores[parts[0].rank]
        return coverage < _ENOUGH or is_telling or _coverage([part]) >= (_COMMON / 2 if is_one_word else _COMMON)

    def _reach(self) -> float:
        """The share of documents that have a telling term which at least two of the first part's documents have."""
        users = self._ranking.users
        return float(users[users[:, self.parts[0].users].sum(axis=1) >= 2].any(axis=0).mean())


def finish_names(drafts: list[Draft], taken: Collection[str]) -> list[str]:
    """Lengthen each name that says no more than another does, or that is taken."""
    used = {frozenset(_name_parts(name.lower())) for name in taken}
    while sum(draft.lengthen() for draft in _vague(drafts, used)):
        pass
    return [draft.name() for draft in drafts]


def merge_names(names: Sequence[str], sizes: Sequence[int]) -> str:
    """A name for the union of clusters. Theirs take turns, the largest cluster's first."""
    named = sorted(((name, size) for name, size in zip(names, sizes, strict=True) if name), key=lambda pair: -pair[1])
    turns = zip_longest(*(_name_parts(name) for name, _ in named))
    kept = without_repeats((part for turn in turns for part in turn if part), _USUAL_PARTS)
    shown = [
        (name, size)
        for name, size in named
        if not name.startswith(_MIXED) and any(repeats(_name_parts(name)[0], part) for part in kept)
    ]
    merged = _SEPARATOR.join(kept)
    if not merged or sum(size for name, size in shown if _AND_MORE not in name) >= _MOST * sum(sizes):
        return merged
    return merged + _AND_MORE if sum(size for _, size in shown) >= _MOST * sum(sizes) else mixed(merged)


def mixed(name: str) -> str:
    """The name of a cluster of which `name` describes only a small part."""
    return _MIXED + name.removeprefix(_MIXED).removesuffix(_AND_MORE)


def _name_parts(name: str) -> list[str]:
    """The words and phrases of a name, without its marks."""
    return _MARKS.sub("", name).split(_SEPARATOR)


def _vague(drafts: list[Draft], used: set[frozenset[str]]) -> list[Draft]:
    named = [draft for draft in drafts if draft.parts]
    holders = defaultdict(set)
    for draft in named:
        for term in draft.terms():
            holders[term].add(draft)
    return [
        draft
        for draft in named
        if len(reduce(set.intersection, (holders[term] for term in draft.terms()))) > 1
        or frozenset(part.text.lower() for part in draft.parts) in used
    ]


def _coverage(parts: Sequence[Part]) -> float:
    covered = reduce(np.logical_or, (part.users for part in parts))
    return np.count_nonzero(covered) / len(covered)
