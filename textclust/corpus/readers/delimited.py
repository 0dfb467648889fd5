"""CSV and TSV.

Polars parses them, and wants quotes as RFC 4180 has them. Files as typed also hold quotes that quote nothing (5" disk,
or "Yes," she said), so such cells are first put in proper quotes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from textclust.arrays import Ints
from textclust.corpus import limits
from textclust.corpus.documents import Counts
from textclust.corpus.header import Expectation, Header, find_header
from textclust.corpus.readers.frames import data_rows
from textclust.corpus.streams import read_errors
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.corpus.text_file import Span, TextFile, whole_lines
from textclust.errors import InputError

if TYPE_CHECKING:
    import polars as pl

ONE_COLUMN = "\x1f"  # a separator that text does not hold
# A tab comes first, as the least likely to be prose.
_FORMS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with bars", ONE_COLUMN: "CSV with one column"}
_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_CLOSED_ON_ITS_LINE = re.compile(rb'"(?:[^"\n]++|"")*+"')
_DRAWN = r"^[-+: ]*---[-+: ]*$|^\(\d+ rows?\)$"  # what Markdown and database shells put around the rows
_OPEN_QUOTE = (
    "a cell opens with a quote that does not close it. The file may be cut short; otherwise close the cell, and write "
    'each quote inside it twice ("").'
)
_ROWS_OR_CELL = (
    "cannot tell whether the quotes from here to line {} enclose one cell or belong to the texts. Remove the opening "
    "quote if it is text, or export as CSV or JSON Lines."
)


@dataclass(frozen=True)
class Layout:
    """What a file's first lines look like under one separator."""

    separator: str
    header: Header
    regularity: float  # the share of rows that have the usual number of cells, if that is over one


def find_layout(head: str, expected: Expectation, name: str) -> Layout:
    """The separator that shows the most expected names, or else gives the rows one width."""
    separators = ["\t"] if expected.options.input_format == "tsv" else [m for m in _FORMS if m in head + ONE_COLUMN]
    data = head.removesuffix("\n").encode(errors="replace") + b"\n"

    def merit(layout: Layout) -> tuple[int, float]:
        is_table = len(layout.header.sample) > 1 and (layout.header.n_known or layout.regularity >= 0.8)
        return layout.header.n_known, layout.regularity if is_table else -1 - (layout.separator != ONE_COLUMN)

    layouts = []
    for separator in sorted(separators, key=lambda mark: mark not in head.partition("\n")[0]):
        layouts.append(layout := _layout(data, separator, expected, name))
        if layout.regularity == 1 and (layout.header.n_known > 1 or separator == "\t"):
            break
    return max(layouts, key=merit)


def _layout(head: bytes, separator: str, expected: Expectation, name: str) -> Layout:
    head = head[: _whole_rows(separator, head) or None]  # it may end inside a quoted cell
    usual_width = Counter(line.count(b"\t") + 1 for line in head.split(b"\n") if line.strip()).most_common(1)
    head = _requoted(head, separator, usual_width[0][0] if usual_width else 0)
    lines, widths = _shape(head, separator)
    width = int(widths[: 2 * SAMPLE_ROWS].max())
    if width > limits.MAX_COLUMNS and len(widths) > 1 and widths.min() == 1:  # the commas of a long text
        return _layout(b"\n", ONE_COLUMN, expected, name)
    limits.check_column_count(width, name)
    filled = (
        (int(line) + 1, row) for line, row in zip(lines, _rows(head, separator), strict=False) if "".join(row).strip()
    )
    rows = {line: row[:width] for line, row in islice(filled, SAMPLE_ROWS)}
    header = find_header(rows, expected, name)
    width = len(header.sample)
    body = list(rows.values())[header.n_titles :]
    found = Counter(len(row) if "".join(row[width:]).strip() else min(len(row), width) for row in body)
    usual, count = found.most_common(1)[0] if body else (0, 0)
    first_line = int(lines[np.searchsorted(lines, header.last_row)]) + 1
    return Layout(separator, replace(header, last_row=first_line - 1), count / len(body) if usual > 1 else 0)


def _rows(head: bytes, separator: str) -> Iterator[list[str]]:
    """Without polars, which a file that turns out to be plain lines should neither load nor hang in after a fork."""
    row = []
    for cell, end in re.findall(rf'("{_INSIDE_QUOTES}"|[^{separator}\n]*+)\r?([{separator}\n])', head.decode()):
        row.append(cell[1:-1].replace('""', '"') if cell.startswith('"') else cell.removesuffix("\r"))
        if end == "\n":
            yield row
            row = []


def open_delimited(file: TextFile, layout: Layout) -> Table:
    header, separator = layout.header, layout.separator
    file = replace(file, first_line=header.last_row + 1)
    # In GBK and Big5 the byte of "|" also occurs inside characters.
    spans = [Span()] if separator == "|" and file.encoding != "utf-8" else file.spans(partial(_whole_rows, separator))
    return Table(
        file.name,
        f"{_FORMS[separator]}, {file.encoding}{'' if header.exists else ', no header'}",
        header.sample,
        [partial(_read, file, span, separator, list(header.sample)) for span in spans],
        has_header=header.exists,
        notices=header.notices,
    )


def _read(
    file: TextFile, span: Span, separator: str, names: list[str], columns: Sequence[str], counts: Counts
) -> Iterator[Cells]:
    import polars as pl

    for line, block in file.blocks(span, counts, partial(_whole_rows, separator)):
        block = _requoted(block, separator, len(names), file.name, line)
        try:
            frame = _parsed(block, separator, len(names), file.name, is_ragged=False)
        except InputError:
            file.decode_block(block, line)
            lines, widths = _shape(block, separator)
            limits.check_column_count(int(widths.max()), file.name)
            frame = _parsed(block, separator, max(int(widths.max()), len(names) + 1), file.name)
            beyond = frame[:, len(names) :].select(pl.any_horizontal(pl.all().str.contains(r"\S"))).to_series()
            for row in beyond.arg_true()[:1]:
                raise InputError(
                    f"{file.name}, line {line + lines[row]}: the row has {widths[row]} cells, but the table has "
                    f"{len(names)} columns. Put quotes around a cell that contains {separator!r}."
                ) from None
        frame = data_rows(frame[:, : len(names)], names, file.name, counts)
        if separator == "|":
            is_drawn = frame.select(pl.concat_str(pl.all(), ignore_nulls=True).str.contains(_DRAWN)).to_series()
            counts["rules and totals skipped", file.name] += int(is_drawn.sum())
            frame = frame.filter(~is_drawn)
        yield {column: frame.to_series(names.index(column)).to_list() for column in columns}


def _parsed(block: bytes, separator: str, width: int, name: str, is_ragged: bool = True) -> "pl.DataFrame":
    import polars as pl

    # A header of our own keeps polars from judging the width, or the compression, by the first row.
    header = separator.join(f"c{place}" for place in range(width)).encode() + b"\n"
    with read_errors(name):
        return pl.read_csv(header + block, separator=separator, infer_schema=False, truncate_ragged_lines=is_ragged)


def _places(data: bytes, sign: str) -> Ints:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord(sign))


def _unquoted(places: Ints, quotes: Ints) -> Ints:
    return np.compress(np.searchsorted(quotes, places) % 2 == 0, places)


def _shape(block: bytes, separator: str) -> tuple[Ints, Ints]:
    """The lines before each row and before the end, and the number of cells in each row."""
    quotes, line_ends = _places(block, '"'), _places(block, "\n")
    starts = np.append(0, _unquoted(line_ends, quotes) + 1)
    widths = np.diff(np.searchsorted(_unquoted(_places(block, separator), quotes), starts)) + 1
    return np.searchsorted(line_ends, starts), widths


def _regular_quotes(data: bytes, separator: str) -> Ints | None:
    """The positions of the quotes, provided that each opens a cell, closes one, or is doubled."""
    codes, quotes = np.frombuffer(data, np.uint8), _places(data, '"')
    opening, closing = quotes[::2], quotes[1::2]
    after = closing[closing < len(data) - 2] + 1
    borders = list(f'{separator}\n"'.encode())
    opens = np.isin(codes[opening - 1], borders) | (opening == 0)
    closes = np.isin(codes[after], borders) | ((codes[after] == ord("\r")) & (codes[after + 1] == ord("\n")))
    ends_well = not (closing == len(data) - 2).any() or data[-1] in (*borders, ord("\r"))
    return quotes if opens.all() and closes.all() and ends_well else None


def _quoted_cell(separator: str) -> str:
    """A cell is quoted only if its closing quote also ends it."""
    return rf' *+"{_INSIDE_QUOTES}" *+(?=[{separator}]|\r?\n)'


def _whole_rows(separator: str, data: bytes) -> int:
    if (quotes := _regular_quotes(data, separator)) is not None:
        return int(_unquoted(_places(data, "\n"), quotes).max(initial=-1)) + 1
    cell = rf'(?>{_quoted_cell(separator)}|(?! *+"{_INSIDE_QUOTES}\Z)[^{separator}\n]*+)'
    rows = re.compile(rf"(?:{cell}(?:[{separator}]{cell})*+\r?\n)*+".encode()).match(data, 0, whole_lines(data))
    return rows.end() if rows else 0


def _requoted(block: bytes, separator: str, width: int, name: str | None = None, line: int = 1) -> bytes:
    """The block with proper quotes. Doubtful ones are refused if the file's `name` is given."""
    quotes = _regular_quotes(block, separator)
    tabs = _places(block, "\t") if separator == "\t" else np.zeros(0, np.int64)
    if quotes is not None and len(quotes) % 2 == 0 and len(_unquoted(tabs, quotes)) == len(tabs):
        return block

    cell = rf"({_quoted_cell(separator)})|[^{separator}\n]*?(?=[{separator}]|\r?\n)"
    cells = re.compile(rf'(?<![^{separator}\n])(?=[^{separator}\n"]*+")(?:{cell})'.encode())  # those with a quote

    def mended(row: re.Match[bytes]) -> bytes:
        found = list(cells.finditer(row[0])) if b'"' in row[0] else []
        hides_tabs = separator == "\t" and width > 1 and any(b"\t" in cell[0] for cell in found)
        if are_rows := hides_tabs and _are_rows(row[0], width):
            return re.sub(rb"[^\t\n]+?(?=\t|\r?\n)", _in_quotes, row[0])
        opened = (
            c for c in found if not c[1] and c[0][:1] == b'"' and not _CLOSED_ON_ITS_LINE.match(row[0], c.start())
        )
        if name and (are_rows is None or (separator != "\t" and any(opened))):  # TSV often has no quoting at all
            first, last = (line + block.count(b"\n", 0, end) for end in (row.start(), row.end() - 1))
            raise InputError(f"{name}, line {first}: {_ROWS_OR_CELL.format(last) if are_rows is None else _OPEN_QUOTE}")
        return cells.sub(lambda cell: cell[0].strip(b" ") if cell[1] else _in_quotes(cell), row[0]) if found else row[0]

    any_cell = rf"(?>{_quoted_cell(separator)}|[^{separator}\n]*+)"
    return re.sub(rf"{any_cell}(?:[{separator}]{any_cell})*+\r?\n".encode(), mended, block)


def _in_quotes(cell: re.Match[bytes]) -> bytes:
    return b'"' + cell[0].replace(b'"', b'""') + b'"' if b'"' in cell[0] else cell[0]


def _are_rows(source: bytes, width: int) -> bool | None:
    """In unquoted TSV, the rows from a text that starts with a quote to one that ends in 24" look like one cell."""
    rows = [line.split(b"\t") for line in source.split(b"\n") if line.strip()]
    widths = list(map(len, rows))
    are_whole = set(widths) == {width} and len({row[0].isdigit() for row in rows}) == 1
    if b'""' in source:
        return None if are_whole else False
    are_mostly_whole = min(widths[0], widths[-1]) > 1 and 2 * widths.count(width) > len(rows)
    return are_whole or (None if are_mostly_whole else False)
