"""How unlike every topic a document is."""

from dataclasses import dataclass

import numpy as np

from textclust.arrays import Floats
from textclust.features.encoded import Features
from textclust.methods import Rule
from textclust.saved import Saved, checked_array, require

_GAUGED = 2000  # documents: twice the number of quantiles
_QUANTILES = 1000


@dataclass(frozen=True, eq=False)
class Novelty:
    usual_fit: Floats  # ascending quantiles of how well the fitted documents fit

    @classmethod
    def fit(cls, rule: Rule, features: Features) -> "Novelty":
        places = np.flatnonzero(features.usable)[:_GAUGED]
        fit = rule.judge(features.rows.take(features.row_of[places]))[2] * features.known_share[places]
        return cls(usual_fit=np.quantile(fit, np.linspace(0, 1, _QUANTILES)))

    def misfit(self, features: Features, fit: Floats) -> Floats:
        """For each usable document, a score that is higher the worse it fits. `fit` is the rule's, for each row."""
        return np.asarray(-fit[features.row_of[features.usable]] * features.known_share[features.usable])

    def rank(self, misfit: Floats) -> Floats:
        """The share of the fitted documents that fit better."""
        return np.asarray(1 - np.searchsorted(self.usual_fit, -misfit, "right") / len(self.usual_fit))

    def to_saved(self) -> Saved:
        return {"usual_fit": self.usual_fit}

    @classmethod
    def from_saved(cls, saved: Saved) -> "Novelty":
        """A file that was migrated from format 1 has only `usual_fit`."""
        require(len(saved["usual_fit"]))
        return cls(usual_fit=checked_array(saved, "usual_fit", "real", None))
