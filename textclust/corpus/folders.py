"""Folders and archives. Each file is a document, labelled by its subfolder, unless the files are mostly tables."""

import html
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from textclust.corpus import limits
from textclust.corpus.decoding import codec_name, decode, detect_encoding
from textclust.corpus.streams import Blob, archive_members, content_suffix, reading, spool, temporary_folder, unpacked
from textclust.corpus.table import Cells, Piece, Table
from textclust.corpus.walk import HIDDEN, NOT_A_FILE, is_hidden, list_files, result_files, skip_notices

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".xlsm", ".xls", ".ods"}
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_NOT_TEXT = re.compile(
    r"\.(pdf|ps|rtf|docx?|pptx?|odt|epub|jpe?g|png|gif|bmp|tiff?|webp|svg|ico|mp[34]|wav|mov|avi|zip|tar|tgz|7z|rar"
    r"|exe|dll|so|pyc|bin|np[yz]|pkl|db|sqlite|css|js|woff2?|ttf|mtx)"
)
_ABOUT_THE_DATA = re.compile(r"(readme|license|licence|_success)(\.\w+)?", re.IGNORECASE)
_UNSEEN_HTML = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|sub|sup|mark)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"<[a-zA-Z/!?][^<>]*+>")


@dataclass(frozen=True)
class Contents:
    """What a folder or archive holds."""

    documents: Table | None
    tables: list[Blob]
    files: list[Path]
    notices: list[str]


@dataclass(frozen=True)
class _Document:
    place: str | int  # an absolute path, or a position in an archive
    id: str
    encoding: str
    size: int


def open_folder(folder: Blob, encoding: str | None, exclude: Sequence[Path], prefix: str) -> Contents:
    """`prefix` goes before each id, to tell several folders apart."""
    listing = list_files(folder.path, exclude)
    texts, tables, skipped = _sort_out(list(listing.files), listing.skipped, is_archive=False)
    files = ((str(listing.files[name]), name, partial(_open, listing.files[name])) for name in texts)
    documents = _survey(folder.name, files, encoding, skipped)
    table = _documents_table(folder, documents, prefix, _read_files, partitioned=True)
    blobs = [Blob(listing.files[name], f"{folder.name}/{name}") for name in tables]
    read = [path for name, path in listing.files.items() if name not in skipped]
    return Contents(table, blobs, read, skip_notices(folder.name, skipped))


def open_archive(archive: Blob, encoding: str | None, prefix: str, cleanup: ExitStack) -> Contents:
    """Read an archive like the folder that it was made from."""
    members = [(name, opener is not None) for name, opener in archive_members(archive)]
    skipped = {name: NOT_A_FILE for name, is_file in members if not is_file}
    skipped |= {name: HIDDEN for name, _ in members if any(map(is_hidden, name.split("/")))}
    skipped |= result_files(dict(members))
    texts, tables, skipped = _sort_out([name for name, _ in members if name not in skipped], skipped, is_archive=True)
    wanted = set(texts)
    found = enumerate(archive_members(archive)) if texts else ()
    files = ((place, name, opener) for place, (name, opener) in found if opener and name in wanted)
    documents = _survey(archive.name, files, encoding, skipped, archive.path.stat().st_size)
    top = os.path.commonprefix([document.id.split("/")[:-1] for document in documents])  # noqa: RUF071
    documents = [replace(document, id=document.id.split("/", len(top))[-1]) for document in documents]
    table = _documents_table(archive, documents, prefix, _read_members, partitioned=False)
    return Contents(table, _member_blobs(archive, tables, cleanup), [archive.path], skip_notices(archive.name, skipped))


def _member_blobs(archive: Blob, names: list[str], cleanup: ExitStack) -> list[Blob]:
    wanted = set(names)
    if len(names) <= limits.TABLES_READ_IN_PLACE and len(wanted) == len(names):
        return [Blob(archive.path, f"{archive.name}/{name}", name) for name in names]
    # Finding each of many members again and again would take quadratic time.
    folder, blobs = temporary_folder(cleanup), []
    for name, opener in archive_members(archive):
        if opener and name in wanted:
            with reading(archive.name), opener() as member:
                blobs.append(spool(member, f"{archive.name}/{name}", folder))
    return blobs


def open_page(blob: Blob, encoding: str | None) -> Contents:
    """One HTML or Markdown file as one document."""
    skipped: dict[str, str] = {}
    documents = _survey("", [(str(blob.path), blob.name, partial(_open, blob.path))], encoding, skipped)
    table = _documents_table(replace(blob, name=""), documents, "", _read_files, partitioned=False)
    return Contents(table and replace(table, name=blob.name), [], [blob.path], skip_notices(blob.name, skipped))


def _sort_out(
    names: list[str], skipped: dict[str, str], is_archive: bool
) -> tuple[list[str], list[str], dict[str, str]]:
    """The names to read as documents, those to read as tables, and the reasons for skipping the rest."""
    skipped = skipped | {name: "not text" for name in names if _NOT_TEXT.fullmatch(content_suffix(name))}
    tables = [name for name in names if content_suffix(name) in TABLE_SUFFIXES]
    texts = [name for name in names if name not in skipped and content_suffix(name) not in TABLE_SUFFIXES]
    data = [name for name in texts if not _ABOUT_THE_DATA.fullmatch(name.rpartition("/")[2])]
    if is_archive and not tables and list(map(content_suffix, data)) == [".txt"]:  # a file of lines, zipped
        texts, tables, data = [name for name in texts if name not in data], data, []
    if len(tables) > len(data):
        return [], tables, skipped | dict.fromkeys(texts, "text files beside tables")
    return texts, [], skipped | dict.fromkeys(tables, "tables among text files")


def _survey(
    folder: str,
    files: Iterable[tuple[str | int, str, Callable[[], IO[bytes]]]],
    encoding: str | None,
    skipped: dict[str, str],
    packed_size: int | None = None,
) -> list[_Document]:
    """Settle the encoding of each file. Those that are not text are added to `skipped`."""
    documents, total = [], 0
    chosen = encoding and codec_name(encoding)
    for place, name, opener in files:
        data = _content(opener, _shown(folder, name))
        total += len(data)
        limits.check_unpacked_size(total, packed_size or total, folder)
        if detected := detect_encoding([data]):
            documents.append(_Document(place, name, chosen or detected, len(data)))
        else:
            skipped[name] = "not text"
    return documents


def _shown(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _content(opener: Callable[[], IO[bytes]], name: str) -> bytes:
    parts: list[bytes] = []
    with reading(name), opener() as packed:
        stream = unpacked(packed)
        while part := stream.read(65_536):
            parts.append(part)
            limits.check_record_size(65_536 * (len(parts) - 1) + len(part), name)
    return b"".join(parts)


def _documents_table(
    folder: Blob,
    documents: list[_Document],
    prefix: str,
    read: Callable[[Blob, list[_Document]], Iterator[bytes]],
    partitioned: bool,
) -> Table | None:
    if not documents:
        return None
    groups = _groups(documents, limits.PARTITION_BYTES, limits.PARTITION_FILES) if partitioned else [documents]
    is_nested = bool(folder.name) and any("/" in document.id for document in documents)
    pieces: list[Piece] = [partial(_read, read, folder, group, prefix, is_nested) for group in groups]
    columns = ["id", "text", "label"] if is_nested or prefix else ["id", "text"]
    encodings = ", ".join(name for name, _ in Counter(document.encoding for document in documents).most_common())
    return Table(folder.name, f"one document per file, {encodings}", {column: [] for column in columns}, pieces)


def _groups(documents: list[_Document], most_bytes: int, most_files: int) -> Iterator[list[_Document]]:
    start = size = 0
    for stop, document in enumerate(documents, 1):
        size += document.size
        if size >= most_bytes or stop - start == most_files or stop == len(documents):
            yield documents[start:stop]
            start, size = stop, 0


def _read_files(folder: Blob, documents: list[_Document]) -> Iterator[bytes]:
    for document in documents:
        yield _content(partial(_open, Path(str(document.place))), _shown(folder.name, document.id))


def _read_members(archive: Blob, documents: list[_Document]) -> Iterator[bytes]:
    places = {document.place for document in documents}
    for place, (name, opener) in enumerate(archive_members(archive)):
        if opener and place in places:
            yield _content(opener, _shown(archive.name, name))


def _read(
    read: Callable[[Blob, list[_Document]], Iterator[bytes]],
    folder: Blob,
    documents: list[_Document],
    prefix: str,
    is_nested: bool,
    columns: Sequence[str],
) -> Iterator[Cells]:
    contents = read(folder, documents)
    for group in _groups(documents, limits.BATCH_BYTES, limits.BATCH_ROWS):
        paths = [document.id if is_nested else prefix + document.id for document in group]
        cells: Cells = {
            "id": [prefix + document.id for document in group],
            "label": [path.partition("/")[0] if "/" in path else None for path in paths],
        }
        if "text" in columns:
            cells["text"] = [_text(next(contents), document, folder.name) for document in group]
        yield cells


def _text(data: bytes, document: _Document, folder: str) -> str:
    name = _shown(folder, document.id)
    text = "".join(decode([data], document.encoding, name)).removeprefix("\ufeff").replace("\r\n", "\n")
    if content_suffix(document.id) not in HTML_SUFFIXES:
        return text
    with reading(name):
        return " ".join(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", _UNSEEN_HTML.sub(" ", text)))).split())
