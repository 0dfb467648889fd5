import gzip
import re

import pytest

from textclust.errors import InputError


def record(kind, block, content_type="application/http; msgtype=response"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/{len(block)}\r\n"
    head += f"WARC-Date: 2024-01-02T00:00:00Z\r\nContent-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def response(body, headers="Content-Type: text/html", status="200 OK"):
    return record("response", f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body)


TEXTS = ["first\ntext", "第二篇", "third"]
WET = record("warcinfo", b"a: b\r\nc: d\r\n" * 20, "application/warc-fields") + b"".join(
    record("conversion", text.encode(), "text/plain") for text in TEXTS
)


def test_pages(read, save, counted):
    packed = gzip.compress(b"<title>T</title><nav>Home</nav><p>packed</p>")
    records = [
        record("request", b"GET / HTTP/1.1\r\n\r\n"),
        response("<meta charset=gb2312><p>朱镕基</p>".encode("gbk")),
        response(b"caf\xe9", "Content-Type: text/plain; charset=ISO-8859-1"),
        response(
            b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed),
            "Content-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked",
        ),
        response(b"<p>unpacked by the crawler</p>", "Content-Type: text/html\r\nContent-Encoding: gzip"),
        response(b"\xff\xfe\xfd", "Content-Type: text/html; charset=utf-8"),
        response(b"gone", status="404 Not Found"),
        response(b"\x89PNG", "Content-Type: image/png"),
    ]
    documents = read(save("crawl.warc.gz", b"".join(map(gzip.compress, records))))
    assert documents.content == ["朱镕基", "café", "T\npacked", "unpacked by the crawler", ""]
    assert [counted(documents, words) for words in ("cannot be decoded", "error pages", "neither HTML")] == [1, 1, 1]


@pytest.mark.parametrize(
    "data",
    [
        WET,
        WET.replace(b"\r\n", b"\n"),
        WET.replace(b"\n", b"\r\n"),
        re.sub(b"\r?\n", b"\r\n", WET),
        b"\xef\xbb\xbf" + WET,
    ],
)
def test_wet_also_with_changed_line_ends(read, save, data):
    documents = read(save("texts.txt", data))
    assert documents.content == TEXTS
    assert documents.columns["date"] == ["2024-01-02T00:00:00Z"] * 3


def test_a_record_cut_anywhere_is_refused(read, save):
    for length in range(WET.rindex(b"WARC/1.0") + 1, len(WET) - 4, 3):
        with pytest.raises(InputError, match="cut short"):
            read(save("cut.wet", WET[:length]))
