"""Bytes to text: chardet names the encoding unless the user did, and decoding is strict unless the user says not."""

import codecs
import re
from collections.abc import Iterable, Iterator

from textclust.corpus.documents import Counts
from textclust.errors import InputError

_SEARCHED_BYTES = 32_000_000  # a dump that is ASCII so far is not read to its end before the work starts
_EVIDENCE_BYTES = 200_000
# One damaged byte among those that chardet sees rules the true encoding out, so it sees few.
_CHARDET_BYTES = 4_000
# Damaged Chinese files scored at most 0.013, and single sound sentences in six encodings at least 0.11.
_NEGLIGIBLE = 0.02
_RARE_ENCODINGS = ["johab", *(f"iso8859-{number}" for number in (3, 4, 10, 14, 15, 16))]  # they tie with common ones
_BEYOND_ASCII = re.compile(rb"[^\x01-\x7f]")  # NUL counts: it marks UTF-16 and binary files
_LONG_ASCII = re.compile(rb"([ -~\s]{100})[ -~\s]+([ -~\s]{100})")
_DAMAGED = "\ud800"  # no decoder gives a lone surrogate, so these can be counted
codecs.register_error("textclust.mark", lambda error: (_DAMAGED, getattr(error, "end", 0)))


def detect_encoding(chunks: Iterable[bytes], name: str = "The text") -> str | None:
    """The encoding of the content, or None if it is not text. It is refused if no encoding fits."""
    evidence = _from_first_telling_line(chunks)
    as_utf8 = evidence.decode(errors="surrogateescape")
    n_damaged = len(evidence) - len(as_utf8.encode(errors="ignore"))
    n_beyond_ascii = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    # chardet takes UTF-8 with one damaged byte for Windows-1252, and is confident of it.
    if 3 * n_damaged <= n_beyond_ascii and b"\0" not in evidence:
        return "utf-8"
    import chardet

    evidence = _LONG_ASCII.sub(rb"\1\2", evidence)
    found = chardet.detect(
        evidence,
        max_bytes=_CHARDET_BYTES,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=_RARE_ENCODINGS,
        prefer_superset=True,
    )
    # A stray sign in a list of codes gives no confidence either, but then there is no text to garble.
    if found["encoding"] and found["confidence"] < _NEGLIGIBLE and n_beyond_ascii > max(3, len(evidence) / 20):
        raise InputError(
            f"{name}: cannot tell the encoding; some bytes may be damaged. Name it with --encoding (such as gb18030, "
            "big5 or cp1251), and add --encoding-errors replace to read past damaged bytes."
        )
    return found["encoding"] and codec_name(found["encoding"])


def _from_first_telling_line(chunks: Iterable[bytes]) -> bytes:
    evidence, searched = b"", 0
    for chunk in chunks:
        searched += len(chunk)
        if evidence:
            evidence += chunk
        elif (not chunk.isascii() or b"\0" in chunk) and (found := _BEYOND_ASCII.search(chunk)):
            start = max(chunk.rfind(b"\n", 0, found.start()) + 1, found.start() - 1000)
            evidence = chunk[start - start % 4 :]  # keeps UTF-16 and UTF-32 aligned
        if len(evidence) >= _EVIDENCE_BYTES or searched >= _SEARCHED_BYTES:
            break
    return evidence[:_EVIDENCE_BYTES]


def codec_name(encoding: str) -> str:
    """Python's name for an encoding. Byte-order marks are dropped on reading, so utf-8-sig is utf-8."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"--encoding {encoding} is unknown. Try utf-8, gb18030, big5, utf-16 or cp1252.") from error
    return codecs.lookup(encoding).name.removesuffix("-sig")


def decode(
    chunks: Iterable[bytes], encoding: str, name: str, line: int = 1, repairs: Counts | None = None
) -> Iterator[str]:
    """The chunks as text, from that line of the file. Damaged bytes are refused, or replaced and added to `repairs`."""
    decoder = codecs.getincrementaldecoder(encoding)("strict" if repairs is None else "textclust.mark")

    def decoded(chunk: bytes, is_last: bool) -> str:
        text = decoder.decode(chunk, is_last)
        if repairs is not None and _DAMAGED in text:
            repairs["damaged characters replaced", name] += text.count(_DAMAGED)
        return text.replace(_DAMAGED, "\ufffd")

    try:
        for chunk in chunks:
            yield (text := decoded(chunk, False))
            line += text.count("\n")
        yield decoded(b"", True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
        raise InputError(
            f"{name}, line {line}: these bytes are not valid {encoding}. Name the file's encoding with --encoding "
            "(such as utf-8, gb18030, big5 or cp1252), or read past damaged bytes with --encoding-errors replace."
        ) from error
