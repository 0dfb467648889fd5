"""Parquet files and workbooks, which their libraries deliver as data frames."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from textclust.corpus import limits
from textclust.corpus.cells import cell_text
from textclust.corpus.header import Expectation, Header, find_header
from textclust.corpus.names import listed, matching_columns
from textclust.corpus.streams import Blob, damaged, is_zip
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.errors import InputError

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,9})(\d{1,12})"[^<>]*+(?<!/)>')


def without_blank_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows of a frame of strings that have something in some cell."""
    return frame.filter(pl.any_horizontal(pl.all().str.contains(r"\S"))) if frame.width else frame


@contextmanager
def _parsing(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        raise damaged(name, error) from error


def open_parquet(blob: Blob) -> Table:
    with _parsing(blob.name):
        scan = _scan(blob)
        n_rows, first = scan.select(pl.len()).collect().item(), scan.head(SAMPLE_ROWS).collect()
        sample = {column.name: _strings(column) for column in first}
    row_bytes = max(first.estimated_size() / max(1, first.height), blob.path.stat().st_size / max(1, n_rows), 100)
    step = max(1, int(limits.PARTITION_BYTES / row_bytes) if blob.is_plain() else n_rows)
    pieces = [partial(_read_parquet, blob, start, step) for start in range(0, n_rows, step)]
    return Table(blob.name, "Parquet", sample, list(pieces))


def _scan(blob: Blob) -> pl.LazyFrame:
    scan = pl.scan_parquet(blob.path if blob.is_plain() else io.BytesIO(blob.read()), glob=False)
    while structs := [name for name, dtype in scan.collect_schema().items() if dtype == pl.Struct]:
        scan = scan.unnest(pl.selectors.by_name(structs), separator=".")
    return scan


def _read_parquet(blob: Blob, start: int, n_rows: int, columns: Sequence[str]) -> Iterator[Cells]:
    with _parsing(blob.name):
        frame = _scan(blob).slice(start, n_rows).select(pl.selectors.by_name(columns)).collect()
    # Repeated texts are stored once, in the file and in the frame, but not as Python strings.
    size = sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in frame if column.dtype == pl.String)
    limits.check_unpacked_size(size, blob.path.stat().st_size, blob.name)
    for rows in frame.iter_slices(min(limits.BATCH_ROWS, 1 + frame.height * limits.BATCH_BYTES // (size + 1))):
        with _parsing(blob.name):
            cells = {column.name: _strings(column) for column in rows}
        yield cells


def _strings(column: pl.Series) -> list[str | None]:
    if column.dtype.is_float():  # pandas turns whole numbers into floats when one is missing
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").to_list()
    if column.dtype == pl.Binary:
        return [value and value.decode(errors="backslashreplace") for value in column.to_list()]
    if column.dtype.is_nested() or column.dtype == pl.Duration:
        return [cell_text(value) for value in column.to_list()]
    return column.cast(pl.String).to_list()


def open_workbook(blob: Blob, expected: Expectation) -> Table:
    """The sheet that holds the data."""
    headers = {}
    with _parsing(blob.name):
        _check_workbook_size(blob)
        workbook = _workbook(blob)
        for sheet in workbook.sheet_names:
            if rows := _sheet(workbook, sheet).head(SAMPLE_ROWS).fill_null("").rows():
                headers[sheet] = find_header(rows, expected, blob.name)
    if not headers:
        return Table(blob.name, "workbook", {}, [])
    sheet = _data_sheet(headers, expected)
    header = headers.pop(sheet)
    hint = ". To read one, give --text-field a column that only it has" if expected.content == "documents" else ""
    others = [f"{blob.name}: other sheets were not read: {listed(map(repr, headers))}{hint}"] if headers else []
    return Table(
        blob.name,
        f"sheet {sheet!r}{'' if header.exists else ', no header'}",
        header.sample,
        [partial(_read_sheet, blob, sheet, header.first_data_row, list(header.sample))],
        header.exists,
        header.notices + others,
    )


def _data_sheet(headers: dict[str, Header], expected: Expectation) -> str:
    """By the columns that the user named, then by usual names and size; the first among equals."""
    heights = {sheet: max(map(len, header.sample.values())) for sheet, header in headers.items()}

    def merit(sheet: str) -> tuple[int, ...]:
        header = headers[sheet]
        n_named = sum(bool(matching_columns(field, list(header.sample))) for field in expected.fields)
        is_long = 5 * heights[sheet] > max(heights.values())  # one usual name may be a cover's heading
        return n_named, header.n_known > 1, is_long, header.n_known > 0, header.exists

    return max(headers, key=merit)


def _workbook(blob: Blob) -> "ExcelReader":
    import fastexcel

    return fastexcel.read_excel(blob.read())


def _check_workbook_size(blob: Blob) -> None:
    """The library lays a sheet out as a full grid, and aborts the process if a stray far cell makes that too large."""
    if not is_zip(blob.start()):
        return
    with zipfile.ZipFile(io.BytesIO(data := blob.read())) as parts:
        limits.check_unpacked_size(sum(part.file_size for part in parts.infolist()), len(data), blob.name)
        for part in parts.namelist():
            cells = _FILLED_CELL.findall(parts.read(part)) if "sheets/" in part else []
            letters = max({letters for letters, _ in cells}, key=lambda name: (len(name), name), default=b"")
            width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
            height = max((int(row) for _, row in cells), default=0)
            if width * height > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"{blob.name}: a sheet reaches to column {letters.decode()} and row {height}, over the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the sheet as CSV."
                )


def _sheet(workbook: "ExcelReader", sheet: str) -> pl.DataFrame:
    return without_blank_rows(workbook.load_sheet(sheet, header_row=None, dtypes="string").to_polars())


def _read_sheet(blob: Blob, sheet: str, start: int, names: list[str], columns: Sequence[str]) -> Iterator[Cells]:
    with _parsing(blob.name):
        frame = _sheet(_workbook(blob), sheet).slice(start)
    for rows in frame.iter_slices(limits.BATCH_ROWS):
        yield {column: rows.to_series(names.index(column)).to_list() for column in columns}
