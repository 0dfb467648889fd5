"""The bytes of a mail or web page, which names its own charset."""

import codecs
from contextlib import suppress
from functools import lru_cache

from textclust.corpus.decoding import detect_encoding
from textclust.corpus.readers.contract import RecordFile

UNDECODABLE = "records that cannot be decoded, kept without their text"
# Senders name a charset and then use the larger one that grew out of it, as browsers assume too.
_SUPERSETS = {
    "ascii": "utf-8",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
}
_MOST_DAMAGE = 0.02  # of the characters: more means a wrong charset, and the rest is garbled too


@lru_cache(maxsize=256)
def named_codec(charset: str | None) -> str | None:
    """None for a name such as "unknown-8bit", which says no more than a missing one."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup((charset or "").lower().removeprefix("x-").replace("windows-874", "cp874")).name
        return _SUPERSETS.get(name, name)
    return None


def own_text(data: bytes, charset: str | None, file: RecordFile) -> str:
    """Bytes that cannot be decoded give no text, and are counted."""
    with suppress(LookupError, ValueError):
        name = named_codec(charset) or file.options.encoding or detect_encoding([data]) or ""
        text = data.decode(name, "replace")
        if "\ufffd" not in text or (name == "utf-8" and text.count("\ufffd") == data.count("\ufffd".encode())):
            return text
        if text.count("\ufffd") <= max(1, _MOST_DAMAGE * len(text)):
            file.count("records with a few damaged characters")
            return text
    file.count(UNDECODABLE)
    return ""
