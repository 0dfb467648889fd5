"""Mail: an mbox of many messages, or one message in a file, as in a maildir."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from textclust.corpus.readers.charsets import own_text
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.readers.markup import html_text
from textclust.corpus.readers.splitting import PERHAPS_CUT, split_before
from textclust.corpus.table import Hints
from textclust.errors import InputError

if TYPE_CHECKING:
    from email.message import Message

# Many programs leave a "From " in the body as it is, so the line needs a time, and a header after it.
_FROM_LINE = rb"From (?:[^\n]{0,300}\d:\d\d[^\n]{0,100}|[- ]*\r?)\n(?=>From |[\w-]+:)"
MBOX_SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?\s*" + _FROM_LINE)
_TEXTS = ("subject", "text")
_NEXT_MESSAGE = re.compile(rb"\n" + _FROM_LINE)
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
# Headers that only a mail program writes. A note that merely starts with From and Subject is plain text.
_MAILERS_HEADER = rb"(?i:message-id|mime-version|received|return-path|delivered-to|content-transfer-encoding):"
MESSAGE_SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?(?:[\w.-]+:[^\n]*\n(?:[ \t][^\n]*\n)*+)*?" + _MAILERS_HEADER)


def read_mbox(file: RecordFile) -> Iterator[Record]:
    file.hints = Hints(texts=_TEXTS, label="", form="mbox")
    for data in split_before(file, _NEXT_MESSAGE):
        if data := data.removeprefix(b"\xef\xbb\xbf").lstrip():
            if not data.startswith(b"From "):
                raise InputError(f'{file.name} is no mbox: it does not start with "From ". Export the mail again.')
            if not data.endswith(b"\n"):
                file.count(PERHAPS_CUT)
            yield _fields(_ESCAPED_FROM.sub(rb"\n\1", data), file)


def read_message(file: RecordFile) -> Iterator[Record]:
    file.hints = Hints(texts=_TEXTS)
    yield _fields(file.read().removeprefix(b"\xef\xbb\xbf"), file)


def _fields(data: bytes, file: RecordFile) -> Record:
    from email import errors, message_from_bytes, utils

    message = message_from_bytes(data)
    if any(isinstance(defect, errors.CloseBoundaryNotFoundDefect) for defect in message.defects):
        file.count("messages that are cut short")
    headers = {name.lower(): value for name, value in message.raw_items()}
    charset = next(filter(None, message.get_charsets()), None)
    shown = {name: _header(headers.get(name, ""), charset, file) for name in ("subject", "from", "to")}
    date = headers.get("date", "")
    with suppress(ValueError, OverflowError):
        date = utils.parsedate_to_datetime(date).isoformat()
    return {
        "subject": shown["subject"],
        "text": _body(message, file),
        "date": _header(date, charset, file),
        "author": shown["from"],
        "to": shown["to"],
        "message_id": _header(headers.get("message-id", ""), charset, file),
    }


def _header(value: str, body_charset: str | None, file: RecordFile) -> str:
    from email import errors, header

    if not value.isascii():
        value = own_text(value.encode("ascii", "surrogateescape"), body_charset, file)
    value = " ".join(value.split())
    if "=?" not in value:
        return value
    with suppress(errors.HeaderParseError):
        return "".join(
            part
            if isinstance(part, str)
            else own_text(part, charset.partition("*")[0], file)
            if charset
            else part.decode("raw-unicode-escape", "replace")
            for part, charset in header.decode_header(value)
        )
    return value


def _body(part: "Message", file: RecordFile) -> str:
    """The text that a mail program shows: one of several alternatives, and no attachment."""
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        return ""
    if part.is_multipart():
        parts: list[Message] = part.get_payload()  # type: ignore[assignment]
        texts = filter(None, (_body(inner, file) for inner in parts))
        return next(texts, "") if kind == "multipart/alternative" else "\n\n".join(texts)  # the plainest comes first
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/"):  # archives flatten the parts
        return ""
    data: bytes = part.get_payload(decode=True)  # type: ignore[assignment]
    text = own_text(data, part.get_content_charset(), file)
    return html_text(text) if kind == "text/html" else text.replace("\r\n", "\n").strip()
