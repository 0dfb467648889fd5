"""CSV and TSV.

Polars parses blocks whose quotes follow RFC 4180. Files as typed also hold quotes that quote nothing (5" disk, or
"Yes," she said), on which polars and the csv module merge or refuse rows. Those blocks take a slower, exact path.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from textclust.arrays import Ints
from textclust.corpus.frames import without_blank_rows
from textclust.corpus.header import Expectation, Header, find_header
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.corpus.text_file import Span, TextFile, whole_lines
from textclust.errors import InputError

ONE_COLUMN = "\x1f"  # a separator that text does not hold
_FORMS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ONE_COLUMN: "CSV with one column"}
_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_CLOSED_ON_ITS_LINE = re.compile(r'"(?:[^"\n]++|"")*+"')


@dataclass(frozen=True)
class Row:
    cells: list[str]
    line: int
    next_line: int
    has_open_quote: bool
    is_ambiguous: bool = False  # its quotes may hold one cell, or be text in several rows


@dataclass(frozen=True)
class Layout:
    """What a file's first lines look like under one separator."""

    separator: str
    header: Header
    first_line: int
    regularity: float  # the share of rows that have the usual number of cells, if that is over one


def find_layout(head: str, expected: Expectation, name: str) -> Layout:
    """The separator that shows the most expected names, or else gives the rows one width."""
    separators = sorted(_FORMS, key=lambda separator: separator != "\t")  # a tab is the least likely to be prose
    layouts = [_layout(head, mark, expected, name) for mark in separators if mark in head or mark == ONE_COLUMN]

    def merit(layout: Layout) -> tuple[int, float]:
        is_table = len(layout.header.sample) > 1 and (layout.header.n_known or layout.regularity >= 0.8)
        return layout.header.n_known, layout.regularity if is_table else -1 - (layout.separator != ONE_COLUMN)

    return max(layouts, key=merit)


def _layout(head: str, separator: str, expected: Expectation, name: str) -> Layout:
    rows = list(islice(_rows(head, separator, 1), SAMPLE_ROWS))
    if separator == "\t" and rows:
        usual_width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
        rows = list(islice(_rows(head, separator, 1, usual_width), SAMPLE_ROWS))
    # The head may end inside a quoted cell.
    rows = rows[: next((at for at, row in enumerate(rows) if at and row.has_open_quote and separator != "\t"), None)]
    header = find_header([row.cells for row in rows], expected, name)
    widths = Counter(len(row.cells) for row in rows[header.n_titles :])
    width, count = widths.most_common(1)[0] if rows else (0, 0)
    first_line = rows[header.n_titles].next_line if header.exists else 1
    return Layout(separator, header, first_line, count / widths.total() if width > 1 else 0)


def open_delimited(file: TextFile, layout: Layout) -> Table:
    file, header, separator = replace(file, first_line=layout.first_line), layout.header, layout.separator
    # In GBK and Big5 the byte of "|" also occurs inside characters.
    spans = [Span()] if separator == "|" and file.encoding != "utf-8" else file.spans(partial(_whole_rows, separator))
    return Table(
        file.name,
        f"{_FORMS[separator]}, {file.encoding}{'' if header.exists else ', no header'}",
        header.sample,
        [partial(_read, file, span, separator, list(header.sample)) for span in spans],
        header.exists,
        header.notices,
    )


def _read(file: TextFile, span: Span, separator: str, names: list[str], columns: Sequence[str]) -> Iterator[Cells]:
    for line, block in file.blocks(span, partial(_whole_rows, separator)):
        frame = _parse_regular(block, separator, len(names))
        if frame is not None:
            yield {column: frame.to_series(names.index(column)).to_list() for column in columns}
            continue
        rows = [
            _checked_cells(row, len(names), separator, file.name)
            for row in _rows(file.decode_block(block, line), separator, line, len(names))
        ]
        places = {column: names.index(column) for column in columns}
        yield {column: [row[at] if at < len(row) else None for row in rows] for column, at in places.items()}


def _parse_regular(block: bytes, separator: str, width: int) -> pl.DataFrame | None:
    quotes = _regular_quotes(block, separator)
    if quotes is None or len(quotes) % 2:
        return None
    if separator == "\t" and len(quotes):
        tabs = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\t"))
        if (np.searchsorted(quotes, tabs) % 2).any():  # quotes around a tab may be mere text
            return None
    # A header of our own keeps polars from judging the width, or the compression, by the first row.
    header = separator.join(f"c{place}" for place in range(width)).encode() + b"\n"
    try:
        return without_blank_rows(pl.read_csv(header + block, separator=separator, infer_schema=False))
    except pl.exceptions.PolarsError:
        return None


def _regular_quotes(data: bytes, separator: str) -> Ints | None:
    """The positions of the quotes, provided that each opens a cell, closes one, or is doubled."""
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    opening, closing = quotes[::2], quotes[1::2]
    after = closing[closing < len(data) - 2] + 1
    borders = list(f'{separator}\n"'.encode())
    opens = np.isin(codes[opening - 1], borders) | (opening == 0)
    closes = np.isin(codes[after], borders) | ((codes[after] == ord("\r")) & (codes[after + 1] == ord("\n")))
    ends_well = not (closing == len(data) - 2).any() or data[-1] in (*borders, ord("\r"))
    return quotes if opens.all() and closes.all() and ends_well else None


def _whole_rows(separator: str, data: bytes) -> int:
    quotes = _regular_quotes(data, separator)
    if quotes is None:
        cell = rf'(?>{_quoted_cell(separator)}|(?! *+"{_INSIDE_QUOTES}\Z)[^{separator}\n]*+)'
        rows = re.compile(rf"(?:{cell}(?:[{separator}]{cell})*+\r?\n)*+".encode()).match(data, 0, whole_lines(data))
        return rows.end() if rows else 0
    line_ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    return int(line_ends[np.searchsorted(quotes, line_ends) % 2 == 0].max(initial=-1)) + 1


def _quoted_cell(separator: str) -> str:
    return rf' *+"{_INSIDE_QUOTES}" *+(?=[{separator}]|\r?\n)'


def _rows(text: str, separator: str, line: int, width: int = 0) -> Iterator[Row]:
    """The rows that are not blank. A cell is quoted only if its closing quote also ends it."""
    pattern = re.compile(rf"(?:({_quoted_cell(separator)})\r?|([^{separator}\n]*+))([{separator}\n])")
    cells: list[str] = []
    start, next_line, has_open_quote = 0, line + 1, False
    for match in pattern.finditer(text if text.endswith("\n") else text + "\n"):
        quoted, plain, end = match.groups()
        if quoted:
            cells.append(quoted.strip(" ")[1:-1].replace('""', '"'))
            next_line += quoted.count("\n")
        else:
            cells.append(plain.removesuffix("\r"))
            has_open_quote |= plain.startswith('"') and not _CLOSED_ON_ITS_LINE.match(text, match.start())
        if end == "\n":
            if any(map(str.strip, cells)):
                row = Row(cells, line, next_line, has_open_quote)
                hides_tabs = separator == "\t" and width > 1 and any("\t" in cell for cell in cells)
                yield from _unmerged(row, text[start : match.end()], width) if hides_tabs else [row]
            start = match.end()
            cells, line, next_line, has_open_quote = [], next_line, next_line + 1, False


def _unmerged(row: Row, source: str, width: int) -> list[Row]:
    """In unquoted TSV, the rows from a text that starts with a quote to one that ends in 24" look like one cell."""
    lines = [
        Row(text.removesuffix("\r").split("\t"), line, line + 1, False)
        for line, text in enumerate(source.split("\n"), row.line)
        if text.strip()
    ]
    widths = [len(line.cells) for line in lines]
    starts_alike = len({line.cells[0].isdecimal() for line in lines}) == 1
    are_whole, has_doubled_quote = set(widths) == {width} and starts_alike, '""' in source
    if are_whole and not has_doubled_quote:
        return lines
    are_mostly_whole = min(widths[0], widths[-1]) > 1 and 2 * widths.count(width) > len(lines)
    return [replace(row, is_ambiguous=are_whole or (are_mostly_whole and not has_doubled_quote))]


def _checked_cells(row: Row, width: int, separator: str, name: str) -> list[str]:
    if row.is_ambiguous:
        raise InputError(
            f"{name}, line {row.line}: cannot tell whether the quotes from here to line {row.next_line - 1} enclose "
            "one cell or belong to the texts. Remove the opening quote if it is text, or export as CSV or JSON Lines."
        )
    if row.has_open_quote and separator != "\t":  # TSV is often written with no quoting at all
        raise InputError(
            f"{name}, line {row.line}: a cell opens with a quote that does not close it. The file may be cut short; "
            'otherwise close the cell, and write each quote inside it twice ("").'
        )
    if any(map(str.strip, row.cells[width:])):
        raise InputError(
            f"{name}, line {row.line}: the row has {len(row.cells)} cells, but the table has {width} columns. "
            f"Put quotes around a cell that contains {separator!r}."
        )
    return row.cells
