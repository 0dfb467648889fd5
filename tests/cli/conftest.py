import csv
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from textclust import cli

CORPORA = Path(__file__).parents[2] / "corpora"


@dataclass
class Result:
    status: int
    out: str
    err: str


class Terminal:
    """Runs commands in this process, in a folder of their own, and reads and writes the files around them."""

    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def run(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["textclust", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Result(stop.value.code, *self._capsys.readouterr())

    def ok(self, *arguments):
        result = self.run(*arguments)
        assert result.status == 0, result.err
        return result

    def refused(self, *arguments):
        """The one message."""
        result = self.run(*arguments)
        assert (result.status, result.out, result.err.count("Error: ")) == (2, "", 1), result
        assert result.err.splitlines()[-1].startswith("Error: ")
        return result.err.splitlines()[-1]

    def cluster(self, *arguments):
        """The cluster of each id, after a run into `out`."""
        self.ok("cluster", *arguments, "-o", "out", "--no-report")
        return self.clusters()

    def rows(self, path="out/assignments.csv"):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def clusters(self, path="out/assignments.csv"):
        return {row["id"]: int(row["cluster"]) for row in self.rows(path)}

    def summary(self):
        return json.loads(Path("out/summary.json").read_bytes(), parse_constant=pytest.fail)

    def write(self, path, records):
        """JSON Lines from dictionaries, or CSV from rows."""
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            if path.endswith(".jsonl"):
                file.writelines(json.dumps(record) + "\n" for record in records)
            else:
                csv.writer(file).writerows(records)
        return path

    def files(self, folder):
        return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.fixture
def terminal(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("freeze", "set_threshold"):  # meant for a process that ends with the command
        monkeypatch.setattr(f"gc.{name}", lambda *arguments: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda seconds: None)
    return Terminal(capsys, monkeypatch)


def _records(name):
    return [json.loads(line) for line in (CORPORA / f"{name}.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def english():
    return _records("english")


@pytest.fixture
def chinese():
    return _records("chinese")


@pytest.fixture
def news(terminal, english):
    return terminal.write("news.jsonl", english)


@pytest.fixture
def write_matrix(terminal):
    """Writes 60 rows in three plain topics, with their labels and terms."""
    from scipy import io, sparse

    def write(name="counts", shift=0.0, transpose=False):
        topics = np.arange(60) % 3
        rates = np.where(np.arange(30) // 10 == topics[:, None], 4, 0.1)
        values = np.random.default_rng(0).poisson(rates) - shift
        io.mmwrite(f"{name}.mtx", sparse.coo_array(values.T if transpose else values))
        terminal.write(f"{name}.labels", [[f"topic{topic}"] for topic in topics])
        terminal.write(f"{name}.terms", [[f"word{column}"] for column in range(30)])
        return f"{name}.mtx"

    return write
