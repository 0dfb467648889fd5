import numpy as np
import pytest

from textclust.report import ReportDocuments
from textclust.scores import evaluate
from textclust.topics import cluster_tree


def _topic(cluster, level, parent, members, ids, word):
    return {
        "cluster": cluster,
        "name": f"{word} {cluster}",
        "level": level,
        "parent": parent,
        "size": len(members),
        "share": len(members) / len(ids),
        "keywords": [f"{word}-key{cluster}-{rank}" for rank in range(10)],
        "exemplar": ids[members[0]],
        "typical": [ids[i] for i in members[1:3]],
        "cohesion": 0.25,
        "agreement": None if cluster else 0.75,
        "quality": 0.5,
    }


def _make_run(k=3, n=60, text="words of document", word="topic", thumbnail=None, places=None, texts=None):
    """A summary and its documents, with `word` in every string that a user gives.

    Document i is in the cluster at `places[i]`, by default i % k. The cluster at place p has the id 2p. Two at a time
    share a theme, and the themes have the odd ids 1, 3 and so on. Each cluster's dots are a row of the map.
    """
    places = np.arange(n) % k if places is None else np.array(places)
    n, ids = len(places), [f"{word}-id{i}" for i in range(len(places))]
    labels = [f"{word}-label{(place + (i % 10 == 9)) % k}" for i, place in enumerate(places.tolist())]
    texts = texts or [f"number{i}. {text}" for i in range(n)]
    first = {text: i for i, text in reversed(list(enumerate(texts)))}
    documents = ReportDocuments(
        ids=ids,
        texts=texts,
        clusters=2 * places,
        confidence=np.linspace(0.9, 0.5, n).round(2),
        runner_up=2 * ((places + 1) % k),
        positions=np.column_stack([[first[text] for text in texts], places * 10]).astype(float),
        labels=labels,
        thumbnails=[thumbnail] * n if thumbnail else None,
    )
    clusters = [_topic(2 * p, 2, p // 2 * 2 + 1, np.flatnonzero(places == p), ids, word) for p in range(k)]
    themes = [_topic(2 * t + 1, 1, None, np.flatnonzero(places // 2 == t), ids, word) for t in range((k + 1) // 2)]
    centroids = np.random.default_rng(0).dirichlet(np.ones(8), k) ** 0.5
    summary = {
        "model_id": "model-1",
        "n_documents": n,
        "n_clusters": k,
        "n_unassigned": 0,
        "unassigned": {},
        "n_fitted": n,
        "structure": "clear",
        "cleaning": {"boilerplate": {"documents": 7, "examples": [f"Sent by {word}"]}},
        "inputs": [f"{word}.csv"],
        "command": f"textclust cluster {word}.csv",
        "notices": [f"A notice on {word}"],
        "settings": {"method": "apcesa", "text_field": [word], "sample": None},
        "timings": {"fit": 0.5},
        "clusters": clusters,
        "levels": [
            {"level": 1, "n_clusters": len(themes), "main": False, "clusters": themes},
            {"level": 2, "n_clusters": k, "main": True, "clusters": clusters},
        ],
        "tree": cluster_tree(centroids @ centroids.T, np.bincount(places)).tolist(),
        "k_choice": {"chosen": k, "candidates": [k, k + 1, k + 2], "evidence": [3, 1, 2]},
        "scores": evaluate(labels, 2 * places).to_dict(),
        "diagnostics": {"members": 30, "anmi": 0.8, "converged": True},
        "violations": [{"a": ids[0], "b": ids[-1], "link": "must"}],
    }
    return summary, documents


@pytest.fixture(scope="session")
def make_run():
    return _make_run
