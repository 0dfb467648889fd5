"""The fields of an XML record of which only the structure is known."""

import re
from functools import lru_cache

from textclust.corpus.readers.contract import Record
from textclust.corpus.readers.markup import html_text
from textclust.corpus.readers.xml_stream import Element, local_name

# Elements that make up a running text. None of them is a record or a field.
PARAGRAPHS = frozenset("p para par paragraph sec div div1 div2 li br l lg".split())  # noqa: SIM905
INLINE = frozenset("a b i u em strong span sub sup italic bold hi ref xref style font s w lb pb".split())  # noqa: SIM905
HTML_TAG = re.compile(r"</(?:p|a|b|i|div|span|li|em|strong|td|h\d)>|<(?:br|img|p)\b[^<>]*>", re.IGNORECASE)
_NAMED_BY_ATTRIBUTE = ("field", "column", "str")  # Solr and MySQL write <field name="title">
_LONGEST_LISTED = 100  # characters: shorter values that repeat are a list, and longer ones paragraphs
_BLANK_LINES = re.compile(r"\n\s*\n\s*")


def any_fields(element: Element) -> Record:
    """Attributes and innermost elements, under dotted names. Those that repeat are joined."""
    found: dict[str, str] = {}
    _collect(element, "", found)
    return found


def _collect(element: Element, path: str, found: dict[str, str]) -> None:
    prefix = path and path + "."
    for name, value in element.items():
        _add(found, prefix + name.rpartition("}")[2], value)
    loose = element.text or ""  # the text that is in no field
    for child in element:
        name, kind = _name_and_kind(child.tag)
        if kind in PARAGRAPHS:
            loose += f"\n\n{running_text(child)}\n\n"
        elif kind in INLINE and (path or (child.tail or loose[-100:]).strip()):
            loose += running_text(child)
        elif kind in _NAMED_BY_ATTRIBUTE and "name" in child.attrib:
            _collect(child, prefix + child.attrib.pop("name"), found)
        else:
            _collect(child, prefix + name, found)
        loose += child.tail or ""
    if loose := loose.strip():
        _add(found, path or "text", _BLANK_LINES.sub("\n\n", loose) if len(element) else loose)


@lru_cache(maxsize=1024)
def _name_and_kind(tag: str) -> tuple[str, str]:
    name = tag.rpartition("}")[2]
    return name, name.lower()


def _add(found: dict[str, str], name: str, value: str) -> None:
    value = html_text(value) if "<" in value and HTML_TAG.search(value) else value
    if name in found:
        joined = found.pop(name)
        joined += ("\n\n" if len(value) > _LONGEST_LISTED else "; ") + value  # in place, so many repeats stay cheap
        value = joined
    found[name] = value


def running_text(element: Element) -> str:
    """All the text inside, with a blank line between paragraphs."""
    parts = [element.text or ""]
    for child in element:
        gap = "" if local_name(child).lower() in INLINE else "\n\n" if local_name(child).lower() in PARAGRAPHS else " "
        parts += [gap, running_text(child), gap, child.tail or ""]
    return _BLANK_LINES.sub("\n\n", "".join(parts))
