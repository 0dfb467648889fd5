"""Whole corpora in memory, from files or from Python collections."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from scipy import sparse

from textclust.arrays import Sparse
from textclust.corpus import limits
from textclust.corpus.cells import valid_unicode
from textclust.corpus.documents import ReadOptions
from textclust.corpus.labels import canonical_labels, is_missing
from textclust.corpus.source import open_source
from textclust.errors import InputError


@dataclass(frozen=True)
class Corpus:
    """Documents in input order. A matrix file gives `matrix` and `terms`, and no texts."""

    ids: list[str] = field(repr=False)
    texts: list[str] = field(repr=False)
    labels: list[str | None] | None = field(repr=False)
    matrix: Sparse | None = field(repr=False)
    terms: list[str] | None = field(repr=False)
    notices: list[str]

    def __len__(self) -> int:
        return len(self.ids)


def read_corpus(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    text_field: str | Sequence[str] | None = None,
    id_field: str | None = None,
    label_field: str | None = None,
    encoding: str | None = None,
    transpose: bool = False,
) -> Corpus:
    """Read files, folders or archives. Format, encoding and columns are detected unless they are named."""
    text_fields = (text_field,) if isinstance(text_field, str) else tuple(text_field or ())
    options = ReadOptions(text_fields, id_field, label_field, encoding, transpose=transpose)
    ids: list[str] = []
    texts: list[str] = []
    labels: list[str | None] = []
    rows = []
    with open_source([paths] if isinstance(paths, str | os.PathLike) else list(paths), options) as source:
        for batch in source.batches():
            ids += batch.ids or map(str, range(len(ids) + 1, len(ids) + len(batch) + 1))
            labels += batch.labels or [None] * len(batch)
            if isinstance(batch.content, list):
                texts += batch.content
            else:
                rows.append(batch.content)
    matrix = sparse.vstack(rows, format="csr") if rows else None
    return Corpus(ids, texts, canonical_labels(labels) if any(labels) else None, matrix, source.terms, source.notices)


def as_texts(documents: Iterable[object]) -> list[str]:
    """A list, iterator, array, or pandas or polars column as strings. A missing value becomes ""."""
    if isinstance(documents, str | bytes | os.PathLike):
        raise InputError("Expected several documents, but got one string. Put it in a list, or use read_corpus(path).")
    if hasattr(type(documents), "columns") or isinstance(documents, Mapping):
        raise InputError('Expected one column of texts, but got a whole table. Pass the column, such as table["text"].')
    if getattr(documents, "ndim", 1) != 1 or not isinstance(documents, Iterable):
        raise InputError(f"Expected a flat sequence of texts, but got a {type(documents).__name__} of another shape.")
    most = limits.MAX_DOCUMENT_CHARACTERS
    return [
        text if type(text) is str and text.isascii() and len(text) <= most else _as_text(text, position)
        for position, text in enumerate(documents)
    ]


def _as_text(document: object, position: int) -> str:
    if not isinstance(document, str) and isinstance(document, Iterable):
        raise InputError(
            f"The document at position {position} is a {type(document).__name__}, not a string. "
            "Decode bytes, and join tokens with spaces."
        )
    text = "" if is_missing(document) else str(document)
    if len(text) > limits.MAX_DOCUMENT_CHARACTERS:
        raise InputError(
            f"The document at position {position} has {len(text):,} characters, over the limit of "
            f"{limits.MAX_DOCUMENT_CHARACTERS:,}. Split it into shorter documents."
        )
    return valid_unicode(text)
