"""A Word file (.docx) as one document: its paragraphs, also those in tables, text boxes and notes."""

import fnmatch
import io
import zipfile
from collections.abc import Iterator
from typing import Any

from textclust.corpus import limits
from textclust.corpus.readers.contract import Record, RecordFile

_BODY = "word/document*.xml"  # Word Online writes document2.xml
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_PROPERTIES = "docProps/core.xml"
_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


def read_word(file: RecordFile) -> Iterator[Record]:
    from lxml import etree

    def parsed(name: str) -> Any:
        limits.check_record_size(archive.getinfo(name).file_size, file.name)
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False, no_network=True))

    with zipfile.ZipFile(io.BytesIO(file.read())) as archive:
        names = archive.namelist()
        parts = [next(iter(fnmatch.filter(names, _BODY)), "word/document.xml"), *filter(names.__contains__, _NOTES)]
        text = "\n\n".join(paragraph for name in parts for paragraph in _paragraphs(parsed(name)))
        about = parsed(_PROPERTIES) if _PROPERTIES in names else etree.Element("none")
    if not text:
        file.count("Word files without text")
    title, author, created = (about.findtext("{*}" + name, "") for name in ("title", "creator", "created"))
    yield {"text": text, "title": title, "author": author, "date": created[:10]}


def _paragraphs(root: Any) -> Iterator[str]:
    for repeat in list(root.iter("{*}Fallback", "{*}moveFrom")):  # of a text box, and of text that was moved
        repeat.clear()
    found = root.iter("{*}t", *("{*}" + name for name in _MARKS))
    text = "".join(_MARKS.get(element.tag.rpartition("}")[2]) or element.text or "" for element in found)
    return filter(None, map(str.strip, text.split("\n\n")))
