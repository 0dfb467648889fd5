"""Boilerplate: passages that recur among documents with little else in common.

A passage is boilerplate if it stands where boilerplate does, if its documents share no topic, and if they have words
of their own without it.
"""

import re

import numpy as np

from textclust.arrays import Bools, Floats, Ints, Keys, document_frequencies
from textclust.features.cleaning.kinship import Kinship, membership
from textclust.features.cleaning.passages import Passages
from textclust.features.cleaning.shingles import HAS_DIGIT, SLOT, WIDTH, Blocks, Stream
from textclust.features.tokenized import Tokenized, spread

# The least share of the documents: for a phrase, for a longer passage, and for one in a corpus full of boilerplate,
# where many rare ones together give a site away.
_PHRASE_SHARE, _PASSAGE_SHARE, _LEAST_SHARE = 0.006, 0.0025, 0.001
_INSERT_SHARE = 0.02  # for a sentence that may stand anywhere, such as an advertisement
_REPRINT_SHARE = 0.06  # in a small corpus, a few documents can be all of a sender's
_LEAST_DOCUMENTS = 4
_MANY = 10  # documents; fewer can share a phrase by chance, or be reprints of one story
_SENTENCE = 7  # words; anything shorter is a phrase
_PAGE = 30  # words; so much fixed text is seldom typed or pasted
_MOSTLY = 0.8
_USUAL = 0.5  # of the documents
_ENOUGH_TERMS = 2.0  # a document, to judge its topic by
# What its documents must share beyond chance to save a phrase, a sentence and a page. The pages of one site have
# their style in common, which makes them up to three times as alike as any two.
_EXCESS = np.array([0.3, 1.0, 3.0])
_DEVIATIONS = np.array([1.0, 3.0, 5.0])
_FAILURE = re.compile(  # but not a disclaimer's "in error" or "any error"
    r"(?i)(?<!\bin )(?<!\ban )(?<!any )(?<!or )error\b|error (has )?occurred|exception\b|traceback|failed|denied"
    r"|refused|timed out|错误|失败|异常"
)


def find_boilerplate(stream: Stream, shingles: Keys, texts: Bools) -> Ints:
    """In these texts, the places of the words that learned shingles cover, and of the names and numbers between."""
    hits = stream.find(shingles)
    blocks = Blocks.of(hits.where(texts[hits.texts]), stream.bounds)
    # A few words of a footer can also turn up in the middle of an ordinary sentence.
    sure = (blocks.lengths >= _SENTENCE) | (blocks.to_edge <= 2 * SLOT) | (blocks.covered >= 2 * _SENTENCE)
    if not sure.all():
        sure |= stream.at_edge(blocks)

    def slots(gaps: Ints) -> Ints:
        return np.asarray(gaps * ((gaps <= SLOT) & (2 * gaps <= blocks.longest_gap) & (gaps <= blocks.covered)))

    begins, ends = blocks.begins - slots(blocks.before), blocks.ends + slots(blocks.after)
    return stream.places[spread(begins[sure], ends[sure])]


def learn_boilerplate(tokenized: Tokenized, stream: Stream) -> Keys:
    """The shingles of the boilerplate of these texts, ascending."""
    passages = Passages.find(stream, max(_LEAST_DOCUMENTS, round(_LEAST_SHARE * len(stream))))
    if passages is None:
        return np.empty(0, np.uint64)
    in_frame = _in_frame(passages)
    is_full, is_long = passages.lengths >= WIDTH, passages.lengths >= _SENTENCE
    # A seam only joins a commoner passage to the word next to it, which may be content.
    is_seam = is_full & (_own_and_shared(passages, is_full)[0] < 1.5)
    candidates = (in_frame | _is_set_text(passages, tokenized)) & ~is_seam
    is_insert = candidates & is_long & (passages.sizes >= max(_MANY, _INSERT_SHARE * len(stream)))
    suspects, has_prose = _unrelated(passages, _placed(passages, candidates) | is_insert, tokenized, in_frame)
    suspects &= has_prose | in_frame | _stands_apart(passages)
    placed = _placed(passages, suspects)  # again, since the text around one may have proved to be content
    suspects = placed | (suspects & is_insert & has_prose)
    failures = _failures(passages, suspects & ~(in_frame & has_prose), tokenized)
    if _reach(passages, suspects & ~failures) >= _USUAL:  # where boilerplate is usual, some of it mentions errors
        failures &= ~(has_prose & placed)
    suspects = _leaving_enough(passages, suspects & ~failures)
    if (phrases := suspects & ~is_long).any():  # none may bite into a passage that stays
        suspects &= ~phrases | (_own_and_shared(passages, is_long & ~suspects & ~is_seam)[1] < 0.5)
    return np.asarray(passages.shingles[suspects[passages.of_shingle]])


def _in_frame(passages: Passages) -> Bools:
    """Whether it is part of a site's frame: amid much fixed text, and on a good share of that site's pages."""
    hits, sizes = passages.hits, passages.sizes
    site_sizes = np.zeros(len(passages.stream), np.int64)
    np.maximum.at(site_sizes, hits.texts, (sizes * (passages.lengths >= _SENTENCE))[hits.kinds])
    cover = passages.cover(sizes > 0)
    return np.asarray(
        (cover.mean(cover.blocks.lengths) >= _PAGE) & (4 * sizes >= passages.documents @ site_sizes / sizes)
    )


def _is_set_text(passages: Passages, tokenized: Tokenized) -> Bools:
    """A phrase must be more than a usual way to start a sentence: it ends one, or holds a word rare elsewhere."""
    stream, begins, ends = passages.stream, passages.begins, passages.ends
    terms = tokenized.term_ids[tokenized.words.ids[stream.places[spread(begins, ends)]]]
    frequencies = document_frequencies(tokenized.counts)
    frequencies[0] = 2 * len(stream)
    starts = np.append(0, (ends - begins).cumsum()[:-1])
    rarest = np.minimum.reduceat(frequencies[terms], starts)
    # "Is it possible to" has a rare word too, but is mostly function words, and runs on into what is asked.
    is_small = (terms == 0) & (stream.keys[spread(begins, ends)] & HAS_DIGIT == 0)
    is_closed = stream.ends_clause[ends - 1]
    is_lead_in = ~is_closed & (2 * np.add.reduceat(is_small, starts, dtype=np.int64) > ends - begins)
    # Two or three words that run on, such as "Excel VBA", are a subject if their rarest word is used without them too.
    hits = passages.hits
    always_closed = np.bincount(hits.kinds, stream.ends_clause[hits.ends - 1]) >= _MOSTLY * np.bincount(hits.kinds)
    own_share = np.where(always_closed | (passages.lengths >= WIDTH), 0.6, 0.9)
    is_set = ((passages.lengths >= WIDTH) & is_closed) | ((passages.sizes >= own_share * rarest) & ~is_lead_in)
    least = max(_MANY, _PHRASE_SHARE * len(stream))
    return np.asarray((passages.lengths >= _SENTENCE) | (is_set & (passages.sizes >= least)))


def _own_and_shared(passages: Passages, others: Bools) -> tuple[Floats, Floats]:
    """For each passage, its words in a document that none of these commoner ones covers, and those that one does."""
    hits = passages.hits
    words, of_word = spread(hits.begins, hits.ends), np.repeat(hits.kinds, hits.ends - hits.begins)
    sizes, commonest = passages.sizes[of_word], np.zeros(len(passages.stream.keys), passages.sizes.dtype)
    np.maximum.at(commonest, words, sizes * others[of_word])
    is_own = sizes >= _MOSTLY * commonest[words]
    own, shared = (np.bincount(of_word, part, len(others)) / passages.sizes for part in (is_own, ~is_own))
    return own, shared


def _stands_apart(passages: Passages) -> Bools:
    """What is asked where people write in set phrases.

    There a few texts often share two in a row, and a sentence's subject may be all that tells its topic.
    """
    ends_clause, lengths = passages.stream.ends_clause, passages.lengths
    is_whole = ends_clause[passages.begins - 1] & ends_clause[passages.ends - 1]
    return np.asarray((lengths >= _SENTENCE + SLOT) | ((passages.sizes >= _MANY) & (is_whole | (lengths >= _SENTENCE))))


def _placed(passages: Passages, chosen: Bools) -> Bools:
    """Boilerplate opens or closes a text, fills a good part of a page, or is a form with several headings."""
    cover = passages.cover(chosen)
    blocks = cover.blocks
    is_page = (blocks.covered >= _PAGE) & (4 * blocks.covered >= np.diff(blocks.bounds)[blocks.texts])
    at_edge = (blocks.to_edge <= SLOT + 1) | passages.stream.at_edge(blocks)
    is_placed = cover.mean(is_page | (blocks.lengths >= _PAGE) | at_edge) >= _MOSTLY
    n_blocks = np.diff(membership(cover.passages, blocks.of_hit, (len(chosen), len(blocks.texts))).indptr)
    is_form = (n_blocks >= 2 * _MOSTLY * passages.sizes) & (np.bincount(passages.of_shingle) > 1)
    return np.asarray(chosen & (is_placed | is_form))


def _unrelated(passages: Passages, chosen: Bools, tokenized: Tokenized, in_frame: Bools) -> tuple[Bools, Bools]:
    """Those whose documents are otherwise about as varied as the corpus, and those that were judged by free prose.

    The rest is what no passage covers, or else one site's passages would vouch for each other. Where people write in
    set phrases nothing is left that way, so then the short passages count too, and at last all.
    """
    # Even where the rest agrees with it, a very long one would drown the topic, and a sign-off would name it.
    unrelated = chosen & ((passages.lengths >= 2 * _PAGE) | _is_sign_off(passages, chosen))
    open_cases, has_prose = np.flatnonzero(chosen & ~unrelated), np.zeros_like(chosen)
    own_grades = np.digitize(passages.lengths, [_SENTENCE, _PAGE])
    grades = np.where(in_frame, 2, own_grades)
    # Among many suspects some look related by chance. But a rare sentence by itself cannot give more evidence.
    cover = passages.cover(chosen)
    is_doubted = (passages.sizes >= 3 * _MANY) | (cover.mean(cover.blocks.lengths) >= _PAGE)
    doubt = np.where(is_doubted & (_reach(passages, chosen) >= _MOSTLY), 2.5, 1)
    for longest_counted in (0, _SENTENCE, np.inf):
        if not len(open_cases):
            break
        hidden = passages.cover(passages.lengths > longest_counted).blocks
        rest = tokenized.without(passages.stream.places[spread(hidden.begins, hidden.ends)])
        kinship = Kinship.of(passages.documents[open_cases], rest.counts)
        is_judged = kinship.terms >= _ENOUGH_TERMS
        is_related = kinship.exceeds(_EXCESS[grades[open_cases]], (doubt * _DEVIATIONS[grades])[open_cases])
        unrelated[open_cases] = is_judged & ~is_related
        has_prose[open_cases] = is_judged & (longest_counted == 0)
        open_cases, grades, doubt = open_cases[~is_judged], own_grades, np.ones_like(doubt)
    return unrelated, has_prose


def _is_sign_off(passages: Passages, chosen: Bools) -> Bools:
    """Whether it closes texts that say far more without it."""
    cover = passages.cover(chosen)
    blocks = cover.blocks
    is_last = np.diff(blocks.texts, append=-1) != 0
    says_more = blocks.longest_gap >= np.maximum(_PAGE, 2 * blocks.lengths)
    return cover.mean(is_last & (blocks.after <= SLOT) & says_more) >= _MOSTLY


def _failures(passages: Passages, chosen: Bools, tokenized: Tokenized) -> Bools:
    """An error message is the topic, though those who paste it may write nothing else alike."""
    found, words = np.zeros_like(chosen), tokenized.words
    for passage in np.flatnonzero(chosen & (passages.lengths >= WIDTH)).tolist():
        places = passages.stream.places[passages.begins[passage] : passages.ends[passage]][:_PAGE]
        wording = " ".join(map(words.spellings.__getitem__, words.ids[places].tolist()))
        # A stack trace starts with its cause, whereas a long disclaimer may mention anything somewhere.
        found[passage] = bool(_FAILURE.search(wording if passages.lengths[passage] < _PAGE else wording[:60]))
    return found


def _leaving_enough(passages: Passages, chosen: Bools) -> Bools:
    """A passage that leaves only names and numbers is the text itself, and so is a story that a few sites reprint."""
    cover = passages.cover(chosen)
    blocks = cover.blocks
    is_bulk = cover.mean(2 * blocks.covered > np.diff(blocks.bounds)[blocks.texts]) >= 0.5
    plain = passages.stream.plain
    gaps = np.maximum(
        plain[blocks.begins] - plain[blocks.begins - blocks.before],
        plain[blocks.ends + blocks.after] - plain[blocks.ends],
    )
    enough = chosen & (cover.mean(np.isin(blocks.texts, blocks.texts[gaps > SLOT])) >= 0.5)
    is_reprint = is_bulk & (passages.sizes < min(_MANY, _REPRINT_SHARE * len(passages.stream)))
    is_rare = is_reprint | (passages.sizes < _PASSAGE_SHARE * len(passages.stream))
    return np.asarray(enough if _reach(passages, enough) >= _USUAL else enough & ~is_rare)


def _reach(passages: Passages, chosen: Bools) -> float:
    """The share of the documents that hold one of these."""
    return float(np.mean(chosen @ passages.documents > 0))
