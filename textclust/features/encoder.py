"""How a model of texts turns them into rows: learned from the sample, saved, and applied alike to any other text."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from textclust.arrays import Floats, Ints, as_sparse
from textclust.corpus.documents import Content, Documents
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.features.embeddings import Embedder, embed
from textclust.features.encoded import Features
from textclust.features.parts import PART
from textclust.features.tokenized import Tokenized
from textclust.features.vocabulary import MAX_TERMS, Vocabulary
from textclust.methods import Rows
from textclust.progress import stage
from textclust.saved import Saved, checked_strings, require

_TERMS_TIMES_CLUSTERS = 30_000_000  # keeps a table of terms by clusters at 120 MB


@dataclass(frozen=True)
class TextOptions:
    analyzer: Analyzer
    embedder: str | Embedder | None = None
    n_clusters: int = 1  # the most that were asked for
    raw: bool = False  # remove nothing
    ignore: tuple[str, ...] = ()  # columns of the documents, whose telltale terms are muted


@dataclass(frozen=True, eq=False)
class TextEncoder:
    kind: ClassVar[str] = "texts"

    analyzer: Analyzer
    vocabulary: Vocabulary
    spellings: list[str]  # the commonest of each column's term
    embedder: str | Embedder | None

    @classmethod
    def fit(
        cls,
        documents: Documents,
        copies: Floats,
        options: TextOptions,
        protected: Ints,
        vectors: Floats | None = None,
        threads: int = 1,
    ) -> tuple["TextEncoder", Features]:
        """The encoder of a sample, and the sample's merged features.

        `copies` are the rows of the input that each text stands for. `protected` texts are never set aside.
        """
        texts = documents.content
        with stage("finding terms"):
            analyzer = options.analyzer.adapted_to(texts)
            tokenized = Tokenized.of(texts, analyzer, threads)
            max_terms = min(MAX_TERMS, _TERMS_TIMES_CLUSTERS // options.n_clusters)
            # The second try is for texts that only their rarest or commonest terms tell apart.
            for spared in (protected, np.arange(len(texts))):
                vocabulary = Vocabulary.choose(tokenized.lead_counts, tokenized.terms, analyzer, max_terms, spared)
                encoder = cls(
                    analyzer=analyzer.pinned(tokenized.words.spellings, [*vocabulary.terms, *vocabulary.whole]),
                    vocabulary=vocabulary,
                    spellings=tokenized.spellings(vocabulary.terms),
                    embedder=options.embedder,
                )
                features = encoder._count(texts, tokenized)
                if _has_distinct(features.rows, options.n_clusters):
                    break
        word_columns = np.array([not term.startswith(PART) for term in vocabulary.terms])
        return encoder, replace(encoder._embed(texts, features, vectors), word_columns=word_columns).merged(copies)

    def encode(self, texts: Content, vectors: Floats | None = None) -> Features:
        if not isinstance(texts, list):
            raise InputError("This model was fitted on texts, and cannot assign a matrix.")
        return self._embed(texts, self._count(texts, Tokenized.of(texts, self.analyzer)), vectors)

    def to_saved(self) -> Saved:
        return {
            "kind": self.kind,
            "spellings": self.spellings,
            "vocabulary": {"terms": self.vocabulary.terms, "whole": self.vocabulary.whole},
            "analyzer": self.analyzer.learned(),
        }

    @classmethod
    def from_saved(cls, saved: Saved, analyzer: Analyzer, embedder: str | Embedder | None) -> "TextEncoder":
        """A file that was migrated from format 1 has only `kind`, `spellings`, `vocabulary` and `analyzer`."""
        terms, whole = (checked_strings(saved["vocabulary"][name]) for name in ("terms", "whole"))
        require(0 < len(terms) == len(checked_strings(saved["spellings"])))
        return cls(
            analyzer=analyzer.with_learned(saved["analyzer"]),
            vocabulary=Vocabulary(terms=terms, whole=whole),
            spellings=saved["spellings"],
            embedder=embedder,
        )

    def _count(self, texts: list[str], tokenized: Tokenized) -> Features:
        counts = tokenized.lead_counts
        rows = as_sparse(self.vocabulary.rows(counts, tokenized.terms, self.analyzer))
        usable = np.diff(rows.indptr) > 0
        known = (counts @ self.vocabulary.knows(tokenized.terms).astype(np.float32)) / counts.sum(axis=1).clip(1e-9)
        features = Features.of(Rows(rows if usable.all() else rows[usable]), usable, known)
        features.reasons[[place for place in np.flatnonzero(~usable).tolist() if not texts[place].strip()]] = "blank"
        return replace(features, tokenized=tokenized)

    def _embed(self, texts: list[str], features: Features, vectors: Floats | None) -> Features:
        if vectors is not None:
            vectors = vectors[features.usable]
        elif self.embedder is not None and features.usable.any():
            vectors = embed(self.embedder, [texts[place] for place in np.flatnonzero(features.usable).tolist()])
        return replace(features, rows=Rows(counts=features.rows.counts, vectors=vectors))


def _has_distinct(rows: Rows, count: int) -> bool:
    return any(len(np.unique(rows.take(slice(first)).keys())) >= count for first in (10 * count, len(rows)))
