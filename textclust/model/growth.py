"""Growing a model by new documents: its rule learns them, and what fits no old topic becomes a new one."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from textclust.arrays import Bools, Floats, Ints, Sparse, as_sparse, cluster_sums, find_keys, unit_rows
from textclust.features.encoded import Features
from textclust.methods import Rows, Rule
from textclust.methods.emergence import FEWEST_ROWS, find_new_topics
from textclust.methods.memory import Memory
from textclust.model.fitted import Model
from textclust.topics import Bins
from textclust.weighting import inverse_frequencies, presence

_REPEATED_SHARE = 0.005  # of the rows; rarer repeats are forwards and retweets
_MOST_REPEATS = 40  # enough to show that a text is new, without letting it pull harder
_SEEN_SHARE = 0.8  # of a text's terms, in one old cluster: it may be a near-copy of a text there


@dataclass(frozen=True, eq=False)
class Growth:
    """`model` has the grown rule and bins, but as yet no topics for its `new_bins`."""

    model: Model
    new_bins: Ints
    stages: list[Ints]  # each row's bin by the rule, and then after each split


def grow(model: Model, features: Features, threads: int) -> Growth:
    """`features` are merged, and may have more columns than the rule knows."""
    rule, rows = model.rule, features.rows
    counts: Sparse = rows.counts
    assert rule.terms is not None
    k, n_terms = len(rule.sizes), len(rule.terms.weights)
    memory = Memory.of(rule.terms, model.bins.n_fitted[:k], counts)

    # 1. Give each row to the old cluster that `predict` would. Exports overlap, so some rows may be old ones.
    known_counts = as_sparse(counts[:, :n_terms])
    known = replace(rows, counts=known_counts)
    labels, n_known = model.rule_bins(known), np.diff(known_counts.indptr)
    is_old = find_keys(rule.keys, known.keys())[1] & (2 * n_known > np.diff(counts.indptr))
    fresh = np.setdiff1d(features.leaders, features.leaders[is_old])

    # 2. Look for new topics among the others.
    searched = np.repeat(fresh, _repeats(memory, features, fresh))
    labels[searched] = find_new_topics(
        memory, counts[searched], labels[searched], features.word_columns, model.settings.seed, threads
    )
    n_bins = max(k, int(labels.max()) + 1)

    # 3. Rows of new words only go where the other rows have put those words.
    is_placed = (n_known > 0) | (labels >= k)
    if len(unplaced := np.flatnonzero(~is_placed)):
        placed = fresh[is_placed[fresh]]
        draft = memory.joined(counts[placed], labels[placed], n_bins)
        scores = draft.scores(counts[unplaced], np.full(len(unplaced), -1))
        scores[:, rule.closed] = -np.inf
        labels[unplaced] = scores.argmax(axis=1)
    labels = np.where(is_old, labels, labels[features.leaders]).astype(np.int32)

    # 4. Learn them.
    grown = _with_rule(model, _learned(rule, memory, rows, labels, fresh, n_bins), n_bins - k)
    stages: list[Ints] = [labels]
    first = n_bins
    for split in grown.splits:
        stages.append(np.where(np.isin(stages[-1], split.whole), first + split.rule.predict(rows), stages[-1]))
        first += len(split.rule.sizes)
    bins = _grown_bins(model, memory, features, fresh, stages, n_bins - k)
    return Growth(model=replace(grown, bins=bins), new_bins=np.arange(k, n_bins), stages=stages)


def _repeats(memory: Memory, features: Features, fresh: Ints) -> Ints:
    """A row counts once, as in the fit. But one message sent by many is a topic too, if the model has never seen it."""
    copies = np.bincount(features.leaders, features.copies)[fresh]
    frequent = np.flatnonzero(copies >= max(FEWEST_ROWS, _REPEATED_SHARE * features.copies.sum()))
    terms = presence(features.rows.take(fresh[frequent]).counts)
    is_unseen: Bools = (terms @ (memory.uses.T > 0)).max(axis=1) < _SEEN_SHARE * terms.sum(axis=1)
    repeats = np.ones(len(fresh), np.int64)
    repeats[frequent[is_unseen]] = copies[frequent[is_unseen]].clip(max=_MOST_REPEATS)
    return repeats


def _learned(rule: Rule, memory: Memory, rows: Rows, labels: Ints, fresh: Ints, n_bins: int) -> Rule:
    keys, first = np.unique(np.concatenate([rows.keys(), rule.keys]), return_index=True)
    vectors, learned = rule.vectors, rows.take(fresh)
    if vectors is not None:
        sums = cluster_sums(learned.points().astype(float), labels[fresh], n_bins)
        sizes = np.bincount(labels[fresh], minlength=n_bins).astype(float)
        sums[: len(memory.sizes)] += vectors.centroids * memory.sizes[:, None]
        sizes[: len(memory.sizes)] += memory.sizes
        vectors = replace(vectors, centroids=sums / sizes[:, None])
    k = len(memory.sizes)
    of_one_text = k + np.flatnonzero(np.bincount(labels[fresh], minlength=n_bins)[k:] == 1)
    return Rule(
        terms=memory.joined(learned.counts, labels[fresh], n_bins),
        vectors=vectors,
        keys=keys,
        labels=np.concatenate([labels, rule.labels])[first],
        closed=np.concatenate([rule.closed, of_one_text]),
    )


def _with_rule(model: Model, rule: Rule, n_new: int) -> Model:
    """The rule's new bins come before those of the splits, whose rules get the new columns and ignore them."""
    assert rule.terms is not None
    k, n_terms = len(model.rule.sizes), len(rule.terms.weights)

    def moved(bins: Ints) -> Ints:
        return np.where(bins < k, bins, bins + n_new)

    def widened(inner: Rule) -> Rule:
        assert inner.terms is not None
        n_more, sums = n_terms - len(inner.terms.weights), inner.terms.sums
        wider: Sparse = sparse.vstack([sums, sparse.csr_array((n_more, sums.shape[1]))])
        terms = replace(inner.terms, weights=np.pad(inner.terms.weights, (0, n_more)), sums=as_sparse(wider))
        return replace(inner, terms=terms)

    splits = tuple(replace(split, whole=moved(split.whole), rule=widened(split.rule)) for split in model.splits)
    return replace(model, rule=rule, splits=splits, named_bins=moved(model.named_bins))


def _grown_bins(model: Model, memory: Memory, features: Features, fresh: Ints, stages: list[Ints], n_new: int) -> Bins:
    """Sizes are those of the new rows. Old bins keep their cohesion and kinship, as their rows are not at hand."""
    old, k, rows = model.bins, len(memory.sizes), features.rows
    n_bins, places = len(old) + n_new, np.r_[:k, k + n_new : len(old) + n_new]
    sizes = np.max([np.bincount(bins, features.copies, n_bins) for bins in stages], axis=0)
    n_fitted = np.max([np.bincount(bins[fresh], minlength=n_bins) for bins in stages], axis=0).astype(float)
    n_fitted[places] += old.n_fitted
    scale = n_fitted[places] / old.n_fitted
    products = np.zeros((n_bins, n_bins), np.float32)
    products[np.ix_(places, places)] = old.products * np.outer(scale, scale)

    new = slice(k, k + n_new)
    sums = cluster_sums(unit_rows(rows.points()[fresh]), stages[0][fresh], k + n_new)[new]
    vectors = model.rule.vectors
    centroids: Floats = memory.uses * inverse_frequencies(rows.counts) if vectors is None else vectors.centroids
    cosines = list(unit_rows(centroids) @ sums.T / np.sqrt((sums**2).sum(axis=1)).clip(1e-9))
    for split in model.splits:  # a part is taken to be as near as the whole that it was cut from
        cosines += [np.mean([cosines[place] for place in split.whole], axis=0)] * len(split.rule.sizes)
    products[new, new] = sums @ sums.T
    lengths = np.sqrt(np.diag(products).clip(0))
    products[places, new] = np.array(cosines) * np.outer(lengths[places], lengths[new])
    products[new, places] = products[places, new].T
    return Bins(products=products, n_fitted=n_fitted, sizes=sizes.round().astype(np.int64))
