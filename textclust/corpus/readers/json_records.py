"""JSON Lines, and JSON that holds a list of records."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import msgspec
import numpy as np

from textclust.corpus.documents import Counts
from textclust.corpus.header import Expectation
from textclust.corpus.names import DOCUMENT_HEADERS, TEXT, listed, name_key, usual_columns
from textclust.corpus.readers.contract import Record
from textclust.corpus.records import RecordLists, flat, records_table
from textclust.corpus.streams import Blob, count_lines
from textclust.corpus.table import Hints, Table
from textclust.corpus.text_file import Span, TextFile, open_text
from textclust.errors import InputError

STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*(,\s*"|\]\s*$)')
_DECODER = msgspec.json.Decoder(float_hook=str)  # numbers stay as typed, for ids such as 1e5
_INVALID = (msgspec.DecodeError, UnicodeError, RecursionError)
# Exporters break the standard: pandas writes NaN, a clipped post ends in half an emoji, a script adds a last comma.
_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")|(NaN|-?Infinity)|\ufeff|,(?=\s*(?:\]|\Z))')
_IN_STRING = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|(\\ud[89a-f]..)|[\x00-\x1f]", re.IGNORECASE)


def open_json(blob: Blob, expected: Expectation) -> list[Table]:
    file, head = open_text(blob, expected.options)
    form, readers = "JSON", list[RecordLists]([partial(_streamed_records, file)])
    first_line, _, rest = head.lstrip().partition("\n")
    with suppress(*_INVALID):
        if rest.strip() and isinstance(_DECODER.decode(_mended(first_line)), dict | str):
            form, readers = "JSON Lines", [partial(_line_records, file, span) for span in file.spans()]
    first = next(filter(None, readers[0](Counter())), [])[:20_000]
    return [records_table(file.name, f"{form}, {file.encoding}", first, readers, expected.fields, Hints())]


def _mended(text: str) -> bytes:
    def escaped(found: re.Match[str]) -> str:
        return found[1] or ("\ufffd" if found[2] else f"\\u{ord(found[0]):04x}")

    return _TOKEN.sub(lambda t: _IN_STRING.sub(escaped, t[1]) if t[1] else "null" if t[2] else "", text).encode()


def _values(file: TextFile, data: bytes, line: int) -> list[Any]:
    """The values that stand one after another in the data, which starts on that line."""
    with suppress(*_INVALID):
        return _DECODER.decode_lines(data)
    data = _mended(file.decode_block(data, line)).rstrip()
    try:
        return _DECODER.decode_lines(data)
    except _INVALID as error:
        reason, _, byte = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
        line += count_lines(data[: int(byte[:-1]) if byte else None])
        message = f"{file.name}, line {line}: not valid JSON ({reason}). Mend it, or export the file again."
        raise InputError(message) from error


def _line_records(file: TextFile, span: Span, counts: Counts) -> Iterator[list[Record]]:
    for line, block in file.blocks(span, counts):
        with suppress(*_INVALID):
            if _types(records := _DECODER.decode_lines(block)) == {dict} and None not in records:
                yield records
                continue
        lines = enumerate(block.split(b"\n"), line)
        yield [_record(value, file, number) for number, data in lines for value in _values(file, data, number)]


def _record(value: object, file: TextFile, line: int) -> Record:
    if isinstance(value, list):
        raise InputError(
            f'{file.name}, line {line}: found a list in place of a record. Write each as {{"id": ..., "text": ...}}.'
        )
    return value if isinstance(value, dict) else {"text": value}


def _streamed_records(file: TextFile, counts: Counts) -> Iterator[list[Record]]:
    """The items of a top-level array, or top-level values one after another, without holding the whole file."""
    blocks = (pair for pair in file.blocks(Span(), counts, _whole_values) if pair[1].strip())
    first_two = list(islice(blocks, 2))
    in_array = bool(first_two) and first_two[0][1].lstrip().startswith(b"[")
    waiting = None
    for following in chain(first_two, blocks, [None]):
        if waiting:
            line, block = waiting
            if in_array:  # each block becomes an array of its own
                block = re.sub(rb"\A(\s*),", rb"\1[", block) + b"]" * bool(following)
            values = _values(file, block, line)
            if len(values) == len(first_two) == 1 and not in_array:
                values = _unwrapped(values[0], file.name, counts)
            elif in_array:
                values = [item for value in values for item in (value if isinstance(value, list) else [value])]
            yield [_record(value, file, line) for value in values]
        waiting = following


def _whole_values(data: bytes) -> int:
    """Up to the last comma between the items of an array, or else the end of the last top-level value."""
    codes = np.frombuffer(data.replace(b"\\\\", b"__").replace(b'\\"', b"__"), np.uint8)
    places = np.flatnonzero((codes == ord('"')) | (codes == ord(",")) | (codes | 32 == 123) | (codes | 32 == 125))
    places = places[np.cumsum(codes[places] == ord('"')) % 2 == 0]
    signs = codes[places] | 32  # which makes braces of brackets
    depths = np.cumsum((signs == ord("{")).astype(np.int32) - (signs == ord("}")))
    first = data.lstrip()[:1]
    if first in (b"[", b","):
        return int(places[(signs == ord(",")) & (depths == (first == b"["))].max(initial=0))
    return int(places[(signs == ord("}")) & (depths == 0)].max(initial=-1)) + 1


def _types(values: Iterable[object]) -> set[type]:
    return set(map(type, values)) - {type(None)}


def _unwrapped(value: object, name: str, counts: Counts) -> list[Any]:
    """The records of a file that is one object: {"data": [...]}, columns, records by id, or a single record."""
    if not isinstance(value, dict) or not value:
        return [value] if value else []
    if any(isinstance(value[key], str) for key in usual_columns(value, TEXT)):
        return [value]
    if isinstance(value.get("columns"), list) and _is_grid(value.get("data")):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    lists = {key: items for key, items in flat(value).items() if isinstance(items, list)}
    tables = [key for key, items in lists.items() if _types(items) == {dict}]
    with_text = [key for key in tables if usual_columns(set().union(*filter(None, lists[key])), TEXT)]
    if len(tables) > 1 and len(with_text) == 1:  # such as the messages of a chat, beside its participants
        counts.update(
            {(f"records under {key!r} skipped", name): len(lists[key]) for key in tables if key not in with_text}
        )
        tables = with_text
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
