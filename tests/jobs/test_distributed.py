"""Real clusters of worker processes on loopback, against the same jobs on one machine."""

import json
import logging
import os
import pickle
import signal
import socket
import ssl
import sys
import time
import traceback
import tracemalloc
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path

import cloudpickle
import numpy as np
import polars as pl
import psutil
import pytest
from distributed import Client, LocalCluster

from textclust.corpus import Documents, Partition, ReadOptions, Source, limits, open_source
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.jobs import distributed
from textclust.jobs.batch import run_batch
from textclust.jobs.cluster import ClusterJob, cluster_source, run_cluster
from textclust.jobs.distributed import WorkersDiedError, connect
from textclust.jobs.predict import run_predict
from textclust.jobs.spool import Spool
from textclust.model import Settings
from textclust.progress import Watcher, watched_by

CORPORA = Path(__file__).parents[2] / "corpora"
SETTINGS = Settings(6, sample=400)
N_ROWS = 2000


def start_cluster(n_workers):
    return LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        memory_limit=None,
        silence_logs=logging.CRITICAL,
    )


@pytest.fixture(scope="module")
def cluster():
    with start_cluster(2) as started:
        yield started


@pytest.fixture
def admin(cluster):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        yield client


@pytest.fixture
def runner(cluster, admin):
    with connect(cluster.scheduler_address, 1) as connected:
        yield connected


@pytest.fixture(autouse=True)
def small_partitions(monkeypatch):
    monkeypatch.setattr(limits, "PARTITION_BYTES", 24_000)
    monkeypatch.setattr(limits, "BATCH_BYTES", 8_000)


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    """Excerpts in both languages, without ids, and with copies and empty texts."""
    lines = [line for name in ("english", "chinese") for line in (CORPORA / f"{name}.jsonl").read_bytes().splitlines()]
    records, rng = [json.loads(line) for line in lines], np.random.default_rng(0)
    rows = []
    for record in rng.choice(records, N_ROWS):
        start = int(rng.integers(40))
        rows.append({"text": record["text"][start : start + 150] if start else "", "label": record["label"]})
    path = tmp_path_factory.mktemp("dump") / "dump.jsonl"
    pl.DataFrame(rows).write_ndjson(path)
    return path


@pytest.fixture(scope="module")
def expected(dump):
    run_cluster(job_for(dump, dump.parent / "expected"), 1)
    return dump.parent / "expected"


def job_for(path, output, settings=SETTINGS):
    return ClusterJob([str(path)], output, settings, report=False)


def assignments(folder):
    return (folder / "assignments.csv").read_bytes()


class Portable:
    """A test's own function, for workers that cannot import this module."""

    def __init__(self, function):
        self.function = function

    def __call__(self, *arguments):
        return self.function(*arguments)

    def __reduce__(self):
        return cloudpickle.loads, (cloudpickle.dumps(self.function),)


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_cluster_equals_one_machine(runner, dump, expected, tmp_path, form):
    path = tmp_path / f"dump.{form}"
    getattr(pl.read_ndjson(dump), f"write_{form.replace('jsonl', 'ndjson')}")(path)
    with open_source([path]) as source:
        assert len(source.partitions) > 8
    summary = run_cluster(job_for(path, tmp_path / "out"), 1, runner)
    assert summary["n_fitted"] <= SETTINGS.sample < summary["n_documents"] == N_ROWS
    assert assignments(tmp_path / "out") == assignments(expected)
    assert summary["scores"] == json.loads((expected / "summary.json").read_bytes())["scores"]


def test_a_breakdown_equals_a_group_by_beyond_the_sample(runner, dump, tmp_path):
    run_cluster(replace(job_for(dump, tmp_path), by=["label"]), 1, runner)
    clusters = pl.read_csv(tmp_path / "assignments.csv")["cluster"]
    grouped = pl.read_ndjson(dump).with_columns(clusters).group_by("label", "cluster").len()
    assert set(pl.read_csv(tmp_path / "breakdown.csv")["value", "cluster", "count"].rows()) == set(grouped.rows())


def test_a_model_with_jieba_and_word_lists_travels(runner, dump, tmp_path):
    settings = replace(SETTINGS, analyzer=Analyzer("jieba", stop_words=("team",), user_words=("中央银行",)))
    run_cluster(job_for(dump, tmp_path / "one", settings), 1)
    run_cluster(job_for(dump, tmp_path / "many", settings), 1, runner)
    assert assignments(tmp_path / "many") == assignments(tmp_path / "one")


def test_predict_equals_one_machine(runner, dump, expected, tmp_path):
    for name, where in (("one.csv", None), ("many.csv", runner)):
        run_predict(expected, [str(dump)], tmp_path / name, ReadOptions(carry=("label",)), None, 1, where)
    assert (tmp_path / "many.csv").read_bytes() == (tmp_path / "one.csv").read_bytes()


def test_batch_equals_one_machine_from_relative_paths(runner, dump, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.jsonl").write_bytes(dump.read_bytes())
    Path("bad.jsonl").write_text('{"text": "cut')
    job = ClusterJob(["a.jsonl", "bad.jsonl", "missing.csv", str(dump)], Path("out"), SETTINGS, report=False)
    outcomes = run_batch(job, 1, runner)
    assert [outcome.status for outcome in outcomes] == ["done", "failed", "failed", "done"]
    assert "bad.jsonl, line 1" in outcomes[1].error
    assert assignments(tmp_path / "out/a") == assignments(tmp_path / "out/dump") == assignments(expected)
    assert [outcome.status for outcome in run_batch(job, 1)] == ["unchanged", "failed", "failed", "unchanged"]


def test_partitions_of_blank_lines_are_passed_over(runner, dump, expected, tmp_path):
    (tmp_path / "gaps.jsonl").write_bytes(dump.read_bytes() + b"\n" * 300_000)
    run_cluster(job_for(tmp_path / "gaps.jsonl", tmp_path / "out"), 1, runner)
    assert assignments(tmp_path / "out") == assignments(expected)


def test_a_bad_row_gives_the_same_message(runner, dump, tmp_path):
    (tmp_path / "bad.jsonl").write_bytes(dump.read_bytes() + b'{"text": oops}\n')
    messages = []
    for where in (None, runner):
        with pytest.raises(InputError, match=f"bad.jsonl, line {N_ROWS + 1}") as caught:
            run_cluster(job_for(tmp_path / "bad.jsonl", tmp_path / "out"), 1, where)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def source_of(read, n_partitions):
    return Source([Partition((Portable(partial(read, number)),)) for number in range(n_partitions)], [], [])


def test_a_slow_client_is_not_run_ahead_of(runner, tmp_path):
    def read(number):
        (tmp_path / str(number)).touch()
        return [Documents(["text"] * (number + 1))]

    results = iter(runner.map(len, source_of(read, 200)))
    assert next(results) == 1
    time.sleep(0.5)
    assert len(list(tmp_path.iterdir())) < 100
    assert list(islice(results, 9)) == list(range(2, 11))


def test_a_long_first_file_holds_up_no_worker(runner, tmp_path):
    def read(number):
        (tmp_path / str(number)).touch()
        for _ in range(600):  # the first ends only when the other worker has reached the last file
            if number or (tmp_path / "29").exists():
                return [Documents([str(number)])]
            time.sleep(0.1)
        raise AssertionError("the other worker stood idle")

    batches = runner.map(Portable(lambda batch: batch.content), source_of(read, 30))
    assert list(batches) == [[str(number)] for number in range(30)]


def one_long_file(n_batches):
    def read(_):
        return (Documents([str(number).ljust(2_100_000)]) for number in range(n_batches))  # two overfill a batch

    return source_of(read, 1)


def test_one_file_reaches_the_client_in_pieces(runner):
    tracemalloc.start()
    try:
        numbers = list(map(int, runner.map(Portable(lambda batch: batch.content[0]), one_long_file(60))))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert numbers == list(range(60))
    assert peak < 50_000_000  # the scheduler, through which each piece passes, is in this process too


def test_a_worker_killed_while_handing_over(runner):
    numbers = []
    for pid, text in runner.map(Portable(lambda batch: (os.getpid(), batch.content[0])), one_long_file(12)):
        if not numbers:
            os.kill(pid, signal.SIGKILL)
        numbers.append(int(text))
    assert numbers == list(range(12))


def test_results_can_move_to_another_worker():
    moved = pickle.loads(pickle.dumps(Spool(["a", "b"])))
    results, is_last = moved.piece(1)
    assert ([pickle.loads(result) for result in results], is_last) == (["b"], True)


def test_workers_must_see_the_files(runner, admin, dump, tmp_path):
    def hide(path):
        stat = Path.stat
        Path.unhidden_stat = stat
        Path.stat = lambda self, **options: stat(self.with_name("absent") if self == path else self, **options)

    def restore():
        Path.stat = Path.unhidden_stat

    admin.run(hide, dump)
    try:
        for run in (run_cluster, run_batch):
            with pytest.raises(InputError, match=r"cannot see .*dump\.jsonl"):
                run(job_for(dump, tmp_path / "out"), 1, runner)
    finally:
        admin.run(restore)


def test_workers_must_have_the_same_model_format(cluster, admin):
    def shift(step):
        from textclust.model import storage

        storage.VERSION += step

    one = list(admin.nthreads())[:1]
    admin.run(shift, 100, workers=one)
    try:
        with pytest.raises(InputError, match=rf"{one[0]} has .*format 10\d"), connect(cluster.scheduler_address, 1):
            pass
    finally:
        admin.run(shift, -100, workers=one)


def test_a_worker_killed_while_sampling(runner, dump, expected, tmp_path):
    def read(partition):
        if not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return partition.batches()

    with open_source([dump]) as source:
        source.partitions[5] = Partition((Portable(partial(read, source.partitions[5])),))
        cluster_source(job_for(dump, tmp_path / "out"), source, 1, runner)
    assert (tmp_path / "killed").exists()
    assert assignments(tmp_path / "out") == assignments(expected)


def test_every_holder_of_the_model_killed_while_assigning(runner, admin, dump, expected, tmp_path):
    victims = list(admin.run(os.getpid).values())

    class Killer(Watcher):
        @contextmanager
        def stage(self, name, total):
            def advance(steps):
                while name == "assigning" and victims:
                    os.kill(victims.pop(), signal.SIGKILL)

            yield advance

    with watched_by(Killer()):
        run_cluster(job_for(dump, tmp_path / "out"), 1, runner)
    assert not victims
    assert assignments(tmp_path / "out") == assignments(expected)


def test_a_task_that_kills_its_workers_fails_alone(cluster, runner, monkeypatch):
    def work(number):
        time.sleep(0.1)  # so that others are waiting on the worker when it dies
        return number or os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(cluster.scheduler, "allowed_failures", 0)
    first, *others = runner.spread(Portable(work), range(6))
    assert isinstance(first, WorkersDiedError)
    assert others == [1, 2, 3, 4, 5]


def listening_ports():
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [found for process in processes for found in process.net_connections()]
    return {found.laddr for found in sockets if found.status == psutil.CONN_LISTEN}


def test_local_admits_nobody_without_its_key():
    before = listening_ports()
    with connect("local", 1) as runner:
        assert list(runner.spread(abs, [-1])) == [1]
        opened = listening_ports() - before
        assert {address.ip for address in opened} == {"127.0.0.1"}
        assert 8787 not in {address.port for address in opened}
        worker = next(iter(runner._client.scheduler_info()["workers"].values()))
        addresses = [runner._client.scheduler.address, *runner._client.nthreads(), worker["nanny"]]
        assert all(address.startswith("tls://") for address in addresses)
        dask_ports = {int(address.rpartition(":")[2]) for address in addresses}
        assert dask_ports <= {address.port for address in opened}
        for address in opened:
            if address.port in dask_ports:
                assert greeting(address, tls=False) == greeting(address, tls=True) == b""
            else:
                for page in ("/health", "/metrics", "/info/main/logs.html", "/json/identity.json"):
                    assert page_status(address, page) == 404


def greeting(address, tls):
    """Dask speaks first to whoever it admits."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with socket.create_connection(address, timeout=30) as plain, suppress(ssl.SSLError, ConnectionError):
        if tls:
            with context.wrap_socket(plain) as secured:
                return secured.recv(8)
        plain.sendall(bytes(16))
        return plain.recv(64).partition(b"\x15\x03")[0]  # up to a TLS alert
    return b""


def test_an_open_cluster_does_greet(cluster):
    assert greeting(("127.0.0.1", cluster.scheduler.port), tls=False)


def page_status(address, page):
    with closing(HTTPConnection(*address, timeout=30)) as connection:
        connection.request("GET", page)
        return connection.getresponse().status


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(distributed, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "nonsense://127.0.0.1"):
            with pytest.raises(InputError, match="Cannot reach a Dask scheduler") as caught, connect(address, 1):
                pass
            frames = [frame for frame, _ in traceback.walk_tb(caught.tb) if frame.f_code.co_name == "connect"]
            assert frames[0].f_locals["client"].status in ("closed", "newly-created")


def test_a_scheduler_without_workers(monkeypatch):
    monkeypatch.setattr(distributed, "WORKER_SECONDS", 0.3)
    with start_cluster(0) as idle, pytest.raises(InputError, match="no workers"), connect(idle.scheduler_address, 1):
        pass


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"\[dask\]"), connect("local", 1):
        pass
