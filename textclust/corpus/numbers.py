"""Numbers as people save them: 4.5, 4,5, 1,200, $12, 85%, and "4 out of 5 stars"."""

import re
from math import nan

# A leading zero marks a code, such as a postcode.
_PLAIN = re.compile(r"[-+]?(?:(?:[1-9][0-9]{0,18}|0)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE](?:-[0-9]+|\+?0?[0-9]|\+?1[0-8]))?")
_UNITS = re.compile(r"[$€£¥￥%\s]|(?:(?:out of|/) ?(?:5|10)\b)?(?: ?stars?| ?[星分元])?$", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")
_LONGEST = 40  # characters


def read_number(text: str) -> float:
    """The number, or NaN."""
    if _PLAIN.fullmatch(text):
        return float(text)
    if len(text) > _LONGEST:
        return nan
    text = _UNITS.sub("", text)
    if _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    elif "," in text:
        text = text.replace(".", "").replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else nan
