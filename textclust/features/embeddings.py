"""Sentence embeddings, from sentence-transformers or from the user's own model."""

from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy as np

from textclust.arrays import Floats, unit_rows
from textclust.errors import InputError, import_extra
from textclust.progress import stage

_BATCH = 512
_CHARACTERS = 20_000  # far more than a model reads; tokenizing the rest would be wasted
_one_at_a_time = Lock()  # a model already uses every core, and its tokenizer cannot be shared


class Embedder(Protocol):
    def encode(self, texts: list[str], /) -> Any: ...


def embed(model: str | Embedder, texts: Sequence[str]) -> Floats:
    """A unit vector for each text. A string is the name or folder of a sentence-transformers model."""
    order = np.argsort([len(text) for text in texts], kind="stable")  # similar lengths need the least padding
    parts = []
    with _one_at_a_time, stage("embedding", len(texts)) as advance:
        encoder = load_embedder(model) if isinstance(model, str) else model
        for first in range(0, len(texts), _BATCH):
            batch = [texts[i][:_CHARACTERS] for i in order[first : first + _BATCH]]
            parts.append(as_vectors(encoder.encode(batch), len(batch)))
            advance(len(batch))
    return np.vstack(parts)[np.argsort(order)]


def with_full_path(model: Any) -> Any:
    """A model's folder by its full path, since a worker has a working folder of its own. Anything else as it is."""
    is_folder = isinstance(model, PathLike) or (isinstance(model, str) and Path(model).is_dir())
    return str(Path(model).resolve()) if is_folder else model


def as_vectors(embeddings: Any, n_texts: int) -> Floats:
    """Checked unit rows."""
    try:
        vectors = np.asarray(embeddings, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"Embeddings must be a dense matrix of numbers ({error}).") from error
    if vectors.ndim != 2 or len(vectors) != n_texts or not vectors.shape[1] or not np.isfinite(vectors).all():
        raise InputError(f"Embeddings need a row of finite numbers for each of {n_texts} texts. Got {vectors.shape}.")
    return unit_rows(vectors)


@lru_cache(maxsize=1)
def load_embedder(name: str) -> Embedder:
    library = import_extra("sentence_transformers", "embed")
    try:
        return library.SentenceTransformer(name)  # type: ignore[no-any-return]
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"Cannot load the embedding model {name!r}. Check its name or folder. {cause}") from error
