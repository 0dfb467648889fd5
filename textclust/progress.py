"""Long stages announce themselves here. The library stays silent; whoever runs it may watch."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display] = ContextVar("display", default=lambda name, total: nullcontext(lambda steps: None))
_timings: ContextVar[dict[str, float] | None] = ContextVar("timings", default=None)


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Advance]:
    """Mark a stage of `total` steps. Call what this yields with each number of steps done, from any thread."""
    started = time.perf_counter()
    with _display.get()(name, total) as advance:
        yield advance
    if (timings := _timings.get()) is not None:
        timings[name] = round(timings.get(name, 0) + time.perf_counter() - started, 3)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    """Collect the seconds of each stage."""
    timings: dict[str, float] = {}
    token = _timings.set(timings)
    try:
        yield timings
    finally:
        _timings.reset(token)
