"""Finding the header in the first rows of a CSV file or worksheet, below any title."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median
from typing import Literal

from textclust.corpus import limits
from textclust.corpus.documents import ReadOptions
from textclust.corpus.names import listed, name_key
from textclust.corpus.table import Cells
from textclust.errors import InputError

_MOST_TITLE_ROWS = 30
_LONGEST_NAME = 200
_VALUE = re.compile(r"[-+.,:/\d\s]+")
# What Qualtrics and SurveyMonkey write in the rows under their headers.
_SURVEY_NOTE = re.compile(r'\{["\']ImportId["\'].*|Open-Ended Response')
_LONE_NAME = re.compile(r"\w+( \w+)?")


@dataclass(frozen=True)
class Expectation:
    """What the caller knows about a table before it is opened."""

    options: ReadOptions
    usual_names: frozenset[str]
    content: Literal["documents", "labels", "words"] = "documents"

    @property
    def fields(self) -> list[str]:
        """The columns that must be there."""
        return [*self.options.named_fields(), *(() if self.options.text_fields else self.options.fitted_fields)]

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
    last_row: int  # the number of the last row before the data
    notices: list[str]


def find_header(numbered: Mapping[int, Sequence[str]], expected: Expectation, file: str) -> Header:
    """Judge the first non-blank rows, which are given by their numbers from 1."""
    rows, numbers, chosen = list(numbered.values()), list(numbered), expected.options.header_row
    limits.check_column_count(max(map(len, rows), default=0), file)
    if chosen and chosen not in numbers:
        raise InputError(f"{file}: row {chosen} is blank or not among the first rows. Check --header-row.")
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = expected.known
    scores = [_known_names(rows, index, filled, known) for index in range(min(len(rows), _MOST_TITLE_ROWS))]
    note = next((at for at in range(1, len(scores)) if any(map(_SURVEY_NOTE.fullmatch, rows[at]))), None)
    if chosen is not None:
        index, exists = numbers.index(chosen) if chosen else 0, bool(chosen)
    elif note:
        is_third = note > 1 and "{" in "".join(rows[note]) and filled[note - 2] >= filled[note]
        index, exists = note - 1 - is_third, True
    elif any(scores):
        index, exists = max(range(len(scores)), key=lambda index: (scores[index], filled[index])), True
    else:
        usual = Counter(filled).most_common(1)[0][0] if rows else 0
        index = next((index for index in range(len(scores)) if filled[index] >= usual), 0)
        is_list = expected.content == "words" or (expected.content == "labels" and usual == 1)
        exists = not is_list and _looks_like_names(rows[index:])
        if not exists:  # without a header below it, a short row is data
            index = 0
    if exists and chosen is None and index and _renames(rows[index], rows[index - 1]):
        index -= 1
    start = index + exists
    if exists and note and 0 < note - index <= 2:
        start = note + 1
    elif exists and start < len(rows) and _renames(rows[start], rows[index]):
        start += 1
    width = len(rows[index]) if exists else max(map(len, rows), default=1)
    columns = zip_longest(*rows[start:], fillvalue="")
    blank = [""] * (len(rows) - start)
    sample: Cells = {
        name: list(next(columns, blank)) for name in _distinct_names(rows[index] if exists else [""] * width)
    }
    notices = [
        f"{file}: skipped {len(found)} {place} the header: {listed((repr(' '.join(r).strip()) for r in found), 3)}"
        for place, found in (("above", rows[:index]), ("under", rows[index + exists : start]))
        if found
    ]
    n_known = max(scores[index:start], default=0) + bool(note)
    return Header(sample, index, exists, n_known, numbers[start - 1] if start else 0, notices)


def _renames(row: Sequence[str], header: Sequence[str]) -> bool:
    """Whether the row says the header again in other words, as "Start Date" under "StartDate"."""
    same = [a == b for a, b in zip(row, header, strict=False) if name_key(a) == name_key(b) and name_key(a)]
    return len(same) >= 2 and (not all(same) or len(same) == len(header)) and not any(map(_is_value, row))


def _is_value(cell: str) -> bool:
    return bool(cell.strip() and _VALUE.fullmatch(cell))


def _known_names(rows: Sequence[Sequence[str]], index: int, filled: list[int], known: frozenset[str]) -> int:
    """A familiar word may as well be data, such as a label "review" or a line that reads "summary"."""
    row = rows[index]
    places = [place for place, cell in enumerate(row) if len(cell) <= _LONGEST_NAME and name_key(cell) in known]
    found = {name_key(row[place]) for place in places if not _recurs(rows[index:], place)}
    is_below_titles = all(filled[at] < filled[index] or rows[at][0].startswith("# ") for at in range(index))
    is_set_apart = filled[index] == 1 and index <= 3 and found <= {"text", "文本", "内容"}
    has_values = len(found) < 2 or any(_is_value(cell) or len(cell) > _LONGEST_NAME for cell in row)
    return len(found) if is_below_titles or is_set_apart or not has_values else 0


def _recurs(rows: Sequence[Sequence[str]], place: int) -> bool:
    """Whether the first row's cell comes again, other than in a repeated header."""
    same = (row for row in rows[1:] if row[place : place + 1] == rows[0][place : place + 1])
    return any(len(row) == 1 or not _renames(row, rows[0]) for row in same)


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
