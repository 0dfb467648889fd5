"""For each dump, the least that its library needs to give every title and text as plain text.

These keep no other column, detect no format or encoding, and notice no damage.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any


def _elements(path: Path, tag: str, root: bytes = b"") -> Iterator[Any]:
    from lxml import etree

    parser = etree.XMLPullParser(tag=tag)
    with path.open("rb") as file:
        for chunk in chain([root], iter(lambda: file.read(65_536), b"")):
            parser.feed(chunk)
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _fields(tag: str, title: str, text: str, root: bytes = b"") -> Callable[[Path], Iterator[str]]:
    return lambda path: (f"{found.findtext(title)}\n{found.findtext(text)}" for found in _elements(path, tag, root))


def _mediawiki(path: Path) -> Iterator[str]:
    from mwparserfromhell import parse

    return (parse(text).strip_code() for text in _fields("page", "title", "revision/text")(path))


def _stack_exchange(path: Path) -> Iterator[str]:
    from selectolax.lexbor import LexborHTMLParser

    return (f"{row.get('Title')}\n{LexborHTMLParser(row.get('Body')).text()}" for row in _elements(path, "row"))


def _feed(path: Path) -> Iterator[str]:
    from selectolax.lexbor import LexborHTMLParser

    return (LexborHTMLParser(text).text() for text in _fields("item", "title", "description")(path))


def _wet(path: Path) -> Iterator[str]:
    from fastwarc.warc import ArchiveIterator

    with path.open("rb") as file:
        yield from (record.reader.read().decode() for record in ArchiveIterator(file))


def _warc(path: Path) -> Iterator[str]:
    from selectolax.lexbor import LexborHTMLParser

    for page in map(LexborHTMLParser, _wet(path)):
        page.strip_tags(["script", "style"])
        yield page.text(separator=" ")


def _mbox(path: Path) -> Iterator[str]:
    import mailbox

    for message in mailbox.mbox(path):
        yield f"{message['subject']}\n{message.get_payload(decode=True).decode(message.get_content_charset())}"


def _tagged(path: Path) -> Iterator[str]:
    """No library reads these, so this is a plain loop over the lines."""
    fields: dict[str, str] = {}
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            if line == "\n":
                yield f"{fields['TI']}\n{fields['AB']}"
                fields = {}
            elif line[0] != " ":
                fields[tag := line[:4].strip()] = line[6:].strip()
            else:
                fields[tag] += " " + line.strip()


def _bibtex(path: Path) -> Iterator[str]:
    from bibtexparser import parse_string

    with path.open(encoding="utf-8") as file:  # a whole file would take six times its size in memory
        while lines := file.readlines(200_000):
            while lines[-1] != "}\n":
                lines.append(file.readline())
            for entry in parse_string("".join(lines)).entries:
                yield f"{entry['title']}\n{entry['abstract']}"


def _sqlite(path: Path) -> Iterator[str]:
    import sqlite3

    return (f"{title}\n{text}" for title, text in sqlite3.connect(path).execute("SELECT title, text FROM posts"))


def _zstd(path: Path) -> Iterator[str]:
    import orjson
    from backports import zstd

    with zstd.open(path) as lines:
        yield from (f"{row['title']}\n{row['text']}" for row in map(orjson.loads, lines))


def _arrow(path: Path) -> Iterator[str]:
    import polars as pl

    for frame in pl.scan_ipc(path).collect_batches(chunk_size=2000):
        yield from (f"{title}\n{text}" for title, text in frame.iter_rows())


BARE_LOOPS: dict[str, Callable[[Path], Iterator[str]]] = {
    "mediawiki.xml": _mediawiki,
    "stackexchange.xml": _stack_exchange,
    "pubmed.xml": _fields("PubmedArticle", ".//ArticleTitle", ".//AbstractText"),
    "feed.rss": _feed,
    "reuters.sgm": _fields("REUTERS", "TEXT/TITLE", "TEXT/BODY", root=b"<root>"),
    "other.xml": _fields("post", "title", "text"),
    "pages.warc": _warc,
    "texts.wet": _wet,
    "mail.mbox": _mbox,
    "papers.ris": _tagged,
    "papers.nbib": _tagged,
    "papers.bib": _bibtex,
    "posts.sqlite": _sqlite,
    "posts.jsonl.zst": _zstd,
    "posts.arrow": _arrow,
}
