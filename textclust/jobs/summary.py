"""What a run says about itself: the content of summary.json, and the documents that its report shows."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from textclust.methods import Rows
from textclust.model import Fit, Model
from textclust.topics import document_map

if TYPE_CHECKING:
    from textclust.report import ReportDocuments

_SHOWN = 4000
_SHOWN_PHOTOS = 1000
_EXCERPT = 2000  # characters; the page shortens them further


def describe_model(model: Model) -> dict[str, Any]:
    return {
        "n_clusters": len(model.clusters),
        "clusters": [asdict(cluster) for cluster in model.clusters],
        "tree": model.tree().tolist(),
        "k_choice": model.choice and asdict(model.choice),
        "diagnostics": model.diagnostics,
        "settings": model.settings.to_dict(),
    }


@dataclass(frozen=True)
class Shown:
    """The exemplars and typical documents, and a fair share of the rest: the sample is in random order."""

    rows: Rows
    ids: list[str]
    texts: list[str]
    topics: list[str | None]

    @classmethod
    def of(cls, fit: Fit) -> "Shown":
        sample, encoded = fit.prepared.sample, fit.prepared.encoded
        usable, texts = np.flatnonzero(encoded.usable), sample.documents
        places = np.union1d(fit.featured, usable[: _SHOWN_PHOTOS if fit.prepared.encoder.kind == "photos" else _SHOWN])
        return cls(
            encoded.rows.take(np.searchsorted(usable, places)),
            [str(fit.name_of(place)) for place in places.tolist()],
            [texts[place][:_EXCERPT] if isinstance(texts, list) else "" for place in places.tolist()],
            [sample.tags[place][1] for place in places.tolist()],
        )

    def documents(self, model: Model, thumbnail: Callable[[str], str] | None = None) -> "ReportDocuments":
        from textclust.report import ReportDocuments

        labels, probabilities, _ = model.judge(self.rows)
        confidence, runner_up = model.confidence(labels, probabilities)
        return ReportDocuments(
            ids=self.ids,
            texts=self.texts,
            clusters=labels,
            confidence=confidence,
            runner_up=runner_up,
            positions=document_map(self.rows.points()),
            labels=self.topics if any(self.topics) else None,
            thumbnails=[thumbnail(name) for name in self.ids] if thumbnail else None,
        )
