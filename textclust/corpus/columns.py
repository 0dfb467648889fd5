"""Choosing the text, id and label columns of a table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean

from textclust.corpus import names
from textclust.corpus.documents import ReadOptions
from textclust.corpus.names import listed, matching_columns, name_key, named_column, usual_columns
from textclust.corpus.table import SAMPLE_ROWS, Cells, Table
from textclust.errors import InputError

# A run of letters, or two characters of a script that is written without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|(?<![\w/.@=-])[^\W\d_]+(?![\w/@=]|[.:]\S)")
_BETWEEN_CHOICES = re.compile("[┋;]|, ")  # as survey tools join the answers to one question
_PLAINLY_LONGER = 3
_LISTED = 0.35  # commas and semicolons per word: prose has about 0.06, lists of authors or references about 0.5 or more
_SPREAD_PIECES = 3
_SPREAD_BATCHES = 8  # of each piece, which is all of a partition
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


def choose_all_columns(tables: list[Table], options: ReadOptions) -> list[Columns]:
    """Tables with the same columns are judged together, so that the parts of one export are read alike."""
    keys = [(tuple(table.sample), table.has_header, table.is_files, table.hints) for table in tables]
    alike: dict[object, list[Table]] = {}
    for key, table in zip(keys, tables, strict=True):
        alike.setdefault(key, []).append(table)
    joined = {
        key: replace(
            same[0],
            sample=_thinned([table.sample for table in same]),
            pieces=[piece for table in same for piece in table.pieces],
        )
        for key, same in alike.items()
    }
    chosen = {key: _choose_columns(table, options, list(joined.values())) for key, table in joined.items()}
    return [chosen[key] for key in keys]


def _thinned(parts: list[Cells]) -> Cells:
    whole = {name: [cell for cells in parts for cell in cells[name]] for name in parts[0]}
    return {name: cells[:: len(cells) // (2 * SAMPLE_ROWS) or 1] for name, cells in whole.items()}


def _fitted_columns(table: Table, fields: Sequence[str], tables: list[Table]) -> tuple[str, ...]:
    """The text columns of a model, if the table is one to which they apply. A fit on unlike tables has those of all."""
    if not fields or not table.has_header or table.is_files or len(table.sample) == 1:
        return ()
    found = tuple(column for field in fields for column in matching_columns(field, list(table.sample))[:1])
    missing = [f for f in fields if not any(matching_columns(f, list(t.sample)) for t in tables)] if found else fields
    if missing and not table.hints.texts:
        raise InputError(
            f"{table.name} has no column {listed(map(repr, missing))}, from which the model's texts came. "
            f"Name the text with --text-field. The columns are {listed(map(repr, table.sample), 30)}."
        )
    return () if missing else found


def _choose_columns(table: Table, options: ReadOptions, tables: list[Table]) -> Columns:
    """The columns that the user named, or else those that the reader knows, or those with usual names or contents."""
    columns, hints = list(table.sample), table.hints
    texts = tuple(named_column(field, columns, "--text-field", table.name) for field in options.text_fields)
    texts = texts or _fitted_columns(table, options.fitted_fields, tables) or hints.texts
    id_column, label = hints.id or None, hints.label or None
    if options.id_field or hints.id is None:
        id_column = find_id_column(table, options.id_field, options.label_field, texts)
    if options.label_field or hints.label is None:
        label = find_column(table, options.label_field, "--label-field", names.LABEL, (*texts, id_column))
    texts = texts or _text_columns(table, [name for name in columns if name not in (id_column, label)])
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
    return _mean_words(table, column, characters=200) >= 3 and _distinct_share(table, column) > 0.5


def _distinct_share(table: Table, column: str) -> float:
    filled = list(filter(None, table.sample[column]))
    return len(set(filled)) / max(1, len(filled))


def _mean_words(table: Table, column: str, characters: int = 2000) -> float:
    return fmean([len(_WORD.findall((cell or "")[:characters])) for cell in table.sample[column]] or [0])


def substance(table: Table, column: str) -> float:
    """Words in a row. Labels and ticked choices repeat, however long they are, and lists of names are no text."""
    cells = [cell[:2000] for cell in table.sample[column] if cell and not _is_figure(cell)]
    choices = Counter(part.strip() for cell in cells for part in _BETWEEN_CHOICES.split(cell))
    parts = min(Counter(cells), choices, key=len)  # a few choices make many combinations
    lengths = {part: len(_WORD.findall(part)) for part in parts}
    words = sum(lengths[part] * count for part, count in parts.items())
    is_list = sum(cell.count(", ") + cell.count("; ") for cell in cells) > _LISTED * words
    return min(words, 2 * sum(lengths.values())) / max(1, len(table.sample[column])) * (0.1 if is_list else 1)


def _is_figure(cell: str) -> bool:
    """Such as "2024/01/02 9:00 AM GMT+1", whose letters are no words."""
    return len(cell) <= 40 and sum(map(str.isdigit, cell)) >= sum(map(str.isalpha, cell))


def _spread(table: Table) -> Table:
    """With a sample from further on too, since a column may be empty or dull at the top."""
    if table.is_spread or not table.pieces:
        return table
    pieces = table.pieces[:: -(-len(table.pieces) // _SPREAD_PIECES)]
    parts = [_thinned([c]) for piece in pieces for c in islice(piece(list(table.sample), Counter()), _SPREAD_BATCHES)]
    return replace(table, sample=_thinned([table.sample, *parts] if len(pieces) < len(table.pieces) else parts))


def _text_columns(table: Table, candidates: list[str]) -> tuple[str, ...]:
    """The text, after its title if it has one."""
    if len(table.sample) == 1:
        return tuple(table.sample)
    usual = usual_columns(candidates, names.TEXT)
    issue = tuple(name for tier in names.JIRA_TEXTS for name in usual_columns(candidates, [tier]))
    if issue and not usual and usual_columns(table.sample, names.JIRA_KEY):  # its comments may well be longer
        return issue
    wrappers = Counter("".join(name.rpartition(".")[:2]) for name in candidates)
    wrapper = next((prefix for prefix, count in wrappers.items() if count > max(1, len(candidates) / 2)), "")
    inner = [name.removeprefix(wrapper) for name in candidates if name.startswith(wrapper)]
    # An API puts each record under a name such as "data" or "_source".
    if not usual and wrapper and any(is_prose(table, wrapper + name) for name in usual_columns(inner, names.TEXT)):
        sample = _spread(table).sample
        unwrapped = replace(table, sample={name: sample[wrapper + name] for name in inner}, is_spread=True)
        return tuple(wrapper + name for name in _text_columns(unwrapped, inner))
    if len(candidates) > 1 and not (len(usual) == 1 and is_prose(table, usual[0])):
        table = _spread(table)
    titles = [name for name in usual_columns(candidates, names.TITLE)[:1] if _distinct_share(table, name) > 0.5]
    titles = [name for name in titles if _mean_words(table, name)]
    if text := _text_column(table, candidates, titles):
        return tuple(dict.fromkeys([*titles, text]))
    shown = (f"{name!r} ({next(filter(None, cells), '')[:30]!r})" for name, cells in table.sample.items())
    raise InputError(
        f"{table.name}: cannot tell which column holds the text{'' if table.has_header else ' (there is no header)'}. "
        f"Name it with --text-field, which may be repeated. The columns are {listed(shown, 30)}."
    )


def _text_column(table: Table, candidates: list[str], titles: list[str]) -> str | None:
    for tier in (*names.TEXT, *names.ABSTRACT):
        usual = usual_columns(candidates, [tier])
        # A name decides, unless the column is empty or holds a few short values while another holds prose.
        is_dull = all(_distinct_share(table, name) < 0.5 and substance(table, name) < 1 for name in usual)
        if is_dull and tier is names.TEXT[0]:  # a surer name
            is_dull = all(_mean_words(table, name) <= 1 for name in usual)
        if usual and not (is_dull and any(is_prose(table, name) for name in candidates)):
            if len(usual) == 1:
                return usual[0]
            candidates = usual
            break
        candidates = [name for name in candidates if name not in usual]
    words = {name: substance(table, name) for name in candidates}
    longest = max(words, key=words.__getitem__, default=None)
    if longest is None or longest in titles:
        return longest
    named = [name for name in candidates if name_key(name) in names.MAYBE_TEXT and name not in titles]
    second = max((count for name, count in words.items() if name not in (longest, *titles)), default=0)
    return longest if named == [longest] or 0 < words[longest] >= _PLAINLY_LONGER * second else None
