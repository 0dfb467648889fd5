"""Single values: from typed values to text, and text that a spreadsheet would run as a formula."""

import json
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# Leading apostrophes count too, so that escaping can be undone without ambiguity.
_FORMULA = r"^'*[=+\-@\t\r]"
_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
_SURROGATE = re.compile("[\ud800-\udfff]")


def escape_cells(cells: "pl.Expr") -> "pl.Expr":
    """Put an apostrophe before each string that a spreadsheet would take for a formula. Plain numbers stay."""
    import polars as pl

    is_safe = ~cells.str.contains(_FORMULA) | cells.str.contains(_NUMBER)
    return pl.when(is_safe).then(cells).otherwise("'" + cells)


def unescape_cells(cells: "pl.Expr") -> "pl.Expr":
    """Undo `escape_cells`."""
    return cells.str.replace(f"^'({_FORMULA.removeprefix('^')})", "$1")


def unescape_cell(cell: str) -> str:
    """The same for one value, without polars."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell) else cell


def valid_unicode(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, such as half an emoji in a clipped post."""
    try:
        text.encode("utf-32")  # several times as fast as a search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def cell_text(value: object) -> str | None:
    """A JSON or Parquet value as text. A list of strings, such as paragraphs or tokens, is joined."""
    if value is None or value != value:
        return None
    if isinstance(value, list) and (not value or str in map(type, value)):
        # Among plain strings, chat exports wrap a link or a bold word as {"type": "bold", "text": ...}.
        runs = [item.get("text", item) if isinstance(item, dict) else item for item in value]
        value = " ".join(runs) if all(isinstance(run, str) for run in runs) else value
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return valid_unicode(str(value))
