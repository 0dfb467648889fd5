"""Which labels are missing, which are the same, and how they are shown."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from textclust.arrays import Ints

Label: TypeAlias = int | str
_WHOLE_NUMBER = re.compile(r"^(-?\d+)\.0+$")  # as pandas and spreadsheets save one


def tidy_label(label: object) -> Label | None:
    """The label as a plain integer or a string without outer spaces; None if it is missing or blank."""
    if isinstance(label, np.generic):
        label = label.item()
    if isinstance(label, int):
        return label
    if isinstance(label, float) and label.is_integer():  # pandas turns integers into floats when one is missing
        return int(label)
    # NaN and NaT differ from themselves; pandas' NA answers the comparison with NA.
    if label is None or (label == label) is not True:
        return None
    return str(label).strip() or None


def label_key(label: Label) -> str:
    """What the spellings of one label share: case, outer spaces, Unicode form and 1, "1" or "1.0" do not matter."""
    key = unicodedata.normalize("NFC", unicodedata.normalize("NFD", str(label).strip()).casefold())
    return _WHOLE_NUMBER.sub(r"\1", key)


def merge_spellings(labels: Iterable[object]) -> list[Label | None]:
    """Each label in the commonest of its spellings; None if it is missing or blank."""
    tidied = [label.strip() or None if type(label) is str else tidy_label(label) for label in labels]
    counts = Counter(label for label in tidied if label is not None)
    names, places = number_labels(list(counts), list(counts.values()))
    spelling = {label: names[place] for label, place in zip(counts, places, strict=True)}
    return [None if label is None else spelling[label] for label in tidied]


def number_labels(labels: Sequence[Label], counts: Sequence[int]) -> tuple[list[Label], Ints]:
    """The distinct labels in order, each in its commonest spelling, and the place of every given label among them."""
    sizes = dict.fromkeys(labels, 0)
    for label, count in zip(labels, counts, strict=True):
        sizes[label] += count
    keys = {spelling: label_key(spelling) for spelling in sizes}
    names: dict[str, Label] = {}
    for spelling, key in keys.items():
        rival = names.setdefault(key, spelling)
        if rival is not spelling and (-sizes[spelling], repr(spelling)) < (-sizes[rival], repr(rival)):
            names[key] = spelling
    places = {key: place for place, key in enumerate(sorted(names, key=_numbers_first))}
    return [names[key] for key in places], np.array([places[keys[label]] for label in labels])


def _numbers_first(key: str) -> tuple[bool, float, str]:
    is_number = key.removeprefix("-").isdecimal()
    return not is_number, float(key) if is_number else 0.0, key
