"""Tags, URLs and e-mail addresses. Each pattern starts with a literal, which `re` finds at the speed of a search."""

import html
import re
import string
from collections.abc import Sequence

_BREAK = " . "
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8};)")
_TAG = re.compile(
    r"""<(?i:
        (?:script|style)(?:\s[^<>]*+)?> (?:[^<]++|<(?!/?s[ct]))*+ </(?:script|style)>
        | !-- (?:[^<-]++|-(?!->)|<(?!!))*+ -->
        | [!?](?:doctype|xml)[^<>]*+>
        | /?[a-z][a-z0-9:-]*+ (?:\s[^<>=]*+=[^<>]*+|\s*+/?)>
    )""",
    re.VERBOSE,
)
# These three match from the telling sign on; what stands before it is cut off afterwards.
_URL = re.compile(r"://(?i:(?<=(http)://)|(?<=(https)://)|(?<=(ftp)://))[!-;=?-~]+")
_MAIL = re.compile(r"@(?<=[a-zA-Z0-9._%+-]@)[a-zA-Z0-9-]++(?:\.[a-zA-Z0-9-]++)+")
_WEB = re.compile(r"\.(?<=\b([wW]{3})\.)[!-;=?-~]+", re.ASCII)
_MAILBOX = string.ascii_letters + string.digits + "._%+-"


def strip_markup(texts: Sequence[str]) -> list[str]:
    """Resolve HTML entities, and put a break in place of tags, URLs and e-mail addresses."""
    plain = []
    for text in texts:
        if "&" in text:
            text = _ENTITY.sub(_resolve, text)
        if "<" in text:
            text = _TAG.sub(_BREAK, text)
        if "/" in text and "://" in text:
            text = _without(_URL, text)
        if "@" in text:
            text = _without(_MAIL, text)
        if "ww." in text or "WW." in text:
            text = _without(_WEB, text)
        plain.append(text)
    return plain


def _without(address: re.Pattern[str], text: str) -> str:
    """The text without these addresses. One starts at its pattern's group, or if it has none, at its mailbox."""
    pieces, end = [], 0
    for match in address.finditer(text):
        start = match.start(match.lastindex or 0)
        pieces.append(text[end:start] if match.lastindex else text[end:start].rstrip(_MAILBOX))
        end = match.end()
    return _BREAK.join([*pieces, text[end:]])


def _resolve(entity: re.Match[str]) -> str:
    return html.unescape("&" + entity[1])
