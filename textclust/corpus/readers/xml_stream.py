"""XML as a stream of elements, also where it has no root, several roots, or a bare ampersand.

The faults are mended first and the parser is strict, since a parser that recovers drops text without a word.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html.entities import html5
from itertools import chain
from typing import Any, TypeAlias

from textclust.corpus import limits
from textclust.corpus.readers.contract import RecordFile
from textclust.errors import InputError

Element: TypeAlias = Any  # lxml ships no types

_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_DECLARATION = re.compile(rb"<(?:\?xml\s[^<>]*+|!DOCTYPE[^\[<>]*+(?:\[.*?\]\s*)?)>", re.DOTALL)
_INTERNAL_ENTITY = re.compile(rb"""<!ENTITY\s+([\w.-]+)\s+(?:"[^"]*+"|'[^']*+')\s*>""")
_DOUBTFUL_AMPERSAND = re.compile(
    rb"&(?!lt;|gt;|quot;|amp;|#xA;|#xD;|apos;)(?:#(\d{1,7});|#[xX]([0-9a-fA-F]{1,6});|([A-Za-z][\w.-]{0,31});)?"
)
_BARE_BRACKET = re.compile(rb"<(?![A-Za-z_/!?\x80-\xff])")
# WikiExtractor escapes nothing between its tags.
_EXTRACTED = re.compile(rb'\s*<doc id="[^"]*"[^\n]* title="')
_BRACKET_IN_EXTRACTED = re.compile(rb'<(?!doc id="|/doc>)')
_EXTRACTED_TITLE = re.compile(rb' title="([^\n]*)">')


def local_name(element: Element) -> str:
    return str(element.tag.rpartition("}")[2])


def first_elements(file: RecordFile, size: int) -> tuple[Element, bool]:
    """A tree of about the first `size` bytes under a made-up root, and whether that is the whole file."""
    root = None
    for n_bytes, elements in _parsed(replace(file, counts=Counter()), "start", ["dump"]):
        root = elements[0] if root is None else root
        if (size := size - n_bytes) < 0:
            return root, False
    return root, True


def record_elements(file: RecordFile, names: Sequence[str]) -> Iterator[Element]:
    """The outermost elements with one of the names. Each is valid until the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    size, parent, last = 0, None, None
    for n_bytes, elements in _parsed(file, "end", tags):
        size += n_bytes
        for element in elements:
            if element.getparent() is not parent:
                if next(element.iterancestors(tags), None) is not None:
                    continue
                parent = element.getparent()
                for ancestor in element.iterancestors():
                    while ancestor.getprevious() is not None:
                        del ancestor.getparent()[0]
            elif element.getprevious() is not last:  # before the first record, such elements describe the file
                _count_skipped(parent[1 : parent.index(element)], file)
            yield element
            element.clear()
            while parent[0] is not element:
                del parent[0]
            size, last = 0, element
        limits.check_record_size(size, f"{file.name}, <{names[0]}>")
    if last is not None:
        _count_skipped(last.itersiblings(), file)


def _count_skipped(elements: Iterable[Element], file: RecordFile) -> None:
    for element in elements:
        file.count(f"<{local_name(element)}> elements skipped")


def _parsed(file: RecordFile, event: str, tags: Sequence[str]) -> Iterator[tuple[int, list[Element]]]:
    """The size of each block, and the elements that start or end in it."""
    from lxml import etree

    parser = etree.XMLPullParser(
        [event],
        tag=tags,
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,  # our own limits hold instead; that on the expansion of entities stays
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        for block in _mended(_blocks(file)):
            parser.feed(block)
            yield len(block), [element for _, element in parser.read_events()]
        parser.close()
    except etree.XMLSyntaxError as error:
        reason = re.sub(r", line \d+, column \d+$", "", error.msg)
        is_cut = reason.endswith(" and dump") or block == b"</dump>"
        raise InputError(
            f"{file.name}, line {error.lineno}: the XML is {'cut short' if is_cut else f'damaged ({reason})'}. "
            "Download or export it again, or mend the line."
        ) from error


def _blocks(file: RecordFile) -> Iterator[bytes]:
    """UTF-8 without control characters. Blocks end with a tag, so that no entity or marker is cut."""
    pending: list[bytes] = []
    size = 0
    for text in file.text():
        chunk = text.encode().translate(None, _CONTROLS)
        if end := chunk.rfind(b">") + 1:
            yield b"".join([*pending, chunk[:end]])
            pending, size = [], 0
        pending.append(chunk[end:])
        limits.check_record_size(size := size + len(pending[-1]), file.name)
    yield b"".join(pending)


def _mended(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """One well-formed document. Of the file's declarations, only entities that hold their own text are passed on."""
    first = next(blocks)
    entities = {found[1]: found[0] for found in _INTERNAL_ENTITY.finditer(first)}
    is_extracted, is_declared = _EXTRACTED.match(first), first.lstrip().startswith(b"<?xml")

    def mend(markup: bytes) -> bytes:
        if is_extracted:
            markup = _EXTRACTED_TITLE.sub(lambda title: b' title="%s">' % title[1].replace(b'"', b"&quot;"), markup)
            markup = _BRACKET_IN_EXTRACTED.sub(b"&lt;", markup).replace(b"]]>", b"]]&gt;")
        elif b"?" in markup or b"!" in markup:
            markup = _DECLARATION.sub(lambda found: b"\n" * found[0].count(b"\n"), markup)
        if not (is_declared or is_extracted):
            markup = _BARE_BRACKET.sub(b"&lt;", markup)
        return _DOUBTFUL_AMPERSAND.sub(lambda found: found[0] if found[3] in entities else _reference(found), markup)

    yield b"<!DOCTYPE dump [%s]><dump>" % b"".join(entities.values()).replace(b"\n", b" ")
    for is_markup, part in _cdata_apart(chain([first], blocks), b"<![CDATA[" if not is_extracted else b"\0"):
        yield mend(part) if is_markup else part
    yield b"</dump>"


def _cdata_apart(blocks: Iterable[bytes], opener: bytes) -> Iterator[tuple[bool, bytes]]:
    is_markup = True
    for block in blocks:
        start = 0
        while (found := block.find(opener if is_markup else b"]]>", start)) >= 0:
            end = found if is_markup else found + 3
            yield is_markup, block[start:end]
            is_markup, start = not is_markup, end
        yield is_markup, block[start:]


def _reference(found: re.Match[bytes]) -> bytes:
    """A reference that XML allows, for a number, a name from HTML, or an ampersand that stands for itself."""
    if found[1] or found[2]:
        code = int(found[1]) if found[1] else int(found[2], 16)
        is_allowed = code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0xFFFF < code <= 0x10FFFF
        return found[0].lower() if is_allowed else b""
    characters = html5.get(found[0][1:].decode())
    return b"".join(b"&#%d;" % ord(character) for character in characters) if characters else b"&amp;" + found[0][1:]
