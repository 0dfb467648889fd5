"""Topics by the values of a column: the finished counts, and what they show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textclust.arrays import Ints
from textclust.topics.axes import Axis, choose_axis
from textclust.topics.chance import changes, standouts
from textclust.topics.counts import MILLIONTHS, ColumnCounts, Counts
from textclust.topics.crosstab import Crosstab
from textclust.topics.findings import findings

_SUMMARY_VALUES = 60
_SUMMARY_STANDOUTS = 50


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`counts` is values by topics. Its last row is the rows without a value, and its last column is cluster -1."""

    column: str
    axis: Axis
    names: dict[int, str]  # of the topics, largest first
    counts: Ints
    means: dict[int, float]  # by topic, for a column of numbers
    mean: float | None

    def summary(self) -> dict[str, Any]:
        """The column's entry in summary.json."""
        values, topics = self.axis.values, list(self.names)
        counts, totals = self.counts[:-1, :-1], self.counts[:-1].sum(axis=1)
        is_date = self.axis.kind == "date"
        shown = np.sort(np.argsort(-totals, kind="stable")[:_SUMMARY_VALUES])
        trends = {
            topics[place]: {
                "direction": change.direction,
                "since": values[change.place],
                "before": round(change.before, 4),
                "after": round(change.after, 4),
            }
            for place, change in sorted(
                changes(counts, totals).items() if is_date else (), key=lambda found: -found[1].surprise
            )
        }
        entry = {
            "column": self.column,
            "kind": self.axis.kind,
            "period": self.axis.period,
            "n_values": len(values),
            "values": [values[place] for place in shown],
            "totals": totals[shown].tolist(),
            "n_blank": int(self.counts[-1].sum()),
            "mean": self.mean,
            "clusters": [
                {"cluster": topic, "counts": row, "mean": self.means.get(topic), "trend": trends.get(topic)}
                for topic, row in zip(topics, counts[shown].T.tolist(), strict=True)
            ],
            "standouts": [
                {
                    "value": values[row],
                    "cluster": topics[place],
                    "count": (count := int(counts[row, place])),
                    "share": round(count / int(totals[row]), 4),
                    "elsewhere": round(float((counts[:, place].sum() - count) / (totals.sum() - totals[row])), 4),
                }
                for row, place in standouts(counts, totals)[:_SUMMARY_STANDOUTS]
            ],
            "notices": self.axis.notices,
        }
        sizes = dict(zip(topics, counts.sum(axis=0).tolist(), strict=True))
        return entry | {"findings": findings(entry, trends, self.names, sizes)}


def break_down(counts: Counts, main_of: Mapping[int, int], names: Mapping[int, str]) -> list[Breakdown]:
    """`main_of` leads from the topics that were counted to those shown. One that it lacks goes to cluster -1."""
    return [_break_down(column, main_of, names) for column in counts.columns]


def breakdown_table(breakdowns: Sequence[Breakdown]) -> dict[str, list[Any]]:
    """The columns of breakdown.csv: a row for each value and cluster that occur together."""
    table: dict[str, list[Any]] = {name: [] for name in ("column", "value", "cluster", "name", "count", "share")}
    for breakdown in breakdowns:
        values, topics = [*breakdown.axis.values, None], [*breakdown.names, -1]
        rows, places = np.nonzero(breakdown.counts)
        counts = breakdown.counts[rows, places]
        table["column"] += [breakdown.column] * len(rows)
        table["value"] += [values[row] for row in rows]
        table["cluster"] += [topics[place] for place in places]
        table["name"] += [breakdown.names.get(topics[place]) for place in places]
        table["count"] += counts.tolist()
        table["share"] += (counts / breakdown.counts.sum(axis=1)[rows]).round(6).tolist()
    return table


def breakdown_sheets(breakdowns: Sequence[Breakdown]) -> dict[str, dict[str, list[Any]]]:
    """For a workbook: the table of breakdown.csv, what it shows, and the means."""
    if not breakdowns:
        return {}
    said = [(b.column, line) for b in breakdowns for line in b.axis.notices + b.summary()["findings"]]
    sheets = {
        "Breakdown": breakdown_table(breakdowns),
        "Findings": {"column": [column for column, _ in said], "finding": [line for _, line in said]},
    }
    if numeric := [b for b in breakdowns if b.mean is not None]:
        names = numeric[0].names
        means = {f"mean {b.column}": [b.means.get(topic) for topic in names] for b in numeric}
        sheets["Means"] = {"cluster": list(names), "name": list(names.values()), **means}
    return sheets


def _break_down(column: ColumnCounts, main_of: Mapping[int, int], names: Mapping[int, str]) -> Breakdown:
    axis = choose_axis(column)
    topics = [*sorted(names), -1]
    counts = _dense(axis.table, axis.values, main_of, topics)
    order = [*np.argsort(-counts[:, :-1].sum(axis=0), kind="stable").tolist(), -1]
    sums: Counter[int] = Counter()
    for topic, total in column.sums.items():
        sums[main_of.get(topic, -1)] += total
    sizes = dict(zip(topics, counts[:-1].sum(axis=0).tolist(), strict=True)) if axis.kind == "number" else {}
    return Breakdown(
        column=column.name,
        axis=axis,
        names={topics[place]: names[topics[place]] for place in order[:-1]},
        counts=counts[:, order],
        means={topic: round(sums[topic] / MILLIONTHS / size, 6) for topic, size in sizes.items() if size},
        mean=round(sums.total() / MILLIONTHS / sum(sizes.values()), 6) if sizes else None,
    )


def _dense(table: Crosstab, values: list[str], main_of: Mapping[int, int], topics: list[int]) -> Ints:
    row_of = {value: row for row, value in enumerate([*values, ""])}
    place_of = {topic: place for place, topic in enumerate(topics)}
    rows = np.array([row_of[key] for key in table.keys], np.int64)
    places = np.array([place_of.get(main_of.get(topic, -1), -1) for topic in range(-1, table.counts.shape[1])])
    keys, counted, numbers = table.entries()
    counts = np.zeros((len(row_of), len(topics)), np.int64)
    np.add.at(counts, (rows[keys], places[counted + 1]), numbers)
    return counts
