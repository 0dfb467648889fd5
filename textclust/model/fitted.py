"""A fitted model: it assigns documents, and explains itself."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from textclust.arrays import Floats, Ints, Keys, cluster_sums, find_keys
from textclust.corpus.documents import Content
from textclust.errors import InputError, check_whole
from textclust.features.encoded import Features
from textclust.features.encoder import TextEncoder
from textclust.features.matrix_encoder import MatrixEncoder
from textclust.features.parts import PART
from textclust.methods import Choice, Rows, Rule
from textclust.model.assignment import Assignment
from textclust.model.novelty import Novelty
from textclust.model.sample import document_keys
from textclust.model.settings import Settings
from textclust.parallel import run_all
from textclust.topics import Bins, TopicTree
from textclust.topics.edits import Edit

Encoder: TypeAlias = TextEncoder | MatrixEncoder

_USUAL_AGREEMENT = 0.75  # of a cluster on the benchmark corpora; one with this much keeps the rule's odds
_AGREEMENT_POWER = 1.7  # with the cube root of the odds, it ranked right above wrong assignments best


@dataclass(frozen=True, eq=False)
class Split:
    """A rule that shares out the documents of the bins in `whole` among further bins, which are those of `parts`."""

    whole: Ints
    rule: Rule
    parts: TopicTree


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """The rule's bins come first, then those of each split. `tree` is `unedited` after the `edits`."""

    settings: Settings
    encoder: Encoder
    rule: Rule
    bins: Bins
    tree: TopicTree
    novelty: Novelty
    structure: str | None  # None if the model is older than that verdict
    choice: Choice | None
    diagnostics: dict[str, Any]
    model_id: str  # a digest of the fit, which edits leave as it is
    next_id: int  # no topic has ever had this id or a higher one
    text_fields: tuple[str, ...] = ()
    outlier_misfit: float | None = None  # a document with more is an outlier
    named_keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))  # of guiding documents, ascending
    named_bins: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    unedited: TopicTree | None = None
    edits: tuple[Edit, ...] = ()
    splits: tuple[Split, ...] = ()

    @property
    def notices(self) -> list[str]:
        """What the user should know about how texts are read."""
        return self.encoder.analyzer.notices if isinstance(self.encoder, TextEncoder) else []

    @property
    def language(self) -> str | None:
        return self.encoder.analyzer.languages if isinstance(self.encoder, TextEncoder) else None

    def assign(self, content: Content, vectors: Floats | None = None) -> Assignment:
        if vectors is not None and self.rule.vectors is None:
            raise InputError("This model was fitted without embeddings, and cannot use them. Leave them out.")
        return self.judge(
            self.encoder.encode(content, vectors), document_keys(content) if len(self.named_keys) else None
        )

    def judge(self, features: Features, keys: Keys | None, threads: int = 1) -> Assignment:
        """Assign encoded documents. By their `keys`, those that guided the fit are never set aside."""
        usable, count = features.usable, len(features.row_of)
        bins, runner_up = np.full((2, count), -1, np.int32)
        confidence, misfit, reason = np.zeros(count), np.full(count, np.inf), features.reasons.copy()
        if usable.any():
            parts = run_all(self._judge_rows, features.rows.blocks(len(self.bins)), threads)
            row_bins, row_confidence, row_runner_up, labels, fit = map(np.concatenate, zip(*parts, strict=True))
            rows = features.row_of[usable]
            bins[usable], confidence[usable], runner_up[usable] = (
                row_bins[rows],
                row_confidence[rows],
                row_runner_up[rows],
            )
            misfit[usable] = self.novelty.misfit(self.rule, features, labels, fit)
        if self.outlier_misfit is not None:
            is_outlier = usable & (misfit > self.outlier_misfit)
            bins[is_outlier], reason[is_outlier] = -1, "outlier"
        if keys is not None and len(self.named_keys):
            places, is_named = find_keys(self.named_keys, keys)
            spared = is_named & (bins < 0)
            bins[spared], reason[spared] = self.named_bins[places[spared]], ""
        levels = self.tree.paths[bins]
        cluster = levels[:, self.tree.main_level - 1].copy()
        reason[(cluster < 0) & (bins >= 0)] = "dropped"
        return Assignment(
            cluster=cluster,
            confidence=np.where(cluster < 0, 0, confidence),
            runner_up=np.where(cluster < 0, -1, runner_up),
            novelty=self.novelty.rank(misfit),
            reason=reason,
            levels=levels,
            bin=bins,
            misfit=misfit,
        )

    def explain(self, text: str, count: int) -> list[tuple[str, float]]:
        """The terms that speak most for the text's cluster, each with what it adds to the log odds."""
        check_whole("The number of terms", count, 1, 10**9)
        rows = self.encoder.encode([text]).rows
        if self.rule.terms is None or not len(rows):
            return []
        columns, gains = self.rule.terms.contributions(rows.counts, int(self.rule.judge(rows)[0][0]))
        order = np.argsort(-gains, kind="stable")[:count]
        return [(self.encoder.spellings[columns[i]].removeprefix(PART), float(gains[i])) for i in order if gains[i] > 0]

    def rule_bins(self, rows: Rows) -> Ints:
        """Each row's bin before any split."""
        return np.concatenate([self._judge_top_down(block)[0] for block in rows.blocks(len(self.bins))])

    def with_sizes(self, sizes: Ints) -> "Model":
        """With so many rows in each bin. A bin that was split keeps its count, in case the split is undone."""
        sizes = sizes.copy()
        for split in self.splits:
            sizes[split.whole] = self.bins.sizes[split.whole]
        bins = replace(self.bins, sizes=sizes)
        return replace(self, bins=bins, tree=self.tree.measured(bins))

    def _judge_rows(self, rows: Rows) -> tuple[Ints, Floats, Ints, Ints, Floats]:
        """Each row's bin, the confidence in its main topic, the likeliest other one, and the rule's bin and fit."""
        labels, probabilities, fit = self._judge_top_down(rows)
        bins = labels
        for split in self.splits:
            inner_bins, inner, _ = split.rule.judge(rows)
            bins = np.where(np.isin(bins, split.whole), inner_bins + probabilities.shape[1], bins)
            probabilities = np.hstack([probabilities, inner * probabilities[:, split.whole].sum(axis=1, keepdims=True)])
            probabilities[:, split.whole] = 0
        places, ids, trust = self._main_topics
        probabilities = cluster_sums(probabilities.T, places, len(ids)).T
        is_own = np.arange(len(ids)) == places[bins][:, None]
        others = np.where(is_own, -1, probabilities)
        # The rule takes the topics for granted, so its odds are tempered, and lowered where the ensemble is in doubt.
        support = np.cbrt(probabilities[is_own], dtype=float) * trust[places[bins]] + 1e-30
        doubt = np.cbrt(others.clip(0).sum(axis=1), dtype=float)
        runner_up = others[:, :-1].argmax(axis=1)
        runner_up = np.where(runner_up == places[bins], -1, ids[runner_up])
        return bins, support / (support + doubt), runner_up, labels, fit

    def _judge_top_down(self, rows: Rows) -> tuple[Ints, Floats, Floats]:
        """As `rule.judge`, but the fit's main topic is settled first: that errs less than going by the best bin."""
        bins, probabilities, fit = self.rule.judge(rows)
        groups, main_rule = self._fitted_main_level
        if main_rule is None:
            return bins, probabilities, fit
        mains, main_probabilities, _ = main_rule.judge(rows)
        best_within = np.where(groups == mains[:, None], probabilities, -1).argmax(axis=1)
        probabilities = probabilities + np.float32(1e-30)
        totals = cluster_sums(probabilities.T, groups, len(main_rule.sizes)).T
        shared_out = probabilities / totals[:, groups] * main_probabilities[:, groups]
        return np.where(groups[bins] == mains, bins, best_within), shared_out, fit

    @cached_property
    def _fitted_main_level(self) -> tuple[Ints, Rule | None]:
        """Each of the rule's bins' main topic before any edit, and a rule for those if they are not the bins."""
        tree = self.unedited or self.tree
        groups = np.unique(tree.places(tree.main_level), return_inverse=True)[1]
        return groups, self.rule.merged(groups) if tree.main_level < tree.n_levels else None

    @cached_property
    def _main_topics(self) -> tuple[Ints, Ints, Floats]:
        """Each bin's place among the main topics, and each place's id and weight. The last place is for no topic."""
        main = self.tree.main
        agreement = np.array([_USUAL_AGREEMENT if topic.agreement is None else topic.agreement for topic in main])
        return (
            self.tree.places(self.tree.main_level) % (len(main) + 1),
            np.array([*(topic.cluster for topic in main), -1]),
            np.append((agreement / _USUAL_AGREEMENT) ** _AGREEMENT_POWER, 1),
        )
