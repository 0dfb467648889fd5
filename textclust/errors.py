"""The one error that users are meant to see."""

import importlib
from numbers import Integral
from types import ModuleType


class InputError(ValueError):
    """Input or settings that cannot be used. The message names the cause and the remedy.

    Examples
    --------
    >>> from textclust import read_corpus
    >>> try:
    ...     read_corpus("missing.csv")
    ... except InputError as error:
    ...     print("missing.csv" in str(error))
    True
    """


def check_whole(name: str, value: object, lowest: int, highest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(f"{name} must be a whole number from {lowest} to the limit of {highest:,}, not {value!r}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs the '{extra}' extra ({error}). In the textclust folder, run: pip install '.[{extra}]'"
        ) from error
