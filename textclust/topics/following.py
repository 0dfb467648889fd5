"""Whether the clusters mostly repeat a column, such as the shop or the airline, in place of finding topics."""

from collections.abc import Mapping

import numpy as np

from textclust.arrays import Ints
from textclust.topics.crosstab import Crosstab, factorize

_MOSTLY = 0.5  # of the column's entropy, or of the clusters'
_ROWS_PER_VALUE = 10  # with fewer, a column is an id or a text


def followed_columns(columns: Mapping[str, list[str | None]], labels: Ints) -> list[str]:
    """A sentence for each such column."""
    sentences = []
    for name, cells in columns.items():
        rows = np.flatnonzero((labels >= 0) & np.array([bool(cell) for cell in cells]))
        values, places = factorize([cells[row] or "" for row in rows.tolist()])
        if len(values) < 2 or len(rows) < max(_ROWS_PER_VALUE * len(values), len(labels) / 2):
            continue
        table = Crosstab.of(values, places, labels[rows])
        shuffled = Crosstab.of(values, np.random.default_rng(0).permutation(places), labels[rows])
        by_chance = _information(shuffled)
        most = min(_entropy(table.totals()), _entropy(table.counts.sum(axis=0)))
        if _information(table) - by_chance > _MOSTLY * (most - by_chance) + 1e-9:
            share = table.counts.max(axis=0).sum() / len(rows)
            sentences.append(
                f"The clusters mostly follow the column {name!r}: {share:.0%} of the documents have their cluster's "
                f"commonest value. Do you want topics that cut across it? Then add --ignore {name!r}."
            )
    return sentences


def _information(table: Crosstab) -> float:
    return _entropy(table.totals()) + _entropy(table.counts.sum(axis=0)) - _entropy(table.counts.data)


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))
