"""Find the words of many texts in one pass, without making a Python string for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Bools, Ints
from textclust.compiled import kernel
from textclust.features.characters import (
    APOSTROPHE,
    EMOJI,
    FLAG_LETTER,
    HAN,
    HYPHEN,
    INVISIBLE,
    LETTER,
    MARK,
    PLUS,
    SHARP,
    SPACE,
    UNSPACED,
    Characters,
    CodePoints,
    decode,
    tidy,
)
from textclust.features.words import BREAK, Words

LONGEST_WORD = 48  # anything longer is encoded data, not language
_SHORT_LINE = 40  # characters: such a line was ended by its writer, as a heading is, and not by wrapping
_JOINER, _LIGHT_SKIN, _DARK_SKIN = 0x200D, 0x1F3FB, 0x1F3FF  # what makes one emoji of several


@dataclass(frozen=True)
class Scan:
    """Like `Words`, but the spellings are still code points: a line each."""

    ids: Ints
    starts: Ints
    letters: CodePoints
    n_spellings: int


def scan(characters: Characters, han_ends: Bools) -> Scan:
    """Split into words. `han_ends` marks the last character of each Chinese word."""
    begins, ends = np.empty((2, len(characters.points) + 1), np.int32)  # untouched pages cost nothing
    starts = np.zeros_like(characters.starts)
    n_words = _find_words(characters.points, characters.kinds, han_ends, characters.starts, begins, ends, starts)
    return number_spans(characters.points, begins[:n_words], ends[:n_words], starts)


def gather(scans: Sequence[Scan]) -> Words:
    """The words of consecutive scans. Only now does each distinct spelling become a string."""
    whole = scans[0]
    if len(scans) > 1:
        letters = np.concatenate([part.letters for part in scans])
        letters.flags.writeable = False  # as the points of a text are; the kernel would be compiled again
        ends = np.flatnonzero(letters == ord("\n")).astype(np.int32)
        starts = np.cumsum(np.concatenate([[0], *(np.diff(part.starts) for part in scans)]))
        whole = number_spans(letters, np.concatenate([[0], ends[:-1] + 1], dtype=np.int32), ends, starts)
        new_ids = np.split(whole.ids, np.cumsum([part.n_spellings for part in scans[:-1]]))
        whole = replace(whole, ids=np.concatenate([new[part.ids] for new, part in zip(new_ids, scans, strict=True)]))
    return Words(whole.ids, whole.starts, tidy(decode(whole.letters[:-1]).split("\n")))


def number_spans(points: CodePoints, begins: Ints, ends: Ints, starts: Ints) -> Scan:
    """Spans of `points` that do not overlap by more than half, as words."""
    count = len(begins)
    slots, ids = np.zeros(1 << (count + count // 4 + 1).bit_length(), np.int32), np.empty(count, np.int32)
    letters, offsets = np.empty(2 * len(points) + count + 1, np.uint32), np.zeros(count + 2, np.int32)
    n_spellings = _number_words(points, begins, ends, slots, ids, letters, offsets)
    return Scan(ids, starts, letters[: offsets[n_spellings]].copy(), n_spellings)


@kernel
def _find_words(
    points: CodePoints, kinds: NDArray[np.uint8], han_ends: Bools, texts: Ints, begins: Ints, ends: Ints, starts: Ints
) -> int:
    """Write each word's span, and an empty span for a break. Look-ahead stops at the line break after each text."""
    count = 0
    for text in range(len(texts) - 1):
        at, stop = texts[text], texts[text + 1]
        line, after_break = at, True
        while at < stop:
            kind = kinds[at]
            begin = at
            at += 1
            if kind < LETTER:
                joins = kind in (SPACE, HYPHEN, INVISIBLE)
                if kind == HYPHEN and kinds[begin - 1] == kinds[at] == SPACE:  # a dash, as in "Title - Site"
                    joins = False
                if points[begin] == 10 and at < stop:
                    joins, line = at - line > _SHORT_LINE, at
                if not (after_break or joins):
                    begins[count] = ends[count] = 0
                    count += 1
                    after_break = True
                continue
            if kind == HAN:
                while not han_ends[at - 1]:
                    at += 1
                end = at
            elif kind == UNSPACED:
                # With no dictionary for these scripts, overlapping pairs of letters stand for words.
                while kinds[at] == MARK:
                    at += 1
                end = at
                if kinds[at] == UNSPACED:
                    end += 1
                    while kinds[end] == MARK:
                        end += 1
            elif kind == FLAG_LETTER:
                at += kinds[at] == FLAG_LETTER
                end = at
            elif kind == EMOJI:
                while kinds[at] == INVISIBLE or (
                    kinds[at] == EMOJI and (points[at - 1] == _JOINER or _LIGHT_SKIN <= points[at] <= _DARK_SKIN)
                ):
                    at += 1
                end = at
            else:
                while (
                    kinds[at] == kind
                    or INVISIBLE <= kinds[at] <= MARK
                    or (kinds[at] == APOSTROPHE and kinds[at + 1] == LETTER)
                ):
                    at += 1
                if kinds[at] == PLUS and kinds[at + 1] == PLUS:
                    at += 2  # C++
                elif kinds[at] == SHARP and at - begin == 1:
                    at += 1  # C#
                end = at
            begins[count] = begin
            ends[count] = end if end - begin <= LONGEST_WORD else begin
            count += 1
            after_break = False
        begins[count] = ends[count] = 0
        count += 1
        starts[text + 1] = count
    return count


@kernel
def _number_words(
    points: CodePoints, begins: Ints, ends: Ints, slots: Ints, ids: Ints, letters: CodePoints, offsets: Ints
) -> int:
    """Give equal words one id through a hash table, and copy each new spelling to `letters`, a line each."""
    letters[0] = 10
    offsets[1] = 1
    n_spellings = 1
    mask = len(slots) - 1
    for word in range(len(begins)):
        begin, length = begins[word], ends[word] - begins[word]
        if length == 0:
            ids[word] = BREAK
            continue
        code = np.uint64(0)  # the compiler may assume that signed numbers never overflow
        for i in range(length):
            code = (code + np.uint64(points[begin + i])) * np.uint64(0x2545F4914F6CDD1D)
        slot = np.int64(code >> np.uint64(33)) & mask
        while slots[slot]:
            known = offsets[slots[slot]]
            if offsets[slots[slot] + 1] - known == length + 1:
                i = 0
                while i < length and letters[known + i] == points[begin + i]:
                    i += 1
                if i == length:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            free = offsets[n_spellings]
            for i in range(length):
                letters[free + i] = points[begin + i]
            letters[free + length] = 10
            slots[slot] = n_spellings
            n_spellings += 1
            offsets[n_spellings] = free + length + 1
        ids[word] = slots[slot]
    return n_spellings
