"""Workbooks (xlsx, xls, ods), and the HTML tables and XML workbooks that web applications export as .xls."""

import io
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from textclust.corpus import limits
from textclust.corpus.archives import is_zip
from textclust.corpus.documents import Counts, ReadOptions
from textclust.corpus.header import Expectation, find_header
from textclust.corpus.names import TEXT, listed, matching_columns, name_key, usual_columns
from textclust.corpus.readers.contract import RecordFile
from textclust.corpus.readers.frames import data_rows, first_rows
from textclust.corpus.readers.xml_stream import first_elements
from textclust.corpus.streams import Blob, read_errors
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.corpus.text_file import Span, open_text
from textclust.errors import InputError

if TYPE_CHECKING:
    import polars as pl

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,9})(\d{1,12})"[^<>]*+(?<!/)>')
_ERROR_VALUE = re.compile(rb'( t="e"[^<>/]*>(?:<(?:\w+:)?f\b[^<]*(?:</[\w:]+>)?)?<(?:\w+:)?v>)#[^<]*')
_SPANS = ("colspan", "rowspan")
_SPREADSHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
STARTS_AS_XML_WORKBOOK = re.compile(rf"\s*(<[?!][^<>]*>\s*)*<(\w+:)?Workbook\s[^<>]*{_SPREADSHEET[1:-1]}")


@dataclass(frozen=True)
class _Book:
    sheets: list[str]
    load: Callable[[str], tuple["pl.DataFrame", bool]]  # a sheet's cells from its row 1, and whether it is hidden


def open_workbook(blob: Blob, expected: Expectation) -> list[Table]:
    with read_errors(blob.name):
        return _open(blob, partial(_workbook, blob, has_errors=_inspect(blob)), expected)


def open_html_tables(blob: Blob, expected: Expectation) -> list[Table]:
    return _open(blob, partial(_html_book, blob, expected.options), expected)


def open_xml_workbook(blob: Blob, expected: Expectation) -> list[Table]:
    with read_errors(blob.name):
        return _open(blob, partial(_xml_book, blob, expected.options), expected)


def _open(blob: Blob, open_book: Callable[[Counts], _Book], expected: Expectation) -> list[Table]:
    """The sheet that the user named, or else the one with the most text and all that have its columns."""
    import polars as pl

    book, chosen = open_book(Counter()), expected.options.sheet
    named = matching_columns(chosen, book.sheets)[:1] if chosen else book.sheets
    if chosen and not named:
        raise InputError(f"{blob.name} has no sheet {chosen!r}. Give --sheet one of: {listed(book.sheets, 30)}.")
    tables, merits, hidden = {}, {}, []
    for sheet in named:
        grid, is_hidden = book.load(sheet)
        hidden += [sheet] * is_hidden
        rows = {place + 1: row for place, row in first_rows(grid).items()}
        if not rows or (len(named) > 1 and (expected.options.header_row or 0) not in (0, *rows)):
            continue
        header = find_header(rows, expected, blob.name)
        names, data = list(header.sample), data_rows(grid[header.last_row :], (), blob.name, Counter())
        spread = data.gather_every(data.height // (2 * SAMPLE_ROWS) or 1).fill_null("")
        tables[sheet] = Table(
            blob.name,
            f"sheet {sheet!r}{'' if header.exists else ', no header'}",
            {name: column.to_list() for name, column in zip(names, spread, strict=False)},
            [partial(_read, blob, open_book, sheet, header.last_row, names)],
            has_header=header.exists,
            notices=header.notices,
            is_spread=True,
        )
        letters = spread.select(pl.all().str.count_matches(r"\p{L}").sum()).row(0)
        size = max(letters) * data.height / max(1, spread.height) * (5 if usual_columns(names, TEXT) else 1)
        n_named = sum(bool(matching_columns(field, names)) for field in expected.fields)
        merits[sheet] = (not is_hidden, n_named, header.n_known * (expected.content != "documents")), size
    if not tables:
        return []
    rank, most = max(merits.values())
    # Among sheets of much the same size the first is meant.
    best = next(sheet for sheet, merit in merits.items() if merit >= (rank, most / 2))
    columns = {sheet: set(map(name_key, table.sample)) for sheet, table in tables.items() if table.has_header}
    read = [s for s in tables if s == best or (s not in hidden and columns.get(s, 0) == columns.get(best))]
    if others := [repr(sheet) + " (hidden)" * (sheet in hidden) for sheet in tables if sheet not in read]:
        notice = f"{blob.name}: other sheets were not read: {listed(others)}. --sheet picks one"
        tables[best] = replace(tables[best], notices=[*tables[best].notices, notice])
    return [tables[sheet].with_constants({"sheet": sheet} if len(read) > 1 else {}) for sheet in read]


def _read(
    blob: Blob,
    open_book: Callable[[Counts], _Book],
    sheet: str,
    start: int,
    names: list[str],
    columns: Sequence[str],
    counts: Counts,
) -> Iterator[Cells]:
    with read_errors(blob.name):
        frame = data_rows(open_book(counts).load(sheet)[0][start:], names, blob.name, counts)
    for rows in frame.iter_slices(limits.BATCH_ROWS):
        yield {column: rows.to_series(names.index(column)).to_list() for column in columns}


def _workbook(blob: Blob, _: Counts, has_errors: bool) -> _Book:
    import fastexcel

    data = blob.read()
    if has_errors:  # the library refuses a sheet for a newer error value, such as #SPILL!
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(mended := io.BytesIO(), "w") as new:
            for part in old.namelist():
                new.writestr(part, _ERROR_VALUE.sub(rb"\1#N/A", old.read(part)))
        data = mended.getvalue()
    book = fastexcel.read_excel(data)

    def load(name: str) -> tuple["pl.DataFrame", bool]:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        return sheet.to_polars(), sheet.visible != "visible"

    return _Book(book.sheet_names, load)


def _inspect(blob: Blob) -> bool:
    """Whether a cell holds an error. Also refuses a stray far cell: the library would abort on laying out its grid."""
    if not is_zip(blob.start()):
        return False
    has_errors = False
    with zipfile.ZipFile(io.BytesIO(blob.read())) as parts:
        limits.check_unpacked_size(sum(part.file_size for part in parts.infolist()), blob.size, blob.name)
        for markup in (parts.read(part) for part in parts.namelist() if "sheets/" in part):
            has_errors |= b' t="e"' in markup
            cells = _FILLED_CELL.findall(markup)
            letters = max({letters for letters, _ in cells}, key=lambda name: (len(name), name), default=b"")
            width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
            height = max((int(row) for _, row in cells), default=0)
            limits.check_sheet_size(width * height, f"column {letters.decode()} and row {height}", blob.name)
    return has_errors


def _html_book(blob: Blob, options: ReadOptions, counts: Counts) -> _Book:
    """Each table is a sheet, named by its number."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser("".join(open_text(blob, options)[0].strings(limits.BATCH_BYTES, Span(), counts)))
    for line_break in page.css("br, p, div, li"):
        line_break.insert_before(" ")
    tables = {str(number): table for number, table in enumerate(page.css("table:not(:has(table))"), 1)}

    def load(name: str) -> tuple["pl.DataFrame", bool]:
        rows: list[list[str]] = []
        merged: dict[int, int] = {}  # for a column, the row up to which a cell from above fills it
        for number, markup in enumerate(tables[name].css("tr")):
            row: list[str] = []
            rows.append(row)
            for cell in markup.css("td, th"):
                while merged.get(len(row), 0) > number:
                    row.append("")
                across, down = (int(re.sub(r"\D", "", cell.attributes.get(a) or "")[:3] or 1) for a in _SPANS)
                merged |= dict.fromkeys(range(len(row), len(row) + across), number + down)
                row += [" ".join(cell.text().split()), *[""] * (across - 1)]
                limits.check_column_count(len(row), blob.name)
        return _grid(rows, blob.name), False

    return _Book(list(tables), load)


def _xml_book(blob: Blob, options: ReadOptions, _: Counts) -> _Book:
    """Excel's "XML Spreadsheet 2003". Blank cells are left out, and the next then states its column."""
    root = first_elements(RecordFile(blob, options), sys.maxsize)[0]
    sheets = {sheet.get(_SPREADSHEET + "Name", "1"): sheet for sheet in root.iter("{*}Worksheet")}

    def load(name: str) -> tuple["pl.DataFrame", bool]:
        rows: list[list[str]] = []
        for markup in sheets[name].iter("{*}Row"):
            row: list[str] = []
            rows.append(row)
            place = 0
            for cell in markup.iterfind("{*}Cell"):
                place = int(cell.get(_SPREADSHEET + "Index", place + 1))
                limits.check_column_count(place, blob.name)
                row += [""] * (place - 1 - len(row))
                row.append("".join(text for data in cell.iterfind("{*}Data") for text in data.itertext()))
                place += int(cell.get(_SPREADSHEET + "MergeAcross", 0))
            limits.check_sheet_size(len(row) * len(rows), f"column {len(row)} and row {len(rows)}", blob.name)
        return _grid(rows, blob.name), "Hidden" in sheets[name].findtext("{*}WorksheetOptions/{*}Visible", "")

    return _Book(list(sheets), load)


def _grid(rows: list[list[str]], file: str) -> "pl.DataFrame":
    import polars as pl

    width = max(map(len, rows), default=0)
    limits.check_sheet_size(width * len(rows), f"column {width} and row {len(rows)}", file)
    return pl.DataFrame([row + [""] * (width - len(row)) for row in rows], orient="row")
