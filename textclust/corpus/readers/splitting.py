"""A stream cut into records at the lines that open them."""

import re
from collections.abc import Iterator

from textclust.corpus import limits
from textclust.corpus.readers.contract import RecordFile

PERHAPS_CUT = "last records that stop in mid-line, so the file may be cut short"
_CHUNK_BYTES = 1_000_000


def split_before(file: RecordFile, opening: re.Pattern[bytes]) -> Iterator[bytes]:
    """`opening` starts with the line feed that ends the record before."""
    rest = b""
    with file.open() as stream:
        ends_in_cr = b"\n" not in stream.peek(1)  # type: ignore[attr-defined]  # which shows a whole buffer
        # Reading as much again as is waiting keeps the time for a very long record linear.
        while chunk := stream.read(max(_CHUNK_BYTES, len(rest))):
            data, start = rest + (chunk.replace(b"\r", b"\n") if ends_in_cr else chunk), 0
            for found in opening.finditer(data):
                yield data[start : found.start() + 1]
                start = found.start() + 1
            rest = data[start:]
            limits.check_record_size(len(rest), file.name)
    yield rest
