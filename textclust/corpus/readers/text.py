"""Text that no other format claims: rows of cells, one document a line, or one document."""

import re
from collections.abc import Iterator

from textclust.corpus.decoding import decode
from textclust.corpus.header import Expectation
from textclust.corpus.names import TEXT, usual_columns
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.readers.delimited import Layout, find_layout, open_delimited
from textclust.corpus.readers.fragments import fragment_kind
from textclust.corpus.readers.lines import open_lines
from textclust.corpus.readers.markup import html_text
from textclust.corpus.streams import Blob
from textclust.corpus.table import Table
from textclust.corpus.text_file import open_text, settle_encoding
from textclust.errors import InputError

_QUOTED_TSV_CELL = re.compile(r'(?:^|\t)"(?:[^"]++|"")*+"(?:\t|\r?$)', re.MULTILINE)


def read_document(file: RecordFile) -> Iterator[Record]:
    repairs = file.counts if file.options.encoding_errors == "replace" else None
    text = "".join(decode([file.read()], settle_encoding(file.blob, file.options), file.name, repairs=repairs))
    yield {"text": text.removeprefix("\ufeff").replace("\r\n", "\n")}


def read_page(file: RecordFile) -> Iterator[Record]:
    yield {"text": html_text(next(read_document(file))["text"])}


def open_rows_or_lines(blob: Blob, expected: Expectation) -> list[Table]:
    file, head = open_text(blob, expected.options)
    named = expected.options.input_format
    if named == "lines":
        return [open_lines(file, head)]
    layout = find_layout(head, expected, file.name)
    is_table = bool(named or expected.options.header_row) or _is_table(layout, head, blob.suffix, expected)
    is_sure = named or expected.content != "documents" or (is_table and (layout.regularity or layout.header.n_known))
    if not is_sure and (kind := fragment_kind(head)):
        raise InputError(
            f"{blob.name}: its lines look like pieces of {kind}, not like one document each. Save it with one "
            "document a row, or cluster its paragraphs with --input-format document --unit paragraph. "
            "If each line is a document, add --input-format lines."
        )
    return [open_delimited(file, layout) if is_table else open_lines(file, head)]


def _is_table(layout: Layout, head: str, suffix: str, expected: Expectation) -> bool:
    """Whether the lines are rows of cells. Prose holds commas too, so a file that is not called CSV needs evidence."""
    header, width = layout.header, len(layout.header.sample)
    if layout.separator == "\t" and width == 2 and not header.exists and suffix != ".csv":
        # In label<TAB>text lines, quotes and further tabs belong to the text, unless a spreadsheet wrote them.
        return layout.regularity == 1 and bool(_QUOTED_TSV_CELL.search(head))
    if suffix in (".csv", ".tsv", ".tab") or expected.content != "documents":
        return True
    if width == 1:
        is_named = suffix != ".txt" or bool(expected.fields or usual_columns(header.sample, TEXT))
        return header.n_known > 0 and header.n_titles == 0 and is_named
    if layout.separator == "\t" and layout.regularity == 1:
        return True
    return header.n_known > 0 and layout.regularity > (0.9 if header.n_known == 1 else 0.3)
