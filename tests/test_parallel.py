from threading import Event

import joblib
import numpy as np
import pytest

from textclust.errors import InputError
from textclust.parallel import count_threads, run_all, run_each, text_slices


def test_jobs_count_back_from_all_cores():
    cores = joblib.cpu_count()
    assert [count_threads(jobs) for jobs in (None, -1, -2, -1000, 3)] == [cores, cores, max(1, cores - 1), 1, 3]


@pytest.mark.parametrize("jobs", [1.5, "2", True, 10**6])
def test_bad_job_counts_are_refused(jobs):
    with pytest.raises(InputError, match="jobs"):
        count_threads(jobs)


def test_results_keep_their_order_when_a_later_item_ends_first():
    second_done = Event()

    def work(item):
        if item == 0:
            assert second_done.wait(30)
        second_done.set()
        return item

    assert run_all(work, range(20), 2) == list(range(20))


@pytest.mark.parametrize("jobs", [1, 3])
def test_no_items_and_errors(jobs):
    assert run_all(int, [], jobs) == []
    with pytest.raises(ValueError, match="three"):
        run_all(int, ["1", "2", "three", "4"], jobs)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_stream_is_read_only_a_little_ahead(jobs):
    items = iter(range(1000))
    assert next(iter(run_each(str, items, jobs))) == "0"
    assert next(items) < 20


@pytest.mark.parametrize("n_texts", [0, 1, 2, 300])
def test_slices_cover_the_texts_in_bounded_runs(n_texts):
    texts = ["x" * length for length in np.random.default_rng(n_texts).integers(0, 150, n_texts)]
    runs = [texts[rows] for rows in text_slices(texts, 100)]
    assert runs
    assert [text for run in runs for text in run] == texts
    assert all(sum(map(len, run[1:])) <= 100 for run in runs)
