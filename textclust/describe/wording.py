"""What makes a poor keyword: debris, and words that repeat another."""

import re
from os.path import commonprefix

# No letter at all; a number with a unit or suffix (1990s, 20th, 3.5m); a code that switches between digits and letters.
_DEBRIS = re.compile(r"^[\W\d_]*$|^\d[\d.,:]+\D{0,3}$|^\d(?:st|nd|rd|th)$|\d{5}|\d[a-z]+\d|^.{41}", re.DOTALL)
_HAN = re.compile("[㐀-鿿]")


def is_debris(term: str) -> bool:
    """True for what nobody would call a word."""
    return bool(_DEBRIS.search(term.lower()))


def repeats(first: str, second: str) -> bool:
    """True if the keywords share a word or nearly so, as Israel and Israeli do, or 基金 and 基金经理."""
    first, second = first.lower(), second.lower()
    if not (first.isascii() and second.isascii()) and _HAN.search(first) and _HAN.search(second):
        return first in second or second in first
    return any(a[:4] == b[:4] and _same_root(a, b) for a in first.split() for b in second.split())


def _same_root(first: str, second: str) -> bool:
    shared = len(commonprefix([first, second]))
    shorter, longer = sorted((len(first), len(second)))
    return first == second or (shorter - shared <= 2 and longer - shared <= 4 and (first + second).isalpha())
