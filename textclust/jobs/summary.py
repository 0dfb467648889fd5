"""What a run says about its topics: the content of summary.json and clusters.csv."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from textclust.arrays import Keys
from textclust.corpus import Documents
from textclust.jobs.tally import Tally
from textclust.model import Model
from textclust.topics import Topic, TopicTree
from textclust.topics.breakdown import Breakdown, breakdown_sheets

_N_QUOTES = 3
_QUOTE_LENGTH = 300  # characters: about what a cell or a slide can show
_HEADLINE_SCORES = ("nmi", "ami", "ari", "accuracy")


def describe_model(model: Model) -> dict[str, Any]:
    tree = model.tree
    return {
        "n_clusters": len(tree.main),
        "structure": model.structure,
        "language": model.language,
        "clusters": [topic_entry(topic) for topic in tree.main],
        "levels": [
            {
                "level": level,
                "n_clusters": len(tree.level(level)),
                "main": level == tree.main_level,
                "clusters": [topic_entry(topic) for topic in tree.level(level)],
            }
            for level in range(1, tree.n_levels + 1)
        ],
        "tree": tree.linkage(model.bins).tolist(),
        "k_choice": model.choice and asdict(model.choice),
        "diagnostics": model.diagnostics,
        "settings": model.settings.to_dict(),
        "model_id": model.model_id,
        "edits": [edit.to_dict() for edit in model.edits],
    }


def describe_run(model: Model, tally: Tally, breakdowns: list[Breakdown]) -> dict[str, Any]:
    """All of the summary that follows from the model and the counts."""
    unassigned = tally.unassigned(model)
    summary = {
        "n_documents": tally.n_documents,
        "n_unassigned": sum(unassigned.values()),
        "unassigned": unassigned,
        **describe_model(model),
        "breakdowns": [breakdown.summary() for breakdown in breakdowns],
    }
    for level in summary["levels"]:
        if scores := tally.scores(model, level["level"]):
            level["scores"] = {name: getattr(scores, name) for name in _HEADLINE_SCORES}
            summary |= {"scores": scores.to_dict()} if level["main"] else {}
    return summary


def topic_entry(topic: Topic) -> dict[str, Any]:
    hidden = ("is_named_by_user", "typical_keys", *(("new", "share_before") if topic.new is None else ()))
    return {name: value for name, value in vars(topic).items() if name not in hidden}


def topic_table(tree: TopicTree, quotes: Mapping[int, str]) -> dict[str, list[Any]]:
    """The columns of clusters.csv: level by level, the largest topic first."""
    topics = sorted(tree.topics, key=lambda topic: (topic.level, -topic.size))
    names = ["cluster", "name", "level", "parent", "size", "share"]
    table = {name: [getattr(topic, name) for topic in topics] for name in names}
    table["keywords"] = [", ".join(topic.keywords) for topic in topics]
    for name in ("quality", "new", "share_before"):
        if any(getattr(topic, name) is not None for topic in topics):
            table[name] = [getattr(topic, name) for topic in topics]
    found = [[quotes[key] for key in topic.typical_keys if key in quotes] + [None] * _N_QUOTES for topic in topics]
    return table | {f"quote_{rank + 1}": [texts[rank] for texts in found] for rank in range(_N_QUOTES * bool(quotes))}


def find_quotes(model: Model, documents: Documents, keys: Keys) -> dict[int, str]:
    """The start of each of these texts that is typical of a topic, or was before an edit, by its key."""
    trees = [model.tree, *filter(None, [model.unedited]), *(split.parts for split in model.splits)]
    wanted = np.array([key for tree in trees for topic in tree.topics for key in topic.typical_keys], np.uint64)
    quotes: dict[int, str] = {}
    for row in np.flatnonzero(np.isin(keys, wanted)).tolist() if isinstance(documents.content, list) else ():
        if int(keys[row]) not in quotes:
            start = documents.content[row][: 10 * _QUOTE_LENGTH].strip()
            if len(model.text_fields) > 1:  # the first column, such as a subject, is a line of its own
                start = start.replace("\n", " | ", 1)
            words = " ".join(start.split())
            quotes[int(keys[row])] = words if len(words) <= _QUOTE_LENGTH else words[: _QUOTE_LENGTH - 1] + "…"
    return quotes


def workbook_sheets(model: Model, tally: Tally) -> dict[str, Any]:
    return {"Topics": topic_table(model.tree, tally.quotes), **breakdown_sheets(tally.breakdowns(model))}
