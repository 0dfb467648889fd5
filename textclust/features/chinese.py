"""Chinese word boundaries, from jieba or its Rust build."""

import logging
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from threading import Lock

import numpy as np

from textclust.arrays import Bools
from textclust.features.characters import HAN, SIMPLIFIED, Characters, decode, look_up

Segmenter = Callable[[str], Iterable[str]]
Entries = tuple[tuple[str, int | None], ...]  # words with their frequencies, where given

_RUNS = re.compile(r"[^\n]{1,1000}|\n")  # jieba's HMM is quadratic in the length of a run; rjieba's is not
_AUTHORSHIP = re.compile("著(?:(?=[名作称稱述者])|(?<=[显顯卓昭名原专專巨土编編论論]著))")  # elsewhere 著 is 着
_loading = Lock()


def han_word_ends(characters: Characters, reference: bool, entries: Entries) -> Bools:
    """Mark the last character of each Chinese word. Other scripts are hidden from the segmenter."""
    is_han = characters.kinds == HAN
    ends = np.zeros(len(is_han), np.bool_)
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
