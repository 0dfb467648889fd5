"""The cleaner: learned from a sample, saved as hashes, and applied to each text by itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from textclust.affinity import row_keys
from textclust.arrays import Bools, Ints, Keys
from textclust.features.analyzer import Analyzer
from textclust.features.cleaning.boilerplate import find_boilerplate, learn_boilerplate
from textclust.features.cleaning.ignored import telling_terms
from textclust.features.cleaning.marked import Marked
from textclust.features.cleaning.non_answers import are_non_answers
from textclust.features.cleaning.patterns import Kind, Pieces
from textclust.features.cleaning.replies import has_handles, quotes_are_context, topical_handles
from textclust.features.cleaning.shingles import Stream, spelling_keys
from textclust.features.cleaning.templates import Templates
from textclust.features.keys import text_keys
from textclust.parallel import run_all
from textclust.saved import Saved, checked_array, require

# What recurs is learned from the first texts only: this many, or as many as hold so many words, but not too few.
_MOST_TEXTS, _ENOUGH_WORDS, _FEWEST_TEXTS = 6000, 600_000, 600
_TEMPLATE_TEXTS = 2000
_CHUNK = 200_000  # words, to stay in the processor's cache
_SHORT_REPLY = 3  # terms; "Any news? Thanks" is about what it quotes
_FLAGS = ("raw", "keeps_quotes", "keeps_handles")
_KEY_SETS = ("topical_handles", "boilerplate", "ignored", "spared")


def _no_keys() -> Keys:
    return np.empty(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Cleaner:
    raw: bool = True  # set nothing aside but the `ignored` terms
    keeps_quotes: bool = False
    keeps_handles: bool = True
    topical_handles: Keys = field(default_factory=_no_keys)  # terms
    boilerplate: Keys = field(default_factory=_no_keys)  # shingles
    templates: Templates = field(default_factory=Templates.none)
    ignored: Keys = field(default_factory=_no_keys)  # terms
    spared: Keys = field(default_factory=_no_keys)  # texts that are read whole

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        analyzer: Analyzer,
        *,
        raw: bool = False,
        ignore: Sequence[Sequence[object]] = (),
        protected: Ints | None = None,
        threads: int = 1,
    ) -> tuple["Cleaner", Marked]:
        """From distinct texts in the order of their keys. `ignore` holds columns, with a value for each text."""
        cleaner = cls(raw=raw)
        marked = cleaner._read(texts, analyzer, threads)
        if not raw:
            cleaner = cleaner._learn(marked)
            marked = cleaner._mark(marked, threads)
        if ignore:
            is_telling = np.any([telling_terms(marked.own.counts, values) for values in ignore], axis=0)
            cleaner = replace(cleaner, ignored=np.unique(text_keys(marked.whole.terms)[is_telling]))
        cleaned = cleaner._finish(marked, texts)
        if protected is not None and len(protected) and len(harmed := _harmed(cleaned, np.unique(protected))):
            cleaner = replace(cleaner, spared=np.unique(text_keys([texts[text] for text in harmed.tolist()])))
            cleaned = cleaner._finish(marked, texts)
        return cleaner, cleaned

    def clean(self, texts: Sequence[str], analyzer: Analyzer, threads: int = 1) -> Marked:
        marked = self._read(texts, analyzer, threads)
        return self._finish(marked if self.raw else self._mark(marked, threads), texts) if len(texts) else marked

    def to_saved(self) -> Saved:
        saved = {name: getattr(self, name) for name in (*_FLAGS, *_KEY_SETS)}
        return saved | {"template_words": self.templates.words, "template_owners": self.templates.owners}

    @classmethod
    def from_saved(cls, saved: Saved) -> "Cleaner":
        words = checked_array(saved, "template_words", "keys", None)
        owners = checked_array(saved, "template_owners", "whole", len(words))
        require(np.isin(np.diff(owners, prepend=-1), (0, 1)).all() and (owners >= 0).all())
        require(all(isinstance(saved[name], bool) for name in _FLAGS))
        parts: Saved = {name: checked_array(saved, name, "keys", None) for name in _KEY_SETS}
        return cls(templates=Templates(words=words, owners=owners), **parts, **{name: saved[name] for name in _FLAGS})

    def _read(self, texts: Sequence[str], analyzer: Analyzer, threads: int) -> Marked:
        if self.raw:
            return Marked.of(texts, Pieces.uncut, analyzer, threads)
        return replace(Marked.of(texts, Pieces.of, analyzer, threads), is_non_answer=are_non_answers(texts))

    def _learn(self, marked: Marked) -> "Cleaner":
        count = np.clip(np.searchsorted(marked.whole.words.starts, _ENOUGH_WORDS), _FEWEST_TEXTS, _MOST_TEXTS)
        sample = marked.take(np.flatnonzero(~marked.is_non_answer)[:count])
        if not len(sample.kinds):
            return self
        cleaner = replace(self, keeps_quotes=quotes_are_context(sample))
        if has_handles(sample):
            topical = [sample.whole.terms[term] for term in topical_handles(sample).tolist()]
            cleaner = replace(cleaner, keeps_handles=False, topical_handles=np.unique(text_keys(topical)))
        own = cleaner._keep_content(sample).own
        key_of = spelling_keys(own)
        stream = Stream.of(own.words, key_of)
        templates = Templates.learn(Stream.of(own.words, key_of, stop=_TEMPLATE_TEXTS))
        if (is_variant := templates.match(stream)[0]).any():
            own = own.take(np.flatnonzero(~is_variant))
            stream = Stream.of(own.words, key_of)
        return replace(cleaner, templates=templates, boilerplate=learn_boilerplate(own, stream))

    def _mark(self, marked: Marked, threads: int) -> Marked:
        found = self._keep_content(marked)
        kinds = self._with_recurring(found, threads)
        is_quoted = (found.kinds == Kind.QUOTE) | (found.kinds == Kind.HISTORY)
        replies = found.having(is_quoted)
        if len(short := replies[replace(found, kinds=kinds).take(replies).own.counts.sum(axis=1) < _SHORT_REPLY]):
            places = found.places(short)
            kinds[places] = self._with_recurring(found.take(short).marking(is_quoted[places], Kind.OWN), threads)
        return replace(found, kinds=kinds)

    def _keep_content(self, marked: Marked) -> Marked:
        """Give back the quotes and @words that tell the topic in this corpus."""
        is_content = marked.kinds == Kind.HANDLE
        if not self.keeps_handles:
            is_content &= _among(marked, self.topical_handles)
        if self.keeps_quotes:
            is_content |= marked.kinds == Kind.QUOTE
        return marked.marking(is_content, Kind.OWN)

    def _with_recurring(self, marked: Marked, threads: int) -> Ints:
        """The kind of each word, with boilerplate and what varies in templates marked too."""
        kinds = marked.kinds.copy()
        if not len(self.boilerplate) and not len(self.templates.words):
            return kinds
        words, key_of = marked.own.words, spelling_keys(marked.whole)

        def mark(texts: tuple[int, int]) -> None:
            stream = Stream.of(words, key_of, first=texts[0], stop=texts[1])
            is_variant, varying = self.templates.match(stream)
            kinds[find_boilerplate(stream, self.boilerplate, ~is_variant)] = Kind.BOILERPLATE
            kinds[varying] = Kind.VARYING

        cuts = np.flatnonzero(np.diff(words.starts[:-1] // _CHUNK, prepend=-1))
        run_all(mark, list(pairwise([*cuts.tolist(), len(words)])), threads)
        return kinds

    def _finish(self, marked: Marked, texts: Sequence[str]) -> Marked:
        """Mute the ignored terms. Then read whole the texts that are spared, or have no term left."""
        if len(self.ignored):
            marked = marked.marking(_among(marked, self.ignored) & (marked.kinds == 0), Kind.IGNORED)
        is_spared = np.isin(text_keys(texts), self.spared) if len(self.spared) else np.zeros(len(texts), np.bool_)
        marked = replace(marked, is_non_answer=marked.is_non_answer & ~is_spared)
        if not marked.kinds.any():
            return marked
        is_spared[np.setdiff1d(np.arange(len(texts)), marked.having(_has_term(marked) & (marked.kinds == 0)))] = True
        return marked.marking(marked.places(np.flatnonzero(is_spared)), Kind.OWN)


def _has_term(marked: Marked) -> Bools:
    return np.asarray((marked.whole.term_ids > 0)[marked.whole.words.ids])


def _among(marked: Marked, terms: Keys) -> Bools:
    """Which words have one of these terms."""
    whole = marked.whole
    return np.asarray(np.isin(text_keys(whole.terms), terms)[whole.term_ids][whole.words.ids])


def _harmed(marked: Marked, protected: Ints) -> Ints:
    """The protected texts that cleaning would set aside, or make equal though the user may have told them apart."""
    _, groups, sizes = np.unique(
        row_keys(marked.cleaned.lead_counts[protected]), return_inverse=True, return_counts=True
    )
    return protected[marked.is_non_answer[protected] | (sizes[groups] > 1)]
