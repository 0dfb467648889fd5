import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import io, sparse

from textclust import InputError, TextClusterer, read_corpus

FORMAT_1 = Path(__file__).parents[1] / "model" / "format-1"
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aou"]


def words(topic):
    return [f"z{SYLLABLES[topic]}{syllable}x" for syllable in SYLLABLES[:25]]


def texts(seed, *sizes):
    """So many texts of each topic, in order. Each has six of its topic's words, and three that all topics share."""
    rng = np.random.default_rng(seed)
    return [
        " ".join([*rng.choice(words(topic), 6), *rng.choice(words(-1), 3)])
        for topic, size in enumerate(sizes)
        for _ in range(size)
    ]


def new_ids(model):
    return [topic.cluster for topic in model.clusters_ if topic.new]


@pytest.fixture(scope="module")
def model():
    return TextClusterer(3).fit(texts(0, 150, 100, 50))


def test_old_topics_keep_their_ids_and_names_and_new_ones_are_told_apart(model):
    updated = model.update(texts(1, 20, 30, 50, 60, 40))
    assert updated.labels_.tolist() == np.repeat(range(5), [20, 30, 50, 60, 40]).tolist()
    assert [(t.new, t.size, t.share, round(t.share_before, 2)) for t in updated.clusters_] == [
        (False, 20, 0.1, 0.5),
        (False, 30, 0.15, 0.33),
        (False, 50, 0.25, 0.17),
        (True, 60, 0.3, 0),
        (True, 40, 0.2, 0),
    ]
    assert [t.name for t in updated.clusters_[:3]] == [t.name for t in model.clusters_]
    assert updated.clusters_[3].keywords[0] in words(3)
    assert all((updated.labels_[t.typical] == t.cluster).all() for t in updated.clusters_)
    assert updated.predict(texts(2, 1, 1, 1, 1, 1)).tolist() == [0, 1, 2, 3, 4]
    assert model.n_clusters_ == 3


@pytest.mark.parametrize("sizes", [(60, 40, 20), (0, 0, 400), (1,), (5, 5, 5, 3)])
def test_another_mix_of_old_topics_or_a_few_strays_make_no_topic(model, sizes):
    updated = model.update(texts(1, *sizes))
    assert new_ids(updated) == []
    assert [t.exemplar is None for t in updated.clusters_] == [t.size == 0 for t in updated.clusters_]


def test_a_batch_that_is_all_new_is_one_topic(model):
    assert set(model.update(texts(1, 0, 0, 0, 80)).labels_) == {3}


def test_one_new_word_makes_no_topic_and_is_learned(model):
    batch = [
        text + " february" * (row % 4 == 0) + " gizmo" * (100 <= row < 150)
        for row, text in enumerate(texts(1, 100, 100, 100))
    ]
    updated = model.update([*batch, "gizmo"])
    assert updated.labels_.tolist() == [*np.repeat(range(3), 100), 1]
    assert (model.predict(["gizmos"])[0], updated.predict(["gizmos"])[0]) == (-1, 1)


def test_one_message_from_many_is_a_topic_unless_it_was_there_before(model):
    updated = model.update(texts(1, 50, 50, 50) + ["The checkout page freezes"] * 44 + texts(0, 1) * 44)
    assert updated.labels_[150:].tolist() == [3] * 44 + [0] * 44
    assert updated.predict(["Checkout freezes", "page " + " ".join(words(-1))]).tolist().count(3) == 1


def test_a_new_footer_is_no_topic(model):
    footer = ". Sent from the Nimbus mail client, the quickest inbox for busy travellers."
    batch = [text + footer * (row % 3 == 0) for row, text in enumerate(texts(1, 150, 150, 150))]
    assert model.update(batch).labels_.tolist() == np.repeat(range(3), 150).tolist()


def test_a_small_topic_with_one_word_of_its_own(model):
    rng = np.random.default_rng(0)
    complaints = [" ".join(["passcode", *rng.choice(words(-1), 4)]) for _ in range(44)]
    assert np.flatnonzero(model.update(complaints + texts(1, 100, 100, 100)).labels_ == 3).tolist() == [*range(44)]


@pytest.mark.parametrize("batch", [["", "..."], ["n/a", "none"], []])
def test_a_batch_with_nothing_usable_is_refused(model, batch):
    with pytest.raises(InputError, match=r"usable term|no texts"):
        model.update(batch)


@pytest.mark.parametrize("batch", [["unheard"], [f"z{syllable}q" for syllable in SYLLABLES], ["", *texts(0, 9)]])
def test_odd_batches_leave_the_old_topics(model, batch):
    assert model.update(batch).predict(texts(2, 1, 1, 1)).tolist() == [0, 1, 2]


def test_an_export_that_repeats_the_old_rows(model):
    updated = model.update(texts(0, 150, 100, 50) + texts(1, 0, 0, 0, 30))
    assert updated.labels_.tolist() == [*model.labels_, *[3] * 30]
    assert updated._model.bins.n_fitted.tolist() == [150, 100, 50, 30]


def test_the_order_of_the_rows_changes_nothing(model):
    batch = texts(1, 30, 30, 30, 30, 30)
    forwards, backwards = model.update(batch), model.update(batch[::-1])
    assert forwards.labels_.tolist() == backwards.labels_[::-1].tolist()
    assert forwards._model.model_id == backwards._model.model_id != model._model.model_id


def test_edits_hold_through_a_chain_and_can_still_be_undone(tmp_path):
    first = texts(0, 90, 80, 70, 60)
    start = TextClusterer(4).fit(first).merge([0, 1]).split(0, 2, first).drop(3).rename({2: "Mine"})
    model = start
    for month, sizes in enumerate([(20, 20, 20, 20, 40), (20, 20, 20, 20, 20, 40)], 1):
        model.update(texts(month, *sizes)).save(tmp_path / "model.npz")
        model = TextClusterer.load(tmp_path / "model.npz")
        assert new_ids(model) == [5 + month]
        assert model.predict(first).tolist() == start.predict(first).tolist()
    probe = texts(9, 1, 1, 1, 1, 1, 1)
    assert model.predict(probe).tolist() == [4, 5, 2, -1, 6, 7]
    assert (model.clusters_[0].name, model.assign(probe).reason[3]) == ("Mine", "dropped")
    undone = model.undo().undo().undo().undo()
    assert undone.predict(probe).tolist() == [0, 1, 2, 3, 6, 7]
    assert [(t.size, round(t.share_before * 100)) for t in undone.clusters_] == [*[(20, 17)] * 4, (20, 33), (40, 0)]


def test_a_new_topic_has_an_unused_id_on_every_level():
    model = TextClusterer([2, 4]).fit(texts(0, 60, 60, 60, 60))
    updated = model.update(texts(1, 20, 20, 20, 20, 40))
    assert {*map(tuple, updated.level_labels_[80:].tolist())} == {(7, 6)}
    assert updated.level_labels_[:80:20].tolist() == model.level_labels_[::60].tolist()


def test_the_bundled_tickets_gain_one_complaint():
    corpora = Path(__file__).parents[2] / "corpora"
    before, july = (read_corpus(corpora / name).texts for name in ("tickets.csv", "tickets-july.csv"))
    updated = TextClusterer().fit(before).update(july)
    assert {updated.labels_[row] for row, text in enumerate(july) if "QR" in text} == set(new_ids(updated))
    assert len(new_ids(updated)) == 1


def test_a_model_of_format_1():
    model = TextClusterer.load(FORMAT_1 / "edited.npz")
    old = [json.loads(line)["text"] for line in (FORMAT_1 / "texts.jsonl").read_text("utf-8").splitlines()]
    updated = model.update(old + texts(1, 60))
    assert set(updated.labels_[len(old) :]) == set(new_ids(updated)) == {model.n_clusters_}
    assert (updated.labels_[: len(old)] == model.predict(old)).mean() > 0.95


def test_embeddings_are_needed_again_and_get_centroids():
    def vectors(*sizes):
        return np.repeat(np.eye(len(sizes), 8), sizes, axis=0) + np.random.default_rng(0).normal(
            0, 0.1, (sum(sizes), 8)
        )

    model = TextClusterer(2, embed=vectors(80, 60)).fit(texts(0, 80, 60))
    updated = model.update(texts(1, 30, 30, 40), vectors(30, 30, 40))
    assert updated.predict(texts(2, 1, 1, 1), vectors(1, 1, 1)).tolist() == [0, 1, 2]
    with pytest.raises(InputError, match="fitted with embeddings"):
        model.update(texts(1, 30))


def test_the_command_needs_no_old_input_and_leaves_the_old_folder(terminal):
    terminal.write("may.csv", [["text"], *zip(texts(0, 150, 100, 50))])
    terminal.ok("cluster", "may.csv", "-k", 3, "-o", "may")
    terminal.ok("edit", "may", "--rename", "0=First", "--drop", 1)
    Path("may.csv").unlink()
    before, batch = terminal.files("may"), texts(1, 30, 30, 0, 60)
    terminal.write("june.csv", [["text", "shop"], *zip(batch, "ab" * 60, strict=True)])
    for _ in range(2):
        assert "New: " in terminal.ok("update", "may", "june.csv", "-o", "out", "--by", "shop").out
    assert Counter((row["cluster"], row["reason"]) for row in terminal.rows()) == {
        ("0", ""): 30,
        ("-1", "dropped"): 30,
        ("3", ""): 60,
    }
    assert list(terminal.clusters().values()) == TextClusterer.load("may").update(batch).labels_.tolist()
    assert [(t["cluster"], t["new"], t["share_before"], t["size"]) for t in terminal.summary()["clusters"]] == [
        (0, False, 0.75, 30),
        (2, False, 0.25, 0),
        (3, True, 0, 60),
    ]
    assert "leaves may as it is" in terminal.refused("update", "may", "june.csv", "-o", "may/")
    terminal.ok("edit", "out", "--merge", "2,0", "--split", "3=2", "--split", "2=2")
    assert [(t["new"], t["share_before"]) for t in terminal.summary()["clusters"]] == [(True, 0)] * 2 + [
        (False, None)
    ] * 2
    assert "edited topics" in terminal.refused("update", "may", "june.csv", "-o", "out")
    assert terminal.files("may") == before
    shutil.rmtree("may")
    assert "No new topic" in terminal.ok("update", "out", "june.csv", "-o", "july", "--format", "xlsx").out


def test_documents_that_fit_nothing_are_not_passed_off_as_clear(terminal):
    rng = np.random.default_rng(0)
    jumbled = [" ".join([rng.choice(words(topic)) for topic in (0, 1, 2, -1, -1, -1)]) for _ in range(100)]
    terminal.ok("cluster", terminal.write("a.csv", [["text"], *zip(texts(0, 99, 99, 99))]), "-k", 3, "-o", "a")
    for batch, structure in ((texts(1, 30, 30, 30), "clear"), (jumbled, "weak")):
        run = terminal.ok("update", "a", terminal.write("b.csv", [["text"], *zip(batch)]), "-o", "out", "--no-report")
        assert (terminal.summary()["structure"], "far worse" in run.err) == (structure, structure == "weak")


def test_a_matrix_of_counts_is_updated_and_one_of_vectors_refused(terminal):
    def save(name, rates, *sizes):
        topics = np.kron(np.repeat(np.eye(len(sizes), 4), sizes, axis=0), np.ones(20))
        io.mmwrite(name, sparse.coo_array(np.random.default_rng(len(sizes)).poisson(0.01 + rates * topics)))

    save("a.mtx", 0.5, 90, 70)
    save("b.mtx", 0.5, 30, 30, 40)
    terminal.ok("cluster", "a.mtx", "-k", 2, "-o", "a", "--no-report")
    terminal.ok("update", "a", "b.mtx", "-o", "out")
    assert list(terminal.clusters().values()) == [0] * 30 + [1] * 30 + [2] * 40
    io.mmwrite("v.mtx", np.random.default_rng(0).normal(size=(30, 4)))
    terminal.ok("cluster", "v.mtx", "-k", 2, "-o", "v", "--no-report")
    assert "fitted on vectors" in terminal.refused("update", "v", "v.mtx", "-o", "w")
