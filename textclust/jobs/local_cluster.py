"""A Dask cluster on this machine for one run, which the machine's other users cannot use."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any

from textclust.errors import import_extra

_LOOPBACK = "127.0.0.1"
# Dask always opens web servers, which ask for no credentials and would show logs and call stacks.
_NO_PAGES: dict[str, list[str]] = {"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}


@contextmanager
def local_cluster(n_workers: int) -> Iterator[Any]:
    """Its ports admit only holders of a TLS key that is made for this run."""
    import_extra("cryptography", "dask")
    with ExitStack() as stack:
        stack.enter_context(import_extra("dask", "dask").config.set(_NO_PAGES))
        with _interrupts_held():
            cluster = import_extra("distributed", "dask").LocalCluster(
                n_workers=n_workers,
                threads_per_worker=1,
                host=_LOOPBACK,
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},  # it would otherwise take port 8787
                memory_limit=None,  # an equal share of a machine with many cores is too little for a fit
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(cluster)
        yield cluster


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put off Ctrl-C. Processes started meanwhile never get it, so only this one reacts, and closes them in order."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
