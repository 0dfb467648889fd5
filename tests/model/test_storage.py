import copy
import json
from pathlib import Path

import numpy as np
import pytest

from textclust import InputError, TextClusterer
from textclust.model import read_model

TEXTS = ["cats purr softly", "cats nap and purr", "stocks fell sharply", "stocks rose", "汽车轮胎", "汽车保养"]

# Format 1, never to be changed: every release must load it.
HEADER = {
    "format": "textclust-model",
    "version": 1,
    "kind": "texts",
    "settings": {
        **{"n_clusters": 2, "method": "apcesa", "members": None, "select": False, "seed": 0, "sample": 50000},
        **{"tokenizer": "rjieba", "language": "english", "stop_words": ["dog"], "user_words": [], "embed": None},
    },
    "vocabulary": {"terms": ["cat", "stock"], "whole": []},
    "spellings": ["cats", "stocks"],
    "width": None,
    "clusters": [
        {"cluster": n, "name": name, "size": 1, "keywords": [name], "exemplar": n, "typical": [n]}
        | {"cohesion": 1.0, "agreement": None}
        for n, name in enumerate(["cats", "stocks"])
    ],
    "k_choice": None,
    "diagnostics": {},
    "typical_mass": 1.0,
    "vector_scale": None,
}
ARRAYS = {
    "keys": np.array([1, 2], np.uint64),
    "labels": np.array([0, 1], np.int32),
    "groups": np.array([0, 1]),
    "similarity": np.eye(2),
    "usual_fit": np.linspace(0, 1, 1000),
    "weights": np.ones(2, np.float32),
    "sums": np.ones(2, np.float32),
    "columns": np.array([0, 1], np.int32),
    "starts": np.array([0, 1, 2], np.int32),
}


def write(folder, header=HEADER, arrays=ARRAYS):
    np.savez(folder / "model.npz", header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return folder / "model.npz"


def works(path):
    """False if the file is refused. One that loads must serve every purpose."""
    try:
        model = TextClusterer.load(path)
        assignment = model.assign(TEXTS)
    except InputError:
        return False
    assert np.isfinite(assignment.confidence).all()
    model.explain(TEXTS[0])
    model.cut(1).save(path.with_name("copy.npz"))
    return True


def test_version_one_loads(tmp_path):
    model = TextClusterer.load(write(tmp_path))
    assert model.predict(["Stocks fell", "a cat", "dogs"]).tolist() == [1, 0, -1]
    assert [cluster.name for cluster in model.clusters_] == ["cats", "stocks"]


@pytest.fixture(scope="module")
def present(tmp_path_factory):
    """The header and arrays of a model that has every optional part."""
    model = TextClusterer(3, outliers=0.2).fit(TEXTS, known=["pets", *[None] * 5])
    path = tmp_path_factory.mktemp("model") / "model.npz"
    model.split(int(model.labels_[0]), 2, TEXTS).rename({3: "Mine"}).save(path)
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    return json.loads(arrays.pop("header").tobytes()), arrays


def test_a_saved_model_has_only_documented_parts_and_no_text(present):
    header, arrays = copy.deepcopy(present)
    manual = (Path(__file__).parents[2] / "docs" / "model.md").read_text()
    names = {
        name.split(".", 1)[1] if name.startswith(("split0.", "unedited.")) else name for name in (*header, *arrays)
    }
    assert {name for name in (*names, *header["settings"]) if f"`{name}`" not in manual} == set()
    names = [topic.pop("name") for part, topics in header.items() if part.endswith("clusters") for topic in topics]
    assert names  # these may be as long as a short text
    assert not any(text in str(header) for text in TEXTS[:3])


def test_any_part_of_the_present_format_is_refused_or_harmless(present, tmp_path):
    (header, arrays), rng = present, np.random.default_rng(0)
    assert works(write(tmp_path, header, arrays))
    for name in arrays:
        assert not works(write(tmp_path, header, arrays | {name: arrays[name][None]})), name
    every = list(places(header))
    for place in rng.permutation(len(every))[:200]:
        value = [None, -1, 10**30, 0.5, "", [], [[1]], {"a": 1}][rng.integers(8)]
        works(write(tmp_path, with_value(header, every[place], value), arrays))


def test_newer_and_foreign_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="newer textclust"):
        read_model(write(tmp_path, {"format": "textclust-model", "version": 3}, {}))
    with pytest.raises(InputError, match="not a textclust model"):
        read_model(write(tmp_path, HEADER | {"format": "other"}))
    np.savez(tmp_path / "other.npz", values=np.arange(3))
    with pytest.raises(InputError, match="not a textclust model"):
        read_model(tmp_path / "other.npz")


def test_a_pickle_is_never_run(tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    assert not works(write(tmp_path, arrays=ARRAYS | {"labels": np.array([Marker()])}))
    assert not (tmp_path / "ran").exists()


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr("textclust.model.storage._MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read_model(write(tmp_path))


def test_cut_or_flipped_bytes_never_change_the_answer(tmp_path):
    path, rng = write(tmp_path), np.random.default_rng(0)
    whole, expected = path.read_bytes(), TextClusterer.load(path).predict(TEXTS).tolist()
    for place in rng.integers(len(whole), size=150).tolist():
        path.write_bytes(whole[:place])
        assert not works(path)
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :])
        assert not works(path) or TextClusterer.load(path).predict(TEXTS).tolist() == expected


def with_value(header, place, value):
    header = inner = copy.deepcopy(header)
    for parent in place[:-1]:
        inner = inner[parent]
    inner[place[-1]] = value
    return header


def places(value, path=()):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(inner, (*path, key))


@pytest.mark.parametrize("value", [None, -1, 0, 10**30, 0.5, float("nan"), "", [], [[1]], {"a": 1}], ids=repr)
def test_any_header_value_is_refused_or_harmless(tmp_path, value):
    assert {works(write(tmp_path, with_value(HEADER, place, value))) for place in places(HEADER)} == {True, False}


@pytest.mark.parametrize("name", ARRAYS)
def test_an_array_of_another_shape_or_type_is_refused(tmp_path, name):
    array = ARRAYS[name]
    changes = [array[:0], array[None], array.ravel()[0], array * np.nan, *map(array.astype, (str, complex, bool))]
    assert not any(works(write(tmp_path, arrays=ARRAYS | {name: changed})) for changed in changes)
    assert not works(write(tmp_path, arrays={key: value for key, value in ARRAYS.items() if key != name}))


@pytest.mark.parametrize("name", ["labels", "groups", "columns", "starts"])
@pytest.mark.parametrize("offset", [-1, 2**30])
def test_positions_out_of_range_are_refused(tmp_path, name, offset):
    assert not works(write(tmp_path, arrays=ARRAYS | {name: ARRAYS[name] + offset}))
