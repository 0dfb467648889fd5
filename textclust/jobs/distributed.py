"""The runner that gives partitions, or whole dumps, to the workers of a Dask cluster."""

import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from textclust.corpus import Documents, Partition, Source
from textclust.errors import InputError, import_extra
from textclust.jobs.local_cluster import local_cluster
from textclust.jobs.runner import Combine, Result
from textclust.jobs.spool import Spool

Item = TypeVar("Item")

CONNECT_SECONDS = 10
WORKER_SECONDS = 30  # how long a cluster may be without any worker
_MOST_PARTITIONS_A_TASK = 32
_TASKS_A_THREAD = 4  # with fewer, workers stand idle while the last tasks end
_MOST_FAILED_FETCHES = 20  # the scheduler notices a dead worker well within these
_MOST_FILES_CHECKED = 200


class WorkersDiedError(InputError):
    """Dask gave up on a task, because every worker that took it died."""


@contextmanager
def connect(address: str, threads: int) -> Iterator["DaskRunner"]:
    """A runner on the scheduler at `address`. For "local", on a new cluster of `threads` worker processes."""
    dask = import_extra("distributed", "dask")
    with ExitStack() as stack:
        # The model is part of the task graph on purpose: scattered data would die with the worker that holds it.
        settings = {"distributed.admin.large-graph-warning-threshold": "4GB"}
        stack.enter_context(import_extra("dask", "dask").config.set(settings))
        stack.enter_context(dask.utils.silence_logging_cmgr(logging.CRITICAL))
        target = stack.enter_context(local_cluster(threads)) if address == "local" else address
        # Made in two steps to have it in hand if connecting fails. Left to the garbage collector, it would close
        # itself at any moment, and can deadlock a later client that is just starting.
        client = dask.Client.__new__(dask.Client)
        try:
            client.__init__(target, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            client.__del__()
            raise InputError(
                f"Cannot reach a Dask scheduler at {address!r} ({error}). Give the address that `dask scheduler` "
                "printed, such as tcp://host:8786, or local."
            ) from error
        runner = DaskRunner(dask, stack.enter_context(client), address)
        runner.check_installations()
        yield runner


class DaskRunner:
    """Results wait on the workers, and are fetched a few batches at a time, in input order."""

    has_spare_thread = True

    def __init__(self, dask: Any, client: Any, address: str) -> None:
        self._dask, self._client, self._address = dask, client, address

    def map(self, work: Callable[[Documents], Result], source: Source) -> Iterable[Result]:
        self.check_visible(source.files)
        return self._in_order(partial(_map_partition, work), source.partitions)

    def reduce(self, work: Callable[[Documents], Result], combine: Combine[Result], source: Source) -> Result:
        self.check_visible(source.files)
        # One partition is smaller than a sample, so with a task for each, every text would travel to the client.
        partitions = source.partitions
        step = min(max(1, len(partitions) // (_TASKS_A_THREAD * self._await_threads())), _MOST_PARTITIONS_A_TASK)
        stretches = [partitions[start : start + step] for start in range(0, len(partitions), step)]
        return combine(self._in_order(partial(_reduce_partitions, work, combine), stretches))

    def spread(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result | WorkersDiedError]:
        """For small results. All items are queued at once, so that a slow one holds up no other."""
        shared = self._share(work)
        futures = [self._submit(shared, item) for item in items]
        for item, future in zip(items, futures, strict=True):
            try:
                yield self._result(future)
            except WorkersDiedError:  # Dask also blames the tasks that only waited on a worker that died
                for other in futures:
                    self._await(other)
                try:
                    yield self._result(self._submit(shared, item))
                except WorkersDiedError as error:
                    yield error

    def check_installations(self) -> None:
        def installed() -> str:  # nested, so that it travels as code and also runs where textclust is missing
            from importlib.metadata import version

            try:
                from textclust.model.storage import VERSION

                return f"textclust {version('textclust')} (model format {VERSION})"
            except ImportError as error:
                return f"no working textclust ({error})"

        for worker, found in self._ask_workers(installed).items():
            if found != installed():
                raise InputError(f"The Dask worker {worker} has {found}. Install {installed()} on every worker.")

    def check_visible(self, paths: Sequence[Path]) -> None:
        """Refuse workers that find nothing, or a file of another size, at these paths."""
        checked = [path.absolute() for path in paths[:: 1 + len(paths) // _MOST_FILES_CHECKED]]
        own = _sizes(checked)
        for worker, sizes in self._ask_workers(partial(_sizes, checked)).items():
            for path, size, own_size in zip(checked, sizes, own, strict=True):
                if size != own_size:
                    fault = "cannot see" if size is None else "sees another version of"
                    raise InputError(
                        f"The Dask worker {worker} {fault} {path}. Every host needs the finished file at this path, "
                        "as on a shared disk. For standard input, set TMPDIR to a shared folder."
                    )

    def _in_order(self, work: Callable[[Item], Spool], items: Sequence[Item]) -> Iterator[Any]:
        """Tasks are added only while the client waits: a long file holds up no worker, and a slow client no disk."""
        shared, waiting = self._share(work), deque(items)
        pending: deque[Any] = deque()
        while waiting or pending:
            while not (pending and pending[0].done()) or (waiting and len(pending) < 2 * self._await_threads()):
                running = [future for future in pending if not future.done()]
                room = 2 * self._await_threads() - len(running)
                added = [self._submit(shared, waiting.popleft()) for _ in range(min(room, len(waiting)))]
                pending += added
                if running and not added:
                    with self._connected(), suppress(TimeoutError):
                        self._dask.wait(running, timeout=1, return_when="FIRST_COMPLETED")
            yield from self._fetched(pending.popleft())

    def _fetched(self, future: Any) -> Iterator[Any]:
        def piece(key: str, start: int, dask_worker: Any) -> Any:
            return dask_worker.data[key].piece(start) if key in dask_worker.data else None

        start, failures, is_last = 0, 0, False
        while not is_last:
            self._check(future)
            with self._connected():  # not as a task, which would queue behind the worker's next file
                holders = list(self._client.who_has([future]).get(future.key, ()))[:1]
                answers = holders and self._client.run(piece, future.key, start, workers=holders, on_error="return")
            answer = answers[holders[0]] if answers else None
            if isinstance(answer, tuple):
                results, is_last = answer
                start += len(results)
                yield from map(pickle.loads, results)
                failures = 0
            elif answer is not None and (failures := failures + 1) > _MOST_FAILED_FETCHES:
                raise InputError(f"The Dask worker {holders[0]} does not hand over its results ({answer}). Run again.")
            else:  # its worker has died, and Dask is about to repeat the task
                time.sleep(0.2)

    def _share(self, work: Callable[[Item], Result]) -> Any:
        """Send the work, and any model in it, once. The scheduler keeps it, and hands it out again if it is lost."""
        with self._connected():
            return self._client.submit(bytes, pickle.dumps(work), pure=False)

    def _submit(self, shared: Any, item: object) -> Any:
        def textclust(work: bytes, item: bytes) -> Any:  # nested and given bytes: the scheduler needs no textclust
            return pickle.loads(work)(pickle.loads(item))

        with self._connected():
            return self._client.submit(textclust, shared, pickle.dumps(item), pure=False)

    def _await(self, future: Any) -> None:
        while not future.done():
            self._await_threads()
            with self._connected(), suppress(TimeoutError):
                self._dask.wait(future, timeout=1)

    def _result(self, future: Any) -> Any:
        self._check(future)
        with self._connected():
            return future.result()

    def _check(self, future: Any) -> None:
        """Wait for the task, and raise what it raised."""
        self._await(future)
        with self._connected():
            if future.cancelled():
                raise CancelledError
            if future.status != "error":
                return
            error = future.exception()
        if isinstance(error, self._dask.KilledWorker):
            raise WorkersDiedError(
                "Dask workers died repeatedly on the same task, most likely for lack of memory. "
                "Raise their --memory-limit, or lower --sample or -k."
            ) from error
        raise error.with_traceback(future.traceback())

    def _ask_workers(self, question: Callable[[], Result]) -> dict[str, Result]:
        """Each worker's answer. One that has just died is left to the scheduler."""
        self._await_threads()
        with self._connected():
            return dict(self._client.run(question, on_error="ignore"))

    def _await_threads(self) -> int:
        """The number of worker threads, once there is one. Dask itself would wait for ever."""
        deadline = time.monotonic() + WORKER_SECONDS
        with self._connected():
            while not (threads := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise InputError(
                        f"The Dask scheduler at {self._address} has had no workers for {WORKER_SECONDS} seconds. "
                        f"Start some with: dask worker {self._address}"
                    )
                time.sleep(0.1)
        return int(threads)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise InputError(
                f"Lost the connection to the Dask cluster at {self._address}. Check its scheduler, and run again."
            ) from error


def _map_partition(work: Callable[[Documents], Result], partition: Partition) -> Spool:
    return Spool(map(work, partition.batches()))


def _reduce_partitions(
    work: Callable[[Documents], Result], combine: Combine[Result], partitions: Sequence[Partition]
) -> Spool:
    """One result, or none if the partitions hold only blank lines."""
    results = (work(batch) for partition in partitions for batch in partition.batches())
    first = next(results, None)
    return Spool([] if first is None else [combine(chain([first], results))])


def _sizes(paths: Sequence[Path]) -> list[int | None]:
    return [_size(path) for path in paths]


def _size(path: Path) -> int | None:
    try:
        return 0 if path.is_dir() else path.stat().st_size
    except OSError:
        return None
