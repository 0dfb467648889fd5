"""What surrounds a command that fits or assigns: progress, threads and, if asked for, Dask."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from textclust.cli.progress import compilation_announced, shown
from textclust.cli.values import Given

if TYPE_CHECKING:
    from textclust.jobs.distributed import DaskRunner


@contextmanager
def session(given: Given) -> Iterator[tuple[int, "DaskRunner | None"]]:
    """Yield the number of threads, and the runner if it is not this process."""
    from textclust.parallel import count_threads

    threads, scheduler = count_threads(given["jobs"]), given.get("scheduler")
    with shown(given["quiet"]) as watcher, compilation_announced(watcher), ExitStack() as stack:
        runner = None
        if scheduler is not None:
            from textclust.jobs.distributed import connect

            runner = stack.enter_context(connect(scheduler, threads))
        yield threads, runner
