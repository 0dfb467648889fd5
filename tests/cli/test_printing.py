import json
import re
from pathlib import Path

import numpy as np

from textclust import TextClusterer

TICKETS = Path(__file__).parents[2] / "corpora" / "tickets.csv"


def test_the_table_has_each_set_of_documents_once_and_says_what_is_doubtful(terminal):
    printed = terminal.ok("cluster", TICKETS, "-k", "8,11", "-o", "out", "--no-report").out
    topics = {row["cluster"]: row for row in terminal.rows("out/clusters.csv")}
    parents = [row["parent"] for row in topics.values()]
    lines = {line.split()[0]: re.split(r" {2,}", line.strip()) for line in printed.split("\n\n")[0].splitlines()[1:]}
    assert set(lines) == {cluster for cluster in topics if parents.count(cluster) != 1} != set(topics)
    for cluster, (_, _, _, quality, name, *more) in lines.items():
        assert quality == f"{float(topics[cluster]['quality']):.2f}"
        assert set(name.lstrip("├└ ").split(", ")).isdisjoint("".join(more).split(", "))
    n_doubtful = sum(float(row["quality"]) < 0.35 for row in topics.values() if row["level"] == "2")
    assert re.findall(r"(\d+) of the 11 clusters \w+ doubtful", printed) == [str(n_doubtful)] * bool(n_doubtful)
    assert f"Shares are of the {sum(row['cluster'] != '-1' for row in terminal.rows())} documents" in printed
    subjects = {row["Subject"].strip() for row in terminal.rows(TICKETS)}
    assert any(row["quote_1"].partition(" | ")[0] in subjects for row in topics.values())


def test_ids_from_numpy_are_logged_as_plain_numbers(terminal, news):
    terminal.cluster(news, "-k", 6)
    TextClusterer.load("out").merge(np.array([1, 2], np.int32)).drop(np.int64(0)).save("out")
    assert json.loads(Path("out/edits.json").read_bytes())["edits"] == [
        {"edit": "merge", "ids": [1, 2]},
        {"edit": "drop", "id": 0},
    ]
