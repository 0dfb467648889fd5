"""BibTeX, parsed some entries at a time."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from textclust.corpus import limits
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.readers.markup import latex_text
from textclust.corpus.streams import damaged
from textclust.corpus.table import Hints

_ENTRY = re.compile(r"[\s\ufeff]*@\w+\s*[{(]")
_ENTRY_WITH_FIELD = re.compile(r"""^[ \t\ufeff]*@\w+\s*[{(](?:[^\n,]*,)?\s*[\w-]+\s*=\s*[{"\w]""", re.MULTILINE)
_MOST_LINES_BEFORE = 4  # Scopus starts with its name and the date
_CHARACTERS_AT_ONCE = 200_000
_VERBATIM = ("url", "doi", "file")


def starts_as_bibtex(head: str) -> bool:
    found = _ENTRY_WITH_FIELD.search(head) if "@" in head else None
    before = re.findall(r"(?m)^\s*[^\s%@]", head[: found.start()]) if found else []
    return bool(found) and len(before) <= _MOST_LINES_BEFORE


def read_bibtex(file: RecordFile) -> Iterator[Record]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # its warnings are counted here instead
    file.hints = Hints(texts=("title", "abstract"), id="id", label="", form="BibTeX")
    abbreviations: dict[str, str] = {}
    block = None
    for text in _whole_entries(file):
        # The library's own unquoting passes over entries that repeat a key or a field, as those of Scopus do.
        for block in parse_string(text, parse_stack=[]).blocks:
            entry = getattr(block, "ignore_error_block", None) or block
            if isinstance(entry, model.Entry):
                yield _fields(entry, abbreviations)
            elif isinstance(entry, model.String):
                abbreviations[entry.key.lower()] = _unquoted(entry.value, abbreviations)
            elif isinstance(entry, model.ParsingFailedBlock):
                file.count("entries skipped that cannot be parsed")
    if "end of file" in getattr(getattr(block, "error", None), "abort_reason", ""):
        raise damaged(file.name, "its last entry is not closed")


def _whole_entries(file: RecordFile) -> Iterator[str]:
    lines: list[str] = []
    size = 0
    for line in file.lines():
        if size > _CHARACTERS_AT_ONCE:
            limits.check_record_size(size, file.name)
            if _ENTRY.match(line):
                yield "\n".join(lines)
                lines, size = [], 0
        lines.append(line)
        size += len(line) + 1
    yield "\n".join(lines)


def _fields(entry: Any, abbreviations: dict[str, str]) -> Record:
    record = {"id": "", "title": "", "abstract": ""}
    for field in entry.fields:
        name, value = field.key.lower(), _unquoted(field.value, abbreviations)
        value = " ".join(value.split()) if "\n" in value else value
        record[name] = latex_text(value) if ("{" in value or "\\" in value) and name not in _VERBATIM else value
    return record | {"id": entry.key}


def _unquoted(value: str, abbreviations: dict[str, str]) -> str:
    if value[:1] + value[-1:] in ("{}", '""'):
        return value[1:-1]
    return "".join(abbreviations.get(part.lower(), part.strip('"')) for part in re.split(r"\s*#\s*", value))
