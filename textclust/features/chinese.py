"""Chinese word boundaries, from jieba or its Rust build."""

import logging
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from threading import Lock

import numpy as np

from textclust.arrays import Bools, Ints
from textclust.features.characters import HAN, SIMPLIFIED, SPACE, Characters, decode, look_up

Segmenter = Callable[[str], Iterable[str]]
Entries = tuple[tuple[str, int | None], ...]  # words with their frequencies, where given

_RUNS = re.compile(r"[^\n]{1,1000}|\n")  # jieba's HMM is quadratic in the length of a run; rjieba's is not
_AUTHORSHIP = re.compile("著(?:(?=[名作称稱述者])|(?<=[显顯卓昭名原专專巨土编編论論]著))")  # elsewhere 著 is 着
_loading = Lock()
_LONGEST_SPACED, _LONGEST_ALONE = 10, 4  # characters: a longer run is a phrase, among spaced words and without them


def is_segmented(characters: Characters) -> bool:
    """Whether spaces stand between Chinese words, and not between phrases as punctuation does."""
    begins, ends, spaced = _runs(characters)
    lengths = ends - begins
    # Of jieba's words, nine in ten have at most two characters; of the phrases of posts and reviews, under a third.
    # A space after every character comes from a scan or a subtitle, and marks no words.
    return bool(len(lengths) and spaced.mean() > 0.4 and (lengths <= 2).mean() > 0.5 and 1.1 < lengths.mean() < 3.5)


def han_word_ends(characters: Characters, reference: bool, entries: Entries, segmented: bool) -> Bools:
    """Mark the last character of each Chinese word. Other scripts are hidden from the segmenter."""
    is_han = characters.kinds == HAN
    ends = np.zeros(len(is_han), np.bool_)
    if segmented:
        begins, run_ends, spaced = _runs(characters)
        texts, lengths = np.searchsorted(characters.starts, begins, "right"), run_ends - begins
        is_word = lengths <= np.where(np.isin(texts, texts[spaced]), _LONGEST_SPACED, _LONGEST_ALONE)
        ends[run_ends[is_word] - 1] = True
        is_han[is_han] = np.repeat(~is_word, lengths)
    if not is_han.any():
        return ends
    shown = is_han.copy()
    shown[1:] |= is_han[:-1]
    points = characters.points[shown]
    simplified = look_up(SIMPLIFIED, points)
    for match in _AUTHORSHIP.finditer(decode(points)):
        simplified[match.start()] = ord("著")
    simplified[~is_han[shown]] = ord("\n")
    with _loading:
        segment = _jieba(entries) if reference else _rjieba(entries)
    lengths = np.fromiter(map(len, segment(decode(simplified))), np.int64)
    shown_ends = np.zeros(len(simplified), np.bool_)
    shown_ends[lengths.cumsum() - 1] = True
    ends[shown] = shown_ends
    return ends


def _runs(characters: Characters) -> tuple[Ints, Ints, Bools]:
    """Where each run of Chinese characters begins and ends, and whether a space within its text follows it."""
    begins, ends = np.flatnonzero(np.diff(characters.kinds == HAN, prepend=False)).reshape(-1, 2).T
    return begins, ends, (characters.kinds[ends] == SPACE) & (characters.points[ends] != ord("\n"))


@lru_cache(maxsize=2)
def _rjieba(entries: Entries) -> Segmenter:
    import rjieba

    if not entries:
        return rjieba.cut
    private = rjieba.Jieba()
    for word, frequency in entries:
        private.add_word(word, max(frequency or 0, private.suggest_freq(word)), None)
    return private.cut


@lru_cache(maxsize=2)
def _jieba(entries: Entries) -> Segmenter:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    private = jieba.Tokenizer()
    with tempfile.TemporaryDirectory() as folder:  # by default it would trust a cache in the shared temp folder
        private.tmp_dir = folder
        private.initialize()
    for word, frequency in entries:
        private.add_word(word, max(frequency or 0, private.suggest_freq(word)))
    return lambda text: chain.from_iterable(map(private.cut, _RUNS.findall(text)))
