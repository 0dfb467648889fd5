"""What the small words do in a phrase: which negate, which link two terms, and which end it."""

from functools import cache, reduce
from itertools import repeat

import numpy as np

from textclust.arrays import Ints
from textclust.features import stop_words
from textclust.features.tokenized import Tokenized

# Roles from LINK up may stand between two terms of a phrase. A BARRIER is never shown: it is punctuation, or a word
# that has no term for an unknown reason, such as the user's own stop list.
BARRIER, TERM, FUNCTION, LABEL, LINK, VERB, AUXILIARY, DEGREE, PARTICLE, NEGATION, LATE_NEGATION = range(11)

_CONTRACTED = "ain aren can couldn didn doesn don hadn hasn haven isn shouldn wasn weren won wouldn"
# These take their role even where they have a term, so none is a keyword on its own.
_ALWAYS = {
    NEGATION: f"""
        not no never cannot unable without {" ".join(f"{verb}'t {verb}’t {verb}t" for verb in _CONTRACTED.split())}
        不 没 没有 未 无 无法 不能 不会 不是 不太 不够 不再 并不 从未 尚未 未能 没法 沒 沒有 無 無法 不會
    """,
    # These may follow what they negate: "funktioniert nicht", 登录不了.
    LATE_NEGATION: "不了 不上 不到 不开 不開 不出 不进 不進 不动 不動",
    # Verbs that say nothing without their object.
    LINK: "able get gets getting got need needed needs seem seemed seems tried try trying want wanted wants",
    FUNCTION: """
        please pls said says mr im ive thing things using 基于 基於 本报 本報
        bitte geehrte geehrter grüße grüßen gruß bonjour bonsoir cordialement svp hola saludos atentamente
        groeten groet buongiorno saluti olá atenciosamente пожалуйста здравствуйте hallo
    """,
}
# These take it only where they have no term: "die" links words in German, and is a topic in English.
_TERMLESS = {
    NEGATION: "kein keine keinen keiner nie geen aucun aucune jamais sans nunca não nao non не нет ні без değil",
    LATE_NEGATION: "nicht pas niet inte ikke",
    LINK: """
        a an the my our your his her their this of for to in on at by from with into be been being
        even still yet any very 的 很 了 是 也 都 还 還 能 有 被 非常
        der die das den dem des ein eine einen mein meine von im für ist wird wurde het een van mijn
        le la les un une du de au à en mon ma mes est ne el los las del al mi mis es está se una
        o os da do dos das meu minha il lo di della mio mia è в на с для по
    """,
    VERB: "is are was were has have had",
    AUXILIARY: "can could did do does will would",
    DEGREE: "how too 太 zu trop demasiado слишком",
    PARTICLE: "down off out up",
}


_TERMLESS_ROLES = {word: role for role, words in _TERMLESS.items() for word in words.split()}
_ALWAYS_ROLES = {
    spelling: role
    for role, words in _ALWAYS.items()
    for word in words.split()
    # "GET" and "MR" mean something else.
    for spelling in (word, word.capitalize(), word if role == LINK or word in ("im", "mr") else word.upper())
}
SMALL_WORDS = frozenset(_ALWAYS_ROLES | _TERMLESS_ROLES)


def spelling_roles(tokenized: Tokenized, ids: Ints) -> Ints:
    """The role of each of these words, given as positions among the spellings."""
    spellings = tokenized.words.spellings
    uses = np.bincount(ids)
    used = np.flatnonzero(uses)
    roles = np.zeros(len(spellings), np.int8)
    roles[used] = list(map(_ALWAYS_ROLES.get, map(spellings.__getitem__, used.tolist()), repeat(TERM)))
    terms, is_term = tokenized.term_ids[used], roles[used] == TERM
    # A term that is mostly a small word is one in its rare spellings too, such as "tryed".
    balance = np.bincount(terms, np.where(is_term, uses[used], -uses[used]))
    roles[used[is_term & (balance[terms] < 0)]] = FUNCTION
    termless = used[is_term & (terms == 0)]
    roles[termless] = [_termless_role(spellings[i]) for i in termless.tolist()]
    return roles[ids]


def _termless_role(spelling: str) -> int:
    """A label is a number or a capital that can complete a name, as in "Xbox 360" and "vitamin C"."""
    if role := _TERMLESS_ROLES.get(spelling.lower()):
        return LINK if role == VERB and not spelling.islower() else role  # "Is" opens a question
    if spelling.isdecimal() or (len(spelling) == 1 and spelling.isupper() and spelling != "I"):
        return LABEL
    return FUNCTION if spelling.lower().partition("'")[0] in _function_words() else BARRIER


@cache
def _function_words() -> frozenset[str]:
    return reduce(frozenset.union, stop_words.by_language().values(), stop_words.ENGLISH | stop_words.CHINESE)
