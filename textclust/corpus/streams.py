"""Bytes from files, compressed files and members of archives."""

import bz2
import gzip
import lzma
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isal import igzip, isal_zlib

from textclust.corpus import limits
from textclust.corpus.decoding import detect_encoding
from textclust.errors import InputError

_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
# zipfile raises RuntimeError for a password or an unknown method, and ValueError for bad offsets and names.
_DAMAGE: tuple[Any, ...] = (
    *(EOFError, OSError, RuntimeError, ValueError),
    *(isal_zlib.IsalError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error),
)


@contextmanager
def reading(where: str | Callable[[], str]) -> Iterator[None]:
    """Turn a failure to read or unpack into a message."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        place = where if isinstance(where, str) else where()
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {place}: {error.strerror}. Check the path and its permissions.") from error
        raise damaged(place, error) from error


def damaged(where: str, error: BaseException | str) -> InputError:
    """The message for a file that its library cannot make sense of."""
    reason = str(error).partition("\n")[0][:200]
    return InputError(f"{where}: the file is cut short, damaged or locked ({reason}). Copy or export it again.")


def content_suffix(name: str) -> str:
    """The lower-case suffix that tells the format: ".csv" for "A.CSV.gz"."""
    name = name.lower().rpartition("/")[2]
    stem, dot, suffix = (name.rpartition(".")[0] if name.endswith(_COMPRESSED_SUFFIXES) else name).rpartition(".")
    return dot + suffix if stem else ""


def _decompressor(start: bytes) -> Callable[[IO[bytes]], Any] | None:
    if start.startswith(b"\x1f\x8b"):
        return igzip.open  # over four times as fast as gzip
    if start.startswith(b"BZh") and start[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return bz2.open
    return lzma.open if start.startswith(b"\xfd7zXZ\0") else None


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    """The stream, decompressed if its first bytes ask for that."""
    decompress = _decompressor(stream.peek(10))  # type: ignore[attr-defined]
    return decompress(stream) if decompress else stream


@dataclass(frozen=True)
class Blob:
    """A file, or one member of an archive, decompressed on reading."""

    path: Path  # absolute
    name: str  # as the user knows it
    member: str | None = None

    @property
    def suffix(self) -> str:
        return content_suffix(self.name)

    def is_plain(self) -> bool:
        """Whether the bytes on disk are the content, so that one can seek in them."""
        with reading(self.name), self.path.open("rb") as stream:
            return self.member is None and _decompressor(stream.read(10)) is None

    def start(self) -> bytes:
        """The first bytes: enough to tell a binary format."""
        return next(self.chunks(512), b"")

    def read(self) -> bytes:
        """All the bytes."""
        return b"".join(self.chunks(limits.BATCH_BYTES))

    def chunks(self, size: int, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        """The bytes from `start` to `stop`, `size` at a time."""
        with reading(self._last_sound_line), self._open() as packed:
            stream, packed_size = unpacked(packed), self.path.stat().st_size
            if start:
                stream.seek(start)
            while chunk := stream.read(size if stop is None else min(size, stop - start)):
                start += len(chunk)
                limits.check_unpacked_size(start, packed_size, self.name)
                yield chunk

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            if self.member is None:
                yield stack.enter_context(self.path.open("rb"))
                return
            for name, open_member in archive_members(Blob(self.path, self.name)):
                if name == self.member and open_member:
                    yield stack.enter_context(open_member())
                    return
            raise InputError(f"{self.name} is no longer in its archive. Run again once the file is complete.")

    def _last_sound_line(self) -> str:
        line = 0
        with suppress(*_DAMAGE), self._open() as packed:
            stream = unpacked(packed)
            if isinstance(stream, igzip.IGzipFile):  # which reads too far ahead to tell the line
                packed.seek(0)
                stream = gzip.open(packed)  # noqa: SIM115
            line = 1
            while chunk := stream.read1(4096):  # type: ignore[attr-defined]
                line += chunk.count(b"\n")
        return f"{self.name}, line {line}" if line else self.name


def temporary_folder(cleanup: ExitStack) -> Path:
    with reading("the temporary folder"):
        return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="textclust-")))


def spool(stream: IO[bytes], name: str, folder: Path) -> Blob:
    """A copy of the stream in a new file."""
    try:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
    except OSError as error:
        raise InputError(f"Cannot copy {name} to {folder}: {error}. Set TMPDIR to a folder with room.") from error
    return Blob(Path(copy.name), name)


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]


def archive_members(archive: Blob) -> Iterator[tuple[str, Callable[[], IO[bytes]] | None]]:
    """The name of each file in a zip or tar archive and its opener (None for a link)."""
    packed_size = archive.path.stat().st_size
    with reading(archive.name), archive.path.open("rb") as stream:
        if is_zip(stream.peek(4)):
            with zipfile.ZipFile(stream) as zipped:
                entries = [entry for entry in zipped.infolist() if not entry.filename.endswith(("/", "\\"))]
                limits.check_unpacked_size(sum(entry.file_size for entry in entries), packed_size, archive.name)
                for name, entry in sorted(zip(_zip_names(entries), entries, strict=True), key=lambda pair: pair[0]):
                    yield _member_name(name), partial(zipped.open, entry)
            return
        with tarfile.open(fileobj=stream) as tarred:
            total = 0
            for info in tarred:
                total += info.size
                limits.check_unpacked_size(total, packed_size, archive.name)
                if not info.isdir():
                    opener: Any = partial(tarred.extractfile, info) if info.isfile() else None
                    yield _member_name(info.name), opener
            # tarfile takes a missing or damaged header for the end; a whole archive ends in zeros.
            rest: Any = tarred.fileobj
            rest.seek(tarred.offset)
            if rest.read(512) != bytes(512):
                raise damaged(archive.name, "the archive has no end mark")
            rest.read(limits.BATCH_BYTES)  # reaches the compressor's checksum


def _zip_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS store names in the local encoding without saying which; zipfile shows those as cp437."""
    unmarked = {entry: entry.filename.encode("cp437") for entry in entries if not entry.flag_bits & 0x800}
    encoding = detect_encoding([b"\n".join(unmarked.values())]) or "cp437"
    return [
        unmarked[entry].decode(encoding, "backslashreplace") if entry in unmarked else entry.filename
        for entry in entries
    ]


def _member_name(name: str) -> str:
    return printable_path(PurePosixPath(name.replace("\\", "/")))


def printable_path(path: str | os.PathLike[str]) -> str:
    """A path as valid Unicode, also if its bytes are not UTF-8."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
