"""The values that a column is broken down by: its groups, periods or ranges."""

from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

import numpy as np

from textclust.arrays import Floats, Ints
from textclust.corpus.dates import settle_order
from textclust.corpus.numbers import read_number
from textclust.scores.labels import number_labels
from textclust.topics.counts import ColumnCounts, too_many_values, without_hours
from textclust.topics.crosstab import Crosstab

_READABLE = 0.9  # the share of the filled rows that makes a column one of dates or of numbers
_NO_VALUE = {
    "",
    "-",
    "--",
    "?",
    "n/a",
    "na",
    "nan",
    "nat",
    "none",
    "null",
    "#n/a",
    "unknown",
    "0000-00-00",
    "无",
    "未知",
}
_MOST_NUMBERS = 200  # ages and percentages keep their values; more distinct numbers are put in ranges
_RANGES = 10
_PERIODS = ("hour", "day", "week", "month", "quarter", "year")
_LONGEST_SPAN = {"hour": 1, "day": 45, "week": 80, "month": 1461, "quarter": 2557}  # in days; months up to four years


@dataclass(frozen=True, eq=False)
class Axis:
    """`table` is keyed by the `values`, which are in the order to show, and by "" for rows without one."""

    kind: str
    table: Crosstab
    values: list[str]
    period: str | None = None
    notices: list[str] = field(default_factory=list)


def choose_axis(column: ColumnCounts) -> Axis:
    n_filled = _rows_besides(column.values, _NO_VALUE) if column.values else 0
    n_dates, n_numbers = _rows_besides(column.stamps, {""}), _rows_besides(column.steps, {""})
    enough = max(1, _READABLE * (n_filled or max(n_dates + len(column.words), n_numbers)))
    if n_dates >= enough:
        stamps, order = settle_order(column.stamps.keys)
        if stamps is not None:
            return _periods(column.name, column.stamps.rekeyed(stamps), order)
        notice = (
            f"The dates in {column.name!r} are ambiguous: in {order}, the day or the month may come first, and the "
            "column does not settle which. They are listed as written, without trends. Save them as year-month-day, "
            "such as 2024-03-04, to get periods."
        )
        return _groups(without_hours(column.stamps), [notice])
    if n_numbers >= enough:
        return _numbers(column)
    if column.values is None:
        raise too_many_values(column.name)
    notice = f"Only {n_dates:,} of the {n_filled:,} values in {column.name!r} are dates, so all are listed as written."
    return _groups(column.values, [notice] if 2 * n_dates > n_filled else [])


def _rows_besides(table: Crosstab, keys: set[str]) -> int:
    return int(table.totals()[[key.strip().lower() not in keys for key in table.keys]].sum())


def _largest_first(table: Crosstab) -> list[str]:
    return [key for _, key in sorted(zip((-table.totals()).tolist(), table.keys, strict=True)) if key]


def _groups(table: Crosstab, notices: list[str]) -> Axis:
    """As with labels, values that differ only in case or outer spaces take their commonest spelling."""
    spellings, places = number_labels([key.strip() for key in table.keys], table.totals().tolist())
    table = table.rekeyed([str(spellings[place]) for place in places])
    return Axis(kind="group", table=table, values=_largest_first(table), notices=notices)


def _numbers(column: ColumnCounts) -> Axis:
    if column.values and len(column.values.keys) <= _MOST_NUMBERS:
        table = _groups(column.values, []).table
        numbers = {key: number for key in _largest_first(table) if not np.isnan(number := read_number(key))}
        spellings = {number: key for key, number in reversed(numbers.items())}  # 5 and 5.0 are one value
        table = table.rekeyed([spellings[numbers[key]] if key in numbers else "" for key in table.keys])
        values = [spellings[number] for number in sorted(spellings)]
    else:
        steps = np.array([float(key or "nan") for key in column.steps.keys])
        known = ~np.isnan(steps)
        edges = np.unique(_quantiles(steps[known], column.steps.totals()[known], np.arange(_RANGES) / _RANGES))
        names = [np.format_float_positional(edge, trim="-") for edge in edges]
        values = [
            *(f"{low} to under {high}" for low, high in pairwise(names)),
            f"{names[-1]} or more",
        ]
        places = np.searchsorted(edges, steps, "right") - 1
        table = column.steps.rekeyed([values[place] if ok else "" for place, ok in zip(places, known, strict=True)])
    return Axis(kind="number", table=table, values=values, notices=_without(column.name, table, "number"))


def _periods(name: str, stamps: Crosstab, order: str) -> Axis:
    period = _choose_period(stamps)
    table = stamps.rekeyed([_period_of(stamp, period) for stamp in stamps.keys])
    notices = [f"The dates in {name!r} were read as {order}."] if order else []
    notices += _without(name, table, "date" if period == "year" else f"date that gives the {period}")
    return Axis(kind="date", table=table, values=sorted(filter(None, table.keys)), period=period, notices=notices)


def _without(name: str, table: Crosstab, what: str) -> list[str]:
    count = int(table.totals().sum()) - _rows_besides(table, {""})
    return [f"In {name!r}, {count:,} {'row has' if count == 1 else 'rows have'} no {what}."] if count else []


def _quantiles(values: Floats, rows: Ints, shares: Floats) -> Floats:
    return np.asarray(np.quantile(values, shares, weights=rows, method="inverted_cdf"))


def _choose_period(table: Crosstab) -> str:
    """The shortest that suits the span and that the dates can tell. A few strays, such as 1970, decide neither."""
    stamps, rows = [*filter(None, table.keys)], table.totals()[[bool(key) for key in table.keys]]
    days = [_first_day(stamp) for stamp in stamps]
    first, last = _quantiles(np.array([day.toordinal() for day in days]), rows, np.array([0.01, 0.99]))
    shortest = int(_quantiles(np.array([_PERIODS.index(_precision(s)) for s in stamps]), rows, np.array(0.95)))
    if len(set(days)) > 1 and all(day.day == 1 for day in days):  # spreadsheets save a month as its first day
        shortest = max(shortest, _PERIODS.index("year" if all(day.month == 1 for day in days) else "month"))
    if len({stamp[11:] for stamp in stamps}) == 1:  # and a day as its midnight
        shortest = max(shortest, 1)
    return next(period for period in _PERIODS[shortest:] if last - first <= _LONGEST_SPAN.get(period, np.inf))


def _precision(stamp: str) -> str:
    day, _, hour = stamp.partition(" ")
    return "quarter" if "Q" in day else {4: "year", 7: "month"}.get(len(day), "hour" if hour else "day")


def _first_day(stamp: str) -> date:
    if "Q" in stamp:
        return date(int(stamp[:4]), 3 * int(stamp[6]) - 2, 1)
    return date.fromisoformat((stamp.partition(" ")[0] + "-01-01")[:10])


def _period_of(stamp: str, period: str) -> str:
    """Names that sort in the order of time."""
    if not stamp or _PERIODS.index(_precision(stamp)) > _PERIODS.index(period):
        return ""
    day = _first_day(stamp)
    year, week, _ = day.isocalendar()
    return {
        "hour": f"{stamp}:00",
        "day": str(day),
        "week": f"{year}-W{week:02}",
        "month": f"{day:%Y-%m}",
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "year": str(day.year),
    }[period]
