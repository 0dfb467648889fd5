"""Where the work on each batch of a source happens."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from textclust.corpus import Documents, Source
from textclust.parallel import run_each

Result = TypeVar("Result")
Combine = Callable[[Iterable[Result]], Result]

_KEPT_BYTES = 50_000_000


class Runner(Protocol):
    has_spare_thread: bool  # whether this process may do other work beside a pass

    def map(self, work: Callable[[Documents], Result], source: Source) -> Iterable[Result]:
        """The result for each batch, in input order."""

    def reduce(self, work: Callable[[Documents], Result], combine: Combine[Result], source: Source) -> Result:
        """The batches' results combined in input order. `combine` may also be given results of its own."""


class LocalRunner:
    """Threads of this process. The batches of a small source are kept, so that it is read only once."""

    def __init__(self, threads: int) -> None:
        self._threads, self.has_spare_thread = threads, threads > 1
        self._kept: tuple[Source, list[Documents]] | None = None

    def map(self, work: Callable[[Documents], Result], source: Source) -> Iterable[Result]:
        return run_each(work, self._batches(source), self._threads)

    def reduce(self, work: Callable[[Documents], Result], combine: Combine[Result], source: Source) -> Result:
        return combine(self.map(work, source))

    def _batches(self, source: Source) -> Iterator[Documents]:
        if self._kept is not None and self._kept[0] is source:
            yield from self._kept[1]
            return
        kept, size = [], 0
        for batch in source.batches():
            size += _size(batch)
            kept.append(batch)
            if size > _KEPT_BYTES:
                kept.clear()
            yield batch
        self._kept = (source, kept) if size <= _KEPT_BYTES else None


def _size(batch: Documents) -> int:
    """Roughly, with the overhead of each row's Python objects."""
    cells = sum(60 * len(column) + sum(map(len, filter(None, column))) for column in batch.columns.values())
    return int(batch.lengths().sum() + 150 * len(batch) + cells)
