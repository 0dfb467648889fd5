"""Spreading work over threads. Results never depend on their number."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK_CHARACTERS = 1_000_000


def count_jobs(jobs: int | None) -> int:
    """The number of threads for a user's setting: None or -1 is every core, -2 all but one."""
    if jobs is not None and jobs > 0:
        return jobs
    from joblib import cpu_count

    return max(1, int(cpu_count()) + 1 + (jobs or -1))


def run_all(function: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    """The function's result for each item, in order."""
    return list(run_each(function, items, min(jobs, len(items))))


def run_each(function: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterable[Result]:
    """Yield the function's result for each item, in order, taking only a few items ahead."""
    if jobs <= 1:
        yield from map(function, items)
        return
    from collections import deque
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(jobs) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def text_chunks(texts: Sequence[str]) -> list[Sequence[str]]:
    """Consecutive runs of texts, each small enough to be worked on within the processor's cache."""
    chunks, first, size = [], 0, 0
    for index, text in enumerate(texts):
        if size >= CHUNK_CHARACTERS:
            chunks.append(texts[first:index])
            first, size = index, 0
        size += len(text) + 1
    return [*chunks, texts[first:]]
