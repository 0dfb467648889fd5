"""The one error that users are meant to see."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """Input or settings that cannot be used. The message names the cause and the remedy."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs the '{extra}' extra ({error}). In the textclust folder, run: pip install '.[{extra}]'"
        ) from error
