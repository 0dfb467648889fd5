"""Edits to a fitted model. Each is logged in it, so that the last can be undone."""

from dataclasses import replace

import numpy as np

from textclust.arrays import Floats
from textclust.errors import InputError, check_whole
from textclust.methods.clustering import MAX_CLUSTERS
from textclust.model.describing import Describer, Identify
from textclust.model.fitted import Model, Split
from textclust.model.grouping import group_rows
from textclust.model.sample import Sample
from textclust.topics import cut_tree
from textclust.topics.edits import Edit, apply_edit, graft


def edited(model: Model, edit: Edit, split: Split | None = None) -> Model:
    """The model after an edit. For a split, `split_topic` calls this."""
    tree = apply_edit(model.tree, edit) if split is None else graft(model.tree, edit.id, split.parts)
    return replace(
        model,
        tree=tree.measured(model.bins),
        unedited=model.unedited or model.tree,
        edits=(*model.edits, edit),
        splits=model.splits if split is None else (*model.splits, split),
    )


def undone(model: Model) -> Model:
    """The model before its last edit. The ids that a split gave out are not given again."""
    if model.unedited is None or not model.edits:
        raise InputError("There is no edit to undo.")
    splits, before = iter(model.splits), replace(model, unedited=None, edits=(), splits=())
    before = replace(before, tree=model.unedited.measured(model.bins))
    for edit in model.edits[:-1]:
        before = edited(before, edit, next(splits) if edit.edit == "split" else None)
    return replace(before, bins=model.bins.first(len(before.tree.leaves)))


def cut(model: Model, n_clusters: int) -> Model:
    """Merge the main topics along their tree. Each group keeps its lowest id."""
    ids = np.array([topic.cluster for topic in model.tree.main])
    check_whole("The number of clusters to cut to", n_clusters, 1, len(ids))
    groups = cut_tree(model.tree.linkage(model.bins), n_clusters)
    for group in np.flatnonzero(np.bincount(groups) > 1):
        model = edited(model, Edit("merge", ids=ids[groups == group].tolist()))
    return model


def split_topic(
    model: Model,
    edit: Edit,
    sample: Sample,
    threads: int,
    identify: Identify = Sample.id_at,
    vectors: Floats | None = None,
) -> Model:
    """Cluster a topic's documents in the sample anew, on its level and those below. `vectors` go by the sample."""
    topic, tree = model.tree[edit.id], model.tree
    check_whole("The number of parts of a split", edit.into, 2, MAX_CLUSTERS)
    places = np.flatnonzero(model.assign(sample.documents.content, vectors).levels[:, topic.level - 1] == edit.id)
    weights, sample = sample.weights()[places], sample.take(places)
    features = model.encoder.encode(sample.documents.content, None if vectors is None else vectors[places])
    features = features.merged(weights)
    if len(features.rows) < edit.into:
        raise InputError(
            f"Topic {edit.id} has {len(features.rows):,} distinct documents, and cannot be split into {edit.into}."
        )
    whole = tree.bins_of(edit.id)
    # The levels below keep their number of topics, as far as that is possible.
    below = [len(np.unique(tree.paths[whole, level])) for level in range(topic.level, tree.n_levels)]
    counts = [edit.into, *(min(max(count, edit.into), len(features.rows)) for count in below)]
    distinct_counts = sorted(set(counts))
    grouping = group_rows(features, replace(model.settings, n_clusters=distinct_counts), None, threads)
    levels = [grouping.clustering.levels[distinct_counts.index(count)] for count in counts]
    grouping = replace(grouping, clustering=replace(grouping.clustering, levels=levels, main=0))
    describer = Describer(
        sample=sample, features=features, grouping=grouping, terms=model.encoder.spellings, identify=identify
    )
    parts, bins = describer.topics(model.next_id, {}, threads)
    model = replace(model, bins=model.bins.with_parts(whole, bins), next_id=model.next_id + len(parts.topics))
    return edited(model, edit, Split(whole=whole, rule=grouping.rule(features), parts=parts))
