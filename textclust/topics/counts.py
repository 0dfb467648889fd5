"""What a breakdown keeps of the rows: counts that add up over batches in any order, and stay small.

Whether a column holds groups, dates or numbers shows only at its end, so it is counted in all three ways.
"""

import json
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.corpus.dates import number_stamps, rounded_times, text_stamp
from textclust.corpus.numbers import read_number
from textclust.errors import InputError
from textclust.topics.crosstab import Crosstab, factorize

MAX_GROUPS = 10_000
MILLIONTHS = 10**6  # sums are whole numbers of these, so that their order cannot change them
_DAYS_BY_HOUR = 2  # hours are kept only while a breakdown could use them
# Many distinct numbers are counted by their first two digits. Each step is named by its lower edge.
_RISING_STEPS = [float(f"{digits}e{power}") for power in range(-7, 19) for digits in range(10, 100)]
_STEPS = np.array([-np.inf, *(-step for step in reversed(_RISING_STEPS)), 0, *_RISING_STEPS])
_DATE_NAME = re.compile(
    r"date|datum|fecha|time|created|posted|published|updated|month|year|(?:^|[\W_])(?:day|when|at|on|py)$|[日期年月]|时间|時間",
    re.IGNORECASE,
)
_CODE_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|no|nr|zip|sku)\W*$|code|version|phone)|[a-z]I[Dd]$|编号|編號|代码|代碼|邮编|版本"
)


@dataclass(frozen=True, eq=False)
class ColumnCounts:
    """In `stamps` and `steps`, the empty key counts the rows that have no date, or no number."""

    name: str
    values: Crosstab | None  # None once there are too many
    stamps: Crosstab
    steps: Crosstab
    sums: Counter[int]  # of the numbers, by topic
    words: set[str]  # the values that are neither date nor number

    def __post_init__(self) -> None:
        if len(self.words) > MAX_GROUPS:
            raise too_many_values(self.name)

    @classmethod
    def of(cls, name: str, cells: list[str | None], topics: Ints) -> "ColumnCounts":
        values = [cell or "" for cell in cells]
        texts, places, numbers, stamps = _read(name, values, keep_hours=False)
        if 0 < _count_days(stamps) <= _DAYS_BY_HOUR:
            texts, places, numbers, stamps = _read(name, values, keep_hours=True)
        is_number = ~np.isnan(numbers)
        steps, step_of = np.unique(np.searchsorted(_STEPS, numbers, "right") * is_number, return_inverse=True)
        step_keys = [str(_STEPS[step - 1]) if step else "" for step in steps]
        return cls(
            name=name,
            values=Crosstab.of(*factorize(values), topics) if len(set(values)) <= MAX_GROUPS else None,
            stamps=_coarsened(Crosstab.of(stamps, places, topics)),
            steps=Crosstab.of(step_keys, step_of[places], topics),
            sums=_sums(numbers[places], topics),
            words={texts[place] for place in np.flatnonzero(~is_number).tolist() if not stamps[place]},
        )

    def __add__(self, other: "ColumnCounts") -> "ColumnCounts":
        values = self.values and other.values and self.values + other.values
        sums = self.sums.copy()
        sums.update(other.sums)  # unlike +, it keeps negative sums
        return ColumnCounts(
            name=self.name,
            values=values if values and len(values.keys) <= MAX_GROUPS else None,
            stamps=_coarsened(self.stamps + other.stamps),
            steps=self.steps + other.steps,
            sums=sums,
            words=self.words | other.words,
        )


@dataclass(frozen=True, eq=False)
class Counts:
    """The counts of each column."""

    columns: list[ColumnCounts] = field(default_factory=list)

    @classmethod
    def of(cls, columns: Mapping[str, list[str | None]], topics: Ints) -> "Counts":
        return cls([ColumnCounts.of(name, cells, topics) for name, cells in columns.items()])

    def __add__(self, other: "Counts") -> "Counts":
        if not (self.columns and other.columns):
            return Counts(self.columns or other.columns)
        return Counts([mine + theirs for mine, theirs in zip(self.columns, other.columns, strict=True)])

    def to_bytes(self) -> bytes:
        """Compressed JSON, enough for `break_down`."""

        def plain(table: Crosstab | None) -> list[Any] | None:
            return None if table is None else [table.keys, *(part.tolist() for part in table.entries())]

        saved = [[c.name, plain(c.values), plain(c.stamps), plain(c.steps), [*c.sums.items()]] for c in self.columns]
        return zlib.compress(json.dumps(saved).encode())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Counts":
        def table(plain: list[Any]) -> Crosstab:
            places, topics, counts = np.array(plain[1:], np.int64)
            return Crosstab.of(plain[0], places, topics, counts)

        try:
            return cls(
                [
                    ColumnCounts(
                        name=name,
                        values=values and table(values),
                        stamps=table(stamps),
                        steps=table(steps),
                        sums=Counter(dict(sums)),
                        words=set(),
                    )
                    for name, values, stamps, steps, sums in json.loads(zlib.decompress(data))
                ]
            )
        except (zlib.error, ValueError, TypeError, IndexError) as error:
            raise InputError("The saved counts of the breakdowns are damaged. Cluster the input again.") from error


def without_hours(stamps: Crosstab) -> Crosstab:
    return stamps.rekeyed([stamp.partition(" ")[0] for stamp in stamps.keys])


def too_many_values(column: str) -> InputError:
    return InputError(
        f"The column {column!r} has over {MAX_GROUPS:,} distinct values, and they are not dates or numbers. "
        "Break down by a column that many rows share, such as a region or a product."
    )


def _read(column: str, values: list[str], keep_hours: bool) -> tuple[list[str], Ints, Floats, list[str]]:
    """The distinct texts, the place of each row's, and each text as a number and as a date."""
    texts, places = factorize(rounded_times(values, keep_hours))
    is_named_date = bool(_DATE_NAME.search(column))
    if _CODE_NAME.search(column) and not is_named_date:
        return texts, places, np.full(len(texts), np.nan), [""] * len(texts)
    numbers = np.fromiter(map(read_number, texts), float, len(texts))
    distinct, stamp_of = number_stamps(numbers, is_named_date, keep_hours)
    stamps = [distinct[place] for place in stamp_of.tolist()]
    for place in np.flatnonzero(np.isnan(numbers)).tolist():
        stamps[place] = text_stamp(texts[place], is_named_date)
    return texts, places, numbers, stamps


def _count_days(stamps: list[str]) -> int:
    return len({stamp.partition(" ")[0] for stamp in set(stamps) if stamp})


def _coarsened(stamps: Crosstab) -> Crosstab:
    return stamps if _count_days(stamps.keys) <= _DAYS_BY_HOUR else without_hours(stamps)


def _sums(numbers: Floats, topics: Ints) -> Counter[int]:
    sums: Counter[int] = Counter()
    rows = np.flatnonzero(~np.isnan(numbers))
    rows = rows[np.argsort(topics[rows])]
    present, starts = np.unique(topics[rows], return_index=True)
    for topic, part in zip(present.tolist(), np.split(np.rint(numbers[rows] * MILLIONTHS), starts)[1:], strict=True):
        sums[topic] = sum(map(int, part.tolist()))
    return sums
