"""Function words. The lists are short on purpose: "system" or "research" can be what a topic is about."""

import unicodedata
from functools import cache
from pathlib import Path

ENGLISH = frozenset(
    """
    a about above across after again against all almost along already also although always am among an and another
    any anybody anyone anything are around as at be because been before being below between both but by can cannot
    could did do does doing done down during each either else enough etc even ever every everyone everything few for
    from further had has have having he her here hers herself him himself his how however i if in into is it its
    itself just least less let many may me might more most much must my myself neither never no nor not nothing now of
    off often on once one only onto or other others otherwise our ours ourselves out over own per perhaps quite rather
    really same shall she should since so some somebody someone something still such than that the their theirs them
    themselves then there therefore these they this those though through thus to too toward towards under unless until
    up upon us very via was we well were what whatever when whenever where whether which while who whom whose why will
    with within without would yes yet you your yours yourself yourselves
    """.split()  # noqa: SIM905
)

# As they are often typed. "ill", "id" and "shed" are words of their own.
CONTRACTIONS = frozenset(
    """
    aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt mustnt neednt shouldnt wasnt werent wont wouldnt
    im ive youre youve youll youd hes shes weve theyre theyve theyll theyd itll thats theres heres whats whos wheres
    couldve shouldve wouldve
    """.split()  # noqa: SIM905
)

CHINESE = frozenset(
    """
    的 地 得 了 着 过 是 在 和 与 及 或 而 且 但 也 都 就 还 又 再 才 很 太 更 最 不 没 有 把 被
    让 给 对 向 从 到 于 以 为 由 之 其 此 该 这 那 哪 我 你 您 他 她 它 们 个 些 吗 呢 吧 啊 呀
    哦 嘛 啦 等 所 则 即 并 将 已 会 能 要 可 上 下 中 里 一 我们 你们 他们 她们 它们 咱们 自己 大家
    这个 那个 这些 那些 这样 那样 这种 那种 这里 那里 这么 那么 这是 什么 怎么 怎样 如何 为什么 哪些 一个
    一些 一种 一样 一直 没有 不是 就是 还是 也是 都是 只是 只有 只要 还有 可以 可能 能够 应该 已经 正在 曾经
    因为 所以 因此 因而 由于 但是 可是 然而 不过 虽然 尽管 如果 即使 无论 而且 并且 以及 或者 不仅 而是 然后
    于是 对于 关于 通过 根据 按照 为了 除了 以后 以前 之后 之前 之间 其中 其他 其它 非常 比较 十分 同时 此外
    另外 从而 的话 等等
    """.split()  # noqa: SIM905
)


@cache
def by_language() -> dict[str, frozenset[str]]:
    """The folded function words of each language that is written with spaces. English is first."""
    others = {names[0]: frozenset(words) for names, words in _paragraphs()}
    return {"english": ENGLISH | CONTRACTIONS} | others


def usual_name(language: str) -> str:
    """The key in `by_language` for a name or code of the language, or else what was given."""
    if language in ("english", "en", "eng", "porter"):
        return "english"
    return next((names[0] for names, _ in _paragraphs() if language in names), language)


@cache
def _paragraphs() -> list[tuple[list[str], list[str]]]:
    text = unicodedata.normalize("NFKC", Path(__file__).with_name("function_words.txt").read_text("utf-8")).casefold()
    paragraphs = (paragraph.partition("\n") for paragraph in text.split("\n\n")[1:])
    return [(names.split(), words.split()) for names, _, words in paragraphs]
