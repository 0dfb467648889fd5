"""Documents as the rows that methods and rules work on."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Bools, Floats, Ints
from textclust.features.tokenized import Tokenized
from textclust.methods import Rows

Reasons = NDArray[np.str_]  # why each document is in no cluster, or "" where it is in one
REASON_DTYPE = "U10"


@dataclass(frozen=True)
class Features:
    """Document i has the row `row_of[i]`, or -1 and one of `reasons`: blank, no terms or non-answer."""

    rows: Rows
    row_of: Ints
    reasons: Reasons
    known_share: Floats  # for each document, the share of its terms that the model knows
    tokenized: Tokenized | None = None  # every text, cleaned
    word_columns: Bools | None = None  # False for a column that is a part of a word

    # Only `merged` features, which are for a fit, have these.
    copies: Floats = field(default_factory=lambda: np.empty(0))  # how many rows of the input each row stands for
    leaders: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # for each row, the one that pulls for it
    standalone: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # leaders that fit no topic, largest first
    cleaning: dict[str, Any] = field(default_factory=dict)  # what was set aside, for the summary

    @classmethod
    def of(cls, rows: Rows, usable: Bools, known_share: Floats | None = None) -> "Features":
        """From a row for each of the usable documents."""
        return cls(
            rows=rows,
            row_of=np.where(usable, usable.cumsum() - 1, -1),
            reasons=np.where(usable, "", "no terms").astype(REASON_DTYPE),
            known_share=np.ones(len(usable)) if known_share is None else known_share,
        )

    @property
    def usable(self) -> Bools:
        return self.row_of >= 0

    def per_document(self, values: Ints) -> Ints:
        """A value for each row as one for each document, with -1 where it has no row."""
        return np.asarray(np.append(values, -1).astype(values.dtype)[self.row_of])

    def merged(self, copies: Floats) -> "Features":
        """Equal rows as one, by ascending key: so order and copies change no fit. `copies` is per document."""
        rows, _, place = self.rows.distinct()
        row_of = self.per_document(place)
        totals = np.bincount(row_of[self.usable], copies[self.usable], len(rows)).astype(float)
        return replace(self, rows=rows, row_of=row_of, copies=totals, leaders=np.arange(len(rows)))
