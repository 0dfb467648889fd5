"""Finding the header in the first rows of a CSV file or worksheet, below any title."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median
from typing import Literal

from textclust.corpus import limits
from textclust.corpus.names import listed, name_key
from textclust.corpus.table import Cells

_MOST_TITLE_ROWS = 30
_LONGEST_NAME = 200
_VALUE = re.compile(r"[-+.,:/\d\s]+")
_LONE_NAME = re.compile(r"\w+( \w+)?")


@dataclass(frozen=True)
class Expectation:
    """What the caller knows about a table before it is opened."""

    encoding: str | None
    usual_names: frozenset[str]
    fields: Sequence[str] = ()  # the columns that the user named
    content: Literal["documents", "labels", "words"] = "documents"

    @property
    def known(self) -> frozenset[str]:
        # A number is a position: it says nothing about which row is the header.
        return self.usual_names | {name_key(field) for field in self.fields if not field.isdigit()}


@dataclass(frozen=True)
class Header:
    """How the first rows of a grid divide into titles, header and data."""

    sample: Cells
    n_titles: int
    exists: bool
    n_known: int  # how many of its names were expected
    notices: list[str]

    @property
    def first_data_row(self) -> int:
        return self.n_titles + self.exists


def find_header(rows: Sequence[Sequence[str]], expected: Expectation, file: str) -> Header:
    """Judge the first non-blank rows."""
    limits.check_column_count(max(map(len, rows), default=0), file)
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = expected.known
    scores = [_known_names(rows, index, filled, known) for index in range(min(len(rows), _MOST_TITLE_ROWS))]
    n_known = max(scores, default=0)
    if n_known:
        index, exists = max(range(len(scores)), key=lambda index: (scores[index], filled[index])), True
    else:
        usual = Counter(filled).most_common(1)[0][0] if rows else 0
        index = next((index for index in range(len(scores)) if filled[index] >= usual), 0)
        is_list = expected.content == "words" or (expected.content == "labels" and usual == 1)
        exists = not is_list and _looks_like_names(rows[index:])
        if not exists:  # without a header below it, a short row is data
            index = 0
    data = rows[index + exists :]
    width = len(rows[index]) if exists else max(map(len, rows), default=1)
    names = _distinct_names(rows[index] if exists else [""] * width)
    columns = zip_longest(*data, fillvalue="")
    sample: Cells = {name: list(next(columns, [""] * len(data))) for name in names}
    titles = [repr(" ".join(row).strip()) for row in rows[:index]]
    notices = [f"{file}: skipped above the header: {listed(titles, 3)}"] if titles else []
    return Header(sample, index, exists, n_known, notices)


def _known_names(rows: Sequence[Sequence[str]], index: int, filled: list[int], known: frozenset[str]) -> int:
    row = rows[index]
    places = [place for place, cell in enumerate(row) if len(cell) <= _LONGEST_NAME and name_key(cell) in known]
    if len(places) != 1:
        return len({name_key(row[place]) for place in places})
    # One familiar word may as well be data, such as a label "review" or a line that reads "summary".
    is_below_titles = all(count < filled[index] for count in filled[:index])
    is_set_apart = filled[index] == 1 and index <= 3 and name_key(row[places[0]]) in ("text", "文本", "内容")
    return int((is_below_titles or is_set_apart) and not _recurs(rows[index:], places[0]))


def _recurs(rows: Sequence[Sequence[str]], place: int) -> bool:
    return any(row[place : place + 1] == rows[0][place : place + 1] for row in rows[1:])


def _looks_like_names(rows: Sequence[Sequence[str]]) -> bool:
    """Whether an unfamiliar first row differs from the rest as names differ from values."""
    if len(rows) < 2:
        return False
    differs = False
    for place, cell in enumerate(rows[0]):
        below = [row[place] for row in rows[1:] if place < len(row) and row[place].strip()]
        if not cell.strip() or not below:
            continue
        if len(cell) > _LONGEST_NAME or _VALUE.fullmatch(cell) or _recurs(rows, place):
            return False
        has_digits = [any(map(str.isdigit, value[:40])) for value in (cell, *below)]
        differs |= not has_digits[0] and all(has_digits[1:]) and max(map(len, below)) <= 40
        could_be_name = len(rows[0]) > 1 or _LONE_NAME.fullmatch(cell.strip()) is not None
        differs |= could_be_name and len(cell) <= 30 and 3 * len(cell) < median(map(len, below))
        differs |= len(rows[0]) > 1 and len(below) >= 10 and 5 * len(set(below)) <= len(below)
    return differs


def _distinct_names(row: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(row, 1):
        name = cell.strip() or str(position)
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
