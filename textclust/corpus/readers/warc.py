"""Web archives: the pages of a WARC file, or the texts of a WET file."""

import re
from collections.abc import Iterator
from typing import Any

from textclust.corpus import limits
from textclust.corpus.readers.charsets import UNDECODABLE, own_text
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.readers.markup import page_fields
from textclust.corpus.readers.splitting import split_before
from textclust.corpus.streams import damaged
from textclust.corpus.table import Hints

WARC_SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?WARC/[01]\.\d+\r*\n")
_NEXT_RECORD = re.compile(rb"\nWARC/[01]\.\d+\r*\n(?=WARC-|Content-)")
_HEAD = re.compile(rb"WARC/[\d.]+\r\n(?:.+\r\n)*?(?i:Content-Length): *(\d+)\r\n(?:.+\r\n)*?\r\n")
_CHECKED_BYTES = 200_000
_LINE_END = re.compile(rb"\r*\n")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_NO_SUCCESS = re.compile(rb"HTTP/\S+ +[^2 ]")
_CONTENT_TYPE = re.compile(rb"\ncontent-type: *([^\r\n]+)", re.IGNORECASE)
_ENCODED = re.compile(rb"\n(?:content|transfer)-encoding: *(?:x-)?(?:gzip|deflate|br|zstd|chunked)", re.IGNORECASE)
_STARTS_AS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[ -~]{3}")
_CHARSET = re.compile(rb"""(?:charset|xml[^<>]*encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_TEXT_TYPES = ("text/plain", "text/html", "application/xhtml+xml")


def read_warc(file: RecordFile) -> Iterator[Record]:
    file.hints = Hints(texts=("title", "text"), id="url", label="", form="WARC")
    for record in _records(file):
        headers, size = record.headers, record.content_length
        kind = headers.get("WARC-Type")
        is_content = kind in ("conversion", "response", "resource")
        if is_content and size > limits.MAX_RECORD_BYTES:  # a video, as a rule
            file.count(f"records of over {limits.MAX_RECORD_BYTES:,} bytes skipped")
        is_read = is_content and size <= limits.MAX_RECORD_BYTES
        block = record.reader.read() if is_read else b""
        if (len(block) if is_read else record.consume()) < size or "Content-Length" not in headers:
            raise damaged(file.name, "its last record is not whole")
        if not is_read:
            continue
        page = {"text": own_text(block, "utf-8", file).strip()} if kind == "conversion" else _page(record, block, file)
        if page:
            url = (headers.get("WARC-Target-URI") or "").strip("<>")
            yield {"title": "", **page, "url": url, "date": headers.get("WARC-Date")}


def _records(file: RecordFile) -> Iterator[Any]:
    from fastwarc.warc import ArchiveIterator, WarcRecord

    with file.open() as stream:
        is_intact = _lengths_hold(stream.read(_CHECKED_BYTES))
    if is_intact:
        with file.open() as stream:
            yield from ArchiveIterator(stream, parse_http=False, stream_detect=False)
        return
    # An editor or git has changed the line ends, so the stated lengths are wrong, and would swallow records.
    for data in split_before(file, _NEXT_RECORD):
        head, _, block = _LINE_END.sub(b"\n", data.removeprefix(b"\xef\xbb\xbf")).partition(b"\n\n")
        if not block.endswith(b"\n"):
            raise damaged(file.name, "its last record is not whole")
        head = re.sub(rb"(?i)(?<=\nContent-Length:).*", b" %d" % len(block), head)
        yield WarcRecord.from_bytes(head.replace(b"\n", b"\r\n") + b"\r\n\r\n" + block)


def _lengths_hold(start: bytes) -> bool:
    end = 0
    while head := _HEAD.match(start, end):
        end = head.end() + int(head[1]) + 4
        if not b"\r\n\r\n".startswith(start[end - 4 : end]):
            return False
    return end > 0 or not start


def _page(record: Any, block: bytes, file: RecordFile) -> dict[str, str] | None:
    content_type, is_encoded = record.headers.get("Content-Type") or "", False
    if content_type.startswith("application/http"):
        start = found.end() if (found := _BLANK_LINE.search(block)) else 0
        if _NO_SUCCESS.match(block):
            file.count("redirects and error pages skipped")
            return None
        content_type = found[1].decode("latin-1") if (found := _CONTENT_TYPE.search(block, 0, start)) else "text/html"
        # Some crawlers unpack a page, and leave the headers that call it packed.
        is_encoded = bool(_ENCODED.search(block, 0, start) and not _STARTS_AS_HTML.match(block, start))
        block = block if is_encoded else block[start:]
    if not (content_type := content_type.lower()).startswith(_TEXT_TYPES):
        file.count("records skipped that are neither HTML nor text")
        return None
    if is_encoded:
        block = _unpacked(record, block, file)
    named = _CHARSET.search(content_type.encode()) or _CHARSET.search(block, 0, 4096)
    text = own_text(block, named[1].decode() if named else None, file)
    return {"text": text.strip()} if content_type.startswith("text/plain") else page_fields(text)


def _unpacked(record: Any, response: bytes, file: RecordFile) -> bytes:
    record.set_bytes_content(response)
    try:
        record.parse_http("all", quirks_mode=True)
        body: bytes = record.reader.read(limits.MAX_RECORD_BYTES + 1)
    except (OSError, ValueError):
        file.count(UNDECODABLE)
        return b""
    limits.check_record_size(len(body), file.name)
    return body
