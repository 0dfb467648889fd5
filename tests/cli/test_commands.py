"""predict, evaluate, compare and images."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from textclust import TextClusterer
from textclust.cli.values import read_settings
from textclust.estimators.parameters import read_analyzer
from textclust.methods import METHODS

RELOAD = """
import json, sys
from textclust import TextClusterer, read_corpus
texts, found = read_corpus(sys.argv[1]).texts, {}
for folder in sys.argv[2:]:
    model = TextClusterer.load(folder)
    found[folder] = [model.predict(texts).tolist(), [int(model.predict([text])[0]) for text in texts]]
print(json.dumps(found))
"""


def test_a_new_process_predicts_the_fitted_labels(terminal, english, chinese):
    path = terminal.write("in.jsonl", [*english[:40], {"id": "blank", "text": ""}, *chinese[:30]])
    terminal.write("words.txt", [["机油不足"], ["cup matches"]])
    terminal.write("stop.txt", [["football"]])
    expected = {}
    for method in METHODS:
        options = ["--method", method, "--sample", 55, "--user-dict", "words.txt", "--stop-words", "stop.txt"]
        terminal.ok("cluster", path, "-k", 8, "-o", method, "--no-report", *options)
        expected[method] = [list(terminal.clusters(f"{method}/assignments.csv").values())] * 2
        terminal.ok("predict", f"{method}/model.npz", path, "-o", "again.csv")
        assert terminal.rows("again.csv") == terminal.rows(f"{method}/assignments.csv")
    Path("words.txt").unlink()
    run = subprocess.run([sys.executable, "-c", RELOAD, path, *METHODS], capture_output=True, check=True)
    assert json.loads(run.stdout) == expected


def test_new_documents_get_scores_and_novelty(terminal, english):
    terminal.cluster(terminal.write("old.jsonl", [r for r in english[:90] if r["label"] != "cooking"]), "-k", 5)
    result = terminal.ok("predict", "out", terminal.write("new.jsonl", english[90:]), "-o", "new.csv")
    novelty = np.array([float(row["novelty"]) for row in terminal.rows("new.csv")])
    is_new_topic = np.array([record["label"] == "cooking" for record in english[90:]])
    assert novelty[is_new_topic].mean() > novelty[~is_new_topic].mean()
    assert "NMI" in result.out


def test_predict_with_nothing_known(terminal, news):
    terminal.cluster(news, "-k", 3)
    terminal.ok("predict", "out", terminal.write("new.jsonl", [{"text": "zzyzx", "label": "a"}]), "-o", "new.csv")
    assert terminal.clusters("new.csv") == {"1": -1}


def test_predict_says_when_embeddings_are_missing(terminal, news, english):
    vectors = np.random.default_rng(0).normal(size=(120, 4))
    model = TextClusterer(3, embed=vectors).fit([record["text"] for record in english])
    model.save("model.npz")
    assert "words alone" in terminal.ok("predict", "model.npz", news, "-o", "new.csv").err
    assert list(terminal.clusters("new.csv").values()) == model.labels_.tolist()


def test_predict_refuses_what_does_not_fit(terminal, news, write_matrix):
    terminal.cluster(news, "-k", 3)
    terminal.ok("cluster", write_matrix(), "-k", 3, "-o", "matrix")
    write_matrix("other")
    terminal.write("other.terms", [[f"other{n}"] for n in range(30)])
    Path("cut.npz").write_bytes(Path("out/model.npz").read_bytes()[:999])
    before = terminal.files(".")
    for model, source, output, words in [
        ("out", "counts.mtx", "a.csv", "cannot assign a matrix"),
        ("matrix", news, "a.csv", "cannot assign texts"),
        ("matrix", "other.mtx", "a.csv", "other terms"),
        ("absent", news, "a.csv", "no model"),
        ("x" * 300, news, "a.csv", "xxx"),
        ("cut.npz", news, "a.csv", "cut short"),
        (news, news, "a.csv", "not a textclust model"),
        ("out", news, "a.docx", "--format"),
        ("out", news, "out", "not a plain file"),
        ("out", news, ".", "not a plain file"),
        ("out", news, "-", "file name"),
        ("out", news, "x" * 300, "too long"),
    ]:
        assert words in terminal.refused("predict", model, source, "-o", output)
    assert terminal.files(".") == before


def test_evaluate_joins_by_id_and_counts_the_rest(terminal):
    terminal.write("found.csv", [("id", "cluster"), ("a", 0), ("b", 0), ("c", 1), ("d", 1), ("e", 1), ("f", 0)])
    truth = [("id", "label"), ("d", "y"), ("c", " X "), ("z", "y"), ("b", "x"), ("a", "x"), ("f", "")]
    result = terminal.ok("evaluate", "found.csv", terminal.write("truth.csv", truth), "--json")
    scores = json.loads(result.out)
    assert [scores[f"n_{name}"] for name in ("documents", "missing", "extra", "unlabelled")] == [4, 1, 1, 1]
    assert scores["accuracy"] == 0.75
    assert "lacks: e" in result.err
    assert "accuracy 0.750" in terminal.ok("evaluate", "found.csv", "truth.csv").out


def test_evaluate_refuses_what_cannot_be_joined(terminal):
    terminal.write("found.csv", [("id", "cluster"), ("a", 0), ("b", 1)])
    terminal.write("others.csv", [("id", "label"), ("c", "x")])
    terminal.write("blank.csv", [("id", "label"), ("a", ""), ("c", "x")])
    assert "no id in common" in terminal.refused("evaluate", "found.csv", "others.csv")
    assert "label" in terminal.refused("evaluate", "found.csv", "blank.csv")
    assert "absent" in terminal.refused("evaluate", "absent", "others.csv")


def test_compare_reports_what_cluster_gives(terminal, english):
    path = terminal.write("in.jsonl", [*english, *english[:7], {"text": "", "label": "football"}])
    options = ["-k", 9, "--method", "kmeans,apcesa", "--seeds", 2, "--seed", 4, "--json"]
    for row in json.loads(terminal.ok("compare", path, *options).out):
        scores = []
        for seed in (4, 5):
            terminal.cluster(path, "-k", 9, "--method", row["method"], "--seed", seed)
            scores.append(terminal.summary()["scores"]["nmi"])
        assert (row["nmi"], row["nmi_spread"], row["n_clusters"]) == pytest.approx((np.mean(scores), np.std(scores), 9))


def test_compare_runs_all_methods_where_only_some_rows_have_labels(terminal, write_matrix):
    write_matrix("bare")
    Path("bare.labels").unlink()
    lines = terminal.ok("compare", write_matrix(), "bare.mtx", "-k", 3, "--seeds", 1).out.splitlines()
    assert [line.split()[0] for line in lines] == ["method", *METHODS]
    assert "--label-field" in terminal.refused("compare", "bare.mtx", "-k", 3)
    assert "seeds" in terminal.refused("compare", "counts.mtx", "--seeds", 0)
    assert "best" in terminal.refused("compare", "counts.mtx", "--method", "best")


@pytest.fixture
def photos(terminal):
    image, rng = pytest.importorskip("PIL.Image"), np.random.default_rng(0)
    for channel, colour in enumerate(["red", "green", "blue"]):
        Path("photos", colour).mkdir(parents=True)
        for number in range(5):
            pixels = rng.integers(0, 50, (32, 32, 3), np.uint8)
            pixels[..., channel] += 190
            image.fromarray(pixels).save(f"photos/{colour}/{number}.png")
    Path("photos/red/broken.jpg").write_bytes(b"no photo")
    Path("photos/notes.txt").write_text("no photo")
    return "photos"


def test_images_and_predict_on_photos(terminal, photos, news):
    result = terminal.ok("images", photos, "-k", 3, "-o", "out")
    found = terminal.clusters()
    assert found.pop("red/broken.jpg") == -1
    assert len({(name.partition("/")[0], cluster) for name, cluster in found.items()}) == len(set(found.values())) == 3
    assert "broken.jpg" in result.err
    assert "notes.txt" in result.err
    assert "data:image/jpeg" in Path("out/report.html").read_text("utf-8")

    terminal.ok("predict", "out", photos, "-o", "again.csv")
    assert terminal.rows("again.csv") == terminal.rows()
    terminal.ok("predict", "out", "photos/blue/2.png", "-o", "one.csv")
    assert terminal.clusters("one.csv") == {"photos/blue/2.png": found["blue/2.png"]}
    assert "no photos" in terminal.refused("predict", "out", news, "-o", "text.csv")


def test_images_with_known_labels_into_their_own_folder(terminal, photos):
    terminal.write("known.csv", [("id", "label"), ("red/0.png", "warm")])
    for _ in range(2):
        assert "-k sets it" in terminal.ok("images", photos, "-o", "photos/out", "--known", "known.csv").out
        rows = terminal.rows("photos/out/assignments.csv")
        assert (len(rows), {row["name"] for row in rows if row["id"] == "red/0.png"}) == (16, {"warm"})


def test_images_refuses_a_folder_without_photos(terminal, photos):
    assert "absent" in terminal.refused("images", "absent", "-o", "out")
    assert "too long" in terminal.refused("images", "x" * 300, "-o", "out")
    assert "can be read" in terminal.refused("images", "photos/red/broken.jpg", "-o", "out")
    assert "16 clusters from 15" in terminal.refused("images", photos, "-k", 16, "-o", "out")


def test_predict_names_the_order_and_unknown_words(terminal, news):
    terminal.cluster(news, "-k", 3)
    assert f"predict out {news}" in terminal.refused("predict", news, "out", "-o", "new.csv")
    result = terminal.ok("predict", "out", terminal.write("one.csv", [["text"], ["zzyzx"]]), "-o", "new.csv")
    assert "1 document (1 with no word that the model knows" in result.out


def test_evaluate_says_when_it_joins_row_numbers_to_ids(terminal, english):
    rows = [(120 - n, record["text"], record["label"]) for n, record in enumerate(english)]
    terminal.cluster(terminal.write("a.csv", [("key", "text", "label"), *rows]), "-k", 3)
    assert "ids are row numbers" in terminal.ok("evaluate", "out", "a.csv", "--id-field", "key").err
    assert "`cluster`" in terminal.refused("evaluate", "out", terminal.write("b.csv", [("id", "label"), ("x", "y")]))


def test_commas_separate_stop_words_but_not_dictionary_entries(terminal):
    Path("words.txt").write_text("money, pay;team，基金、股票\n", "utf-8-sig")
    settings = read_settings({"k": "3", "stop_words": "words.txt", "user_dict": "words.txt"})
    assert settings.analyzer.stop_words == read_analyzer("rjieba", "english", "words.txt", None).stop_words
    assert settings.analyzer.stop_words == ("money", "pay", "team", "基金", "股票")
    assert len(settings.analyzer.user_words) == 1
