"""How hot loops are compiled, and kept on disk between runs."""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# Enough freedom to vectorise sums, while infinities keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "arcp"}}
_CONSTANTS = (int, float, str, bytes, tuple, np.ndarray, np.generic)  # the globals that numba freezes into the code


def kernel(function: Function) -> Function:
    """Compile on first call, as serial code that releases the GIL, and keep the result on disk where possible."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        cache = _QuickCache(function)
        cache._cache_file = _SealedFiles(function, Path(cache.cache_path))
        dispatcher._cache = cache
    return cast(Function, dispatcher)


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Finished code needs only numba's runtime. Setting up its compiler too would take a fifth of a short run."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        return self._load_overload(signature, context)


class _SealedFiles:
    """A kernel's machine code, a file for each signature, behind a digest of that code and of all it was made from.

    numba's own files fail on any damage, and stay in use when a constant or a callee in another file has changed.
    Here a file that is stale, damaged or half-written fails its digest, and the kernel is compiled again.
    """

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def load(self, key: tuple[Any, ...]) -> Any:
        with suppress(OSError):
            seal, _, code = self._path(key).read_bytes().partition(b"\n")
            if seal == self._seal(key, code):
                return pickle.loads(code)
        return None

    def save(self, key: tuple[Any, ...], compiled: Any) -> None:
        code = dumps(compiled)
        with suppress(OSError):  # a full disk only costs the next run time
            self._path(key).write_bytes(self._seal(key, code) + b"\n" + code)

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature, processor, _ = key
        variant = hashlib.sha256(repr((signature, processor, sys.implementation.cache_tag)).encode()).hexdigest()
        return self._folder / f"{self._function.__module__}.{self._function.__name__}.{variant[:16]}.nbc"

    def _seal(self, key: tuple[Any, ...], code: bytes) -> bytes:
        digest = hashlib.sha256(repr((key, numba.__version__, np.__version__)).encode())
        for part in (code, Path(__file__).read_bytes(), *_ingredients(self._function, set())):
            digest.update(part)
        return digest.hexdigest().encode()


def _ingredients(function: Callable[..., Any], seen: set[Callable[..., Any]]) -> Iterator[bytes]:
    """The function's file, the constants that it reads, and the same for each kernel that it calls."""
    seen.add(function)
    yield Path(function.__code__.co_filename).read_bytes()
    names = sorted(_names(function.__code__))
    values: list[Any] = [function.__globals__.get(name) for name in names]
    values += [vars(module).get(name) for module in values if isinstance(module, ModuleType) for name in names]
    for value in values:
        if isinstance(value, _CONSTANTS):
            yield pickle.dumps(value)
        elif is_jitted(value) and value.py_func not in seen:
            yield from _ingredients(value.py_func, seen)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
