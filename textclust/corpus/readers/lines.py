"""One document per line, with or without a label and a tab at one end."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from textclust.corpus.documents import Counts
from textclust.corpus.streams import count_lines
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.corpus.text_file import Span, TextFile

_Tag = Literal["first", "last"] | None


def open_lines(file: TextFile, head: str) -> Table:
    lines = _filled_lines(head)[:SAMPLE_ROWS]
    tag = _tagged_end(lines)
    form = f"one document per line{' in two columns' if tag else ''}, {file.encoding}"
    return Table(file.name, form, _cells(lines, tag), [partial(_read, file, span, tag) for span in file.spans()], False)


def _filled_lines(text: str) -> list[str]:
    # Not splitlines: it also breaks at form feeds and U+2028, which occur inside documents.
    return list(filter(str.strip, (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")))


def _tagged_end(lines: list[str]) -> _Tag:
    """The end at which nearly every line has a short cell, set off by a tab."""
    rows = [cells for line in lines if len(cells := line.split("\t")) > 1]
    firsts, lasts = ([len(row[end].strip()) for row in rows] for end in (0, -1))
    if not rows or len(rows) < 0.8 * len(lines):
        return None
    ends: dict[_Tag, list[int]] = {"first": firsts, "last": lasts}
    short = [end for end, lengths in ends.items() if 0 < sum(lengths) <= 80 * len(rows)]
    return min(short, key=lambda end: sum(ends[end]), default=None)


def _cells(lines: list[str], tag: _Tag) -> Cells:
    if tag is None:
        return {"1": list(lines)}
    if tag == "first":
        rows = [line.split("\t", 1) if "\t" in line else ["", line] for line in lines]
    else:
        rows = [line.rsplit("\t", 1) if "\t" in line else [line, ""] for line in lines]
    return {"1": [row[0] for row in rows], "2": [row[1] for row in rows]}


def _read(file: TextFile, span: Span, tag: _Tag, _: Sequence[str], counts: Counts) -> Iterator[Cells]:
    for line, block in file.blocks(span, counts):
        lines = _filled_lines(file.decode_block(block, line))
        counts["blank lines skipped", file.name] += count_lines(block) - len(lines)
        yield _cells(lines, tag)
