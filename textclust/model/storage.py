"""The model file: numpy arrays and a JSON header in one .npz, with no pickle. docs/model.md gives the format."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np
from scipy import sparse

from textclust.arrays import as_sparse
from textclust.errors import InputError
from textclust.features.embeddings import Embedder
from textclust.features.tokenizers import TokenizerFunction
from textclust.features.vocabulary import Vocabulary
from textclust.methods import Choice, Rule
from textclust.methods.rule import TermRule, VectorRule
from textclust.model.encoders import Encoder, Kind
from textclust.model.fitted import Cluster, Model
from textclust.model.settings import Settings

FORMAT = "textclust-model"
VERSION = 1
_MAX_BYTES = 4 * 2**30


def write_model(model: Model, path: Path) -> None:
    rule, vocabulary = model.rule, model.encoder.vocabulary
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": model.settings.to_dict(),
        "kind": model.encoder.kind,
        "spellings": model.encoder.spellings,
        "vocabulary": vocabulary and {"terms": vocabulary.terms, "whole": vocabulary.whole},
        "clusters": [asdict(cluster) for cluster in model.clusters],
        "k_choice": model.choice and asdict(model.choice),
        "diagnostics": model.diagnostics,
        "typical_mass": rule.terms and rule.terms.typical_mass,
        "vector_scale": rule.vectors and rule.vectors.scale,
    }
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "keys": rule.keys,
        "labels": rule.labels,
        "groups": model.groups,
        "similarity": model.similarity,
        "usual_fit": model.usual_fit,
    }
    if rule.terms is not None:
        sums = rule.terms.sums
        arrays |= {"weights": rule.terms.weights, "sums": sums.data, "columns": sums.indices, "starts": sums.indptr}
    if rule.vectors is not None:
        arrays["centroids"] = rule.vectors.centroids
    with path.open("wb") as file:
        np.savez(file, **arrays)


def read_model(path: Path, tokenizer: TokenizerFunction | None = None, embed: str | Embedder | None = None) -> Model:
    if not path.is_file():
        raise InputError(f"There is no model at {path}. Give the folder that `textclust cluster` wrote.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_BYTES:
                raise InputError(f"It unpacks to more than the limit of {_MAX_BYTES >> 30} GB.")
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            _require(header["format"] == FORMAT)
            if header["version"] > VERSION:
                raise InputError(f"It has format {header['version']}, which needs a newer textclust. Upgrade.")
            return _model(header, dict(arrays), Settings.from_dict(header["settings"], tokenizer, embed))
    except InputError as error:
        raise InputError(f"Cannot load {path}. {error}") from error
    except Exception as error:  # damage can surface as almost any error of zipfile, numpy or json
        raise InputError(f"{path} is not a textclust model, or is damaged or cut short. Fit it again.") from error


def _model(header: dict[str, Any], arrays: dict[str, Any], settings: Settings) -> Model:
    keys, labels, groups = arrays["keys"], arrays["labels"], arrays["groups"]
    clusters, spellings, k = [Cluster(**values) for values in header["clusters"]], header["spellings"], len(groups)
    terms = vectors = None
    if "weights" in arrays:
        sums = sparse.csr_array((arrays["sums"], arrays["columns"], arrays["starts"]), shape=(len(spellings), k))
        sums.check_format()
        terms = TermRule(arrays["weights"], float(header["typical_mass"]), as_sparse(sums))
        _require(terms.weights.shape == (len(spellings),) and terms.typical_mass > 0 and (sums.data >= 0).all())
    if "centroids" in arrays:
        vectors = VectorRule(arrays["centroids"], float(header["vector_scale"]))
        _require(vectors.centroids.ndim == 2 and len(vectors.centroids) == k and vectors.scale > 0)
    kind, vocabulary = header["kind"], header["vocabulary"] and Vocabulary(**header["vocabulary"])
    _require(kind in get_args(Kind) and (terms is not None) == (kind in ("texts", "counts")) and (terms or vectors))
    _require(len(vocabulary.terms) == len(spellings) if kind == "texts" else vocabulary is None)
    _require(keys.dtype == np.uint64 and keys.ndim == 1 and keys.shape == labels.shape)
    _require(len(np.bincount(labels)) == k and np.bincount(labels).all())
    _require(len(np.bincount(groups)) == len(clusters) and arrays["similarity"].shape == (len(clusters),) * 2)
    _require(all(c.cluster == number and isinstance(c.name, str) for number, c in enumerate(clusters)))
    _require(
        arrays["usual_fit"].ndim == 1 and all(array.size and np.isfinite(array).all() for array in arrays.values())
    )
    return Model(
        *(settings, Encoder(kind, spellings, vocabulary), Rule(terms, vectors, keys, labels), clusters, groups),
        *(arrays["similarity"], arrays["usual_fit"], header["k_choice"] and Choice(**header["k_choice"])),
        header["diagnostics"],
    )


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the parts of the model do not fit together")
