"""How a model turns documents into the rows that its rule judges."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Sparse, as_sparse
from textclust.errors import InputError
from textclust.features.embeddings import embed
from textclust.features.tokenized import Tokenized
from textclust.features.vocabulary import MAX_TERMS, Vocabulary
from textclust.methods import Rows
from textclust.methods.rows import looks_like_counts
from textclust.model.sample import Content, take
from textclust.model.settings import Settings
from textclust.progress import stage

Kind = Literal["texts", "counts", "vectors", "photos"]

_TERMS_TIMES_CLUSTERS = 30_000_000
_WIDE = 200_000


@dataclass(frozen=True)
class Encoded:
    """Rows for the `usable` documents only, with the share of each one's terms that the model knows."""

    usable: Bools
    rows: Rows
    known_share: Floats


@dataclass(frozen=True, eq=False)
class Encoder:
    """For texts, the vocabulary and its commonest spellings. For a matrix, `spellings` names the columns in use."""

    kind: Kind
    spellings: list[str]
    vocabulary: Vocabulary | None = None
    width: int | None = None  # of a matrix
    used: Ints | None = None  # of a very wide one, such as hashed features, the columns that the sample has values in

    @classmethod
    def of_matrix(cls, matrix: Sparse, terms: Sequence[str] | None, kind: Kind | None) -> "Encoder":
        width = int(matrix.shape[1])
        used = np.unique(matrix.indices) if width > _WIDE else None
        columns = range(width) if used is None else used.tolist()
        names = [terms[column] if terms else f"term {column + 1}" for column in columns]
        is_counts = (matrix.data >= 0).all() if terms else looks_like_counts(matrix)
        return cls(kind or ("counts" if is_counts else "vectors"), names, None, width, used)

    def accepts(self, terms: list[str]) -> bool:
        """Whether a matrix with these names for its columns may be assigned."""
        if self.width != len(terms) or re.fullmatch(r"term \d+", self.spellings[0]):
            return True  # `encode` refuses another width, and the fitted columns may have had no names
        return self.spellings == (terms if self.used is None else [terms[column] for column in self.used.tolist()])

    def encode(self, documents: Content, settings: Settings, vectors: Floats | None = None) -> Encoded:
        if isinstance(documents, list) != (self.kind == "texts"):
            given = "texts" if isinstance(documents, list) else "a matrix"
            raise InputError(f"This model was fitted on {self.kind}, and cannot assign {given}.")
        if isinstance(documents, list):
            encoded = self.count(Tokenized.of(documents, settings.analyzer), settings)
            return _with_vectors(encoded, documents, settings, vectors)
        if documents.shape[1] != self.width:
            raise InputError(f"The model needs {self.width:,} columns; the matrix has {documents.shape[1]:,}.")
        if self.used is not None:
            documents = documents[:, self.used]
        usable = np.asarray(abs(documents).sum(axis=1) != 0)
        return Encoded(usable, Rows.of_matrix(documents[usable], self.kind == "counts"), np.ones(usable.sum()))

    def count(self, tokenized: Tokenized, settings: Settings) -> Encoded:
        assert self.vocabulary is not None
        counts = tokenized.lead_counts
        rows = as_sparse(self.vocabulary.rows(counts, tokenized.terms, settings.analyzer))
        usable = np.diff(rows.indptr) > 0
        known = (counts @ self.vocabulary.knows(tokenized.terms).astype(np.float32))[usable] / counts.sum(axis=1)[
            usable
        ]
        return Encoded(usable, Rows(rows if usable.all() else rows[usable]), known)


def encode_texts(
    texts: list[str], settings: Settings, protected: Ints, vectors: Floats | None, threads: int
) -> tuple[Encoder, Encoded, Tokenized]:
    """The encoder for a sample of texts, the sample's rows, and its words. `protected` texts keep their rare terms."""
    with stage("finding terms"):
        tokenized = Tokenized.of(texts, settings.analyzer, threads)
        max_terms = min(MAX_TERMS, _TERMS_TIMES_CLUSTERS // (settings.k or 1))
        # The second try is for texts that only their rarest or commonest terms tell apart.
        for spared in (protected, np.arange(len(texts))):
            vocabulary = Vocabulary.choose(tokenized.lead_counts, tokenized.terms, settings.analyzer, max_terms, spared)
            encoder = Encoder("texts", tokenized.spellings(vocabulary.terms), vocabulary)
            encoded = encoder.count(tokenized, settings)
            if _has_distinct(encoded.rows, settings.k or 1):
                break
    return encoder, _with_vectors(encoded, texts, settings, vectors), tokenized


def _has_distinct(rows: Rows, count: int) -> bool:
    return any(len(np.unique(rows.take(slice(first)).keys())) >= count for first in (10 * count, len(rows)))


def _with_vectors(encoded: Encoded, texts: list[str], settings: Settings, vectors: Floats | None) -> Encoded:
    if vectors is not None:
        vectors = vectors[encoded.usable]
    elif settings.embed is not None and encoded.usable.any():
        vectors = embed(settings.embed, take(texts, np.flatnonzero(encoded.usable)))
    return replace(encoded, rows=Rows(encoded.rows.counts, vectors))
