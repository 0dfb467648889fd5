"""Made-up sites, each with boilerplate of its own, to wrap the texts of a corpus in. All wording is model-written."""

import random
from collections.abc import Callable, Sequence

KINDS = ("footer", "signature", "byline", "chat", "form", "page")

_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in ("a", "e", "i", "o", "u", "ar", "en", "ol")]
_HAN = "安柏晨德峰光海和华佳杰金凯兰林明宁鹏青荣瑞森泰天威文祥欣星雅阳永宇云泽正志中卓"
_NOTICES = (
    "This message is confidential and meant only for the named recipient.",
    "If you received it in error, tell the sender and delete every copy.",
    "We use cookies to improve your visit and to measure our audience.",
    "All rights reserved. No part may be reproduced without written permission.",
    "Subscribe to our weekly newsletter for the best stories and offers.",
    "Please think of the environment before you print this page.",
    "Opinions are those of the author and not of the publisher.",
    "Follow us on social media and download our free mobile app.",
)
_HAN_NOTICES = (
    "本邮件含有保密信息，仅供指定收件人阅读。",
    "未经书面授权，任何单位和个人不得转载或摘编。",
    "扫描二维码关注我们的公众号，获取更多精彩内容。",
    "以上内容仅代表作者本人观点，与本站立场无关。",
    "如有侵权，请及时联系客服删除。",
    "欢迎下载手机客户端，随时随地看资讯。",
)


def wrap(texts: Sequence[str], kinds: Sequence[str], n_sites: int, chinese: bool, seed: int = 0) -> list[str]:
    """Each text as a random site would show it. The sites take the kinds in turn."""
    rng = random.Random(seed)
    # Sites draw their slogans and menus from the corpus's own words, so that no list of words could tell them.
    sample = [text[:200] for text in rng.sample(list(texts), min(len(texts), 500))]
    if chinese:
        pool = [text[at : at + 2] for text in sample for at in range(0, len(text) - 1, 2)]
    else:
        pool = " ".join(sample).split()
    pool = sorted({word for word in pool if word.isalpha() and len(word) > (1 if chinese else 3)})
    sites = [_site(kinds[number % len(kinds)], pool, chinese, rng) for number in range(n_sites)]
    return [rng.choice(sites)(text) for text in texts]


def _site(kind: str, pool: list[str], chinese: bool, rng: random.Random) -> Callable[[str], str]:
    space = "" if chinese else " "

    def name() -> str:
        return "".join(rng.choices(_HAN if chinese else _SYLLABLES, k=3)).title()

    def words(count: int, between: str = space) -> str:
        return between.join(rng.choices(pool, k=count))

    site, slogan, short = name(), words(8), [words(2) for _ in range(4)]
    notices = space.join(rng.sample(_HAN_NOTICES if chinese else _NOTICES, 3))
    menu, links, teasers = words(40, " | "), words(60, "\n"), [words(9) for _ in range(8)]
    regards, by, ticket = ("此致", "记者", "工单") if chinese else ("Kind regards", "By", "Ticket")

    def show(text: str) -> str:
        person, number = f"{name()}{space}{'' if chinese else name()}", rng.randrange(10**5)
        return {
            "footer": f"{text} {slogan}",
            "signature": f"{text}\n\n{regards},\n{person}\n{site} {short[0]}, {ticket} {number}\n{notices}",
            "byline": f"{by} {person}, {site} {short[0]}\n{text}",
            "chat": f"[{number % 24}:{number % 60:02}] {site}: {text}",
            "form": f"### {short[0]}\n{slogan}\n{text}\n### {short[1]}\n{number}\n### {short[2]}\n{person}\n{short[3]}",
            "page": f"{site}\n{menu}\n{rng.choice(teasers)}\n{text}\n{rng.choice(teasers)}\n{links}\n{notices}",
        }[kind]

    return show
