"""Paths to partitions: everything is detected here, once, so that reading is plain work."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from textclust.corpus import limits
from textclust.corpus.batches import Plan, read_batches
from textclust.corpus.columns import ROW_NUMBERS, Columns, choose_all_columns, substance
from textclust.corpus.documents import Documents, Partition, Reader, ReadOptions
from textclust.corpus.formats import FORMAT_NAMES
from textclust.corpus.header import Expectation
from textclust.corpus.inputs import locate, open_input
from textclust.corpus.matrices import is_matrix, open_matrix
from textclust.corpus.names import DOCUMENT_HEADERS, listed, matching_columns
from textclust.corpus.other_columns import carried_columns, column_of_any, group_columns
from textclust.corpus.passages import UNITS
from textclust.corpus.streams import Blob
from textclust.corpus.table import SAMPLE_ROWS, Table
from textclust.errors import InputError, check_whole
from textclust.scores.labels import label_key


@dataclass(frozen=True)
class Source:
    """The input of one run. It can be read any number of times while it is open."""

    partitions: list[Partition]
    notices: list[str]
    files: list[Path]
    is_matrix: bool = False
    terms: list[str] | None = None
    text_fields: tuple[str, ...] = ()  # none where the input has no named columns
    carried: list[str] = field(default_factory=list)  # the keys of Documents.columns that --carry asked for
    group_columns: list[str] = field(default_factory=list)  # and those that look like groups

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
    check_options(options)
    with ExitStack() as cleanup:
        blobs = [locate(path, cleanup) for path in paths]
        matrices = [blob.name for blob in blobs if blob.path.is_file() and is_matrix(blob)]
        if 0 < len(matrices) < len(blobs):
            raise InputError(f"{matrices[0]} is a matrix and cannot be read together with texts. Run them apart.")
        yield _matrix_source(blobs, options) if matrices else _text_source(blobs, options, exclude, cleanup)


def check_options(options: ReadOptions) -> None:
    for option, value, choices in (
        ("--input-format", options.input_format or FORMAT_NAMES[0], FORMAT_NAMES),
        ("--encoding-errors", options.encoding_errors, ("strict", "replace")),
        ("--unit", options.unit, UNITS),
    ):
        if value not in choices:
            raise InputError(f"{option} {value} is unknown. Choose one of: {', '.join(choices)}.")
    check_whole("--header-row", options.header_row or 0, 0, SAMPLE_ROWS)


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
    opened = [open_input(b, Expectation(options, DOCUMENT_HEADERS), cleanup, exclude, len(blobs) > 1) for b in blobs]
    tables, empty = list[Table](), list[Table]()
    for table in (table for contents in opened for table in contents.tables):
        (tables if table.has_rows() else empty).append(table)
    asides = [notice for contents in opened for notice in contents.notices]
    if not tables:
        names = listed(blob.name for blob in blobs)
        raise InputError(" ".join([f"There are no documents in {names}. Check the path or the export.", *asides]))
    if empty:
        asides.append(f"No documents in {listed(table.name for table in empty)}")
    return table_source(tables, options, asides, [path for contents in opened for path in contents.files])


def table_source(tables: list[Table], options: ReadOptions, asides: list[str], files: list[Path]) -> Source:
    """Choose the columns of tables that have rows. `asides` are the notices so far."""
    chosen = choose_all_columns(tables, options)
    carried = carried_columns(tables, chosen, options.carry)
    named = {name: column_of_any(name, option, tables) for name, option in options.columns.items()}
    groups = [name for name in group_columns(tables, chosen) if name not in named.values()] if options.groups else []
    delivered = {name: name for name in (*carried, *groups)} | named
    described: dict[str, list[str]] = {}
    for table, columns in zip(tables, chosen, strict=True):
        described.setdefault(_description(table, columns), []).append(table.name)
        asides += table.notices
    text_fields = (
        name for t, c in zip(tables, chosen, strict=True) if t.has_header and not t.is_files for name in c.texts
    )
    return Source(
        partitions=_partitions(list(_readers(tables, chosen, delivered, options))),
        notices=[f"{listed(names, 3)}: {description}" for description, names in described.items()] + _shortened(asides),
        files=files,
        text_fields=tuple(dict.fromkeys(text_fields)),
        carried=carried,
        group_columns=groups,
    )


def _readers(
    tables: list[Table], chosen: list[Columns], delivered: dict[str, str], options: ReadOptions
) -> Iterator[tuple[Reader, int | None]]:
    """One for each piece of each table, with its size if it is a whole file."""
    where: dict[str, set[str]] = {}
    for column, value in options.where:
        where.setdefault(column_of_any(column, "--where", tables), set()).add(label_key(value))
    # Once rows are dropped or split, nobody after the reader can tell their numbers.
    must_number = (where or options.unit != "document") and not all(columns.id for columns in chosen)
    has_labels = any(columns.label for columns in chosen)
    rows_before = 0
    for table, columns in zip(tables, chosen, strict=True):
        names = list(table.sample)
        own = {name: next(iter(matching_columns(name, names)), None) for name in (*delivered.values(), *where)}
        plan = Plan(
            file=table.name,
            columns=columns,
            delivered={name: own[column] for name, column in delivered.items()},
            where=[(own[column], values) for column, values in where.items()],
            has_labels=has_labels,
            unit=options.unit,
        )
        for piece in table.pieces:
            size = table.size if len(table.pieces) == 1 else None
            yield partial(read_batches, piece, plan, rows_before if must_number else None), size
            if must_number and piece is not tables[-1].pieces[-1]:
                rows_before += sum(len(cells[names[0]]) for cells in piece(names[:1], Counter()))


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
    if table.is_files:
        return table.form + ("; labels from folder names" if columns.label else "")
    if len(table.sample) == 1 and not table.has_header:
        return f"{table.form}; {ROW_NUMBERS}"
    used = (*columns.texts, columns.id, columns.label)
    unused = [
        repr(name)
        for name in table.sample
        if not table.hints.texts and name not in used and substance(table, name) >= 3
    ]
    return f"{table.form}; {columns}" + (f"; --text-field can add {listed(unused, 3)}" if unused else "")
