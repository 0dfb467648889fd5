"""What fixed patterns can tell from a text's own words: mail headers, quotes, handles and platform residue."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from textclust.arrays import Ints


class Kind(IntEnum):
    """What a word is part of. Patterns find the kinds before BOILERPLATE; the others are learned."""

    OWN = 0
    HEADER = 1
    QUOTE = 2  # with an answer below it
    HISTORY = 3  # the quote that ends a reply
    HANDLE = 4
    RESIDUE = 5
    SIGNATURE = 6
    GREETING = 7
    BOILERPLATE = 8
    VARYING = 9  # in a template
    IGNORED = 10


_BROKEN_WORD = re.compile(r"-(?<=[^\W\d_A-Z]-)\r?\n[ \t]*(?=[a-zà-ÿа-я])")
# Patterns for whole lines start at the line break before them, which `re` finds many times faster than a `^`.
_SENDER = re.compile(r"\n[> ]*(?:From:|发件人[:：])(?:.*@|(?:.*\n){1,6}?[> ]*(?:Subject:|主题[:：]))")
_HEADER = re.compile(
    r"\n[> ]*(?:(?:Subject:|主题[:：])|(?:From|To|B?[Cc]c|Date|Sent|Reply-To|Sender|Organization|Lines|Newsgroups"
    r"|Message-I[Dd]|In-Reply-To|References|Received|Return-Path|M[Ii][Mm][Ee]-Version|(?:X|Content|N[Nn][Tt][Pp])-[\w-]+"
    r"|[发收]件人|发送时间|抄送)[:：].*(?:\n[ \t]+\S*@.*)*|-+ ?Forwarded .*|Begin forwarded message:)"
)
# Neither ">50" nor Python's prompt starts a quote.
_QUOTE = re.compile(r"\n[ |]{0,2}>(?![\d=]|>> ).*(?:\n[ |]{0,2}>.*)*")
_ATTRIBUTION = re.compile(r"(?:wrote|writes|schrieb.{0,80}|a écrit ?|escribió|写道)[:：][ \r]*(?=\n)")
_EARLIER_MAIL = re.compile(r"\n(?:-+ ?(?:Original Message|原始邮件) ?-+|From:.*\nSent:|发件人[:：].*\n发送时间)")
_SIGNATURE = re.compile(  # a parting line, then a name and at most a few short lines
    r"\n(?=.{2,30}+\n)"  # most lines are too long, which is quick to tell
    r"(?:-- |(?i:(?:(?:with )?(?:best|kind|warm|many) )?(?:regards|wishes|thanks|cheers)|thank you|best|sincerely"
    r"|(?:mit )?(?:freundlichen?|beste[n]?|viele|liebe) Grü(?:ß|ss)en?|(?:bien )?cordialement|atentamente"
    r"|(?:un )?saludos?|yours \w+ly|此致|祝好)[,，!.]? ?)\r?\n\s*\S+(?: \S+){0,3} ?\r?\n(?:.{0,80}\n){0,8}\s*\Z"
)
_GREETING = re.compile(  # it may stand below a subject line
    r"(?:.{0,150}+\n\s*+)??((?i:dear|hello|hi|hey|good (?:morning|afternoon|evening))"
    r"(?: (?:[A-Z][\w.]*|there|all|everyone|team|support|or)){0,3}(?=[,!\r\n])|[你您]好(?=[，,！!\s])"
    r"|(?:Sehr geehrter?|Hallo|Guten Tag|Bonjour|Hola|Estimad[oa]s?)"
    r"(?: (?:[A-Z][\w.]*|und|zusammen)){0,3}(?=[,!:\r\n]))"
)
_END = re.compile(r"\s*+(?:\Z|_{4})")  # a rule of underscores opens a mailing list's footer
_DEVICE = re.compile(r"\n(?:Sent from my|Get Outlook for|发自我的) ?\w+(?: \w+){0,2}\.?(?=\s*\Z|\r?\n)")
_FORWARDED = re.compile(r"(?i)\bfwd?:|\bforward(?:ed|ing)\b|\bfyi\b|\bsee below|转发")
_HANDLE = re.compile(r"@(?<![A-Za-z0-9_/@]@)(?:[A-Za-z0-9_]{2,30}(?![\w(@-]|\.\w)|[\w-]{2,20}(?=[:：\s])|\w{2,6}$)")
_CODE = re.compile(
    r"[`<({};@](?:(?<=`)``|(?<=<)code>|(?<=\w\()\)|(?<=[{};])[ \r]*\n|(?<=@)\w+(?:\(|\s+(?:public|private|class|def) ))"
)
_BEFORE_HANDLE = ("RT ", "回复")
_RESIDUE = {  # by a sign that is quick to look for
    "©": re.compile(r"©[^\n]{0,100}(?=\s*$)"),
    "[": re.compile(r"\[(?:(?:image|cid):[^\]\n]{0,200}|deleted|removed|\+\d+ chars|图片|视频|表情|语音)\]"),
    "_": re.compile(r"_x000D_"),
    "<": re.compile(r"<(?:Media omitted|This message was edited)>"),
    "微博": re.compile(r"转发微博|的微博视频"),
    "链接": re.compile(r"O?网页链接"),
    "展开全": re.compile(r"展开全文c?"),
}
_SIGN = re.compile("[\n@" + re.escape("".join(sign[0] for sign in _RESIDUE)) + "]")

Span = tuple[int, int, int]  # begin, end, kind


@dataclass(frozen=True)
class Pieces:
    """Texts cut where the kind of matter changes. Text i is `texts[firsts[i]:firsts[i + 1]]`."""

    texts: list[str]
    kinds: Ints
    firsts: Ints

    @classmethod
    def uncut(cls, texts: Sequence[str]) -> "Pieces":
        return cls(texts=list(texts), kinds=np.zeros(len(texts), np.int8), firsts=np.arange(len(texts) + 1))

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Pieces":
        pieces: list[str] = []
        marked: dict[int, int] = {}
        firsts = [0]
        for text in texts:
            if "\n" in text and ("-\n" in text or "\r" in text):
                text = _BROKEN_WORD.sub("", text)
            done = 0
            if len(text) > 200 or _SIGN.search(text) or _GREETING.match(text):
                for begin, end, kind in sorted(_spans(text), key=lambda span: (span[0], -span[1])):
                    if end > done:
                        if begin > done:
                            pieces.append(text[done:begin])
                        marked[len(pieces)] = kind
                        pieces.append(text[max(begin, done) : end])
                        done = end
            pieces.append(text[done:])
            firsts.append(len(pieces))
        kinds = np.zeros(len(pieces), np.int8)
        kinds[list(marked)] = list(marked.values())
        return cls(texts=pieces, kinds=kinds, firsts=np.array(firsts))


def _spans(text: str) -> Iterator[Span]:
    if greeting := _GREETING.match(text):
        yield *greeting.span(1), Kind.GREETING
    if text.count("\n") > (0 if ">" in text else 1):  # a title and a paragraph are no mail
        yield from ((max(begin - 1, 0), end - 1, kind) for begin, end, kind in _mail_spans(f"\n{text}\n"))
    if "\n" in text and (device := _DEVICE.search(text, max(len(text) - 2000, 0))):
        yield *device.span(), Kind.SIGNATURE
    if "@" in text and (handles := list(_HANDLE.finditer(text))) and not _is_code(text):
        for handle in handles:
            yield *handle.span(), Kind.HANDLE
            for lead in _BEFORE_HANDLE:
                if text.endswith(lead, 0, handle.start()):
                    yield handle.start() - len(lead), handle.start(), Kind.RESIDUE
    for sign, pattern in _RESIDUE.items():
        if sign in text:
            yield from ((*match.span(), Kind.RESIDUE) for match in pattern.finditer(text))


def _is_code(text: str) -> bool:
    return "nnotat" in text or bool(_CODE.search(text))


def _mail_spans(text: str) -> Iterator[Span]:
    quotes = [match.span() for match in _QUOTE.finditer(text)] if ">" in text else []
    history = quotes[-1][0] if quotes and _END.match(text, quotes[-1][1]) else len(text)
    if ":" in text or "：" in text:
        if "From:" in text or "发件人" in text:
            if _SENDER.search(text):
                yield from ((*match.span(), Kind.HEADER) for match in _HEADER.finditer(text))
            if earlier := _EARLIER_MAIL.search(text, 1):
                history = min(history, earlier.start())
        for begin, _ in quotes[:3]:
            if attribution := _ATTRIBUTION.search(text, max(begin - 100, 0), begin + 1):
                yield _sentence_start(text, attribution.start()), attribution.end(), Kind.HEADER
    if signature := _SIGNATURE.search(text[:history] + "\n", max(history - 500, 20)):
        yield signature.start(), history, Kind.SIGNATURE
    if history < len(text) and _FORWARDED.search(text, 0, history + 300):
        return  # what is passed on is the message
    yield from ((begin, end, Kind.QUOTE) for begin, end in quotes if end <= history)
    if history < len(text):
        yield history, len(text), Kind.HISTORY


def _sentence_start(text: str, at: int) -> int:
    """The start of an attribution: its line, or the one before where a mail program has wrapped it."""
    line = text.rfind("\n", 0, at)
    previous = text.rfind("\n", 0, line)
    is_wrapped = text.startswith(("On ", "In article "), previous + 1) and ">" in text[line:at]
    return max(previous if is_wrapped and previous >= 0 and "<" not in text[line:at] else line, at - 200)
