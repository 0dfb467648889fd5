"""The table of formats, and telling which of them a file is in."""

import re
import zipfile
from dataclasses import replace

from textclust.corpus.archives import is_zip
from textclust.corpus.decoding import codec_name, detect_encoding
from textclust.corpus.documents import ReadOptions
from textclust.corpus.header import Expectation
from textclust.corpus.readers.contract import Format
from textclust.corpus.readers.dump_formats import DUMP_FORMATS
from textclust.corpus.readers.frames import open_arrow, open_parquet
from textclust.corpus.readers.json_records import STARTS_AS_JSON, open_json
from textclust.corpus.readers.text import open_rows_or_lines, read_document, read_page
from textclust.corpus.readers.workbooks import (
    STARTS_AS_XML_WORKBOOK,
    open_html_tables,
    open_workbook,
    open_xml_workbook,
)
from textclust.corpus.records import open_records
from textclust.corpus.streams import START_BYTES, Blob, plain_path, read_errors
from textclust.corpus.table import Table

_TABULAR_FORMATS = (
    Format("parquet", (".parquet",), re.compile(rb"PAR1.*\0", re.DOTALL), is_binary=True, tables=open_parquet),
    Format(
        "arrow",
        (".arrow", ".feather"),
        re.compile(rb"ARROW1\0|\xff{4}..\0\0", re.DOTALL),
        is_binary=True,
        tables=open_arrow,
    ),
    Format(
        "workbook",
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        re.compile(rb"\xd0\xcf\x11\xe0|PK.{28}mimetypeapplication/vnd.oasis.opendocument.spreadsheet", re.DOTALL),
        is_binary=True,
        tables=open_workbook,
    ),
    Format("json", (".json",), opening=STARTS_AS_JSON.match, tables=open_json),
    Format("jsonl", (".jsonl", ".ndjson"), tables=open_json),
    Format("csv", (".csv",), tables=open_rows_or_lines),
    Format("tsv", (".tsv", ".tab"), tables=open_rows_or_lines),
    Format("lines", tables=open_rows_or_lines),
    Format("html-table", tables=open_html_tables),
    Format("html", (".html", ".htm", ".xhtml"), is_document=True, records=read_page),
    Format("document", is_document=True, records=read_document),
)
_XML_WORKBOOK = Format("xml-workbook", opening=STARTS_AS_XML_WORKBOOK.match, tables=open_xml_workbook)  # before any XML
FORMATS = {format.name: format for format in (_XML_WORKBOOK, *DUMP_FORMATS, *_TABULAR_FORMATS)}
FORMAT_NAMES = tuple(sorted(FORMATS))
BY_SUFFIX = {suffix: format for format in reversed(FORMATS.values()) for suffix in format.suffixes}
TEXT = FORMATS["lines"]  # whatever text no other format claims

_SIGNATURES = [(format, format.signature) for format in FORMATS.values() if format.signature]
_OPENINGS = [(format, format.opening) for format in FORMATS.values() if format.opening]
_ZIP_PARTS = {"xl/workbook.xml": ".xlsx", "word/document.xml": ".docx"}
_HTML = re.compile(r"<(html|table|!doctype html|meta|style)\b", re.IGNORECASE)


def identify(blob: Blob, options: ReadOptions) -> tuple[Format | None, Blob]:
    """The format (None for unknown bytes), and the blob with its encoding if that had to be found."""
    if options.input_format:
        return FORMATS[options.input_format], blob
    start, by_suffix = blob.start(), BY_SUFFIX.get(blob.suffix)
    for format, signature in _SIGNATURES:
        if signature.match(start):
            return format, blob
    if is_zip(start) and not (by_suffix and by_suffix.is_binary):
        with read_errors(blob.name), plain_path(blob) as path, zipfile.ZipFile(path) as zipped:
            return next(
                (BY_SUFFIX.get(_ZIP_PARTS[part]) for part in zipped.namelist() if part in _ZIP_PARTS), None
            ), blob
    if by_suffix and (is_zip(start) or (by_suffix.signature and not by_suffix.is_binary)):
        return by_suffix, blob
    if options.encoding and (b"\0" not in start or detect_encoding([start], blob.name)):
        encoding: str | None = codec_name(options.encoding)
    else:
        encoding = detect_encoding([start] if len(start) < START_BYTES else blob.chunks(262_144), blob.name)
    if encoding is None:
        return None if by_suffix is FORMATS["html"] else by_suffix, blob
    head, blob = start.decode(encoding, "ignore").lstrip("\ufeff"), replace(blob, encoding=encoding)
    is_html = by_suffix is FORMATS["workbook"] and head.lstrip().startswith("<") and _HTML.search(head)
    if is_html and not STARTS_AS_XML_WORKBOOK.match(head):
        return FORMATS["html-table"], blob
    if by_suffix is FORMATS["html"]:
        return by_suffix, blob
    by_opening = (format for format, opening in _OPENINGS if opening(head))
    return next(by_opening, by_suffix if by_suffix and not by_suffix.is_binary else TEXT), blob


def open_file(blob: Blob, format: Format, expected: Expectation) -> list[Table]:
    """The tables in a file that is not one document."""
    tables = format.tables(blob, expected) if format.tables else [open_records(blob, format, expected)]
    return [replace(table, size=blob.size) for table in tables]
