"""Progress and notices, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from textclust.cli.tables import printable
from textclust.progress import Advance, Watcher, watched_by


class Notices(Watcher):
    """For a log or a pipe."""

    def notice(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)


class Bars(Notices):
    """For a terminal: a bar for each stage while it runs."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        self._bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    @contextmanager
    def stage(self, name: str, total: int | None) -> Iterator[Advance]:
        task = self._bars.add_task(printable(name), total=total)
        self._bars.start()
        try:
            yield lambda steps: self._bars.advance(task, steps)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks:
                self._bars.stop()


@contextmanager
def shown(quiet: bool = False) -> Iterator[Watcher]:
    watcher = Watcher() if quiet else Bars() if sys.stderr.isatty() else Notices()
    with watched_by(watcher):
        yield watcher


@contextmanager
def compilation_announced(watcher: Watcher) -> Iterator[None]:
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, _: Any) -> None:
            if not self.announced:
                self.announced = True
                watcher.notice("Compiling the inner loops that this run is the first to need. This takes some seconds.")

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield
