import csv
import random

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from textclust import TextClusterer

FOOTERS = [
    "Sent from a small phone on a moving train, so kindly excuse brevity, typing slips and odd spelling.",
    "Quillbird Mail keeps your inbox tidy, sorts newsletters and blocks spam. Try it free for thirty days!",
    "This confidential note is meant for its named reader alone. Delete every copy, and inform the sender.",
]
LOCKED_OUT = "I cannot unlock my locker"


def confirmation(rng):
    name = "".join(rng.choices("bdgklmnprst", k=5)).title()
    return f"Hello {name}ora, your parcel {rng.randrange(10**6)} is on its way to you."


@pytest.fixture(scope="module")
def signed(tickets):
    return [f"{text}\n{FOOTERS[at % 3]}" for at, text in enumerate(tickets[0])]


def test_signed_tickets_cluster_as_plain_ones_also_after_saving(tickets, signed, tmp_path):
    texts, topics = tickets
    model = TextClusterer(3).fit(signed)
    assert adjusted_rand_score(model.labels_, topics) == 1
    assert adjusted_rand_score(TextClusterer(3, raw=True).fit(signed).labels_, topics) < 0.5
    model.save(tmp_path / "model.npz")
    assert b"quillbird" not in (tmp_path / "model.npz").read_bytes().lower()
    others = [f"{text}\n{FOOTERS[1]}" for text in texts]
    assert np.array_equal(TextClusterer.load(tmp_path / "model.npz").predict(others), model.labels_)


@pytest.mark.parametrize("options", [{"raw": True}, {"method": "apcesa-paper"}])
def test_raw_texts_lose_nothing(signed, options):
    model = TextClusterer(3, **options).fit([*signed, "No comment"])
    assert model.cleaning_ == {}
    assert model.labels_[-1] >= 0


def test_each_text_without_a_cluster_has_its_reason(tickets):
    odd = [" ", "?!", "No comment", "N/A"]
    model = TextClusterer(3).fit([*odd, *tickets[0]])
    assert model.reasons_[:5].tolist() == ["blank", "no terms", "non-answer", "non-answer", ""]
    assert model.predict(["Same as above", "无"]).tolist() == [-1, -1]


def test_a_known_non_answer_keeps_its_label(tickets):
    texts = ["No comment", *tickets[0]]
    model = TextClusterer(4).fit(texts, known=["silent", *[None] * len(tickets[0])])
    assert model.predict(texts[:1])[0] == model.labels_[0] >= 0


def test_repeated_texts_and_templates_get_a_cluster_each(tickets):
    (texts, topics), rng = tickets, random.Random(0)
    texts = [*texts, *[LOCKED_OUT] * 300, *(confirmation(rng) for _ in range(2000)), *[texts[0]] * 200]
    topics = [*topics, *["locker"] * 300, *["parcel"] * 2000, *[topics[0]] * 200]
    model = TextClusterer(5).fit(texts)
    assert adjusted_rand_score(model.labels_, topics) == 1
    assert model.predict(["Hello Printer Paper, your parcel 1 is on its way to you."])[0] == model.labels_[-201]
    assert np.array_equal(TextClusterer(5, n_jobs=2).fit(texts[::-1]).labels_[::-1], model.labels_)


def test_near_copies_do_not_take_a_topic_s_place(bundled):
    texts = bundled["english"]
    flood = [f"{texts[0]} {texts[0]} Shared by reader{number}x" for number in range(300)]
    plain, flooded = TextClusterer(6).fit(texts), TextClusterer(7).fit([*texts, *flood])
    assert flooded.cleaning_["near-copies"]["documents"] >= 299
    assert len(set(flooded.labels_[120:])) == 1
    assert adjusted_rand_score(plain.labels_[1:], flooded.labels_[1:120]) > 0.8


def test_more_clusters_than_templates_can_still_be_had():
    rng = random.Random(0)
    texts = [shape(rng) for shape in (confirmation, lambda rng: f"Lift {rng.random()} is stuck between floors") * 40]
    assert len(set(TextClusterer(2).fit(texts).labels_[::2])) == 1
    assert len(set(TextClusterer(4).fit(texts).labels_)) == 4


def test_an_embedder_sees_no_boilerplate(signed):
    class Recorder:
        def __init__(self):
            self.seen = []

        def encode(self, texts):
            self.seen += texts
            return np.array([[len(text), 1.0] for text in texts])

    TextClusterer(3, embed=(recorder := Recorder())).fit(signed)
    assert len(recorder.seen) == len(signed)
    assert not any("Quillbird" in text for text in recorder.seen)


@pytest.mark.parametrize(
    ("name", "k", "sizes"),
    [
        ("signed", "auto", [50] * 4),
        ("survey", "auto", [80, *[40] * 4]),
        ("wjx", "auto", [80, *[30] * 4]),
        ("dups", 6, [3000, 2000]),
        ("tmpl_name", 6, [3800]),
        ("tmpl3", "auto", [504, 499, 497]),
    ],
)
def test_public_cases(public_corpora, name, k, sizes):
    with (public_corpora.parent / "cases" / "text" / f"{name}.csv").open(encoding="utf-8") as file:
        texts = [row.get("text") or list(row.values())[-1] for row in csv.DictReader(file)]
    found = np.bincount(TextClusterer(k).fit(texts).labels_ + 1)
    assert sorted(found, reverse=True)[: len(sizes)] == sizes


def test_logs_cluster_by_template():
    rng = random.Random(0)
    shapes = ["Accepted key for {} from {}", "Cache miss on the home page of {} at {}", "Backup by {} sent to host {}"]
    users = [f"user{letter}" for letter in "abcdefghijklmnop"]

    def numbers(between):
        return between.join(str(rng.randrange(60)) for _ in range(4))

    texts = [f"{numbers(':')} INFO {shape.format(rng.choice(users), numbers('.'))}" for shape in shapes * 100]
    assert adjusted_rand_score(TextClusterer().fit(texts).labels_, [0, 1, 2] * 100) == 1


def test_repeated_wordings_of_a_topic_stay_together():
    wordings = ["{} broken", "the {} is broken again", "{} makes noise"]
    texts = [wording.format(thing) for thing in ("coffee machine", "front door", "desk lamp") for wording in wordings]
    assert adjusted_rand_score(TextClusterer(3).fit(texts * 20).labels_, np.tile(np.repeat(range(3), 3), 20)) == 1


def test_a_repeated_text_s_cluster_takes_no_strangers(tickets, tmp_path):
    letter = "Please sign the pledge to free every hen from cages, as kind supermarkets and their farmers have done."
    model = TextClusterer(4).fit([letter] * 30 + tickets[0])
    model.save(tmp_path / "model.npz")
    texts = [f"{letter} Yours, a customer", "Please sign my holiday form", "Please be kind"]
    assert (TextClusterer.load(tmp_path / "model.npz").predict(texts) == model.labels_[0]).tolist() == [
        True,
        False,
        False,
    ]
