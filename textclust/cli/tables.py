"""Text and tables for a terminal."""

import re
import shutil
import sys
import unicodedata
from collections.abc import Sequence

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROLS.sub(" ", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Aligned columns, numbers to the right. Lines are cut to the width of a terminal, and whole in a pipe."""
    cells = [[printable(_cell(value)) for value in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    is_text = [any(isinstance(row[i], str) for row in rows) for i in range(len(header))]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        line = "  ".join(c + gap if text else gap + c for c, gap, text in zip(row, gaps, is_text, strict=True)).rstrip()
        while _width(line) > room > 1:
            line = line[: min(len(line), room + 1) - 2] + "…"
        print(line)


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
