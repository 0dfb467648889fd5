"""Records, which are dictionaries that need not agree on their keys, as a table."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import length_hint
from typing import Any, TypeAlias

from textclust.corpus import limits
from textclust.corpus.cells import cell_text
from textclust.corpus.documents import Counts, ReadOptions
from textclust.corpus.header import Expectation
from textclust.corpus.names import TEXT, matching_columns, name_key
from textclust.corpus.readers.contract import Format, Record, RecordFile
from textclust.corpus.streams import Blob, read_errors
from textclust.corpus.table import SAMPLE_ROWS, Cells, Hints, Table

RecordLists: TypeAlias = Callable[[Counts], Iterator[list[Record]]]  # must pickle

_LIST_RECORDS = 1000
_LIST_CHARACTERS = 1_000_000  # a slow reader, such as that of wiki markup, takes half a second for these
_TEXT_NAMES = frozenset().union(*TEXT)


def open_records(blob: Blob, format: Format, expected: Expectation) -> Table:
    """The table of a format that has a reader of records."""
    file = RecordFile(blob, expected.options)
    first = next(record_lists(file, format), [])
    lists = partial(_read_lists, blob, format, expected.options)
    form = file.hints.form or format.name
    fields = expected.options.named_fields() if file.hints.texts else expected.fields  # it needs no fitted ones
    return records_table(blob.name, form, first, [lists], fields, file.hints)


def record_lists(file: RecordFile, format: Format) -> Iterator[list[Record]]:
    assert format.records
    records, size = [], 0
    with read_errors(file.name):
        for record in format.records(file):
            records.append(record)
            size += sum(map(length_hint, record.values()))
            if len(records) == _LIST_RECORDS or size >= _LIST_CHARACTERS:
                yield records
                records, size = [], 0
    yield records


def _read_lists(blob: Blob, format: Format, options: ReadOptions, counts: Counts) -> Iterator[list[Record]]:
    return record_lists(RecordFile(blob, options, counts), format)


def records_table(
    name: str, form: str, first: list[Record], readers: list[RecordLists], fields: Sequence[str], hints: Hints
) -> Table:
    """The columns are the keys of the first records, or of as many as it takes to find the `fields`."""
    first = list(map(flat, first))
    keys = dict.fromkeys([*chain(*first), *filter(None, (*hints.texts, hints.id, hints.label))])
    later = (records for read in readers for records in read(Counter()))
    while not all(matching_columns(field, list(keys)) for field in fields) and (more := next(later, None)) is not None:
        keys |= dict.fromkeys(chain(*map(flat, more)))
        limits.check_column_count(len(keys), name)
    limits.check_column_count(len(keys), name)
    # "text" in one record and "Text" or "body" in the next are one column, unless some record has both.
    kept = {*hints.texts, *(key for field in fields for key in matching_columns(field, list(keys)))}
    by_meaning: dict[str, str] = {}
    columns = [
        key
        for key in keys
        if (twin := by_meaning.setdefault(_meaning(key), key)) == key
        or key in kept
        or any(twin in record and key in record for record in first)
    ]
    sample = record_cells(first[:: len(first) // SAMPLE_ROWS or 1], columns, columns, name, Counter())
    pieces = [partial(_read, read, columns, name) for read in readers]
    return Table(name, form, sample, list(pieces), hints=hints)


def _meaning(key: str) -> str:
    return "text" if name_key(key) in _TEXT_NAMES else name_key(key)


def flat(record: Record, depth: int = 5) -> Record:
    """Nested fields under dotted names."""
    if not depth or dict not in map(type, record.values()):
        return record
    fields = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields.update({f"{key}.{inner}": item for inner, item in flat(value, depth - 1).items()})
        else:
            fields[key] = value
    return fields


def _read(read: RecordLists, known: list[str], name: str, columns: Sequence[str], counts: Counts) -> Iterator[Cells]:
    return (record_cells(records, columns, known, name, counts) for records in read(counts))


def record_cells(
    records: list[Record], columns: Sequence[str], known: Sequence[str], name: str, counts: Counts
) -> Cells:
    """A record that lacks a column may have it under another spelling than the `known` ones."""
    records = list(map(flat, records)) if any("." in column for column in columns) else records
    cells: Cells = {column: [record.get(column) for record in records] for column in columns}
    gaps = {_meaning(column): column for column, values in cells.items() if None in values}
    for key in sorted(set().union(*records).difference(known)) if gaps else ():
        if column := gaps.get(_meaning(key)):
            for row, record in enumerate(records):
                if column not in record and isinstance(record.get(key), str | int) and cells[column][row] is None:
                    cells[column][row] = record[key]
                    counts[f"rows with {key!r} read as {column!r}", name] += 1
    return {column: _texts(values) for column, values in cells.items()}


def _texts(values: list[Any]) -> list[str | None]:
    if set(map(type, values)) == {str} and all(map(str.isascii, values)):
        return values
    return [value if type(value) is str and value.isascii() else cell_text(value) for value in values]
