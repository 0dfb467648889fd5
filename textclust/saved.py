"""What the parts of a model hand to its file, and the checks on what they get back."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Saved: TypeAlias = dict[str, Any]  # JSON values and numpy arrays, by name

_DTYPE_CODES = {"whole": "ilq", "real": "fd", "keys": "LQ"}  # 32 and 64 bits


def require(condition: object) -> None:
    """The reader of the file turns this error into a message."""
    if not condition:
        raise ValueError("the parts of the model do not fit together")


def checked_array(saved: Saved, name: str, kind: str, *shape: int | None) -> NDArray[Any]:
    """The array of this name, which must be finite, of this kind and of this shape. None is any length."""
    array: NDArray[Any] = saved[name]
    require(array.dtype.char in _DTYPE_CODES[kind] and array.ndim == len(shape) and np.isfinite(array).all())
    require(all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)))
    return array


def checked_strings(values: object) -> list[str]:
    require(isinstance(values, list) and set(map(type, values)) <= {str})
    assert isinstance(values, list)
    return values


def prefixed(prefix: str, saved: Saved) -> Saved:
    return {prefix + name: value for name, value in saved.items()}


def under(prefix: str, saved: Saved) -> Saved:
    """The reverse of `prefixed`."""
    return {name.removeprefix(prefix): value for name, value in saved.items() if name.startswith(prefix)}
