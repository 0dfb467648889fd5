"""Rules, bins and topic trees as they stand in the model file."""

from dataclasses import asdict

import numpy as np
from scipy import sparse

from textclust.arrays import as_sparse
from textclust.methods import Rule
from textclust.methods.rule import TermRule, VectorRule
from textclust.model.fitted import Encoder
from textclust.saved import Saved, checked_array, checked_strings, require
from textclust.topics import Bins, Topic, TopicTree


def saved_rule(rule: Rule) -> Saved:
    saved: Saved = {"keys": rule.keys, "labels": rule.labels}
    if len(rule.closed):
        saved["closed"] = rule.closed
    if (terms := rule.terms) is not None:
        saved |= {"weights": terms.weights, "typical_mass": terms.typical_mass}
        saved |= {"sums": terms.sums.data, "columns": terms.sums.indices, "starts": terms.sums.indptr}
    if rule.vectors is not None:
        saved |= {"centroids": rule.vectors.centroids, "vector_scale": rule.vectors.scale}
    return saved


def read_rule(saved: Saved, encoder: Encoder) -> Rule:
    keys = checked_array(saved, "keys", "keys", None)
    labels, n_columns = checked_array(saved, "labels", "whole", len(keys)), len(encoder.spellings)
    k = int(labels.max()) + 1
    require(keys.dtype == np.uint64 and (keys[1:] > keys[:-1]).all())
    require(k <= len(keys) and np.array_equal(np.unique(labels), np.arange(k)))
    terms = vectors = None
    if encoder.kind in ("texts", "counts"):
        columns, starts = (checked_array(saved, name, "whole", None) for name in ("columns", "starts"))
        sums = sparse.csr_array((checked_array(saved, "sums", "real", None), columns, starts), shape=(n_columns, k))
        sums.check_format()
        weights = checked_array(saved, "weights", "real", n_columns)
        terms = TermRule(weights=weights, typical_mass=float(saved["typical_mass"]), sums=as_sparse(sums))
        require(0 < terms.typical_mass < np.inf and (sums.data >= 0).all() and (weights >= 0).all())
    if terms is None or "centroids" in saved:
        centroids = checked_array(saved, "centroids", "real", k, None if terms else n_columns)
        vectors = VectorRule(centroids=centroids, scale=float(saved["vector_scale"]))
        require(0 < vectors.scale < np.inf)
    closed = checked_array(saved, "closed", "whole", None) if "closed" in saved else np.empty(0, np.intp)
    require(((closed >= 0) & (closed < k)).all())
    return Rule(terms=terms, vectors=vectors, keys=keys, labels=labels, closed=closed)


def saved_bins(bins: Bins) -> Saved:
    return {"products": bins.products, "n_fitted": bins.n_fitted, "sizes": bins.sizes}


def read_bins(saved: Saved, count: int) -> Bins:
    bins = Bins(
        products=checked_array(saved, "products", "real", count, count),
        n_fitted=checked_array(saved, "n_fitted", "real", count),
        sizes=checked_array(saved, "sizes", "whole", count),
    )
    require((bins.n_fitted > 0).all() and (bins.sizes >= 0).all())
    return bins


def saved_tree(tree: TopicTree) -> Saved:
    return {"clusters": [asdict(topic) for topic in tree.topics], "groups": tree.leaves, "main_level": tree.main_level}


def read_tree(saved: Saved, n_bins: int) -> TopicTree:
    topics = [Topic(**values | {"typical_keys": tuple(values["typical_keys"])}) for values in saved["clusters"]]
    tree = TopicTree(
        topics=topics, leaves=checked_array(saved, "groups", "whole", n_bins), main_level=saved["main_level"]
    )
    level_of = {None: 0} | {topic.cluster: topic.level for topic in topics}
    for topic in topics:
        checked_strings([topic.name, *checked_strings(topic.keywords)])
        require(type(topic.cluster) is type(topic.size) is type(topic.level) is int and 0 <= topic.size < 2**63)
        require(level_of[topic.parent] == topic.level - 1 and isinstance(topic.typical, list))
        require(all(0 <= share <= 1 for share in (topic.cohesion, topic.share)))
        require(all(share is None or 0 <= share <= 1 for share in (topic.agreement, topic.share_before)))
        require(isinstance(topic.quality, float | None) and len(topic.typical_keys) in (0, len(topic.typical)))
        require(all(type(key) is int and 0 <= key < 2**64 for key in topic.typical_keys))
    require(np.array_equal(np.unique(tree.leaves[tree.leaves != -1]), [t.cluster for t in tree.level(tree.n_levels)]))
    require(np.array_equal(np.unique(tree.paths)[1:], [topic.cluster for topic in topics]))
    require(type(tree.main_level) is int and tree.main)
    return tree
