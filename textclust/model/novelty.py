"""How unlike every topic a document is."""

from dataclasses import dataclass, replace

import numpy as np

from textclust.arrays import Bools, Floats, Ints, find_keys
from textclust.features.encoded import Features
from textclust.methods import Rule
from textclust.model.familiarity import Familiarity
from textclust.saved import Saved, checked_array, prefixed, require, under

_GAUGED = 2000  # documents: twice the number of quantiles
_QUANTILES = 1000

# The measures are the rule's fit and four of `Familiarity`, in standard deviations from the median. Strays that
# were fitted make their own words topical, and so fit well; hence a measure counts mostly where it is low, and a high
# one does not make up for it. The weights were chosen on held-out topics and mixed-in strays of the public corpora.
_WEIGHTS = np.array([10.0, 1.4, 1.0, 1.2, 0.4])
_LOW = np.array([-1.5, -1.5, -1.5, -1.5, 0.0])  # from where each counts in full
_FIT_SLOPE = 0.2  # orders the documents that are low on no measure
_QUARTILE_RANGE = 1.35  # of a normal distribution, in standard deviations
_LEAST_SHARED = 0.1  # at 0, the short texts of a small corpus would tie
_NEAR_COPY = 0.7 * np.log(2)  # the support of a text that has 70% of its terms from a cluster's only document


@dataclass(frozen=True, eq=False)
class TermGauge:
    """Judges a document by its terms, as well as by the rule's fit."""

    familiarity: Familiarity
    repeated: Ints  # the rule's clusters that stand for one much repeated text
    scale: Floats  # the median and the spread of each measure

    @classmethod
    def of(cls, rule: Rule, features: Features, earlier: "TermGauge | None" = None) -> "TermGauge":
        """Near-copies count once, as in the fit. It has no scale yet, unless it adds to an `earlier` one."""
        leaders, labels = np.unique(features.leaders), rule.labels[find_keys(rule.keys, features.rows.keys())[0]]
        rows = features.rows if len(leaders) == len(labels) else features.rows.take(leaders)
        parts = np.flatnonzero([] if features.word_columns is None else ~features.word_columns)
        before = earlier.familiarity if earlier else None
        familiarity = Familiarity.fit(rows.counts, labels[leaders], len(rule.sizes), parts, before)
        repeated = np.intersect1d(labels[features.standalone], np.flatnonzero(familiarity.sizes == 1))
        if earlier is None:
            return cls(familiarity=familiarity, repeated=repeated, scale=np.empty(0))
        return cls(familiarity=familiarity, repeated=np.union1d(repeated, earlier.repeated), scale=earlier.scale)

    def scaled(self, rule: Rule, features: Features, labels: Ints, fit: Floats) -> "TermGauge":
        measures, is_repeat = self._measures(rule, features, labels, fit)
        ordinary = measures if is_repeat.all() else measures[~is_repeat]
        low, median, high = np.quantile(ordinary, [0.25, 0.5, 0.75], axis=0)
        # Strays would widen a plain standard deviation; but where most documents are alike, the quartiles meet.
        spread = np.maximum((high - low) / _QUARTILE_RANGE, ordinary.std(axis=0) / 2)
        return replace(self, scale=np.array([median, spread.clip(1e-3)]))

    def misfit(self, rule: Rule, features: Features, labels: Ints, fit: Floats) -> Floats:
        measures, is_repeat = self._measures(rule, features, labels, fit)
        deviations = (measures - self.scale[0]) / self.scale[1]
        deviations[is_repeat] = deviations[is_repeat].clip(0)  # what many documents say is no stray
        shortfalls = np.logaddexp(0, 2 * (_LOW - deviations)) / 2
        return np.asarray((shortfalls * _WEIGHTS).sum(axis=1) - _FIT_SLOPE * deviations[:, 0])

    def to_saved(self) -> Saved:
        return self.familiarity.to_saved() | {"repeated": self.repeated, "scale": self.scale}

    @classmethod
    def from_saved(cls, saved: Saved, rule: Rule) -> "TermGauge":
        scale = checked_array(saved, "scale", "real", 2, len(_WEIGHTS))
        require((scale[1] > 0).all())
        assert rule.terms is not None
        familiarity = Familiarity.from_saved(saved, len(rule.terms.weights), len(rule.sizes))
        return cls(familiarity=familiarity, repeated=checked_array(saved, "repeated", "whole", None), scale=scale)

    def _measures(self, rule: Rule, features: Features, labels: Ints, fit: Floats) -> tuple[Floats, Bools]:
        """Usable documents by measures, and which of the documents are a much repeated text."""
        is_fitted, rows = find_keys(rule.keys, features.rows.keys())[1], features.row_of[features.usable]
        cosine, currency, support, best, shared = self.familiarity.measures(features.rows.counts, labels, is_fitted)[
            rows
        ].T
        known = features.known_share[features.usable]  # the other terms count as zeros in a mean
        is_repeat = np.isin(labels[rows], self.repeated) & (is_fitted[rows] | (support * known > _NEAR_COPY))
        known = known * shared.clip(_LEAST_SHARED)
        measures = [fit[rows] * known, np.sqrt(cosine * known), currency * known, support * known, np.sqrt(best)]
        return np.column_stack(measures), is_repeat


@dataclass(frozen=True, eq=False)
class Novelty:
    usual_fit: Floats  # ascending quantiles of how well the fitted documents fit
    gauge: TermGauge | None  # without one, as for vectors and in format 1, only the rule's fit counts

    @classmethod
    def fit(cls, rule: Rule, features: Features) -> "Novelty":
        places = np.flatnonzero(features.usable)[:_GAUGED]
        rows = features.rows.take(features.row_of[places])
        gauged = Features.of(rows, np.ones(len(places), np.bool_), features.known_share[places])
        labels, _, fit = rule.judge(rows)
        gauge = None if rule.terms is None else TermGauge.of(rule, features).scaled(rule, gauged, labels, fit)
        misfit = cls(usual_fit=np.empty(0), gauge=gauge).misfit(rule, gauged, labels, fit)
        return cls(usual_fit=np.quantile(-misfit, np.linspace(0, 1, _QUANTILES)), gauge=gauge)

    def updated(self, rule: Rule, features: Features) -> "Novelty":
        """For a rule that has learned these documents too. The scale stays, since the outliers' threshold does."""
        return replace(self, gauge=self.gauge and TermGauge.of(rule, features, self.gauge))

    def misfit(self, rule: Rule, features: Features, labels: Ints, fit: Floats) -> Floats:
        """For each usable document, a score that is higher the worse it fits. `labels` and `fit` are the rule's."""
        if self.gauge is not None:
            return self.gauge.misfit(rule, features, labels, fit)
        return np.asarray(-fit[features.row_of[features.usable]] * features.known_share[features.usable])

    def rank(self, misfit: Floats) -> Floats:
        """The share of the fitted documents that fit better."""
        return np.asarray(1 - np.searchsorted(self.usual_fit, -misfit, "right") / len(self.usual_fit))

    def to_saved(self) -> Saved:
        return {"usual_fit": self.usual_fit} | prefixed("novelty.", self.gauge.to_saved() if self.gauge else {})

    @classmethod
    def from_saved(cls, saved: Saved, rule: Rule) -> "Novelty":
        require(len(saved["usual_fit"]))
        gauge = TermGauge.from_saved(part, rule) if (part := under("novelty.", saved)) else None
        return cls(usual_fit=checked_array(saved, "usual_fit", "real", None), gauge=gauge)
