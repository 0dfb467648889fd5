"""Folders and archives. Each file is a document, labelled by its subfolder, unless the files are mostly tables."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from textclust.corpus import limits
from textclust.corpus.archives import archive_members, is_zip, open_member
from textclust.corpus.compression import is_compressed
from textclust.corpus.documents import Counts, ReadOptions
from textclust.corpus.formats import BY_SUFFIX, FORMATS, TEXT, identify, open_file
from textclust.corpus.header import Expectation
from textclust.corpus.readers.contract import Format, Record, RecordFile
from textclust.corpus.records import record_cells, record_lists
from textclust.corpus.streams import Blob, content_suffix, read_errors, spool, temporary_folder
from textclust.corpus.table import Cells, Hints, Piece, Table
from textclust.corpus.walk import HIDDEN, NOT_A_FILE, is_hidden, list_files, result_files, skip_notices
from textclust.errors import InputError

_NOT_TEXT = re.compile(
    r"\.(ps|rtf|doc|pptx?|odt|epub|msg|jpe?g|png|gif|bmp|tiff?|webp|svg|ico|mp[34]|wav|mov|avi|zip|tar|tgz|7z|rar"
    r"|exe|dll|so|pyc|bin|np[yz]|pkl|css|js|woff2?|ttf|mtx)"
)
_ABOUT_THE_DATA = re.compile(r"(readme|license|licence|_success)(\.\w+)?", re.IGNORECASE)
_BOOKKEEPING = {  # files that lie beside those of a format
    "arrow": re.compile(r"(.*/)?(dataset_info|dataset_dict|state)\.json"),
    "eml": re.compile(r"(.*/)?(dovecot[-.][^/]*|courier[^/]*|maildirfolder|maildirsize|subscriptions)"),
}
_MAILDIR = re.compile(r"(?<![^/])(cur|new|tmp)/")
_PARTITION = re.compile(r"(?<![^/])([^/=]+)=([^/]*)(?=/)")  # as Spark and Arrow name their folders
_SURVEYED_BYTES = 2_000_000  # of a member of an archive: two blocks of bz2
_DOCUMENT = FORMATS["document"]
_PLAIN = {"document", "html"}
_PROBED_FILES = 5  # of each format, to learn its fields


@dataclass(frozen=True)
class Contents:
    """What a file, folder or archive holds."""

    tables: list[Table]
    files: list[Path]
    notices: list[str]


@dataclass(frozen=True)
class _File:
    id: str
    blob: Blob
    format: Format
    size: int
    archive: Blob | None = None
    place: int = 0  # in the archive


def open_folder(folder: Blob, expected: Expectation, exclude: Sequence[Path], prefix: str) -> Contents:
    """`prefix` goes before each id, to tell several folders apart."""
    listing = list_files(folder.path, exclude)
    skipped = dict(listing.skipped)
    blobs = ((name, Blob(path, f"{folder.name}/{name}")) for name, path in listing.files.items())
    files = [file for name, blob in blobs for file in _identified(name, blob, blob.size, expected.options, skipped)]
    documents, others = _sort_out(files, skipped, is_archive=False)
    groups = _groups(documents, limits.PARTITION_BYTES, limits.PARTITION_FILES)
    tables = _documents_table(folder, list(groups), prefix, expected.options) + _tables(others, expected)
    return Contents(tables, [file.blob.path for file in documents + others], skip_notices(folder.name, skipped))


def open_archive(archive: Blob, expected: Expectation, prefix: str, cleanup: ExitStack) -> Contents:
    """Read an archive like the folder that it was made from."""
    files, skipped, names, total = [], {}, set(), 0
    for place, (name, opener) in enumerate(archive_members(archive)):
        names.add(name)
        if opener is None or any(map(is_hidden, name.split("/"))):
            skipped[name] = NOT_A_FILE if opener is None else HIDDEN
            continue
        with read_errors(archive.name):
            # Of a long member only the start is kept in memory; its reader decides on the encoding.
            data = opener().read(_SURVEYED_BYTES)
        blob = replace(archive, name=f"{archive.name}/{name}", member=partial(io.BytesIO, data), encoding=None)
        member = partial(open_member, archive, place)
        is_whole = len(data) < _SURVEYED_BYTES
        if is_whole and is_compressed(data):
            total += sum(map(len, blob.chunks(limits.BATCH_BYTES)))
            limits.check_unpacked_size(total, archive.size, archive.name)
        if not is_whole and (is_compressed(data) or is_zip(data)):
            blob = replace(blob, member=member)
        for file in _identified(name, blob, len(data), expected.options, skipped):
            blob = replace(file.blob, member=member, encoding=file.blob.encoding if is_whole else None)
            files.append(replace(file, blob=blob, archive=archive, place=place))
    skipped |= result_files(names)
    documents, others = _sort_out([file for file in files if file.id not in skipped], skipped, is_archive=True)
    top = os.path.commonprefix([file.id.split("/")[:-1] for file in documents])  # noqa: RUF071
    documents = [replace(file, id=file.id.split("/", len(top))[-1]) for file in documents]
    if len(others) > limits.TABLES_READ_IN_PLACE:  # finding each of many members again would take quadratic time
        folder = temporary_folder(cleanup)
        others = [replace(file, blob=spool(file.blob.open(), file.blob.name, folder)) for file in _in_turn(others)]
    tables = _documents_table(archive, [documents], prefix, expected.options) + _tables(others, expected)
    return Contents(tables, [archive.path], skip_notices(archive.name, skipped))


def open_document(blob: Blob, format: Format, options: ReadOptions) -> Contents:
    """A file that is one document."""
    return Contents(_documents_table(blob, [[_File(blob.name, blob, format, blob.size)]], "", options), [blob.path], [])


def _identified(name: str, blob: Blob, size: int, options: ReadOptions, skipped: dict[str, str]) -> Iterator[_File]:
    format, blob = (None, blob) if _NOT_TEXT.fullmatch(content_suffix(name)) else identify(blob, options)
    by_suffix = BY_SUFFIX.get(blob.suffix, _DOCUMENT)
    if format:
        is_document = format is TEXT and not options.input_format and by_suffix.is_document
        yield _File(name, blob, by_suffix if is_document else format, size)
    else:
        skipped[name] = "not text"


def _sort_out(files: list[_File], skipped: dict[str, str], is_archive: bool) -> tuple[list[_File], list[_File]]:
    """The files to read as documents and those to read as tables. The rest is added to `skipped`."""
    for name in _BOOKKEEPING.keys() & {file.format.name for file in files}:
        skipped |= {file.id: "bookkeeping" for file in files if _BOOKKEEPING[name].fullmatch(file.id)}
    tables = [file for file in files if not file.format.is_document and file.id not in skipped]
    documents = [file for file in files if file.format.is_document and file.id not in skipped]
    data = [file for file in documents if not _ABOUT_THE_DATA.fullmatch(file.id.rpartition("/")[2])]
    if is_archive and not tables and [(file.blob.suffix, file.format.name) for file in data] == [(".txt", "document")]:
        documents.remove(data[0])  # a file of lines, zipped
        tables, data = [replace(data[0], format=TEXT)], []
    # A document may happen to start like a table. Among documents, only a suffix or binary content makes it one.
    doubtful = {file.id for file in tables if file.blob.suffix not in BY_SUFFIX and not file.format.is_binary}
    if len(tables) + bool(doubtful) > len(data):
        skipped |= {file.id: "text files beside tables" for file in documents}
        return [], tables
    skipped |= {file.id: "tables among text files" for file in tables if file.id not in doubtful}
    files = [replace(file, format=_DOCUMENT) if file.id in doubtful else file for file in files]
    return [file for file in files if file.id not in skipped], []


def _tables(files: list[_File], expected: Expectation) -> list[Table]:
    tables = []
    for file in files:
        values = {unquote(key): unquote(value) for key, value in _PARTITION.findall(file.id)}
        constants = {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in values.items()}
        tables += [table.with_constants(constants) for table in open_file(file.blob, file.format, expected)]
    return tables


def _documents_table(folder: Blob, groups: list[list[_File]], prefix: str, options: ReadOptions) -> list[Table]:
    files = [file for group in groups for file in group]
    if not files:
        return []
    is_alone = files[0].blob is folder
    is_nested = not is_alone and any("/" in _filed_under(file.id, file) for file in files)
    fields = dict.fromkeys(["id", "text", "label"] if is_nested or prefix else ["id", "text"])
    formats = Counter(file.format.name for file in files)
    for name in sorted(formats.keys() - _PLAIN):  # mail has a date and an author
        for file in _in_turn([file for file in files if file.format.name == name][:_PROBED_FILES]):
            fields |= dict.fromkeys(_record(file, options, Counter(), is_alone))
    kinds = Counter(file.blob.encoding if file.format.name == "document" else file.format.name for file in files)
    form = ", ".join(["one document per file", *(kind for kind, _ in kinds.most_common() if kind)])
    pieces: list[Piece] = [partial(_read, group, prefix, is_nested, is_alone, options) for group in groups]
    hints = Hints(texts=("text",), id="id", label="label" if "label" in fields else "")
    return [Table(folder.name, form, {name: [] for name in fields}, pieces, hints=hints, is_files=True)]


def _filed_under(path: str, file: _File) -> str:
    """The path without a maildir's own folders, which are no labels."""
    return _MAILDIR.sub("", path) if file.format.name == "eml" else path


def _groups(files: list[_File], most_bytes: int, most_files: int) -> Iterator[list[_File]]:
    start = size = 0
    for stop, file in enumerate(files, 1):
        size += file.size
        if size >= most_bytes or stop - start == most_files or stop == len(files):
            yield files[start:stop]
            start, size = stop, 0


def _in_turn(files: list[_File]) -> Iterator[_File]:
    """The files, each readable until the next is taken. An archive is gone through only once."""
    if files[0].archive is None:
        yield from files
        return
    wanted = {file.place: file for file in files}
    for place, (_, opener) in enumerate(archive_members(files[0].archive)):
        if opener and (file := wanted.pop(place, None)):
            blob = Blob(file.blob.path, file.blob.name, opener, file.blob.encoding, file.blob.stamp)
            yield _File(file.id, blob, file.format, file.size)
        if not wanted:
            return


def _record(file: _File, options: ReadOptions, counts: Counts, is_alone: bool) -> Record:
    blob = file.blob
    if blob.member and file.format.name not in _PLAIN:  # its reader may open it twice
        blob = replace(blob, member=partial(io.BytesIO, blob.read_document()))
    reader = RecordFile(blob, options, counts)
    try:
        records = next(record_lists(reader, file.format))
    except InputError:
        if is_alone or not file.format.is_binary:
            raise
        blob.check_unchanged()
        reader.count("unreadable files kept without text")
        return {}
    record = records[0] if records else {}
    if len(reader.hints.texts) > 1:
        record["text"] = "\n".join(filter(None, map(record.get, reader.hints.texts)))
    return record


def _read(
    files: list[_File],
    prefix: str,
    is_nested: bool,
    is_alone: bool,
    options: ReadOptions,
    columns: Sequence[str],
    counts: Counts,
) -> Iterator[Cells]:
    needs_content = bool(set(columns) - {"id", "label"})
    opened: Iterable[_File] = _in_turn(files) if needs_content else iter(files)
    for group in _groups(files, limits.BATCH_BYTES, limits.BATCH_ROWS):
        records = []
        for _, file in zip(group, opened, strict=False):
            path = _filed_under(file.id if is_nested else prefix + file.id, file)
            label = path.partition("/")[0] if "/" in path and not is_alone else None
            record = _record(file, options, counts, is_alone) if needs_content else {}
            records.append(record | {"id": prefix + file.id, "label": label})
        yield record_cells(records, columns, columns, "", Counter())
