import numpy as np
import pytest

from textclust.report import ReportDocuments
from textclust.scores import evaluate
from textclust.topics import cluster_tree, document_map


def _make_run(k=3, n=60, text="words of document", word="topic", thumbnail=None):
    """A summary and its documents. Document i is in cluster i % k, and `word` is in every other user-given string."""
    clusters = np.arange(n) % k
    ids = [f"{word}-id{i}" for i in range(n)]
    labels = [f"{word}-label{(i + (i % 10 == 9)) % k}" for i in range(n)]
    random = np.random.default_rng(0)
    centroids = random.dirichlet(np.ones(8), k) ** 0.5
    similarity = centroids @ centroids.T
    probabilities = 0.6 * np.eye(k)[clusters] + 0.4 * random.dirichlet(np.ones(k), n)
    documents = ReportDocuments(
        ids,
        [f"number{i}. {text}" for i in range(n)],
        clusters,
        probabilities.max(axis=1),
        (clusters + 1) % k,
        document_map(probabilities, clusters, similarity),
        labels,
        [thumbnail] * n if thumbnail else None,
    )
    sizes = np.bincount(clusters)
    summary = {
        "n_documents": n,
        "n_clusters": k,
        "n_unassigned": 0,
        "n_fitted": n,
        "inputs": [f"{word}.csv"],
        "command": f"textclust cluster {word}.csv",
        "notices": [f"A notice on {word}"],
        "settings": {"method": "apcesa", "text_field": [word], "sample": None},
        "timings": {"fit": 0.5},
        "clusters": [
            {
                "cluster": c,
                "name": f"{word} {c}",
                "size": int(sizes[c]),
                "keywords": [f"{word}-key{c}-{rank}" for rank in range(10)],
                "exemplar": ids[c],
                "typical": ids[c + k :: k][:2],
                "cohesion": 0.25,
                "agreement": None if c else 0.75,
            }
            for c in range(k)
        ],
        "tree": cluster_tree(similarity, sizes).tolist(),
        "k_choice": {"chosen": k, "alternatives": [k + 2], "candidates": [k, k + 1, k + 2], "evidence": [3, 1, 2]},
        "scores": evaluate(labels, clusters).to_dict(),
        "diagnostics": {"members": 30, "anmi": 0.8, "converged": True},
        "violations": [{"a": ids[0], "b": ids[-1], "link": "must"}],
    }
    return summary, documents


@pytest.fixture(scope="session")
def make_run():
    return _make_run
