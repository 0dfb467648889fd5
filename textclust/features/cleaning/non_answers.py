"""Texts that only say that there is nothing to say."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from textclust.arrays import Bools
from textclust.features.characters import HAN, MARK, Characters, decode

_LONGEST = 60  # characters
_MOST_HAN = 12
# Matched against the whole text, without case, spaces or punctuation.
_NON_ANSWER = re.compile(
    r"""(?:sorry)?(?:
      na|nan|null|nil|none|no|nope|nah|nada|unknown|undefined|blank|empty|skip(?:ped)?|tb[ad]|idk|dunno|unsure|ditto|x{2,}
    | (?:no|none|nothing)(?:really|much|else|more|further)?
      (?:to(?:add|say|report|mention|note|declare)|inparticular|comestomind|(?:that)?icanthinkof)?
    | not(?:applicable|available|provided|specified|answered|really)|doesn(?:o)?tapply|(?:i|im|iam)?notsure
    | (?:i(?:have)?)?no(?:other|further|more|additional)?
      (?:comments?|idea|clue|opinion|answer|response|feedback|suggestions?|remarks?|thoughts|text|content|title)
      (?:given|provided|available)?
    | no(?:abstract|description|summary)(?:is)?(?:available|provided|found)?|(?:abstract|description)(?:not|un)available
    | i?(?:dont|donot)know|i?(?:cant|cannot)thinkofany(?:thing)?|i?(?:prefer|(?:would|d)?rather)not(?:to)?(?:say|answer)
    | (?:same(?:as)?|see|as)(?:the|my)?(?:above|before|previous)(?:answer|comment|response)?|same
    | (?:this)?(?:message|comment|post)?(?:was|hasbeen)?(?:deleted|removed)(?:by(?:user|reddit|moderator))?|mediaomitted
    | (?:暂时?|目前|我)?(?:[无無]|[没沒]有?)(?:什么|啥|其他|其它|特别的?)?
      (?:意见|意見|建议|建議|想法|看法|补充|评论|内容|摘要|简介)?了?
    | 空|空白|跳过|略|同上|见上|不知道|不清楚|不了解|不适用|未填写?|无可奉告|已删除
    | 转发微博|此用户(?:没有|未)(?:填写|及时)(?:评价|评论)(?:内容)?
    | keine(?:angabe|ahnung)?|nichts|rien|aucune?|ras|ningun[ao]|sincomentarios|нет|незнаю|特になし|なし|없음
    )(?:atthis(?:time|point)|atthemoment|fornow|rightnow|sofar|atall)?(?:thanks|thankyou|谢谢)?""",
    re.VERBOSE,
)


def are_non_answers(texts: Sequence[str]) -> Bools:
    """Which texts are, as a whole, a non-answer or a placeholder."""
    found, short = np.zeros(len(texts), np.bool_), [at for at, text in enumerate(texts) if len(text) <= _LONGEST]
    characters = Characters.of([texts[at] for at in short])
    is_brief = np.add.reduceat(characters.kinds == HAN, characters.starts[:-1], dtype=np.int32) <= _MOST_HAN
    letters = np.where(characters.kinds >= MARK, characters.points, 0).astype(np.uint32)
    letters[characters.starts[1:] - 1] = ord("\n")
    kept = (letters != 0) & np.repeat(is_brief, np.diff(characters.starts))
    lines = unicodedata.normalize("NFKC", decode(letters[kept])).casefold().split("\n")[:-1]
    found[np.array(short, np.intp)[is_brief]] = [*map(bool, map(_NON_ANSWER.fullmatch, lines))]
    return found
