"""The options that an update takes over from the run before it."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textclust.cli.values import Given

_COLUMNS = ("where", "id_field", "label_field", "carry")
_LAYOUT = ("encoding", "encoding_errors", "sheet", "header_row", "input_format", "record", "transpose")
_DEFAULTS = [("encoding_errors", "strict"), ("form", "csv")]


def inherited(summary: dict[str, Any], inputs: Sequence[str]) -> Given:
    """The run's options that are no defaults. Those about a file's layout hold only for files of the same kind."""
    if not (read := summary.get("read_options")):
        return {}
    found = {"by": summary["by"], "form": Path(summary["files"][0]).suffix.removeprefix(".")}
    found |= {name: read[name] for name in _COLUMNS} | {"where": list(map("=".join, read["where"]))}
    if _kinds(inputs) == _kinds(summary["inputs"]):
        found |= {name: read[name] for name in _LAYOUT} | {"text_field": read["text_fields"]}
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in found.items()
        if value not in (None, []) and value is not False and (name, value) not in _DEFAULTS
    }


def as_typed(options: Given) -> str:
    words = []
    for name, value in options.items():
        option = "--format" if name == "form" else "--" + name.replace("_", "-")
        for one in value if isinstance(value, tuple) else [value]:
            words += [option] if one is True else [option, str(one)]
    return shlex.join(words)


def _kinds(inputs: Sequence[str]) -> set[str]:
    return {Path(name).suffix.lower() for name in inputs}
