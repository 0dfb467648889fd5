"""Codes that many documents share, such as 404, ERR-404 and v2.4.1. Other numbers say nothing of a topic."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Ints
from textclust.compiled import kernel
from textclust.features.characters import LETTER, PUNCTUATION, Characters, CodePoints, decode, encode
from textclust.features.scanner import gather, number_spans

_LEAST_SHARE = 0.002  # of the documents
_FEWEST, _ENOUGH = 5, 10  # documents, in a tiny corpus and from 500 on: a thread shares its ticket number, but is short
_OVER_CHANCE = 4  # times the documents of the median number of the same shape

_CODE = re.compile(r"[1-9]\d{2,5}|\d+(\.\d+){2}|[a-z][a-z\d]*([-_.][a-z\d]+)+")
_NO_CODE = re.compile(
    r"""10+ | (.*[-_])?(19|20)\d\d                                   # round amounts and years
    | (19|20)\d\d\..* | \d\d?\.\d\d?\.\d{4} | \d\d\.\d\d\.\d\d | \d+(\.\d{3})+   # dates and thousands
    | (jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|usd|eur|gbp)[-_].*
    | .*[-_][a-z]+ | .*\D                                            # a word follows: b2b-sales, mp3-player
    """,
    re.VERBOSE,
)
_AMOUNT = re.compile(
    r"([$€£¥₹₽]|\b(usd|eur|gbp|rs|rmb|inr)\.?) ?\0"
    r"|\0 ?([$€£¥₹₽%]|(usd|eur|gbp|dollar|dlr|buck|pound|yuan|yen|rupee|руб|m[il]l?l?i?o?n|bill?ion|per ?cent|pct))"
)
# Beside these a number is a price, a share, a date or a ticket's.
_SIGNS_BEFORE, _SIGNS_AFTER = encode("$€£¥￥₹₽#№第"), encode("$€£%％元块塊万萬亿億年月日号號多个個人")


def shared_codes(characters: Characters) -> dict[str, str]:
    """The codes of these texts in lower case, each with the word that it is read as: mostly itself."""
    begins, ends = _figures(characters)
    words = gather([number_spans(characters.points, begins, ends, np.searchsorted(begins, characters.starts))])
    figures, ids = np.unique(np.array([spelling.lower() for spelling in words.spellings], object), return_inverse=True)
    ids, texts = ids[words.ids], np.repeat(np.arange(len(words)), np.diff(words.starts))
    frequencies = np.bincount(np.unique(texts * len(figures) + ids) % len(figures), minlength=len(figures))
    shapes: dict[str, list[int]] = defaultdict(list)
    for shape, frequency in zip(_shapes(figures.tolist()), frequencies.tolist(), strict=True):
        shapes[shape].append(frequency)
    numbers_after = Counter(name for name, hyphen, _ in (figure.partition("-") for figure in figures) if hyphen)
    least, codes = max(_FEWEST, min(_ENOUGH, len(words) / 50), _LEAST_SHARE * len(words)), {}
    for i in np.flatnonzero(frequencies >= least).tolist():
        figure, (shape,) = figures[i], _shapes([figures[i]])
        if not _CODE.fullmatch(figure) or _NO_CODE.fullmatch(figure):
            continue
        if frequencies[i] < least + _OVER_CHANCE * _chance(shape, shapes[shape]):
            continue
        if figure.isdecimal() and _is_amount(characters.points, begins[ids == i][:30], len(figure)):
            continue
        # A name that never bears another number, as COVID-19, is one term with the bare name.
        name = figure.partition("-")[0]
        codes[figure] = name if numbers_after[name] == 1 and len(name) > 1 else figure
    return codes


def mark_codes(characters: Characters, codes: Sequence[str]) -> Characters:
    """Make each code one word. Its digits within another number, as in $404, become punctuation."""
    if not codes:
        return characters
    known, kinds = Characters.of(codes), characters.kinds.copy()
    hashes = np.sort([_hash(known.points, known.starts[i], known.starts[i + 1] - 1) for i in range(len(codes))])
    _mark(characters.points, *_figures(characters), hashes, kinds)
    return replace(characters, kinds=kinds)


def _shapes(figures: Sequence[str]) -> list[str]:
    """Each figure with 9 for its digits, but for final zeros: round numbers are commoner than their neighbours."""
    nines = str.maketrans("012345678", "9" * 9)
    return [figure.rstrip("0").translate(nines).ljust(len(figure), "0") for figure in figures]


def _chance(shape: str, frequencies: list[int]) -> int:
    """The median over all numbers of this shape, seen or not. It is high for amounts and for tickets' numbers."""
    middle = 9 * 10 ** max(shape.count("9") - 1, 0) // 2
    is_serial = shape.count("9") >= 3 or shape.isdecimal()  # ERR-1 to ERR-9 may all be codes
    return sorted(frequencies, reverse=True)[middle] if is_serial and middle < len(frequencies) else 0


def _is_amount(points: CodePoints, begins: Ints, length: int) -> bool:
    around = (
        f"{decode(points[max(at - 6, 0) : at])}\0{decode(points[at + length : at + length + 9])}" for at in begins
    )
    return 3 * sum(bool(_AMOUNT.search(text.lower())) for text in around) > len(begins)


def _figures(characters: Characters) -> tuple[Ints, Ints]:
    begins, ends = np.empty((2, len(characters.points)), np.int32)  # untouched pages cost nothing
    count = _find_figures(characters.points, _SIGNS_BEFORE, _SIGNS_AFTER, begins, ends)
    return begins[:count], ends[:count]


@kernel
def _find_figures(points: CodePoints, before: CodePoints, after: CodePoints, begins: Ints, ends: Ints) -> int:
    """Write the span of each figure: digits with the letters, other digits and signs that are attached to them."""
    count = at = done = 0
    while at < len(points):
        if _is_digit(points[at]):
            begin = at
            while begin > done and _is_attached(points, begin - 1):
                begin -= 1
            while _is_attached(points, at):
                at += 1
            if _is_digit(points[begin]):
                begin -= begin > done and _is_among(points[begin - 1], before)
                at += _is_among(points[at], after)
            begins[count], ends[count], done = begin, at, at
            count += 1
        else:
            at += 1
    return count


@kernel
def _is_attached(points: CodePoints, at: int) -> bool:
    point = points[at]
    if point in (45, 95):  # - _
        return at > 0 and _is_alphanumeric(points[at - 1]) and _is_alphanumeric(points[at + 1])
    if point in (44, 46, 47, 58):  # , . / :
        return at > 0 and _is_digit(points[at - 1]) and _is_digit(points[at + 1])
    return _is_alphanumeric(point)


@kernel
def _mark(points: CodePoints, begins: Ints, ends: Ints, hashes: Ints, kinds: NDArray[np.uint8]) -> None:
    for figure in range(len(begins)):
        begin, end = begins[figure], ends[figure]
        if _is_code(points, begin, end, hashes):
            kinds[begin:end] = LETTER
        elif _is_digit(points[begin]) or not _is_alphanumeric(points[begin]):  # HTTP-404 does hold the code
            for at in range(begin, end + 1):
                if at == end or not _is_alphanumeric(points[at]):
                    if _is_code(points, begin, at, hashes):
                        kinds[begin:at] = PUNCTUATION
                    begin = at + 1


@kernel
def _is_code(points: CodePoints, begin: int, end: int, hashes: Ints) -> bool:
    wanted = _hash(points, begin, end)
    low, high = 0, len(hashes) - 1  # by hand, since numba's searchsorted makes every run import scipy's linear algebra
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if hashes[middle] < wanted else (low, middle)
    return bool(hashes[low] == wanted)


@kernel
def _hash(points: CodePoints, begin: int, end: int) -> int:
    """Blind to the case of ASCII letters."""
    code = 0
    for at in range(begin, end):
        code = (code * 1_000_003 + int(points[at] | 32)) % (2**42 - 11)  # a prime, small enough that nothing overflows
    return code


@kernel
def _is_among(point: int, signs: CodePoints) -> bool:
    for sign in signs:  # noqa: SIM110 (numba takes no generator, and its `in` is as slow to import as searchsorted)
        if sign == point:
            return True
    return False


@kernel
def _is_digit(point: int) -> bool:
    return 48 <= point <= 57


@kernel
def _is_alphanumeric(point: int) -> bool:
    return _is_digit(point) or 97 <= point | 32 <= 122
