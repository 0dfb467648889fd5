"""Teaching a fitted encoder the words of new texts. Its old columns stay as they are."""

from dataclasses import replace

import numpy as np

from textclust.arrays import Floats
from textclust.corpus.documents import Documents
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.features.encoded import Features
from textclust.features.encoder import TextEncoder, TextOptions
from textclust.features.lessons import Lessons
from textclust.features.parts import PART
from textclust.features.tokenized import Tokenized
from textclust.features.vocabulary import Vocabulary

_MOST_NEW_TERMS = 10_000  # in one update, the commonest first: a model that is updated for years stays small
_REPEATED = 8  # copies; a text that so many sent keeps its words, though no other text has them


def extend_encoder(
    encoder: TextEncoder,
    documents: Documents,
    copies: Floats,
    options: TextOptions,
    vectors: Floats | None,
    threads: int,
) -> tuple[TextEncoder, Features]:
    """The extended encoder, and the merged features of the documents."""
    texts = documents.content
    if not isinstance(texts, list):
        raise InputError("This model was fitted on texts, and cannot be updated with a matrix.")
    analyzer, old = _with_new_codes(encoder.analyzer, texts), encoder.vocabulary
    tokenized = Tokenized.of(texts, analyzer, threads)
    repeated = np.flatnonzero(copies >= _REPEATED)
    chosen = Vocabulary.choose(tokenized.lead_counts, tokenized.terms, analyzer, protected=repeated).terms
    known = set(old.terms)
    added = [term for term in chosen if term not in known][:_MOST_NEW_TERMS]
    vocabulary = Vocabulary(terms=old.terms + added, whole=old.whole)
    fitted_words = analyzer.lessons.fitted_terms if analyzer.lessons else {}
    extended = replace(
        encoder,
        analyzer=analyzer.pinned([*fitted_words, *tokenized.words.spellings], [*vocabulary.terms, *vocabulary.whole]),
        vocabulary=vocabulary,
        spellings=encoder.spellings + tokenized.spellings(added),
    )
    word_columns = np.array([not term.startswith(PART) for term in vocabulary.terms])
    return extended, replace(extended.encode(texts, vectors), word_columns=word_columns).merged(copies)


def _with_new_codes(analyzer: Analyzer, texts: list[str]) -> Analyzer:
    """A new complaint often comes with a new error code or version. The language stays that of the fit."""
    old = analyzer.lessons
    assert old is not None
    return replace(analyzer, lessons=replace(old, codes=Lessons.learn(texts, "none").codes | old.codes))
