"""The model file: numpy arrays and a JSON header in one .npz, with no pickle. docs/model.md gives the format."""

import json
import os
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from textclust.errors import InputError
from textclust.features.encoder import TextEncoder
from textclust.features.matrix_encoder import MatrixEncoder
from textclust.features.tokenizers import TokenizerFunction
from textclust.methods import Choice
from textclust.model.fitted import Encoder, Model, Split
from textclust.model.migration import from_format_1
from textclust.model.novelty import Novelty
from textclust.model.saved_parts import read_bins, read_rule, read_tree, saved_bins, saved_rule, saved_tree
from textclust.model.settings import Settings
from textclust.saved import Saved, checked_array, checked_strings, prefixed, require, under
from textclust.topics.edits import Edit

FORMAT = "textclust-model"
VERSION = 2
_MAX_BYTES = 4 * 2**30
_PLAIN = ("model_id", "next_id", "structure", "diagnostics", "outlier_misfit")  # saved as they are


def write_model(model: Model, path: Path, folder: Path) -> None:
    """Write to `path` the file that is to lie in `folder`."""
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "settings": model.settings.to_dict(),
        "embed_folder": _way_to_embedder(model.settings, folder),
        "k_choice": model.choice and asdict(model.choice),
        "edits": [edit.to_dict() for edit in model.edits],
        **{name: getattr(model, name) for name in _PLAIN},
        "text_fields": model.text_fields,
        "named_keys": model.named_keys,
        "named_bins": model.named_bins,
        **model.encoder.to_saved(),
        **model.novelty.to_saved(),
        **saved_rule(model.rule),
        **saved_bins(model.bins),
        **saved_tree(model.tree),
        **prefixed("unedited.", saved_tree(model.unedited) if model.unedited else {}),
    }
    for number, split in enumerate(model.splits):
        saved |= prefixed(
            f"split{number}.", {"whole": split.whole, **saved_rule(split.rule), **saved_tree(split.parts)}
        )
    arrays: Saved = {name: value for name, value in saved.items() if isinstance(value, np.ndarray)}
    header = json.dumps({name: value for name, value in saved.items() if name not in arrays})
    with path.open("wb") as file:
        np.savez(file, header=np.frombuffer(header.encode(), np.uint8), **arrays)


def read_model(path: Path, tokenizer: TokenizerFunction | None = None, embed: Any = None) -> Model:
    try:
        if not path.is_file():
            raise InputError("There is no model there. Give the folder that `textclust cluster` wrote.")
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_BYTES:
                raise InputError(f"It unpacks to more than the limit of {_MAX_BYTES >> 30} GB.")
        with np.load(path, allow_pickle=False) as arrays:
            saved = json.loads(arrays["header"].tobytes())
            require(saved["format"] == FORMAT and saved["version"] >= 1)
            if saved["version"] > VERSION:
                raise InputError(f"It has format {saved['version']}, which needs a newer textclust. Upgrade.")
            saved |= dict(arrays)
        if saved["version"] == 1:
            saved = from_format_1(saved, tokenizer)
        settings = Settings.from_dict(saved["settings"], tokenizer, embed)
        if embed is None and saved["embed_folder"] and (path.parent / saved["embed_folder"]).is_dir():
            settings = replace(settings, embed_path=str((path.parent / saved["embed_folder"]).resolve()))
        return _model(saved, settings)
    except InputError as error:
        raise InputError(f"Cannot load {path}. {error}") from error
    except PermissionError as error:
        raise InputError(f"Cannot load {path}: {error.strerror}. Check who may read it.") from error
    except Exception as error:  # damage can surface as almost any error of zipfile, numpy or json
        raise InputError(f"{path} is not a textclust model, or is damaged or cut short. Fit it again.") from error


def _way_to_embedder(settings: Settings, folder: Path) -> str | None:
    """The embedding model's folder as seen from the model's, if that names no folder that the user did not type."""
    if settings.embed_path is None or not Path(settings.embed_path).is_absolute():
        return None
    way = Path(os.path.relpath(settings.embed_path, os.path.realpath(folder)))
    return way.as_posix() if set(way.parts) <= {"..", *Path(str(settings.embed)).parts} else None


def _model(saved: Saved, settings: Settings) -> Model:
    checked_strings([*settings.analyzer.stop_words, *settings.analyzer.user_words, saved["model_id"]])
    encoder: Encoder
    if saved["kind"] == "texts":
        encoder = TextEncoder.from_saved(saved, settings.analyzer, settings.embedder)
    else:
        encoder = MatrixEncoder.from_saved(saved)
    rule, edits = read_rule(saved, encoder), tuple(map(Edit.from_dict, saved["edits"]))
    n_bins, splits = len(rule.sizes), []
    unedited = read_tree(under("unedited.", saved), n_bins) if edits else None
    for number in range(sum(edit.edit == "split" for edit in edits)):
        part = under(f"split{number}.", saved)
        inner, whole = read_rule(part, encoder), checked_array(part, "whole", "whole", None)
        require(0 <= whole.min() <= whole.max() < n_bins)
        splits.append(Split(whole=whole, rule=inner, parts=read_tree(part, len(inner.sizes))))
        n_bins += len(inner.sizes)
    tree, named_keys = read_tree(saved, n_bins), checked_array(saved, "named_keys", "keys", None)
    named_bins = checked_array(saved, "named_bins", "whole", len(named_keys))
    require(((named_bins >= 0) & (named_bins < n_bins)).all() and isinstance(saved["diagnostics"], dict))
    require(saved["next_id"] > tree.topics[-1].cluster and isinstance(saved["outlier_misfit"], float | None))
    return Model(
        settings=settings,
        encoder=encoder,
        rule=rule,
        bins=read_bins(saved, n_bins),
        tree=tree,
        novelty=Novelty.from_saved(saved, rule),
        choice=saved["k_choice"] and Choice(**saved["k_choice"]),
        text_fields=tuple(checked_strings(saved["text_fields"])),
        named_keys=named_keys,
        named_bins=named_bins,
        unedited=unedited,
        edits=edits,
        splits=tuple(splits),
        **{name: saved[name] for name in _PLAIN},
    )
