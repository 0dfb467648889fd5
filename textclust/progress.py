"""Long stages and notices announce themselves here. The library stays silent; whoever runs it may watch."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Advance = Callable[[int], None]
Value = TypeVar("Value")


class Watcher:
    """Ignores everything. A subclass shows it."""

    def stage(self, name: str, total: int | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda steps: None)

    def notice(self, text: str) -> None:
        pass


_watcher: ContextVar[Watcher] = ContextVar("watcher", default=Watcher())  # noqa: B039 (it has no state)
_timings: ContextVar[dict[str, float] | None] = ContextVar("timings", default=None)


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Advance]:
    """Mark a stage of `total` steps. Call what this yields with each number of steps done, from any thread."""
    started = time.perf_counter()
    with _watcher.get().stage(name, total) as advance, _set(_timings, None):  # an inner stage is not timed again
        yield advance
    if (timings := _timings.get()) is not None:
        timings[name] = round(timings.get(name, 0) + time.perf_counter() - started, 3)


def notify(*texts: str) -> None:
    for text in texts:
        _watcher.get().notice(text)


def watched_by(watcher: Watcher) -> AbstractContextManager[None]:
    return _set(_watcher, watcher)


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    """Collect the seconds of each stage."""
    timings: dict[str, float] = {}
    with _set(_timings, timings):
        yield timings


@contextmanager
def _set(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
