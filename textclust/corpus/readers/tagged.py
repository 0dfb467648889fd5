"""Bibliographic exports in which a tag starts each field: RIS, MEDLINE, Web of Science, CNKI, Wanfang and EndNote."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from textclust.corpus import limits
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.readers.splitting import PERHAPS_CUT
from textclust.corpus.readers.tag_styles import ANY_TAG, STYLES, Style
from textclust.corpus.streams import damaged
from textclust.corpus.table import Hints
from textclust.errors import InputError

_MOST_LINES_BEFORE = 8  # such as the name of the database, and the date of the export
_HEAD_CHARACTERS = 20_000
_LEAST_TAGGED = 0.2  # of the lines; the others are wrapped abstracts
_LINE = re.compile(r"\n[ \t]*\S")
_WRAPPED_CHINESE = re.compile(r"\n(?<=[\u3000-\u9fff\uff00-\uffef]\n)")
# What stands between records: a rule, or a number such as "<12>" or "Record #12 of 40".
_BETWEEN = re.compile(r"[-=*_]{5,}|<\d+>|Record #\d+ of \d+")


def tagged_style(head: str) -> Style | None:
    """The style whose tags start the text, if several of its fields follow."""
    text = "\n" + _tidied(head[:_HEAD_CHARACTERS].replace("\r", "\n"))
    for style in STYLES if ANY_TAG.search(text) else ():
        found = [(match.start(), match[1]) for match in _pattern(style).finditer(text)]
        start = next((at for at, tag in found if style.first in (None, tag)), None)
        if start is None or len(_LINE.findall(text, 0, start)) > _MOST_LINES_BEFORE:
            continue
        tags = {tag for at, tag in found if at >= start}
        known = [name for name, own in style.columns.items() if tags.intersection(own)]
        n_fields = len(found) + text.count("\n  ")
        # Where a fixed tag opens the record, a long list of authors may keep the title out of sight.
        is_telling = {"title", "abstract"} & {*known} or (style.first and "author" in known and n_fields > 50)
        if is_telling and (style.first or len(known) > 1) and n_fields >= _LEAST_TAGGED * len(_LINE.findall(text)):
            return style
    return None


def _tidied(text: str) -> str:
    """Files that were joined into one keep their BOMs, and those copied from a web page have its fixed spaces."""
    return text.replace("\r", "").replace("\ufeff", "").replace("\xa0", " ")


def _pattern(style: Style) -> re.Pattern[str]:
    return re.compile(r"\n" + style.tag, re.MULTILINE)


def read_tagged(file: RecordFile) -> Iterator[Record]:
    style = tagged_style(next(replace(file, counts=Counter()).text(), ""))
    if style is None:
        raise InputError(f"{file.name} is not in a known style of tagged records. Export it as RIS.")
    columns = style.columns
    file.hints = Hints(texts=("title", "abstract"), id="id" if "id" in columns else "", label="", form=style.form)
    blank = dict.fromkeys([*columns, "year", "date"], "")
    renamed = [(tag, name) for name, tags in columns.items() for tag in tags]
    for fields in _records(file, style):
        record = blank.copy()
        for tag, name in renamed:
            if tag in fields and not record[name]:
                record[name] = fields.pop(tag)
        record["abstract"] = record["abstract"].removeprefix("<正>")  # CNKI's mark for the opening of the text itself
        record["year"] = (record["year"] or record["date"])[:4]
        yield record | fields


def _records(file: RecordFile, style: Style) -> Iterator[dict[str, str]]:
    first, titles = style.first, style.columns["title"]
    fields: dict[str, str] | None = None
    size = 0
    for tag, value in chain.from_iterable(_field_lists(file, style)):
        first = first or tag or None
        if tag == first or (style.first is None and fields and tag in titles and tag in fields):
            if fields:
                yield fields
            fields, size = {}, 0
        if fields is None and tag not in titles:  # the head or foot of the file
            continue
        fields = {} if fields is None else fields
        if tag == style.last:
            yield fields
            fields = None
            continue
        if "\n" in (value := value.strip()):
            value = _one_line(value, "; " if tag in style.lists else " ")
        if tag in fields:
            limits.check_record_size(size := size + len(value), file.name)
            value = f"{fields[tag]}; {value}"
        fields[tag] = value
    if fields and style.last:
        raise damaged(file.name, f"its last record has no {style.last} line")
    if fields:
        yield fields


def _one_line(value: str, separator: str) -> str:
    lines = [*filter(None, map(str.strip, value.split("\n")))]
    while len(lines) > 1 and _BETWEEN.fullmatch(lines[-1]):
        lines.pop()
    if value.isascii() or separator != " ":
        return separator.join(lines)
    return _WRAPPED_CHINESE.sub("", "\n".join(lines)).replace("\n", " ")


def _field_lists(file: RecordFile, style: Style) -> Iterator[Iterable[tuple[str, str]]]:
    """Each tag with all the text up to the next, many at a time."""
    pattern, tag = _pattern(style), ""
    rest, chunks, size = "\n", [], 0  # the last field may go on in the next chunk
    for chunk in chain(file.text(), [None]):
        chunks.append("\n" if chunk is None else chunk)
        size += len(chunks[-1])
        if size < len(rest) and chunk is not None:  # waiting keeps the time for a very long field linear
            continue
        lines, _, unfinished = _tidied("".join([rest, *chunks])).rpartition("\n")
        found = [tag, *pattern.split(lines)]
        if chunk is not None:
            *found, tag, rest = found
            rest, chunks, size = f"{rest}\n{unfinished}", [], 0
            limits.check_record_size(len(rest), file.name)
        elif not (style.last or lines.rstrip(" \x1a").endswith("\n") or found[-2] == "Link"):  # CNKI ends so
            file.count(PERHAPS_CUT)
        yield zip(found[::2], found[1::2], strict=True)
