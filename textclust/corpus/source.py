"""Paths to partitions: everything is detected here, once, so that reading is plain work."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from textclust.corpus import limits
from textclust.corpus.columns import ROW_NUMBERS, Columns, choose_columns, is_prose
from textclust.corpus.documents import Documents, Partition, Reader, ReadOptions
from textclust.corpus.formats import locate, open_tables
from textclust.corpus.header import Expectation
from textclust.corpus.matrices import is_matrix, open_matrix
from textclust.corpus.names import DOCUMENT_HEADERS, listed, matching_columns, name_key, named_column
from textclust.corpus.streams import Blob
from textclust.corpus.table import Cells, Piece, Table
from textclust.errors import InputError


@dataclass(frozen=True)
class Source:
    """The input of one run. It can be read any number of times while it is open."""

    partitions: list[Partition]
    notices: list[str]
    files: list[Path]
    is_matrix: bool = False
    terms: list[str] | None = None

    def batches(self) -> Iterator[Documents]:
        """All documents, in input order."""
        for partition in self.partitions:
            yield from partition.batches()


@contextmanager
def open_source(
    paths: Sequence[str | os.PathLike[str]],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    exclude: Sequence[Path] = (),
) -> Iterator[Source]:
    """Open files, folders, archives or "-" as one source. Files in `exclude` are passed over inside folders."""
    if not paths:
        raise InputError("There is no input. Name a file or a folder, or - for standard input.")
    with ExitStack() as cleanup:
        blobs = [locate(path, cleanup) for path in paths]
        matrices = [blob.name for blob in blobs if blob.path.is_file() and is_matrix(blob)]
        if 0 < len(matrices) < len(blobs):
            raise InputError(f"{matrices[0]} is a matrix and cannot be read together with texts. Run them apart.")
        yield _matrix_source(blobs, options) if matrices else _text_source(blobs, options, exclude, cleanup)


def _matrix_source(blobs: list[Blob], options: ReadOptions) -> Source:
    matrices = [open_matrix(blob, options) for blob in blobs]
    for blob, matrix in zip(blobs, matrices, strict=True):
        if (matrix.n_terms, matrix.terms) != (matrices[0].n_terms, matrices[0].terms):
            raise InputError(f"{blob.name} has other terms than {blobs[0].name}. Run them apart.")
    return Source(
        [matrix.partition for matrix in matrices],
        [matrix.notice for matrix in matrices],
        [path for matrix in matrices for path in matrix.files],
        is_matrix=True,
        terms=matrices[0].terms,
    )


def _text_source(blobs: list[Blob], options: ReadOptions, exclude: Sequence[Path], cleanup: ExitStack) -> Source:
    if options.transpose:
        raise InputError(f"--transpose is for matrix files, and {blobs[0].name} is not one. Leave it out.")
    fields = [*options.text_fields, *filter(None, (options.id_field, options.label_field)), *options.carry]
    expected = Expectation(options.encoding, DOCUMENT_HEADERS, fields)
    opened = [open_tables(blob, expected, cleanup, exclude, len(blobs) > 1) for blob in blobs]
    tables = [table for tables, _ in opened for table in tables if table.has_rows()]
    asides = [notice for _, contents in opened for notice in contents.notices]
    if not tables:
        names = listed(blob.name for blob in blobs)
        raise InputError(" ".join([f"There are no documents in {names}. Check the path or the export.", *asides]))
    if empty := [table.name for found, _ in opened for table in found if not table.has_rows()]:
        asides.append(f"No documents in {listed(empty)}")
    chosen = [choose_columns(table, options) for table in tables]
    carried = _carried_columns(tables, chosen, options.carry)
    has_labels = any(columns.label for columns in chosen)

    readers: list[tuple[Reader, int | None]] = []
    described: dict[str, list[str]] = {}
    for table, columns, carry in zip(tables, chosen, carried, strict=True):
        size = table.size if len(table.pieces) == 1 else None
        readers += [(partial(_batches, piece, table.name, columns, carry, has_labels), size) for piece in table.pieces]
        described.setdefault(_description(table, columns), []).append(table.name)
        asides += table.notices
    notices = [f"{listed(names, 3)}: {description}" for description, names in described.items()]
    return Source(
        _partitions(readers), notices + _shortened(asides), [path for _, contents in opened for path in contents.files]
    )


def _partitions(readers: list[tuple[Reader, int | None]]) -> list[Partition]:
    """One partition for each reader, except that small files share one."""
    groups: list[list[Reader]] = []
    room = 0
    for read, size in readers:
        is_small = size is not None and size < limits.PARTITION_BYTES // 100
        need = max(size or 0, limits.PARTITION_BYTES // limits.PARTITION_FILES) if is_small else limits.PARTITION_BYTES
        if need > room:
            groups.append([])
            room = limits.PARTITION_BYTES
        groups[-1].append(read)
        room -= need
    return [Partition(tuple(group)) for group in groups]


def _shortened(notices: list[str], most: int = 20) -> list[str]:
    return notices if len(notices) <= most else [*notices[:most], f"... and {len(notices) - most:,} more notices"]


def _description(table: Table, columns: Columns) -> str:
    if table.form.startswith("one document per file"):
        return table.form + ("; labels from folder names" if columns.label else "")
    if len(table.sample) == 1 and not table.has_header:
        return f"{table.form}; {ROW_NUMBERS}"
    used = (*columns.texts, columns.id, columns.label)
    unused = [repr(name) for name in table.sample if name not in used and is_prose(table, name)]
    return f"{table.form}; {columns}" + (f"; --text-field can add {listed(unused, 3)}" if unused else "")


def _carried_columns(tables: list[Table], chosen: list[Columns], carry: Sequence[str]) -> list[dict[str, str | None]]:
    """For each table, the same output names, each with its own column, or None where it lacks one."""
    outputs: list[str] = []
    for field in carry:
        if field == "*":
            for table, columns in zip(tables, chosen, strict=True):
                seen = set(map(name_key, outputs))
                outputs += [name for name in table.sample if name != columns.id and name_key(name) not in seen]
        else:
            table = next((table for table in tables if matching_columns(field, list(table.sample))), tables[0])
            outputs.append(named_column(field, list(table.sample), "--carry", table.name))
    return [{name: next(iter(matching_columns(name, list(t.sample))), None) for name in outputs} for t in tables]


def _batches(
    piece: Piece, file: str, columns: Columns, carry: dict[str, str | None], has_labels: bool
) -> Iterator[Documents]:
    wanted = dict.fromkeys([*columns.texts, columns.id, columns.label, *carry.values()])
    for cells in piece([name for name in wanted if name is not None]):
        texts = _texts(cells, columns.texts)
        absent: list[str | None] = [None] * len(texts)
        ids = None if columns.id is None else [value or "" for value in cells[columns.id]]
        labels = [x if x and not x.isspace() else None for x in cells[columns.label]] if columns.label else absent
        carried = {name: absent if column is None else cells[column] for name, column in carry.items()}
        for rows in _batch_rows(texts, ids, file):
            yield Documents(
                texts[rows],
                None if ids is None else ids[rows],
                labels[rows] if has_labels else None,
                {name: values[rows] for name, values in carried.items()},
            )


def _texts(cells: Cells, columns: Sequence[str]) -> list[str]:
    if len(columns) == 1:
        return [text or "" for text in cells[columns[0]]]
    return ["\n".join(filter(None, parts)) for parts in zip(*(cells[name] for name in columns), strict=True)]


def _batch_rows(texts: list[str], ids: list[str] | None, file: str) -> Iterator[slice]:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    if lengths.max(initial=0) > limits.MAX_DOCUMENT_CHARACTERS:
        row = int(lengths.argmax())
        which = repr(ids[row]) if ids else f"that starts {texts[row][:40]!r}"
        raise InputError(
            f"{file}: the document {which} has {lengths[row]:,} characters, over the limit of "
            f"{limits.MAX_DOCUMENT_CHARACTERS:,}. Split it into shorter documents."
        )
    ends, start = lengths.cumsum(), 0
    while start < len(texts):
        # The slack spares a block that was read as one batch a tiny second one.
        room = ends[start] + 1.05 * limits.BATCH_BYTES
        stop = min(int(np.searchsorted(ends, room, "right")), start + limits.BATCH_ROWS)
        yield slice(start, stop)
        start = stop
