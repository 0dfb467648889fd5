"""Telling what a path holds, by its first bytes, its suffix and its first lines."""

import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from textclust.corpus.delimited import ONE_COLUMN, find_layout, open_delimited
from textclust.corpus.folders import HTML_SUFFIXES, Contents, open_archive, open_folder, open_page
from textclust.corpus.frames import open_parquet, open_workbook
from textclust.corpus.lines import open_lines
from textclust.corpus.names import name_key
from textclust.corpus.records import open_json, starts_as_json
from textclust.corpus.streams import Blob, is_tar, is_zip, printable_path, reading
from textclust.corpus.table import Table
from textclust.corpus.text_file import open_text
from textclust.errors import InputError

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_UNREAD_SUFFIXES = {".pdf", ".doc", ".docx", ".ppt", ".pptx", ".odt", ".rtf", ".epub", ".7z", ".rar", ".zst"}


@dataclass(frozen=True)
class Expectation:
    """What the caller knows about a table before it is opened."""

    encoding: str | None
    usual_names: frozenset[str]
    fields: Sequence[str] = ()  # the columns that the user named
    short_cells: bool = False  # ids and labels, in which a comma is never prose

    @property
    def known(self) -> frozenset[str]:
        # A number is a position: it says nothing about which row is the header.
        return self.usual_names | {name_key(field) for field in self.fields if not field.isdigit()}


@contextmanager
def located(path: str | os.PathLike[str]) -> Iterator[Blob]:
    """A path as something that can be read twice: standard input ("-") and pipes go to a temporary file."""
    is_stdin = os.fspath(path) == "-"
    name = "standard input" if is_stdin else printable_path(Path(path))
    with ExitStack() as stack:
        with reading(name):
            place = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path raises for an unknown "~name")
            if is_stdin and (sys.stdin is None or sys.stdin.isatty()):
                raise InputError("Nothing is piped to standard input. Pipe the documents in, or name a file.")
            if not is_stdin and not (os.fspath(path) and place.exists()):
                raise InputError(f"{printable_path(path) or repr('')} does not exist. Check the path.")
            if is_stdin or not (place.is_file() or place.is_dir()):
                stream = sys.stdin.buffer if is_stdin else stack.enter_context(place.open("rb"))
                place = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="textclust-"))) / "input"
                with place.open("wb") as spool:
                    shutil.copyfileobj(stream, spool)
            elif place.is_relative_to("/dev"):  # /dev/stdin is another file in another process
                place = place.resolve()
        yield Blob(place, name)


def open_tables(
    blob: Blob, expected: Expectation, exclude: Sequence[Path] = (), is_one_of_many: bool = False
) -> tuple[list[Table], Contents]:
    """The tables in a file, folder or archive."""
    prefix = printable_path(blob.path.resolve().name) + "/" if is_one_of_many else ""
    if blob.path.is_dir():
        contents = open_folder(blob, expected.encoding, exclude, prefix)
    elif blob.suffix in _UNREAD_SUFFIXES:
        raise InputError(f"{blob.name}: {blob.suffix} files are not read. Unpack it, or save it as text, HTML or CSV.")
    elif is_tar(start := blob.start()) or (is_zip(start) and not _is_workbook(blob)):
        contents = open_archive(blob, expected.encoding, prefix)
    elif blob.suffix in HTML_SUFFIXES or (is_one_of_many and blob.suffix in (".md", ".markdown")):
        contents = open_page(blob, expected.encoding)
    else:
        contents = Contents(None, [blob], [blob.path], [])
    tables = [open_table(table, expected) for table in contents.tables]
    return [contents.documents] if contents.documents else tables, contents


def _is_workbook(blob: Blob) -> bool:
    if blob.suffix in (".xlsx", ".xlsm", ".xlsb", ".ods"):
        return True
    with reading(blob.name), zipfile.ZipFile(blob.path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def open_table(blob: Blob, expected: Expectation) -> Table:
    """One file as a table. Content outranks the suffix, since exports are often misnamed."""
    start = blob.start()
    if start.startswith(b"PAR1") and (blob.suffix == ".parquet" or b"\0" in start):
        return open_parquet(blob)
    if is_zip(start) or start.startswith(_OLD_OFFICE):
        return open_workbook(blob, expected.known)
    file, head = open_text(blob, expected.encoding)
    if blob.suffix in (".json", ".jsonl", ".ndjson") or starts_as_json(head):
        return open_json(file, head, expected.fields)
    layout = find_layout(head, expected.known, file)
    width = len(layout.header.sample)
    if blob.suffix in (".csv", ".tsv", ".tab") or expected.short_cells:
        is_table = layout.header.exists or layout.separator != "\t" or width > 2 or not blob.suffix.startswith(".t")
    else:
        is_tabbed = layout.separator == "\t" and layout.regularity == 1 and (width > 2 or layout.header.exists)
        is_named = layout.header.n_known > 0 and (layout.separator != ONE_COLUMN or layout.header.n_titles == 0)
        is_table = is_tabbed or (is_named and (layout.header.n_known > 1 or layout.regularity > 0.9 or width == 1))
    return open_delimited(file, layout) if is_table else open_lines(file, head)
