"""XML whose records repeat: finding the element that is a document, and reading each."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from textclust.corpus.names import listed
from textclust.corpus.readers.charsets import named_codec
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.readers.xml_fields import INLINE, PARAGRAPHS, any_fields
from textclust.corpus.readers.xml_shapes import SHAPES
from textclust.corpus.readers.xml_stream import Element, first_elements, local_name, record_elements
from textclust.corpus.table import Hints
from textclust.corpus.text_file import settle_encoding
from textclust.errors import InputError

_SIGN_BYTES = 30_000  # within which a well-known dump shows what it is
_SURVEYED_BYTES = (1_000_000, 16_000_000)  # enough for most files, and for records as long as books
_PROLOG = re.compile(r"\s*(?:(?:<\?.*?\?>|<!--.*?-->)\s*)*+", re.DOTALL)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^<>]*encoding=["']([\w.-]+)""")
_FIRST_TAG = re.compile(r"<(!DOCTYPE\s+)?([^\W\d][\w:.-]*)(?=[\s>\[])", re.IGNORECASE)
_HTML_TAGS = (
    PARAGRAPHS
    | INLINE
    | {"html", "head", "body", "title", "meta", "link", "script", "table", "tr", "h1", "h2", "h3", "ul", "ol", "img"}
    | {"pre", "code", "section", "header", "main", "nav", "center", "form", "blockquote", "details", "picture"}
)


def starts_as_xml(head: str) -> bool:
    """True for XML, but not for HTML, nor for lines of text of which the first begins with a <tag>."""
    head = head.lstrip("\ufeff")
    prolog = _PROLOG.match(head)
    tag = _FIRST_TAG.match(head, prolog.end() if prolog else 0)
    if not tag or tag[2].lower() == "html":
        return False
    if tag[1] or head.lstrip().startswith("<?xml"):
        return True
    rest = head[tag.end() :]
    goes_on = re.match(r'\s+[\w:]+="|>\s*<|>\s*\n', rest) or re.search(
        rf"</{re.escape(tag[2])}>\s*<{re.escape(tag[2])}\b", rest
    )
    return tag[2].lower() not in _HTML_TAGS and bool(goes_on)


def read_xml(file: RecordFile) -> Iterator[Record]:
    _heed_declaration(file)
    chosen = tuple(name.strip(" <>").rpartition(":")[2] for name in (file.options.record or "").split(",") if name)
    root, _ = first_elements(file, _SIGN_BYTES)
    shape = next((shape for shape in SHAPES if root.find(shape.sign) is not None), None)
    if shape and set(chosen) <= set(shape.records):
        names, fields, file.hints = chosen or shape.records, shape.fields, shape.hints
    else:
        names, fields = chosen or _repeating_names(file), any_fields
        file.hints = Hints(form=f"XML, one document per {' or '.join(f'<{name}>' for name in names)}")
    record = None
    for element in record_elements(file, names):
        if isinstance(record := fields(element), str):
            file.count(record)
        else:
            yield record
    if record is None and chosen:
        present = Counter(map(local_name, root.iterdescendants()))
        raise InputError(f"{file.name} has no <{names[0]}> element. Give --record one of: {listed(present, 30)}.")


def _heed_declaration(file: RecordFile) -> None:
    """The declared encoding outranks a guess. Unicode needs none, and editors that convert to it leave the old name."""
    declared = _DECLARED_ENCODING.match(file.blob.start())
    codec = declared and named_codec(declared[1].decode())
    if codec and not codec.startswith("utf") and not settle_encoding(file.blob, file.options).startswith("utf"):
        file.blob = replace(file.blob, encoding=codec)


def _repeating_names(file: RecordFile) -> tuple[str, ...]:
    for size in _SURVEYED_BYTES:
        root, is_whole = first_elements(file, size)
        if names := _records_under(root):
            return names
        if is_whole:
            return tuple(map(local_name, root[:1])) or ("none",)  # the file is one document
    raise InputError(f"{file.name}: cannot tell which XML element is a document. Name it with --record.")


def _records_under(parent: Element) -> tuple[str, ...]:
    """Follow the bulk of the text down to the first element that repeats, and on past any that only groups records."""
    groups: dict[str, list[Element]] = {}
    for child in parent:
        groups.setdefault(local_name(child), []).append(child)
    sizes = {name: sum(map(_size, members)) for name, members in groups.items()}
    name = max(sizes, key=sizes.__getitem__, default="p")
    is_running_text = any(child.tail and child.tail.strip() for child in parent)
    if name.lower() in PARAGRAPHS or (name.lower() in INLINE and is_running_text):
        return ()
    largest = max(groups[name], key=_size)
    inner, fields = _records_under(largest), _field_names(largest)
    # Kinds of record share their fields, as <article> and <book> do in a bibliography.
    kinds = [
        other
        for other in groups
        if other == name or 2 * len(fields & _field_names(groups[other][0])) > max(len(fields), 2)
    ]
    if sum(len(groups[kind]) for kind in kinds) == 1:
        return inner if 2 * sizes[name] > _size(parent) else ()
    members = [child for child in largest if local_name(child) in inner]
    is_group = members and len(members) >= len(largest) - 1 and len(set(map(local_name, members[0]))) > 1
    return inner if is_group else tuple(kinds)


def _field_names(element: Element) -> set[str]:
    return {*map(local_name, element), *element.keys()}


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.xpath(".//text() | .//@*", smart_strings=False))
