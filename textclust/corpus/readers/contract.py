"""A row of the table of formats, and what a reader of records is given."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeAlias

from textclust.corpus.documents import Counts, ReadOptions
from textclust.corpus.header import Expectation
from textclust.corpus.streams import Blob, plain_path
from textclust.corpus.table import Hints, Table
from textclust.corpus.text_file import Span, open_text

# Values may be of any type. Nested fields get dotted names, and a list of strings is joined.
Record: TypeAlias = dict[str, Any]


@dataclass
class RecordFile:
    """A file or a member of an archive, decompressed and held to the limits. It may be opened more than once."""

    blob: Blob
    options: ReadOptions = field(default_factory=ReadOptions)
    counts: Counts = field(default_factory=Counter)
    hints: Hints = field(default_factory=Hints)  # a reader may set these before it yields its first record

    @property
    def name(self) -> str:
        return self.blob.name

    def count(self, what: str, number: int = 1) -> None:
        """Note something that was skipped or repaired, such as "redirects skipped"."""
        self.counts[what, self.name] += number

    def open(self) -> IO[bytes]:
        """The bytes as a stream, which cannot seek."""
        return self.blob.open()

    def read(self) -> bytes:
        """All the bytes of a file that is one document."""
        return self.blob.read_document()

    def text(self) -> Iterator[str]:
        """The decoded text, in chunks that may end anywhere."""
        return open_text(self.blob, self.options)[0].strings(65_536, Span(), self.counts)

    def lines(self) -> Iterator[str]:
        """The decoded lines, without their ends."""
        file = open_text(self.blob, self.options)[0]
        for line, block in file.blocks(Span(), self.counts):
            yield from file.decode_block(block, line).replace("\r\n", "\n").removesuffix("\n").split("\n")

    def path(self) -> AbstractContextManager[Path]:
        """For a library that needs a plain file: the file itself, or else a temporary copy."""
        return plain_path(self.blob)


@dataclass(frozen=True)
class Format:
    """How a format is recognised and read. Content outranks the suffix, since exports are often misnamed."""

    name: str  # for --input-format
    suffixes: tuple[str, ...] = ()
    signature: re.Pattern[bytes] | None = None  # matches the first 4,096 bytes
    opening: Callable[[str], object] | None = None  # is true for the first 4,096 bytes, decoded
    is_binary: bool = False  # so a text file with one of the suffixes is misnamed
    is_document: bool = False  # one record, with a "text"; its id is the file's path, and its label the subfolder
    # One of these two reads it. They must pickle, and import their libraries late.
    records: Callable[[RecordFile], Iterator[Record]] | None = None
    tables: Callable[[Blob, Expectation], list[Table]] | None = None
