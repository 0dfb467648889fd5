"""The results of one task, which wait on a worker's disk until the client asks for them."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable

# Much more would burden the client, and much less would make the trips to the worker count.
PIECE_BYTES = 4_000_000


class Spool:
    """Pickled results in a temporary file, which goes when the spool does."""

    def __init__(self, results: Iterable[object]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._sizes = [self._file.write(pickle.dumps(result, pickle.HIGHEST_PROTOCOL)) for result in results]

    def piece(self, start: int) -> tuple[list[bytes], bool]:
        """A few results from number `start` on, and whether they are the last."""
        results: list[bytes] = []
        with self._lock:
            end = self._file.seek(sum(self._sizes[:start])) + PIECE_BYTES
            while start + len(results) < len(self._sizes) and self._file.tell() < end:
                results.append(self._file.read(self._sizes[start + len(results)]))
        return results, start + len(results) == len(self._sizes)

    def __reduce__(self) -> tuple[type["Spool"], tuple[list[object]]]:
        """Dask moves what a worker holds when that worker retires."""
        with self._lock:
            self._file.seek(0)
            return Spool, ([pickle.loads(self._file.read(size)) for size in self._sizes],)
