"""The files that go with a corpus: word lists, labels and links."""

import os
import re
from contextlib import ExitStack
from typing import Literal

from textclust.corpus import names
from textclust.corpus.cells import unescape_cell
from textclust.corpus.columns import count_distinct, find_column, find_id_column, is_prose
from textclust.corpus.documents import ReadOptions
from textclust.corpus.formats import BY_SUFFIX
from textclust.corpus.header import Expectation
from textclust.corpus.inputs import locate, open_input
from textclust.corpus.labels import canonical_labels
from textclust.corpus.matrices import is_matrix, open_matrix
from textclust.corpus.names import listed, name_key, usual_columns
from textclust.corpus.readers.contract import RecordFile
from textclust.corpus.streams import Blob
from textclust.corpus.table import Table
from textclust.errors import InputError

_LINK_KINDS = dict.fromkeys(["must", "mustlink", "ml", "必须"], True)
_LINK_KINDS |= dict.fromkeys(["cannot", "cannotlink", "cant", "cl", "不能"], False)


def read_lines(path: str | os.PathLike[str], encoding: str | None = None) -> list[str]:
    """The non-blank lines of a word list, stripped. In a table, a line is a row's cells with spaces between."""
    with ExitStack() as cleanup:
        blob = locate(path, cleanup)
        if blob.suffix in BY_SUFFIX:
            table = _first_table(blob, Expectation(ReadOptions(encoding=encoding), names.WORD[0], "words"), cleanup)
            lines = [" ".join(filter(None, row)) for row in zip(*table.read(list(table.sample)).values(), strict=True)]
            if blob.suffix == ".csv":  # rows of unequal length are read as one column
                lines = [re.sub(r"(?<=\w)[,;](?=\w)", " ", line) for line in lines]
        else:
            lines = list(RecordFile(blob, ReadOptions(encoding=encoding)).lines())
    return [line.strip() for line in lines if line.strip()]


def _first_table(blob: Blob, expected: Expectation, cleanup: ExitStack) -> Table:
    return next(iter(open_input(blob, expected, cleanup).tables), Table(blob.name, "", {}, []))


def read_stop_words(path: str | os.PathLike[str]) -> list[str]:
    """The entries of a word list, which may also stand on one line with commas or semicolons between."""
    return [word.strip() for line in read_lines(path) for word in re.split("[,，、;；]", line) if word.strip()]


def read_labels(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    prefer: Literal["label", "cluster"] = "label",
    id_field: str | None = None,
    label_field: str | None = None,
) -> tuple[list[str] | None, list[str | None]]:
    """The ids (None if there are none) and labels of an assignments file, a labelled corpus or a list of labels."""
    tiers = names.LABEL + names.CLUSTER if prefer == "label" else names.CLUSTER + names.LABEL
    options = ReadOptions(id_field=id_field, label_field=label_field, encoding=encoding)
    expected = Expectation(options, names.DOCUMENT_HEADERS.union(*tiers), "labels")
    with ExitStack() as cleanup:
        blob = locate(path, cleanup)
        if blob.path.is_file() and is_matrix(blob):
            parts = _matrix_labels(blob, encoding)
        else:
            tables = [table for table in open_input(blob, expected, cleanup).tables if table.has_rows()]
            parts = [_table_labels(table, tiers, id_field, label_field) for table in tables]
    labels = canonical_labels(label for _, labels in parts for label in labels)
    if not any(labels):
        raise InputError(f"There are no labels in {blob.name}. Give a table with the columns id and label.")
    has_ids = all(ids is not None for ids, _ in parts)
    return [name for ids, _ in parts for name in ids or ()] if has_ids else None, labels


def _matrix_labels(blob: Blob, encoding: str | None) -> list[tuple[list[str] | None, list[str | None]]]:
    try:
        matrix = open_matrix(blob, ReadOptions(encoding=encoding))
    except InputError:  # the length of the label file tells which side the documents are on
        matrix = open_matrix(blob, ReadOptions(encoding=encoding, transpose=True))
    return [(batch.ids, batch.labels or []) for batch in matrix.partition.batches()]


def _table_labels(
    table: Table, tiers: tuple[frozenset[str], ...], id_field: str | None, label_field: str | None
) -> tuple[list[str] | None, list[str | None]]:
    id_column = find_id_column(table, id_field, label_field)
    label = find_column(table, label_field, "--label-field", tiers, [id_column])
    rest = [name for name in table.sample if name not in (id_column, label)]
    rest = [name for name in rest if not usual_columns([name], names.TEXT) and not is_prose(table, name)]
    if label is None and 1 <= len(rest) <= (1 if id_column else 2):
        label = min(reversed(rest), key=lambda name: count_distinct(table, name))
        rest.remove(label)
    if label is None:
        raise InputError(
            f"{table.name}: cannot tell which column holds the labels. Name it with --label-field, or call it "
            f"'label'. The columns are {listed(map(repr, table.sample), 30)}."
        )
    # Beside a text, a column with an unusual name is no id: clustering would have numbered those rows.
    if id_column is None and len(rest) == 1 and (len(table.sample) == 2 or (not table.has_header and rest == ["1"])):
        id_column = rest[0]
    cells = _typed_cells(table, [label] if id_column is None else [label, id_column])
    return None if id_column is None else cells[id_column], list(cells[label])


def _typed_cells(table: Table, columns: list[str]) -> dict[str, list[str]]:
    """Whole columns, without the apostrophes that protect CSV output. A corpus, JSON and Parquet have none."""
    is_corpus = usual_columns(table.sample, names.TEXT) and not usual_columns(table.sample, names.CLUSTER)
    restore = unescape_cell if table.form.startswith(("CSV", "TSV", "sheet")) and not is_corpus else str
    return {name: [restore(cell or "") for cell in cells] for name, cells in table.read(columns).items()}


def read_links(path: str | os.PathLike[str], encoding: str | None = None) -> list[tuple[str, str, bool]]:
    """Pairs of ids, each with True for "must" and False for "cannot"."""
    roles = (names.LINK_FIRST, names.LINK_SECOND, names.LINK)
    usual = frozenset().union(*names.LINK_FIRST, *names.LINK_SECOND, *names.LINK)
    with ExitStack() as cleanup:
        blob = locate(path, cleanup)
        table = _first_table(blob, Expectation(ReadOptions(encoding=encoding), usual, "labels"), cleanup)
        columns = [column for role in roles for column in usual_columns(table.sample, role)[:1]]
        if len(columns) < 3:
            columns = list(table.sample)
        if len(columns) != 3:
            raise InputError(f"{table.name} needs the columns a, b and link, but has {listed(map(repr, columns), 30)}.")
        rows = list(zip(*_typed_cells(table, columns).values(), strict=True))
    if table.has_header and name_key(columns[2]) in _LINK_KINDS:  # ids that read like names, such as a and b
        rows.insert(0, tuple(columns))
    for number, (first, second, kind) in enumerate(rows, 1):
        if name_key(kind) not in _LINK_KINDS or not first.strip() or not second.strip():
            raise InputError(
                f"{table.name}, link {number} ({first!r}, {second!r}, {kind!r}): give two ids, then must or cannot."
            )
    return [(first.strip(), second.strip(), _LINK_KINDS[name_key(kind)]) for first, second, kind in rows]
