"""The result as one Excel workbook."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from textclust.corpus.limits import BATCH_ROWS
from textclust.errors import InputError

TOPICS_SHEET, DOCUMENTS_SHEET = "Topics", "Documents"
MAX_ROWS = 1_048_575  # Excel's, less the header
MAX_COLUMNS = 16_384
_CELL_LENGTH = 32_767  # in UTF-16 units
_CUT_MARK = " … [cut: too long for a cell]"
_WIDEST = 70  # characters
_ROWS_FOR_WIDTHS = 200
NUMBERS = {r"^(cluster|runner_up|level_\d+)$": pl.Int32, "^(confidence|novelty)$": pl.Float64}


def check_rows(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise InputError(
            f"An Excel sheet holds at most {MAX_ROWS:,} rows under its header, and this one would have at least "
            f"{n_rows:,}. Use --format csv or parquet."
        )


def write_workbook(
    path: Path, documents: Iterable[pl.DataFrame], tables: Callable[[], Mapping[str, Mapping[str, list[Any]]]]
) -> None:
    """Stream the documents, then ask for the other sheets' tables. The one named "Topics" comes first."""
    import xlsxwriter

    with TemporaryDirectory(dir=path.parent) as scratch, ExitStack() as cleanup:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        # After an error, the sheets' files of rows would stay open.
        cleanup.callback(lambda: [sheet.row_data_fh.close() for sheet in book.worksheets()])
        topics = _Sheet(book, TOPICS_SHEET, wraps=True)
        rows = _Sheet(book, DOCUMENTS_SHEET, wraps=False)
        for frame in documents:
            rows.append(frame.to_dict(as_series=False))
        for name, table in tables().items():
            (topics if name == TOPICS_SHEET else _Sheet(book, name, wraps=True)).append(table)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:  # a full disk comes as one of these
            raise OSError(str(error)) from error


def read_documents(path: Path) -> Iterator[pl.DataFrame]:
    """The frames that `write_workbook` was given, with None for an empty text."""
    import fastexcel

    try:
        sheet = fastexcel.read_excel(path).load_sheet(DOCUMENTS_SHEET, dtypes="string").to_polars()
        sheet = sheet.with_columns(pl.col(names).cast(dtype) for names, dtype in NUMBERS.items())
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path} is damaged, or its sheet {DOCUMENTS_SHEET!r} was changed. Cluster again.") from error
    return sheet.iter_slices(BATCH_ROWS)


class _Sheet:
    """Rows go to disk as they come, so the first of them decide the layout."""

    def __init__(self, book: Any, name: str, wraps: bool) -> None:
        self._sheet, self._n_rows = book.add_worksheet(name), 0
        self._header = book.add_format({"bold": True, "bg_color": "#E8ECF1", "bottom": 1})
        self._plain = book.add_format({"valign": "top", "text_wrap": wraps})
        self._percent = book.add_format({"valign": "top", "num_format": "0.0%"})
        self._sheet.freeze_panes(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def append(self, table: Mapping[str, list[Any]]) -> None:
        check_rows(self._n_rows + max(map(len, table.values())))
        if not self._n_rows:
            self._start(table)
        for row in zip(*table.values(), strict=True):
            self._n_rows += 1
            for column, value in enumerate(row):
                if isinstance(value, str):
                    self._write_text(self._n_rows, column, value)
                elif value is not None:
                    self._sheet.write(self._n_rows, column, value)
        self._sheet.autofilter(0, 0, self._n_rows, len(table) - 1)

    def _start(self, table: Mapping[str, list[Any]]) -> None:
        if len(table) > MAX_COLUMNS:
            raise InputError(f"An Excel sheet holds at most {MAX_COLUMNS:,} columns. Use --format csv or parquet.")
        for column, (name, values) in enumerate(table.items()):
            style = self._percent if name in ("share", "share_before") else self._plain
            self._sheet.set_column(column, column, _width(name, values[:_ROWS_FOR_WIDTHS]), style)
            self._write_text(0, column, name, [self._header])

    def _write_text(self, row: int, column: int, text: str, styles: Sequence[Any] = ()) -> None:
        if 2 * len(text) > _CELL_LENGTH and len(units := text.encode("utf-16-le")) > 2 * _CELL_LENGTH:
            text = units[: 2 * (_CELL_LENGTH - len(_CUT_MARK))].decode("utf-16-le", "ignore") + _CUT_MARK
        if text.startswith("<r>") and text.endswith("</r>"):  # the library would take it for its own markup
            self._sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *styles)
        elif text:
            self._sheet.write_string(row, column, text, *styles)


def _width(name: str, values: list[Any]) -> int:
    """The header leaves room for the filter's button. A Chinese character takes two places, as it takes two bytes."""
    cells = [name + "___", *(str(value)[:_WIDEST] for value in values if value is not None)]
    return min(max(len(cell.encode("gbk", "replace")) for cell in cells) + 2, _WIDEST)
