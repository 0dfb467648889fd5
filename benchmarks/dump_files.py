"""Dumps of any size in each format, made by repeating the bundled model-written corpora."""

import json
import sqlite3
import textwrap
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from html import escape
from pathlib import Path

_CORPUS = Path(__file__).parents[1] / "corpora" / "english.jsonl"
_PARAGRAPHS = 4  # about 1,500 characters, like an abstract or a post


@dataclass(frozen=True)
class Article:
    number: int
    title: str
    paragraphs: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.paragraphs)

    @property
    def html(self) -> str:
        return "".join(f'<p>{escape(text)} <a href="/more">More</a></p>\n' for text in self.paragraphs)

    @property
    def wiki(self) -> str:
        note = "<ref>{{cite book|title=Sources|year=2020}}</ref>"
        return f"'''{self.title}'''\n" + "".join(
            f"== Part ==\n{text} [[Page|More]].{note}\n\n" for text in self.paragraphs
        )

    def wrapped(self, indent: str = "") -> str:
        return textwrap.fill(self.text, 78, subsequent_indent=indent)


def _articles() -> list[Article]:
    texts = [json.loads(line)["text"] for line in _CORPUS.read_bytes().splitlines()]
    return [
        Article(number, " ".join(text.split()[:8]), (texts * 2)[number : number + _PARAGRAPHS])
        for number, text in enumerate(texts)
    ]


def _warc(kind: str, content_type: str, block: str) -> str:
    return (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/\r\nWARC-Date: 2024-01-02T00:00:00Z\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {len(block.encode())}\r\n\r\n{block}\r\n\r\n"
    )


def _pubmed(article: Article) -> str:
    authors = 5 * "<Author><LastName>Example</LastName><ForeName>A</ForeName><Initials>A</Initials></Author>"
    headings = 10 * '<MeshHeading><DescriptorName UI="D1" MajorTopicYN="N">Humans</DescriptorName></MeshHeading>'
    references = 15 * (
        "<Reference><Citation>Journal of Examples. 2019;1:1-2</Citation>"
        '<ArticleIdList><ArticleId IdType="pubmed">1</ArticleId></ArticleIdList></Reference>'
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{article.number}</PMID><Article><Journal><JournalIssue><PubDate>"
        f"<Year>2020</Year></PubDate></JournalIssue><Title>Examples</Title></Journal><ArticleTitle>{escape(article.title)}"
        f"</ArticleTitle><Abstract><AbstractText>{escape(article.text)}</AbstractText></Abstract><AuthorList>{authors}"
        f"</AuthorList></Article><MeshHeadingList>{headings}</MeshHeadingList></MedlineCitation><PubmedData>"
        f"<ReferenceList>{references}</ReferenceList></PubmedData></PubmedArticle>\n"
    )


_DECLARED = '<?xml version="1.0" encoding="utf-8"?>\n'
_PAGE = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<html><title>{}</title><body>{}</body></html>"
# The start of the file, one record, and the end. Web pages are several times as long as posts.
_LAYOUTS: dict[str, tuple[str, Callable[[Article], str], str]] = {
    "mediawiki.xml": (
        "<mediawiki>\n",
        lambda a: (
            f"<page><title>{escape(a.title)}</title><ns>0</ns><id>{a.number}</id>"
            f"<revision><text>{escape(a.wiki, quote=False)}</text></revision></page>\n"
        ),
        "</mediawiki>",
    ),
    "stackexchange.xml": (
        _DECLARED + "<posts>\n",
        lambda a: (
            f'<row Id="{a.number}" PostTypeId="1" Title="{escape(a.title)}" Body="{escape(a.html)}" Score="1"/>\n'
        ),
        "</posts>",
    ),
    "pubmed.xml": (_DECLARED + "<PubmedArticleSet>\n", _pubmed, "</PubmedArticleSet>"),
    "feed.rss": (
        _DECLARED + "<rss><channel>\n",
        lambda a: (
            f"<item><title>{escape(a.title)}</title><link>http://example.org/{a.number}</link>"
            f"<description>{escape(a.html)}</description></item>\n"
        ),
        "</channel></rss>",
    ),
    "reuters.sgm": (
        "",
        lambda a: (
            f'<REUTERS NEWID="{a.number}">\n<DATE>26-FEB-1987</DATE>\n<TEXT>\n<TITLE>{escape(a.title)}</TITLE>\n'
            f"<BODY>{escape(a.wrapped(), quote=False)}</BODY></TEXT>\n</REUTERS>\n"
        ),
        "",
    ),
    "other.xml": (
        _DECLARED + "<export>\n",
        lambda a: f"<post><title>{escape(a.title)}</title><text>{escape(a.text, quote=False)}</text></post>\n",
        "</export>",
    ),
    "pages.warc": ("", lambda a: _warc("response", "application/http", _PAGE.format(escape(a.title), 10 * a.html)), ""),
    "texts.wet": ("", lambda a: _warc("conversion", "text/plain", "\n".join(5 * a.paragraphs) + " ©"), ""),
    "mail.mbox": (
        "",
        lambda a: (
            f"From a@example.org Tue Jan  2 10:00:00 2024\nFrom: a@example.org\nDate: Tue, 2 Jan 2024 10:00:00 +0000\n"
            f"Subject: {a.title}\nContent-Type: text/plain; charset=utf-8\n\n{a.wrapped()}\n\n"
        ),
        "",
    ),
    "papers.ris": (
        "",
        lambda a: f"TY  - JOUR\nAU  - A\nAU  - B\nTI  - {a.title}\nAB  - {a.text}\nPY  - 2020\nER  - \n\n",
        "",
    ),
    "papers.nbib": ("", lambda a: f"PMID- {a.number}\nTI  - {a.title}\nAB  - {a.wrapped(6 * ' ')}\nFAU - A\n\n", ""),
    "papers.bib": (
        "",
        lambda a: f"@article{{k{a.number},\ntitle={{{a.title}}},\nabstract={{{a.text}}},\nyear=2020\n}}\n",
        "",
    ),
}
FILES = (*_LAYOUTS, "posts.sqlite", "posts.jsonl.zst", "posts.arrow")


def dump_file(name: str, megabytes: int, folder: Path) -> Path:
    """The file in the folder, made if it is not there yet. The size is that before compression."""
    path = folder / f"{megabytes}-{name}"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_name("unfinished-" + path.name)
        partial.unlink(missing_ok=True)
        (_write_text if name in _LAYOUTS else _write_rows)(name, megabytes * 1_000_000, partial)
        partial.rename(path)
    return path


def _write_text(name: str, size: int, path: Path) -> None:
    start, record, end = _LAYOUTS[name]
    block = "".join(map(record, _articles())).encode()
    with path.open("wb") as file:
        file.write(start.encode())
        while file.tell() < size:
            file.write(block)
        file.write(end.encode())


def _write_rows(name: str, size: int, path: Path) -> None:
    rows = [{"title": article.title, "text": article.text} for article in _articles()]
    lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
    repeats = 1 + size // len(lines)
    if name.endswith(".zst"):
        from backports import zstd

        path.write_bytes(zstd.compress(lines) * repeats)  # frame by frame, or the repeats would shrink to nothing
    elif name.endswith(".arrow"):
        import polars as pl

        pl.concat([pl.LazyFrame(rows)] * repeats).sink_ipc(
            path, record_batch_size=1000, compat_level=pl.CompatLevel.oldest()
        )
    else:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("CREATE TABLE posts (title, text)")
            database.executemany("INSERT INTO posts VALUES (:title, :text)", rows * repeats)
