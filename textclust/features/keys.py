"""A stable 64-bit key per text, blind to case, white space and Unicode form.

The few signs that stand for over three characters, such as Ⅷ, keep a key of their own. Such near-copies are still
merged later, since their rows of terms are equal.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Ints, Keys
from textclust.compiled import kernel
from textclust.features.characters import DECOMPOSED, INVISIBLE, SPACE, Characters, CodePoints


def text_keys(texts: Sequence[str]) -> Keys:
    characters = Characters.of(texts)
    keys = np.empty(len(texts), np.uint64)
    _hash_texts(characters.points, characters.kinds, characters.starts, DECOMPOSED, keys)
    return keys


@kernel
def _hash_texts(points: CodePoints, kinds: NDArray[np.uint8], starts: Ints, decomposed: Keys, keys: Keys) -> None:
    for text in range(len(keys)):
        key = np.uint64(0xCBF29CE484222325)
        gap = np.uint64(1 << 21)  # set on a word's first character, in place of the white space before it
        for at in range(starts[text], starts[text + 1]):
            parts, is_space = decomposed[points[at]], kinds[at] == SPACE
            if kinds[at] == INVISIBLE:
                continue
            mixed = _mix(key ^ gap, parts)
            while parts >> np.uint64(21):
                parts >>= np.uint64(21)
                mixed = _mix(mixed, parts)
            # Choosing afterwards is faster than a branch, which would be mispredicted at every word.
            key, gap = key if is_space else mixed, np.uint64(is_space) << np.uint64(21)
        keys[text] = key


@kernel
def _mix(key: np.uint64, parts: np.uint64) -> np.uint64:
    key = (key ^ (parts & np.uint64(0x1FFFFF))) * np.uint64(0x9E3779B97F4A7C15)
    return key ^ (key >> np.uint64(29))
