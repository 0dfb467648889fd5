"""The members of zip and tar archives."""

import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from textclust.corpus import limits
from textclust.corpus.decoding import detect_encoding
from textclust.corpus.streams import Blob, damaged, plain_path, printable_path, read_errors
from textclust.errors import InputError

_UNICODE_NAME = re.compile(rb"up(..)\x01.{4}(.*)", re.DOTALL)  # the extra field that WinRAR and Info-ZIP add


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]


def archive_members(archive: Blob) -> Iterator[tuple[str, Callable[[], IO[bytes]] | None]]:
    """The name of each file and its opener (None for a link), which works once and only until the next is taken."""
    with read_errors(archive.name):
        for name, opener in _zip_members(archive) if is_zip(archive.start()) else _tar_members(archive):
            yield printable_path(PurePosixPath(name.replace("\\", "/"))), opener


@contextmanager
def open_member(archive: Blob, place: int) -> Iterator[IO[bytes]]:
    for number, (_, opener) in enumerate(archive_members(archive)):
        if opener and number == place:
            yield opener()
            return


def _tar_members(archive: Blob) -> Iterator[tuple[str, Any]]:
    with archive.open() as stream, tarfile.open(fileobj=stream, mode="r|") as tarred:
        for info in tarred:
            if not info.isdir():
                yield info.name, partial(tarred.extractfile, info) if info.isfile() else None
        # tarfile takes a missing or damaged header for the end; a whole archive ends in zeros.
        rest: Any = tarred.fileobj
        if rest.tell() - tarred.offset < 512 or rest.read(limits.BATCH_BYTES).strip(b"\0"):
            raise damaged(archive.name, "the archive has no end mark")


def _zip_members(archive: Blob) -> Iterator[tuple[str, Any]]:
    with plain_path(archive) as path, zipfile.ZipFile(path) as zipped:
        entries = [entry for entry in zipped.infolist() if not entry.filename.endswith(("/", "\\"))]
        limits.check_unpacked_size(sum(entry.file_size for entry in entries), archive.size, archive.name)
        for name, entry in sorted(zip(_zip_names(entries), entries, strict=True), key=lambda pair: pair[0]):
            yield name, partial(zipped.open, entry)


def _zip_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS store names in the local encoding without saying which; zipfile shows those as cp437."""
    unmarked = {entry: entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & 0x800}
    # A folder's name counts once, or its repeats would look like no language at all.
    parts = dict.fromkeys(part for name in unmarked.values() for part in name.split(b"/") if not part.isascii())
    encoding = "cp437"
    with suppress(InputError):
        encoding = detect_encoding([b"".join(parts)]) or encoding

    def name_of(entry: zipfile.ZipInfo) -> str:
        if found := _UNICODE_NAME.search(entry.extra):
            return found[2][: int.from_bytes(found[1], "little") - 5].decode(errors="backslashreplace")
        return unmarked[entry].decode(encoding, "backslashreplace")

    return [name_of(entry) if entry in unmarked else entry.filename for entry in entries]
