"""The well-known XML dumps, and the fields of their records."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from textclust.corpus.readers.contract import Record
from textclust.corpus.readers.markup import html_text, wiki_text
from textclust.corpus.readers.xml_fields import HTML_TAG, running_text
from textclust.corpus.readers.xml_stream import Element, local_name
from textclust.corpus.table import Hints

_CITATION_PARTS = (
    *("PMID", "ArticleTitle", "BookTitle", "Abstract", "PubDate", "AuthorList", "Title"),
    *("KeywordList", "MeshHeadingList", "ArticleIdList"),
)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905


@dataclass(frozen=True)
class Shape:
    """A well-known dump."""

    form: str
    records: tuple[str, ...]  # the names of the elements that are documents
    sign: str  # a path that only this dump has, from above its root
    fields: Callable[[Element], Record | str]  # or what to count, for an element that is no document
    text: str = "text"

    @property
    def hints(self) -> Hints:
        return Hints(texts=("title", self.text), id="id", label="", form=self.form)


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    return str("".join(element.itertext()) if len(element) else element.text or "").strip()


def _children(element: Element) -> dict[str, Element]:
    return {local_name(child): child for child in element}


def _wiki_page(page: Element) -> Record | str:
    parts = _children(page)  # of several revisions, the last
    revision = _children(parts.get("revision", ()))
    markup = _text(revision.get("text"))
    if "redirect" in parts or markup[:9].upper() == "#REDIRECT":
        return "redirects skipped"
    if _text(parts.get("ns")) not in ("0", ""):
        return "pages skipped that are no articles (talk, templates, categories)"
    return {
        "id": _text(parts.get("id")),
        "title": _text(parts.get("title")),
        "text": wiki_text(markup),
        "date": _text(revision.get("timestamp")),
        "author": _text(_children(revision.get("contributor", ())).get("username")),
    }


def _post(row: Element) -> Record:
    rest = dict(row.items())
    return {
        "id": rest.pop("Id", ""),
        "title": rest.pop("Title", ""),
        "text": html_text(rest.pop("Body")) if "Body" in rest else rest.pop("Text", ""),
        "date": rest.pop("CreationDate", ""),
        "author": rest.pop("OwnerUserId", None) or rest.pop("UserId", ""),
        "tags": "; ".join(re.findall(r"[^<>|]+", rest.pop("Tags", ""))),
    } | rest


def _citation(article: Element) -> Record:
    first = {part.tag: part for part in reversed([*article.iter(_CITATION_PARTS)])}.get

    def children(name: str) -> list[Element]:
        return [*first(name, ())]

    date = {part.tag: _text(part) for part in children("PubDate")}
    month = date.get("Month", "").lower()
    month = str(_MONTHS.index(month) + 1) if month in _MONTHS else month
    year = date.get("Year") or date.get("MedlineDate", "")[:4]
    names = (
        " ".join(map(_text, author[:2] if author.find("ForeName") is not None else author[:1]))
        for author in children("AuthorList")
    )
    return {
        "id": _text(first("PMID")),
        "title": _text(first("ArticleTitle")) or _text(first("BookTitle")),
        "abstract": "\n\n".join(_text(part) for part in children("Abstract") if part.tag == "AbstractText"),
        "date": "-".join(part.zfill(2) for part in (year, month, month and date.get("Day")) if part),
        "year": year,
        "author": "; ".join(names),
        "journal": _text(first("Title")),
        "keywords": "; ".join(map(_text, children("KeywordList"))),
        "mesh": "; ".join(_text(heading[0]) for heading in children("MeshHeadingList")),
        "doi": next((_text(id_) for id_ in children("ArticleIdList") if id_.get("IdType") == "doi"), ""),
    }


def _feed_item(item: Element) -> Record:
    parts: dict[str, list[Element]] = {}
    for child in item:
        # Media RSS has a <title> and a <content> of its own, for pictures, but describes videos in a <group>.
        is_media = "/mrss" in child.tag
        for part in child.iter("{*}description") if is_media else [child]:
            parts.setdefault("caption" if is_media else local_name(part), []).append(part)

    def first(*names: str) -> str:
        return next(filter(None, (_feed_text(part) for name in names for part in parts.get(name, ()))), "")

    links = (link.get("href") for link in parts.get("link", ()) if link.get("rel", "alternate") == "alternate")
    authors = parts.get("creator") or parts.get("author") or []
    url = first("link") or next(filter(None, links), "")
    return {
        "id": first("guid", "id") or url or first("title"),
        "title": first("title"),
        "text": first("encoded", "content", "description", "summary", "caption"),
        "date": first("date", "published", "pubDate", "updated"),
        "author": "; ".join(_text(_children(author).get("name", author)) for author in authors),
        "url": url,
        "tags": "; ".join(_text(tag) or tag.get("term", "") for tag in parts.get("category", ())),
    }


def _feed_text(element: Element) -> str:
    if len(element):
        return running_text(element).strip()
    text = _text(element)
    is_html = element.get("type") != "text" and ("</" in text or HTML_TAG.search(text) or re.search(r"&#?\w+;", text))
    return html_text(text) if is_html else text


def _story(story: Element) -> Record:
    parts = _children(story)
    whole = parts.get("TEXT")
    inner = _children(() if whole is None else whole)
    lists = ("TOPICS", "PLACES", "PEOPLE", "ORGS", "EXCHANGES")
    return {
        "id": story.get("NEWID"),
        "title": _text(inner.get("TITLE")),
        "text": _text(inner.get("BODY") if inner else whole),  # a brief has only a title, and a raw story no parts
        "date": _text(parts.get("DATE")),
        "author": _text(inner.get("AUTHOR")),
        "dateline": _text(inner.get("DATELINE")),
        "split": story.get("LEWISSPLIT"),
    } | {name.lower(): "; ".join(map(_text, parts.get(name, ()))) for name in lists}


def _sogou_page(doc: Element) -> Record:
    parts = {child.tag: _text(child) for child in doc}
    return {
        "id": parts.get("docno"),
        "title": parts.get("contenttitle"),
        "text": parts.get("content", "").replace("\ue40c", "\n"),  # Sogou's mark for a line break
        "url": parts.get("url"),
    }


def _extracted_article(doc: Element) -> Record:
    title = doc.get("title", "")
    return dict(doc.items()) | {"text": (_text(doc) + "\n").removeprefix(title + "\n").strip()}


SHAPES = (
    Shape("MediaWiki XML", ("page",), "{*}mediawiki", _wiki_page),
    Shape("Stack Exchange XML", ("row",), "posts/row[@PostTypeId]", _post),
    Shape("Stack Exchange XML", ("row",), "comments/row[@PostId][@Text]", _post),
    Shape("PubMed XML", ("PubmedArticle", "PubmedBookArticle"), "PubmedArticleSet", _citation, text="abstract"),
    Shape("PubMed XML", ("MedlineCitation",), "MedlineCitationSet", _citation, text="abstract"),
    Shape("RSS", ("item",), "{*}*/{*}channel/{*}link", _feed_item),
    Shape("RSS", ("item",), "{*}rss", _feed_item),
    Shape("Atom", ("entry",), "{http://www.w3.org/2005/Atom}feed", _feed_item),
    Shape("Reuters SGML", ("REUTERS",), ".//REUTERS[@NEWID]", _story),
    Shape("Sogou XML", ("doc",), ".//doc/contenttitle", _sogou_page),
    Shape("WikiExtractor output", ("doc",), "doc[@id][@url][@title]", _extracted_article),
)
