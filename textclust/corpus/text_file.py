"""A text file as blocks of whole records in UTF-8, and its division into spans that can be read apart."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

from textclust.corpus import limits
from textclust.corpus.decoding import codec_name, decode, detect_encoding
from textclust.corpus.documents import Counts, ReadOptions
from textclust.corpus.streams import Blob, count_lines
from textclust.errors import InputError

# The length of the whole records at the start of some bytes.
Cut: TypeAlias = Callable[[bytes], int]

_HEAD_BYTES = 65_536
_HEAD_LINES = 250  # enough for the sampled rows
# In these encodings a line feed, tab, comma, semicolon or quote is never part of another character.
_SPLITTABLE = re.compile(r"utf-8|ascii|gb|big5|cp125|cp9[345]|iso8859|euc|shift_jis|koi8|mac")


def whole_lines(data: bytes) -> int:
    return data.rfind(b"\n") + 1


@dataclass(frozen=True)
class Span:
    """A range of a file's bytes that starts with a record."""

    start: int = 0
    stop: int | None = None
    line: int = 1


@dataclass(frozen=True)
class TextFile:
    """A file whose encoding and line ends are settled."""

    blob: Blob
    encoding: str
    replaces_damage: bool = False
    ends_in_cr: bool = False
    first_line: int = 1  # titles and the header come before it

    @property
    def name(self) -> str:
        return self.blob.name

    def strings(self, size: int, span: Span, counts: Counts) -> Iterator[str]:
        """The text, from `size` bytes at a time."""
        chunks = self.blob.chunks(size, span.start, span.stop)
        texts = decode(chunks, self.encoding, self.name, span.line, counts if self.replaces_damage else None)
        for text in chain([next(texts).lstrip("\ufeff")], texts):
            yield text.replace("\r", "\n") if self.ends_in_cr else text

    def blocks(self, span: Span, counts: Counts, cut: Cut = whole_lines) -> Iterator[tuple[int, bytes]]:
        """Whole records, with the number of their first line. The parser must still check that they are UTF-8."""
        if self.encoding == "utf-8" and not (self.ends_in_cr or self.replaces_damage):
            raw = self.blob.chunks(limits.BATCH_BYTES, span.start, span.stop)
            chunks: Iterable[bytes] = chain([next(raw, b"").removeprefix(b"\xef\xbb\xbf")], raw)
        else:
            chunks = (text.encode(errors="replace") for text in self.strings(limits.BATCH_BYTES, span, counts))
        for _, line, block in self._records(chunks, span.line, cut):
            yield line, block

    def decode_block(self, block: bytes, line: int) -> str:
        """One of `blocks` as text."""
        with suppress(UnicodeError):
            return block.decode()
        return "".join(decode([block], "utf-8", self.name, line))  # which names the damaged line

    def spans(self, cut: Cut = whole_lines) -> list[Span]:
        """The file in shares of about one partition each, if it can be entered in the middle."""
        is_large = self.blob.size > 1.25 * limits.PARTITION_BYTES
        if not (is_large and _SPLITTABLE.match(self.encoding) and self.blob.is_plain()) or self.ends_in_cr:
            return [Span()]
        spans = [Span()]
        for offset, line, _ in self._records(self.blob.chunks(limits.BATCH_BYTES), 1, cut):
            if offset - spans[-1].start >= limits.PARTITION_BYTES - limits.BATCH_BYTES / 2:
                spans[-1:] = [replace(spans[-1], stop=offset), Span(offset, None, line)]
        return spans

    def _records(self, chunks: Iterable[bytes], line: int, cut: Cut) -> Iterator[tuple[int, int, bytes]]:
        pending: list[bytes] = []
        offset = size = tried = 0
        for chunk in chunks:
            start = 0
            while line < self.first_line and start < len(chunk):
                end = chunk.find(b"\n", start) + 1
                start, line = (end, line + 1) if end else (len(chunk), line)
            pending.append(chunk[start:])
            offset, size = offset + start, size + len(chunk) - start
            # Waiting until the data has doubled keeps the time for a very long record linear.
            if size <= min(2 * tried, limits.MAX_RECORD_BYTES):
                continue
            data = b"".join(pending)
            end = cut(data)
            if end:
                yield offset, line, (block := data[:end])
                line += count_lines(block)
            pending, offset, size, tried = [data[end:]], offset + end, size - end, 0 if end else size
            limits.check_record_size(size, f"{self.name}, line {line}")
        if size:
            yield offset, line, b"".join(pending).removesuffix(b"\x1a").removesuffix(b"\n") + b"\n"


def settle_encoding(blob: Blob, options: ReadOptions) -> str:
    named = options.encoding and codec_name(options.encoding)
    encoding = named or blob.encoding or detect_encoding(blob.chunks(4 * _HEAD_BYTES), blob.name)
    if encoding is None:
        raise InputError(
            f"{blob.name} is not text, nor another format that can be read. Export it as CSV, JSON Lines or plain "
            "text; if it is text, name its encoding with --encoding."
        )
    return encoding


def open_text(blob: Blob, options: ReadOptions) -> tuple[TextFile, str]:
    """The file, and its first lines, from which its layout can be told."""
    file, head = TextFile(blob, settle_encoding(blob, options), options.encoding_errors == "replace"), ""
    for text in file.strings(_HEAD_BYTES, Span(), Counter()):
        if text and (head.count("\n") >= _HEAD_LINES or len(head) >= limits.BATCH_BYTES):
            head = head[: head.rfind("\n") + 1] or head
            break
        head += text
    if "\r\n" not in head and head.count("\r") > head.count("\n") * (head.find("\n") < head.find("\r")):
        return replace(file, ends_in_cr=True), head.replace("\r", "\n")
    return file, head
