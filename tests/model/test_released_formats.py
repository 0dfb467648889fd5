"""Models that released versions saved. These files are never regenerated: a failure here calls for a migration.

The texts are model-written, from the bundled corpora.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from textclust import TextClusterer

FOLDER = Path(__file__).parent / "format-1"
RECORDS = [json.loads(line) for line in (FOLDER / "texts.jsonl").read_text("utf-8").splitlines()]
TEXTS = [record["text"] for record in RECORDS]


@pytest.fixture
def model():
    return TextClusterer.load(FOLDER / "model.npz")


def test_format_1_loads_whole_and_assigns_as_it_did(model):
    assignment = model.assign(TEXTS)
    assert assignment.cluster.tolist() == [record["cluster"] for record in RECORDS]
    assert [model.clusters_[number].name for number in assignment.cluster] == [record["name"] for record in RECORDS]
    assert assignment.confidence == pytest.approx([record["confidence"] for record in RECORDS], abs=0.002)
    assert (model.stop_words, len(model.user_dict), model.cut(2).n_clusters_) == (["minutes"], 2, 2)


def test_format_1_still_recognises_its_fitted_texts(model):
    """That rests on the tokenizer, the lead weights and the row hash all staying as they were."""
    inner = model._model
    keys = inner.encoder.encode(TEXTS).rows.keys()
    assert np.isin(keys, inner.rule.keys).tolist() == [record["fitted"] for record in RECORDS]


def test_format_1_opens_whole_after_a_merge_and_a_rename(tmp_path):
    expected = json.loads((FOLDER / "edited.json").read_bytes())
    TextClusterer.load(FOLDER / "edited.npz").save(tmp_path / "again.npz")
    for model in map(TextClusterer.load, (FOLDER / "edited.npz", tmp_path / "again.npz")):
        assert [{name: getattr(t, name) for name in expected["clusters"][0]} for t in model.clusters_] == expected[
            "clusters"
        ]
        assignment = model.assign(TEXTS)
        assert assignment.cluster.tolist() == expected["assigned"]
        assert assignment.confidence == pytest.approx(expected["confidence"], abs=0.002)
        assert assignment.novelty == pytest.approx(expected["novelty"], abs=0.01)
        assert model.merge([0, 2]).clusters_[0].name == "Mine"
        assert model.merge([0, 3]).clusters_[0].name not in [topic["name"] for topic in expected["clusters"]]
