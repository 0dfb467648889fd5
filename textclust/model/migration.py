"""Model files of earlier formats, brought to the present one as they are read."""

import hashlib
import re
from typing import Any

import numpy as np

from textclust.features.tokenizers import TokenizerFunction
from textclust.model.settings import Settings
from textclust.saved import Saved, checked_array, require


def from_format_1(old: Saved, tokenizer: TokenizerFunction | None) -> Saved:
    """Format 1 has one level, no cleaning, and the similarity of its clusters only as they were last merged."""
    clusters, settings = (
        old["clusters"],
        old["settings"] | {"raw": True, "ignore": [], "outliers": 0.0, "unit": "document"},
    )
    groups, labels = checked_array(old, "groups", "whole", None), checked_array(old, "labels", "whole", None)
    require(labels.max() < len(groups) and groups.min() == 0 and groups.max() == len(clusters) - 1)
    n_fitted = np.bincount(labels).astype(float)
    # Each bin of a merged cluster takes its share of the cluster's sum, which gives the same clusters and tree.
    lengths = n_fitted * np.array([cluster["cohesion"] for cluster in clusters], float)[groups]
    similarity = checked_array(old, "similarity", "real", len(clusters), len(clusters))[np.ix_(groups, groups)]
    sizes, total = np.zeros(len(groups), np.int64), sum(cluster["size"] for cluster in clusters)
    sizes[np.unique(groups, return_index=True)[1]] = [cluster["size"] for cluster in clusters]
    saved = old | {
        "settings": settings,
        "embed_folder": None,
        "model_id": hashlib.sha256(old["keys"].tobytes() + groups[labels].tobytes()).hexdigest()[:16],
        "next_id": len(clusters),
        "structure": None,
        "outlier_misfit": None,
        "text_fields": [],
        "named_keys": np.empty(0, np.uint64),
        "named_bins": np.empty(0, np.int32),
        "edits": [],
        "main_level": 1,
        "clusters": [
            cluster
            | {"share": round(cluster["size"] / total, 6), "is_named_by_user": _is_own(cluster), "typical_keys": []}
            for cluster in clusters
        ],
        "products": similarity * np.outer(lengths, lengths),
        "n_fitted": n_fitted,
        "sizes": sizes,
    }
    if old["kind"] == "texts":
        analyzer = Settings.from_dict(settings, tokenizer).analyzer
        saved["analyzer"] = analyzer.as_format_1(old["vocabulary"]["terms"], old["spellings"]).learned()
    return saved


def _is_own(cluster: dict[str, Any]) -> bool:
    """Whether the user gave the name. Format 1 does not say, but its own names were the first keywords."""
    automatic = {", ".join(cluster["keywords"][:count]) for count in range(1, 6)}
    name = re.sub(r"( \(\d+\))+$", "", cluster["name"])
    return name not in automatic and not re.fullmatch(r"Cluster \d+", name)
