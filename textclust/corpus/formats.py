"""Telling what a path holds, by its first bytes, its suffix and its first lines."""

import io
import os
import re
import sys
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from textclust.corpus.delimited import Layout, find_layout, open_delimited
from textclust.corpus.folders import HTML_SUFFIXES, Contents, open_archive, open_folder, open_page
from textclust.corpus.frames import open_parquet, open_workbook
from textclust.corpus.header import Expectation
from textclust.corpus.lines import open_lines
from textclust.corpus.names import TEXT, usual_columns
from textclust.corpus.records import open_json, starts_as_json
from textclust.corpus.streams import Blob, is_tar, is_zip, printable_path, reading, spool, temporary_folder
from textclust.corpus.table import Table
from textclust.corpus.text_file import open_text
from textclust.errors import InputError

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_QUOTED_TSV_CELL = re.compile(r'(?:^|\t)"(?:[^"]++|"")*+"(?:\t|\r?$)', re.MULTILINE)
_UNREAD_SUFFIXES = {".pdf", ".doc", ".docx", ".ppt", ".pptx", ".odt", ".rtf", ".epub", ".7z", ".rar", ".zst"}


def locate(path: str | os.PathLike[str], cleanup: ExitStack) -> Blob:
    """A path as something that can be read twice: standard input ("-") and pipes go to a temporary file."""
    if os.fspath(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Pipe the documents in, or name a file.")
        return spool(sys.stdin.buffer, "standard input", temporary_folder(cleanup))
    name = printable_path(Path(path))
    with reading(name):
        place = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path raises for an unknown "~name")
        if not (os.fspath(path) and place.exists()):
            raise InputError(f"{printable_path(path) or repr('')} does not exist. Check the path.")
        if place.is_file() or place.is_dir():
            # /dev/stdin is another file in another process.
            return Blob(place.resolve() if place.is_relative_to("/dev") else place, name)
        with place.open("rb") as pipe:
            return spool(pipe, name, temporary_folder(cleanup))


def open_tables(
    blob: Blob, expected: Expectation, cleanup: ExitStack, exclude: Sequence[Path] = (), is_one_of_many: bool = False
) -> tuple[list[Table], Contents]:
    """The tables in a file, folder or archive."""
    prefix = printable_path(blob.path.resolve().name) + "/" if is_one_of_many else ""
    if blob.path.is_dir():
        contents = open_folder(blob, expected.encoding, exclude, prefix)
    elif blob.suffix in _UNREAD_SUFFIXES:
        raise InputError(f"{blob.name}: {blob.suffix} files are not read. Unpack it, or save it as text, HTML or CSV.")
    elif is_tar(start := blob.start()) or (is_zip(start) and not _is_workbook(blob)):
        contents = open_archive(blob, expected.encoding, prefix, cleanup)
    elif blob.suffix in HTML_SUFFIXES or (is_one_of_many and blob.suffix in (".md", ".markdown")):
        contents = open_page(blob, expected.encoding)
    else:
        contents = Contents(None, [blob], [blob.path], [])
    tables = [replace(open_table(file, expected), size=file.path.stat().st_size) for file in contents.tables]
    return [contents.documents] if contents.documents else tables, contents


def _is_workbook(blob: Blob) -> bool:
    if blob.suffix in (".xlsx", ".xlsm", ".xlsb", ".ods"):
        return True
    with reading(blob.name), zipfile.ZipFile(blob.path if blob.is_plain() else io.BytesIO(blob.read())) as archive:
        return "xl/workbook.xml" in archive.namelist()


def open_table(blob: Blob, expected: Expectation) -> Table:
    """One file as a table. Content outranks the suffix, since exports are often misnamed."""
    start = blob.start()
    if start.startswith(b"PAR1") and (blob.suffix == ".parquet" or b"\0" in start):
        return open_parquet(blob)
    if is_zip(start) or start.startswith(_OLD_OFFICE):
        return open_workbook(blob, expected)
    file, head = open_text(blob, expected.encoding)
    if head.lstrip().startswith("<" if blob.suffix == ".xml" else "<?xml"):
        raise InputError(f"{blob.name} is XML, which is not read. Export it as CSV or JSON Lines.")
    if blob.suffix in (".json", ".jsonl", ".ndjson") or starts_as_json(head):
        return open_json(file, head, expected.fields)
    layout = find_layout(head, expected, file.name)
    is_table = _is_table(layout, head, blob.suffix, expected)
    return open_delimited(file, layout) if is_table else open_lines(file, head)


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
