"""Whole corpora in memory, from files or from Python collections."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from textclust.arrays import Sparse
from textclust.corpus import limits
from textclust.corpus.cells import cell_text, valid_unicode
from textclust.corpus.documents import Counts, Documents, ReadOptions, count_notices
from textclust.corpus.labels import canonical_labels, is_missing
from textclust.corpus.source import Source, check_options, open_source, table_source
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.errors import InputError


@dataclass(frozen=True)
class Corpus:
    """Documents in input order. A matrix file gives `matrix` and `terms`, and no texts.

    Examples
    --------
    >>> from textclust import read_corpus
    >>> corpus = read_corpus("corpora/english.jsonl")
    >>> len(corpus.texts), corpus.ids[0], len(set(corpus.labels))
    (120, 'en-001', 6)
    """

    ids: list[str] = field(repr=False)
    texts: list[str] = field(repr=False)
    labels: list[str | None] | None = field(repr=False)
    matrix: Sparse | None = field(repr=False)
    terms: list[str] | None = field(repr=False)
    notices: list[str]
    columns: dict[str, list[str | None]] = field(default_factory=dict, repr=False)  # those that were asked for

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
    columns: str | Sequence[str] = (),
    where: Mapping[str, object] | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    input_format: str | None = None,
    record: str | None = None,
    encoding_errors: str = "strict",
    unit: str = "document",
) -> Corpus:
    """Read files, folders or archives. Format, encoding and columns are detected unless they are named.

    `columns` names more columns to keep ("*" for all), and `where` the value or values that a row must have in some.

    Examples
    --------
    >>> corpus = read_corpus("corpora/tickets.csv", where={"Rating": 1}, columns="Plan")
    >>> len(corpus), list(corpus.columns)
    (63, ['Plan'])
    """
    options = ReadOptions(
        text_fields=_several(text_field or ()),
        id_field=id_field,
        label_field=label_field,
        encoding=encoding,
        carry=_several(columns),
        transpose=transpose,
        sheet=sheet,
        header_row=header_row,
        input_format=input_format,
        record=record,
        encoding_errors=encoding_errors,
        unit=unit,
        where=tuple((column, value) for column, values in (where or {}).items() for value in _several(values)),
    )
    batches, n_rows = [], 0
    with open_source([paths] if isinstance(paths, str | os.PathLike) else list(paths), options) as source:
        for batch in source.batches():
            batches.append(replace(batch, ids=batch.ids or [str(n_rows + row + 1) for row in range(len(batch))]))
            n_rows += len(batch)
    documents = Documents.concatenate(batches)
    return Corpus(
        ids=documents.ids or [],
        texts=documents.content if isinstance(documents.content, list) else [],
        labels=canonical_labels(documents.labels) if documents.labels and any(documents.labels) else None,
        matrix=None if isinstance(documents.content, list) else documents.content,
        terms=source.terms,
        notices=source.notices + count_notices(documents.counts),
        columns=documents.columns,
    )


def open_frame(frame: Any, options: ReadOptions) -> Source:
    """A pandas or polars data frame, or a dictionary of columns, whose columns are chosen as those of a file are."""
    check_options(options)
    columns = {str(name): frame[name] for name in (frame if isinstance(frame, Mapping) else frame.columns)}
    if any(isinstance(values, str) or getattr(values, "ndim", 1) != 1 for values in columns.values()):
        raise InputError("Each column of the table must be a flat sequence with a name of its own.")
    whole = {name: values.to_list() if hasattr(values, "to_list") else list(values) for name, values in columns.items()}
    heights = set(map(len, whole.values()))
    if len(heights) != 1 or heights == {0}:
        raise InputError("The table needs at least one row, and columns of equal length.")
    step = max(heights) // (2 * SAMPLE_ROWS) or 1
    sample = {name: list(map(_frame_cell, values[::step])) for name, values in whole.items()}
    table = Table("The table", "data frame", sample, [partial(_frame_cells, whole)], is_spread=True)
    return table_source([table], options, asides=[], files=[])


def _frame_cells(whole: dict[str, list[object]], columns: Sequence[str], _: Counts) -> Iterator[Cells]:
    yield {name: list(map(_frame_cell, whole[name])) for name in columns}


def _frame_cell(value: object) -> str | None:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind != "M":
        value = value.tolist()
    if isinstance(value, float) and value.is_integer():  # pandas turns whole numbers into floats when one is missing
        value = int(value)
    return None if is_missing(value) else cell_text(value)


def _several(values: object) -> tuple[str, ...]:
    return tuple(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else (str(values),)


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
