"""JSON Lines, and JSON that holds a list of records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

import orjson

from textclust.corpus import limits
from textclust.corpus.cells import cell_text
from textclust.corpus.names import DOCUMENT_HEADERS, TEXT, listed, matching_columns, name_key, usual_columns
from textclust.corpus.streams import damaged
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.corpus.text_file import Span, TextFile
from textclust.errors import InputError

Record: TypeAlias = dict[str, Any]
# Yields lists of records, which are exact at least in the named columns.
Records: TypeAlias = Callable[[Sequence[str]], Iterator[list[Record]]]

# Numbers stay as typed, for ids such as 1e5. NaN is how pandas writes a missing value.
_AS_TYPED = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(,\s*"|\]\s*$)')


def starts_as_json(head: str) -> bool:
    return bool(_STARTS_AS_JSON.match(head[:10_000]))


def open_json(file: TextFile, head: str, fields: Sequence[str]) -> Table:
    """`fields` are those that the user asked for. If the first records lack one, all records are searched."""
    readers: list[Records]
    if _is_one_record_a_line(head):
        form, readers = "JSON Lines", [partial(_line_records, file, span) for span in file.spans()]
    else:
        form, readers = "JSON", [partial(_streamed_records, file)]
    first: list[Record] = []
    for records in islice(filter(None, readers[0](())), 3):
        first += records
        if len(first) >= SAMPLE_ROWS:
            break
    keys = _keys(first, {}, file.name)
    if not all(matching_columns(field, list(keys)) for field in fields):
        for records in (records for read in readers for records in read(())):
            _keys(records, keys, file.name)
    # "Text" in one record and "text" in the next are one column, unless some record has both.
    columns: dict[str, list[str]] = {}
    by_key: dict[str, str] = {}
    for key in keys:
        twin = by_key.setdefault(name_key(key), key)
        is_apart = twin == key or any(twin in record and key in record for record in first)
        columns.setdefault(cell_text(key if is_apart else twin) or "", []).append(key)
    sample = _cells(first[:SAMPLE_ROWS], columns)
    return Table(file.name, f"{form}, {file.encoding}", sample, [partial(_read, read, columns) for read in readers])


def _is_one_record_a_line(head: str) -> bool:
    first, _, rest = head.lstrip().partition("\n")
    with suppress(ValueError, RecursionError):
        return bool(rest.strip()) and isinstance(_AS_TYPED.decode(first), dict | str)
    return False


def _keys(records: Iterable[Record], keys: dict[str, None], name: str) -> dict[str, None]:
    for record in records:
        keys.update(dict.fromkeys(_flat(record)))
        limits.check_column_count(len(keys), name)
    return keys


def _flat(record: Record, depth: int = 5) -> Record:
    """Nested fields under dotted names."""
    if not depth or dict not in map(type, record.values()):
        return record
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{key}.{inner}": item for inner, item in _flat(value, depth - 1).items()})
        else:
            flat[key] = value
    return flat


def _read(read: Records, spellings: dict[str, list[str]], columns: Sequence[str]) -> Iterator[Cells]:
    wanted = {column: spellings[column] for column in columns}
    for records in read([key for keys in wanted.values() for key in keys]):
        yield _cells(records, wanted)


def _cells(records: list[Record], spellings: dict[str, list[str]]) -> Cells:
    cells = {}
    for column, keys in spellings.items():
        values = _values(records, keys[0])
        for key in keys[1:]:
            values = [other if one is None else one for one, other in zip(values, _values(records, key), strict=True)]
        cells[column] = values if isinstance(records, _ValidRecords) and _types(values) <= {str} else _texts(values)
    return cells


class _ValidRecords(list[Record]):
    """Records from orjson, whose strings need no check for lone surrogates."""


def _values(records: list[Record], key: str) -> list[Any]:
    return [record.get(key) for record in (map(_flat, records) if "." in key else records)]


def _types(values: Iterable[object]) -> set[type]:
    return set(map(type, values)) - {type(None)}


def _texts(values: Iterable[object]) -> list[str | None]:
    return [cell_text(value) for value in values]


def _line_records(file: TextFile, span: Span, keys: Sequence[str]) -> Iterator[list[Record]]:
    for line, block in file.blocks(span):
        with suppress(orjson.JSONDecodeError):
            records = _ValidRecords(map(orjson.loads, filter(bytes.strip, block.split(b"\n"))))
            # orjson is twice as fast, but it would respell 1e5 and very long numbers.
            if _types(records) == {dict} and None not in records and all(_is_exact(records, key) for key in keys):
                yield records
                continue
        lines = enumerate(file.decode_block(block, line).split("\n"), line)
        yield [_parse_line(text, f"{file.name}, line {number}") for number, text in lines if text.strip()]


def _is_exact(records: list[Record], key: str) -> bool:
    return _types(_values(records, key)) <= {str, int, bool}


def _parse_line(text: str, where: str) -> Record:
    try:
        return _as_record(_AS_TYPED.decode(text.strip().lstrip("\ufeff").removesuffix(",")), where)
    except (json.JSONDecodeError, RecursionError) as error:
        raise _broken(where, error) from error


def _broken(where: str, error: Exception) -> InputError:
    reason = error.msg.removesuffix(" at").removesuffix(" starting") if isinstance(error, json.JSONDecodeError) else ""
    return InputError(f"{where}: not valid JSON ({reason or 'nested too deeply'}). Mend it, or export the file again.")


def _as_record(value: object, where: str) -> Record:
    if isinstance(value, list):
        raise InputError(f'{where}: found a list where a record should be. Write each as {{"id": ..., "text": ...}}.')
    return value if isinstance(value, dict) else {"text": value}


def _streamed_records(file: TextFile, _: Sequence[str]) -> Iterator[list[Record]]:
    """The items of a top-level array, or top-level values one after another, without holding the whole file."""
    chunks = file.strings(limits.BATCH_BYTES, Span())
    text, line, in_array, is_first = "", 1, False, True
    while True:
        size = len(text)
        for chunk in chunks:  # doubling keeps the time for one long value linear
            text += chunk
            if len(text) > min(2 * size, limits.MAX_RECORD_BYTES):
                break
        is_last, at, counted = len(text) == size, 0, 0
        records: list[Record] = []
        while (at := _skip_gap(text, at)) < len(text):
            line, counted = line + text.count("\n", counted, at), at
            if text[at] == "[]"[in_array]:
                at, in_array, is_first = at + 1, not in_array, False
                continue
            try:
                value, end = _AS_TYPED.raw_decode(text, at)
            except (json.JSONDecodeError, RecursionError) as error:
                if not is_last:
                    break
                line += text.count("\n", at, getattr(error, "pos", at))
                raise _broken(f"{file.name}, line {line}", error) from error
            is_at_end = _skip_gap(text, end) == len(text)
            if is_at_end and not is_last:  # a number may go on, and a first value may be the only one
                break
            values = _unwrapped(value, file.name) if is_first and is_at_end else [value]
            records += [_as_record(value, f"{file.name}, line {line}") for value in values]
            at, is_first = end, False
        text, line = text[at:], line + text.count("\n", counted, at)
        limits.check_record_size(len(text), f"{file.name}, line {line}")
        if is_last and in_array:
            raise damaged(f"{file.name}, line {line}", "the list is never closed")
        yield records
        if is_last:
            return


def _skip_gap(text: str, at: int) -> int:
    gap = _BETWEEN_VALUES.match(text, at)
    return gap.end() if gap else at


def _unwrapped(value: object, name: str) -> list[Any]:
    """The records of a file that is one object: {"data": [...]}, columns, records by id, or a single record."""
    if not isinstance(value, dict) or not value:
        return [value] if value else []
    if any(isinstance(value[key], str) for key in usual_columns(value, TEXT)):
        return [value]
    if isinstance(value.get("columns"), list) and _is_grid(value.get("data")):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    lists = {key: items for key, items in _flat(value).items() if isinstance(items, list)}
    tables = [key for key, items in lists.items() if _types(items) == {dict}]
    if len(tables) > 1:
        raise InputError(f"{name} holds several lists of records ({listed(tables)}). Save the one to read on its own.")
    if tables:
        return lists[tables[0]]
    if any(isinstance(item, str) and name_key(key) in DOCUMENT_HEADERS for key, item in value.items()):
        return [value]
    if len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if _types(value.values()) == {dict} and None not in value.values():
        if not DOCUMENT_HEADERS.intersection(map(name_key, value)):
            return [{"id": key} | record for key, record in value.items()]
        rows = dict.fromkeys(row for column in value.values() for row in column)  # as pandas writes by default
        return [{key: column.get(row) for key, column in value.items()} for row in rows]
    if _types(value.values()) == {str}:
        return [{"id": key, "text": text} for key, text in value.items()]
    return [value]


def _is_grid(rows: object) -> bool:
    return isinstance(rows, list) and all(isinstance(row, list) for row in rows)
