"""Bytes from files, compressed files and members of archives."""

import io
import os
import platform
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np

from textclust.corpus import limits
from textclust.corpus.compression import COMPRESSED_SUFFIX, decompressed, is_compressed
from textclust.errors import InputError

START_BYTES = 4096  # enough to tell a format
_SUFFIX = re.compile(rf"(?<=[^/])(\.[^./]*)?(?:{COMPRESSED_SUFFIX})$|(?<=[^/])(\.[^./]*)$")


@contextmanager
def read_errors(where: str | Callable[[], str]) -> Iterator[None]:
    """Turn a failure to read, unpack or parse into a message."""
    try:
        yield
    except (InputError, GeneratorExit, KeyboardInterrupt, SystemExit, ImportError, MemoryError):
        raise
    except BaseException as error:  # each library has errors of its own, and a panic in Rust is no Exception
        place = where if isinstance(where, str) else where()
        if isinstance(error, OSError) and error.filename:
            raise _unreadable(place, error) from error
        raise damaged(place, error) from error


def _unreadable(where: str, error: OSError) -> InputError:
    return InputError(f"Cannot read {where}: {error.strerror}. Check the path and its permissions.")


def damaged(where: str, error: BaseException | str) -> InputError:
    """The message for a file that its library cannot make sense of."""
    reason = str(error).partition("\n")[0][:200]
    return InputError(f"{where}: the file is cut short, damaged or locked ({reason}). Copy or export it again.")


@lru_cache(16)  # each file of a folder is asked several times in a row
def content_suffix(name: str) -> str:
    """The lower-case suffix that tells the format: ".csv" for "A.CSV.gz"."""
    found = _SUFFIX.search(name.lower().rpartition("/")[2])
    return (found[1] or found[2] or "") if found else ""


@dataclass(frozen=True)
class Blob:
    """A file, or one member of an archive, as it was when it was first seen. It is decompressed on reading."""

    path: Path  # absolute
    name: str  # as the user knows it
    member: Callable[[], AbstractContextManager[IO[bytes]]] | None = None  # opens it within the archive at `path`
    encoding: str | None = None  # once it is known
    stamp: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        if not self.stamp:
            object.__setattr__(self, "stamp", self._stamp())

    def _stamp(self) -> tuple[Any, ...]:
        try:
            status = self.path.stat()
        except OSError as error:  # entering read_errors would take longer than the look itself
            raise _unreadable(self.name, error) from error
        return status.st_size, int(status.st_mtime), platform.node(), status.st_ino, status.st_ctime_ns, status.st_mtime

    @property
    def size(self) -> int:
        """The bytes on disk."""
        return int(self.stamp[0])

    @property
    def suffix(self) -> str:
        return content_suffix(self.name)

    def check_unchanged(self) -> None:
        """A run reads its input several times, and must not mix two versions. Hosts share only size and time."""
        now = self._stamp()
        if now[:2] != self.stamp[:2] or (now[2] == self.stamp[2] and now != self.stamp):
            raise InputError(f"{self.name} changed while it was being read. Run again once the file is complete.")

    def is_plain(self) -> bool:
        """Whether the bytes on disk are the content, so that one can seek in them."""
        with read_errors(self.name), self.path.open("rb") as stream:
            return self.member is None and not is_compressed(stream.read(10))

    def start(self) -> bytes:
        return next(self.chunks(START_BYTES), b"")

    def read(self) -> bytes:
        return b"".join(self.chunks(limits.BATCH_BYTES))

    def read_document(self) -> bytes:
        """All the bytes, within the limit for one record."""
        data = bytearray()
        for chunk in self.chunks(65_536):
            data += chunk
            limits.check_record_size(len(data), self.name)
        return bytes(data)

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_ChunkStream(self.chunks(262_144)), 65_536)

    def chunks(self, size: int, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        """The bytes, `size` at a time. `start` and `stop` are for a plain file."""
        line = 0  # counted only in compressed files, to say where the damage is
        with (
            read_errors(lambda: f"{self.name}, line {line + 1}" if line else self.name),
            self.member() if self.member else self.path.open("rb") as stream,
        ):
            if start:
                stream.seek(start)
            first = stream.read(10)
            if not (is_packed := not start and is_compressed(first)):
                first += stream.read(max(size - 10, 0))
            rest = iter(partial(stream.read, size), b"")
            for chunk in decompressed(stream, first, size) if is_packed else chain([first], rest):
                self.check_unchanged()
                if chunk := chunk[: None if stop is None else stop - start]:
                    start += len(chunk)
                    limits.check_unpacked_size(start, self.size, self.name)
                    yield chunk
                    line += count_lines(chunk) if is_packed else 0
                if start == stop:
                    return


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk, self._position = chunks, io.BytesIO(), 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        if not (size := self._chunk.readinto(buffer)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
            size = self._chunk.readinto(buffer)
        self._position += size
        return size


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # several times as fast as bytes.count


def temporary_folder(cleanup: ExitStack) -> Path:
    with read_errors("the temporary folder"):
        return Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="textclust-")))


def spool(stream: IO[bytes], name: str, folder: Path) -> Blob:
    """A copy of the stream in a new file."""
    try:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
    except OSError as error:
        raise InputError(f"Cannot copy {name} to {folder}: {error}. Set TMPDIR to a folder with room.") from error
    return Blob(Path(copy.name), name)


@contextmanager
def plain_path(blob: Blob) -> Iterator[Path]:
    """For a library that needs a plain file: the file itself, or else a temporary copy."""
    with ExitStack() as cleanup:
        try:
            yield blob.path if blob.is_plain() else spool(blob.open(), blob.name, temporary_folder(cleanup)).path
        finally:
            blob.check_unchanged()


def printable_path(path: str | os.PathLike[str]) -> str:
    """A path as valid Unicode, also if its bytes are not UTF-8."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
