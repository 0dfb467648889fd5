"""Spreading work over threads. Results never depend on their number."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from textclust.errors import check_whole

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK_CHARACTERS = 1_000_000


def count_threads(threads: int | None) -> int:
    """The number of threads for a user's setting: None or -1 is every core, -2 all but one."""
    threads = threads or -1
    check_whole("The number of jobs", threads, -1024, 1024)
    return int(threads) if threads > 0 else max(1, _count_cores() + 1 + threads)


@cache
def _count_cores() -> int:
    from joblib import cpu_count  # unlike the standard library's, it heeds a container's quota

    return int(cpu_count())


def run_all(function: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """The function's result for each item, in order."""
    return list(run_each(function, items, min(threads, len(items))))


def run_each(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterable[Result]:
    """Yield the function's result for each item, in order, taking only a few items ahead."""
    if threads <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def text_slices(texts: Sequence[str], size: int = CHUNK_CHARACTERS) -> list[slice]:
    """At least one run of consecutive texts. By default each can be worked on within the processor's cache."""
    ends = (np.fromiter(map(len, texts), np.int64, len(texts)) + 1).cumsum()
    cuts = np.flatnonzero(np.diff(ends // size)) + 1
    return [slice(first, last) for first, last in pairwise([0, *cuts.tolist(), len(texts)])]
