import pytest

from textclust import TextClusterer
from textclust.methods import METHODS


def ids_of(records, topic):
    return [record["id"] for record in records if record["label"] == topic]


@pytest.mark.parametrize("sample", [50_000, 30])
@pytest.mark.parametrize("method", METHODS)
def test_labels_name_clusters_and_links_hold(terminal, news, english, method, sample):
    football, cooking, stars = (ids_of(english, topic) for topic in ("football", "cooking", "astronomy"))
    known = dict.fromkeys(football[:4], "Sport") | dict.fromkeys([*cooking[:4], stars[0]], "Food")
    links = [(stars[1], football[9], "must"), (stars[2], stars[3], "cannot")]
    terminal.write("known.csv", [("id", "label"), *known.items()])
    terminal.write("links.csv", [("a", "b", "link"), *links])
    guided = ["-k", 6, "--method", method, "--sample", sample, "--known", "known.csv", "--links", "links.csv"]
    found = terminal.cluster(news, *guided)
    names = [cluster["name"] for cluster in terminal.summary()["clusters"]]

    assert {name: names[found[name]] for name in known} == known
    assert len(set(names)) == len(set(found.values())) == 6
    assert found[stars[1]] == found[football[9]]
    assert found[stars[2]] != found[stars[3]]
    assert terminal.summary()["violations"] == []
    terminal.ok("predict", "out", news, "-o", "again.csv")
    assert terminal.clusters("again.csv") == found
    assert terminal.cluster(terminal.write("reversed.jsonl", english[::-1]), *guided) == found

    row = list(found).index
    model = TextClusterer(6, method=method, sample=sample).fit(
        [record["text"] for record in english],
        known=[known.get(name) for name in found],
        must_link=[(row(stars[1]), row(football[9]))],
        cannot_link=[(row(stars[2]), row(stars[3]))],
    )
    assert model.labels_.tolist() == list(found.values())


def test_chosen_k_has_room_for_the_known_labels(terminal, news, english):
    terminal.write("known.csv", [("id", "label"), *((r["id"], f"topic {n}") for n, r in enumerate(english[:25]))])
    assert len(set(list(terminal.cluster(news, "--known", "known.csv").values())[:25])) == 25


def test_row_numbers_are_ids_in_a_matrix(terminal, write_matrix):
    terminal.write("links.csv", [("a", "b", "link"), (1, 2, "must")])
    found = terminal.cluster(write_matrix(), "-k", 3, "--links", "links.csv", "--sample", 20)
    assert found["1"] == found["2"]


@pytest.mark.parametrize(
    ("known", "links", "words"),
    [
        ([("en-001", "a"), ("copy", "b")], [], ["'en-001'", "'copy'", "identical"]),
        ([], [("en-001", "copy", "cannot")], ["'en-001'", "'copy'", "identical"]),
        ([], [("en-001", "same terms", "cannot")], ["'en-001'", "'same terms'"]),
        ([("en-001", "a"), ("en-002", "b")], [("en-001", "en-002", "must")], ["'en-001'", "'en-002'"]),
        ([("en-001", "a"), ("en-001", "b")], [], ["'en-001'", "known.csv"]),
        ([("nobody", "a")], [], ["'nobody'"]),
        ([("twice", "a")], [], ["'twice'", "unique"]),
        ([("blank", "a"), ("en-001", "b")], [], ["'a'", "usable term"]),
        ([(f"en-00{n}", f"t{n}") for n in range(1, 6)], [], ["3 clusters", "5 known"]),
        ([], [("en-001", "en-002", "maybe")], ["maybe", "links.csv"]),
    ],
)
def test_contradictions_are_refused_by_id(terminal, english, known, links, words):
    text = english[0]["text"]
    extra = [("copy", text.upper()), ("same terms", text + "!"), ("blank", ""), ("twice", "cats"), ("twice", "dogs")]
    path = terminal.write("in.jsonl", english + [{"id": name, "text": text} for name, text in extra])
    options = ["--known", terminal.write("known.csv", [("id", "label"), *known])] if known else []
    options += ["--links", terminal.write("links.csv", [("a", "b", "link"), *links])] if links else []
    message = terminal.refused("cluster", path, "-k", 3, "-o", "out", *options)
    assert [word for word in words if word not in message] == []


def test_links_that_cannot_all_hold_are_listed(terminal, news):
    pairs = [("en-001", "en-002"), ("en-002", "en-003"), ("en-001", "en-003")]
    terminal.write("links.csv", [("a", "b", "link"), *((a, b, "cannot") for a, b in pairs)])
    result = terminal.ok("cluster", news, "-k", 2, "--links", "links.csv", "-o", "out")
    found = terminal.clusters()
    broken = [{"a": a, "b": b, "link": "cannot"} for a, b in pairs if found[a] == found[b]]
    assert terminal.summary()["violations"] == broken
    assert len(broken) == 1
    assert "could not be honoured" in result.out


def test_a_known_document_without_terms_is_one_violation(terminal, english):
    path = terminal.write("in.jsonl", [{"id": "blank", "text": "?"}, *english])
    terminal.write("known.csv", [("id", "label"), *((name, "a") for name in ["blank", "en-001", "en-002", "en-003"])])
    assert terminal.cluster(path, "-k", 4, "--known", "known.csv")["blank"] == -1
    assert terminal.summary()["violations"] == [{"a": "en-001", "b": "blank", "link": "must"}]


def test_links_among_documents_without_terms_only(terminal, english):
    path = terminal.write("in.jsonl", [{"id": "x", "text": "?"}, {"id": "y", "text": "!"}, *english])
    terminal.write("links.csv", [("a", "b", "link"), ("x", "y", "cannot")])
    assert set(terminal.cluster(path, "-k", 4, "--links", "links.csv").values()) == {-1, 0, 1, 2, 3}
