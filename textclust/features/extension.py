"""Teaching a fitted encoder the words of new texts. Its old columns stay as they are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.corpus.documents import Documents
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.features.cleaning import Cleaner
from textclust.features.cleaning.copies import find_leaders
from textclust.features.encoded import Features
from textclust.features.encoder import TextEncoder
from textclust.features.lessons import Lessons
from textclust.features.vocabulary import Vocabulary

_MOST_NEW_TERMS = 10_000  # in one update, the commonest first: a model that is updated for years stays small
_REPEATED = 8  # copies; a text that so many sent keeps its words, though no other text has them


def extend_encoder(
    encoder: TextEncoder,
    documents: Documents,
    copies: Floats,
    ignored_columns: Sequence[str],
    vectors: Floats | None,
    threads: int,
) -> tuple[TextEncoder, Features]:
    """The extended encoder, and the merged features of the documents."""
    texts = documents.content
    if not isinstance(texts, list):
        raise InputError("This model was fitted on texts, and cannot be updated with a matrix.")
    analyzer, old = _with_new_codes(encoder.analyzer, texts), encoder.vocabulary
    ignore = [documents.columns[name] for name in ignored_columns if name in documents.columns]
    cleaner = _joined(
        encoder.cleaner, Cleaner.fit(texts, analyzer, raw=encoder.cleaner.raw, ignore=ignore, threads=threads)[0]
    )
    marked = cleaner.clean(texts, analyzer, threads)
    tokenized, is_answer = marked.cleaned, ~marked.is_non_answer
    leaders: Ints = np.arange(len(texts))
    if not cleaner.raw:
        leaders = find_leaders(tokenized.lead_counts, alone=np.flatnonzero(~is_answer))
    voters = np.unique(leaders[is_answer])
    repeated = np.flatnonzero(np.bincount(leaders, copies)[voters] >= _REPEATED)
    chosen = Vocabulary.choose(tokenized.lead_counts[voters], tokenized.terms, analyzer, protected=repeated).terms
    known = set(old.terms)
    added = [term for term in chosen if term not in known][:_MOST_NEW_TERMS]
    vocabulary = Vocabulary(terms=old.terms + added, whole=old.whole)
    fitted_words = analyzer.lessons.fitted_terms if analyzer.lessons else {}
    extended = replace(
        encoder,
        analyzer=analyzer.pinned([*fitted_words, *tokenized.words.spellings], [*vocabulary.terms, *vocabulary.whole]),
        cleaner=cleaner,
        vocabulary=vocabulary,
        spellings=encoder.spellings + tokenized.spellings(added),
    )
    return extended, extended.for_fitting(texts, marked, extended.count(texts, marked), leaders, copies, vectors)


def _joined(old: Cleaner, new: Cleaner) -> Cleaner:
    """A new footer, or the name of a new shop that is to be ignored, would otherwise pass for a new topic."""
    return replace(
        old,
        boilerplate=np.union1d(old.boilerplate, new.boilerplate),
        ignored=np.union1d(old.ignored, new.ignored),
        topical_handles=np.union1d(old.topical_handles, new.topical_handles),
    )


def _with_new_codes(analyzer: Analyzer, texts: list[str]) -> Analyzer:
    """A new complaint often comes with a new error code or version. The language stays that of the fit."""
    old = analyzer.lessons
    assert old is not None
    return replace(analyzer, lessons=replace(old, codes=Lessons.learn(texts, "none").codes | old.codes))
