"""Choosing the text, id and label columns of a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from textclust.corpus import names
from textclust.corpus.documents import ReadOptions
from textclust.corpus.names import listed, name_key, named_column, usual_columns
from textclust.corpus.table import Table
from textclust.errors import InputError

# A run of letters, or two characters of a script that is written without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|(?<![\w/.@=-])[^\W\d_]+(?![\w/@=]|[.:]\S)")
_PLAINLY_LONGER = 3
ROW_NUMBERS = "ids are row numbers"


@dataclass(frozen=True)
class Columns:
    """The part that each column plays."""

    texts: tuple[str, ...]
    id: str | None
    label: str | None

    def __str__(self) -> str:
        parts = [f"text from {' + '.join(map(repr, self.texts))}"]
        parts += [f"{role} from {name!r}" for role, name in (("ids", self.id), ("labels", self.label)) if name]
        return ", ".join(parts if self.id else [*parts, ROW_NUMBERS])


def choose_columns(table: Table, options: ReadOptions) -> Columns:
    """The columns that the user named, and for the rest those with the usual names or contents."""
    columns = list(table.sample)
    texts = tuple(named_column(field, columns, "--text-field", table.name) for field in options.text_fields)
    id_column = find_id_column(table, options.id_field, options.label_field, texts)
    label = find_column(table, options.label_field, "--label-field", names.LABEL, (*texts, id_column))
    texts = texts or (_text_column(table, [name for name in columns if name not in (id_column, label)]),)
    if not table.has_header:
        rest = [name for name in columns if name not in (*texts, id_column, label) and not is_prose(table, name)]
        repeating = [name for name in rest if 1 < count_distinct(table, name) < len(table.sample[name])]
        if id_column is None and "1" in rest and count_distinct(table, "1") == len(table.sample["1"]):
            id_column = "1"
        label = label or (repeating[0] if len(repeating) == 1 else None)
    return Columns(texts, id_column, label)


def find_column(
    table: Table, field: str | None, option: str, usual: Iterable[frozenset[str]], taken: Sequence[str | None] = ()
) -> str | None:
    """The column that the user named, or else the first with a usual name."""
    if field is not None:
        return named_column(field, list(table.sample), option, table.name)
    return next(iter(usual_columns([name for name in table.sample if name not in taken], usual)), None)


def find_id_column(table: Table, field: str | None, label_field: str | None, texts: Sequence[str] = ()) -> str | None:
    """As `find_column`, or else the only column whose name ends in an id word and whose values are all different."""
    if (found := find_column(table, field, "--id-field", names.ID, texts)) or len(table.sample) == 1:
        return found
    columns = list(table.sample)
    taken = [*texts, *usual_columns(columns, names.CLUSTER), *names.matching_columns(label_field or "", columns)]
    unique = [
        name
        for name, cells in table.sample.items()
        if name not in taken and names.ends_in_id(name) and len(set(filter(None, cells))) == len(cells)
        if not is_prose(table, name)
    ]
    return unique[0] if len(unique) == 1 else None


def count_distinct(table: Table, column: str) -> int:
    return len(set(table.sample[column]))


def is_prose(table: Table, column: str) -> bool:
    """Whether the cells read like documents rather than ids or labels."""
    return _mean_words(table, column) >= 3 and 2 * count_distinct(table, column) > len(table.sample[column])


def _mean_words(table: Table, column: str) -> float:
    return fmean([len(_WORD.findall((cell or "")[:2000])) for cell in table.sample[column]] or [0])


def _text_column(table: Table, candidates: list[str]) -> str:
    usual = usual_columns(candidates, names.TEXT)
    candidates = usual or candidates
    if len(table.sample) == 1 or len(usual) == 1:
        return next(iter(usual or table.sample))
    words = {name: _mean_words(table, name) for name in candidates}
    for name in candidates:  # a few values, repeated, are labels however long they are
        words[name] *= min(1, 2 * count_distinct(table, name) / max(1, len(table.sample[name])))
    longest = max(candidates, key=words.__getitem__, default="")
    most, second = [*sorted(words.values(), reverse=True), 0, 0][:2]
    is_only_named = [name for name in candidates if name_key(name) in names.MAYBE_TEXT] == [longest]
    if is_only_named or (not usual and most > 0 and most >= _PLAINLY_LONGER * second):
        return longest
    shown = (f"{name!r} ({next(filter(None, cells), '')[:30]!r})" for name, cells in table.sample.items())
    raise InputError(
        f"{table.name}: cannot tell which column holds the text{'' if table.has_header else ' (there is no header)'}. "
        f"Name it with --text-field, which may be repeated. The columns are {listed(shown, 30)}."
    )
