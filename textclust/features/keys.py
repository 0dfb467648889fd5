"""A stable 64-bit key per text, blind to case, white space and Unicode form.

Saved models store these keys, so the function is part of the model format.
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
            if kinds[at] == SPACE:
                gap = np.uint64(1 << 21)
            elif kinds[at] != INVISIBLE:
                parts = decomposed[points[at]]
                while parts:
                    key = (key ^ gap ^ (parts & np.uint64(0x1FFFFF))) * np.uint64(0x9E3779B97F4A7C15)
                    key ^= key >> np.uint64(29)
                    parts >>= np.uint64(21)
                    gap = np.uint64(0)
        keys[text] = key
