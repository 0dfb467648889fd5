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
_WHOLE, _REAL = "ilq", "fd"  # numpy's codes for 32 and 64 bits
_ARRAYS = {
    **dict.fromkeys(["labels", "groups", "columns", "starts", "used"], (_WHOLE, 1)),
    **dict.fromkeys(["usual_fit", "weights", "sums"], (_REAL, 1)),
    **dict.fromkeys(["similarity", "centroids"], (_REAL, 2)),
    "keys": ("LQ", 1),
}


def write_model(model: Model, path: Path) -> None:
    rule, vocabulary = model.rule, model.encoder.vocabulary
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": model.settings.to_dict(),
        "kind": model.encoder.kind,
        "spellings": model.encoder.spellings,
        "vocabulary": vocabulary and {"terms": vocabulary.terms, "whole": vocabulary.whole},
        "width": model.encoder.width,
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
    if model.encoder.used is not None:
        arrays["used"] = model.encoder.used
    with path.open("wb") as file:
        np.savez(file, **arrays)


def read_model(path: Path, tokenizer: TokenizerFunction | None = None, embed: str | Embedder | None = None) -> Model:
    try:
        if not path.is_file():
            raise InputError("There is no model there. Give the folder that `textclust cluster` wrote.")
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_BYTES:
                raise InputError(f"It unpacks to more than the limit of {_MAX_BYTES >> 30} GB.")
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            _require(header["format"] == FORMAT and header["version"] >= 1)
            if header["version"] > VERSION:
                raise InputError(f"It has format {header['version']}, which needs a newer textclust. Upgrade.")
            return _model(header, dict(arrays), Settings.from_dict(header["settings"], tokenizer, embed))
    except InputError as error:
        raise InputError(f"Cannot load {path}. {error}") from error
    except PermissionError as error:
        raise InputError(f"Cannot load {path}: {error.strerror}. Check who may read it.") from error
    except Exception as error:  # damage can surface as almost any error of zipfile, numpy or json
        raise InputError(f"{path} is not a textclust model, or is damaged or cut short. Fit it again.") from error


def _model(header: dict[str, Any], arrays: dict[str, Any], settings: Settings) -> Model:
    for name, (kinds, n_dimensions) in _ARRAYS.items():
        if (array := arrays.get(name)) is not None:
            _require(array.dtype.char in kinds and array.ndim == n_dimensions and np.isfinite(array).all())
    keys, labels, groups = arrays["keys"], arrays["labels"], arrays["groups"]
    clusters, spellings, k = [Cluster(**values) for values in header["clusters"]], header["spellings"], len(groups)
    terms = vectors = None
    if "weights" in arrays:
        sums = sparse.csr_array((arrays["sums"], arrays["columns"], arrays["starts"]), shape=(len(spellings), k))
        sums.check_format()
        terms = TermRule(arrays["weights"], float(header["typical_mass"]), as_sparse(sums))
        _require(terms.weights.shape == (len(spellings),) and 0 < terms.typical_mass < np.inf)
        _require((sums.data >= 0).all() and (terms.weights >= 0).all())
    if "centroids" in arrays:
        vectors = VectorRule(arrays["centroids"], float(header["vector_scale"]))
        _require(len(vectors.centroids) == k and 0 < vectors.scale < np.inf)
    kind, vocabulary = header["kind"], header["vocabulary"] and Vocabulary(**header["vocabulary"])
    _require(kind in get_args(Kind) and (terms is not None) == (kind in ("texts", "counts")) and (terms or vectors))
    _require(len(vocabulary.terms) == len(spellings) if kind == "texts" else vocabulary is None)
    _require(kind == "texts" or terms or (vectors and vectors.centroids.shape[1] == len(spellings)))
    _require(keys.dtype == np.uint64 and keys.shape == labels.shape and (keys[1:] > keys[:-1]).all())
    _require(np.array_equal(np.unique(labels), np.arange(k)) and len(arrays["usual_fit"]) and k)
    _require(np.array_equal(np.unique(groups), [c.cluster for c in clusters]) and groups.max() + 1 == len(clusters))
    _require(groups.min() == 0 and arrays["similarity"].shape == (len(clusters),) * 2)
    _require(all(_is_sound(cluster) for cluster in clusters) and isinstance(header["diagnostics"], dict))
    _require(spellings and _are_strings(spellings))
    _require(vocabulary is None or (_are_strings(vocabulary.terms) and _are_strings(vocabulary.whole)))
    _require(_are_strings([*settings.analyzer.stop_words, *settings.analyzer.user_words]))
    width, used = header["width"], arrays.get("used")
    if used is None:
        _require(width == (None if kind == "texts" else len(spellings)))
    else:
        _require(kind != "texts" and len(used) == len(spellings) and 0 <= used.min() <= used.max() < width)
    encoder = Encoder(kind, spellings, vocabulary, width, used)
    return Model(
        *(settings, encoder, Rule(terms, vectors, keys, labels), clusters, groups),
        *(arrays["similarity"], arrays["usual_fit"], header["k_choice"] and Choice(**header["k_choice"])),
        header["diagnostics"],
    )


def _is_sound(cluster: Cluster) -> bool:
    has_numbers = type(cluster.cluster) is type(cluster.size) is int and 0 < cluster.size < 2**63
    has_words = _are_strings([cluster.name]) and _are_strings(cluster.keywords)
    has_shares = 0 <= cluster.cohesion <= 1 and (cluster.agreement is None or 0 <= cluster.agreement <= 1)
    return has_numbers and has_words and has_shares and isinstance(cluster.typical, list)


def _are_strings(values: object) -> bool:
    return isinstance(values, list) and set(map(type, values)) <= {str}


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the parts of the model do not fit together")
