"""Bytes to text: chardet names the encoding unless the user did, and decoding is strict."""

import codecs
import re
from collections.abc import Iterable, Iterator

from textclust.errors import InputError

_EVIDENCE_BYTES = 200_000  # chardet reads no more
_BEYOND_ASCII = re.compile(rb"[^\x01-\x7f]")  # NUL counts: it marks UTF-16 and binary files


def detect_encoding(chunks: Iterable[bytes]) -> str | None:
    """The encoding of the content, or None if it is not text."""
    import chardet

    # Without DOS and mainframe code pages among the candidates, short files are told more surely and sooner.
    evidence = _from_first_telling_line(chunks)
    encoding = chardet.detect(evidence, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)["encoding"]
    return codec_name(encoding) if encoding else None


def _from_first_telling_line(chunks: Iterable[bytes]) -> bytes:
    evidence = b""
    for chunk in chunks:
        if evidence:
            evidence += chunk
        elif (not chunk.isascii() or b"\0" in chunk) and (found := _BEYOND_ASCII.search(chunk)):
            start = max(chunk.rfind(b"\n", 0, found.start()) + 1, found.start() - 1000)
            evidence = chunk[start - start % 4 :]  # keeps UTF-16 and UTF-32 aligned
        if len(evidence) >= _EVIDENCE_BYTES:
            break
    return evidence


def codec_name(encoding: str) -> str:
    """Python's name for an encoding. Byte-order marks are dropped on reading, so utf-8-sig is utf-8."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"--encoding {encoding} is unknown. Try utf-8, gb18030, big5, utf-16 or cp1252.") from error
    return codecs.lookup(encoding).name.removesuffix("-sig")


def decode(chunks: Iterable[bytes], encoding: str, name: str, line: int = 1) -> Iterator[str]:
    """The chunks as text. `line` is the number of their first line in the file."""
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
        raise InputError(
            f"{name}, line {line}: these bytes are not valid {encoding}. Name the file's encoding with --encoding "
            "(such as utf-8, gb18030, big5 or cp1252), or mend the line."
        ) from error
