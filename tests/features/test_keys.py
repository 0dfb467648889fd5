import unicodedata

import numpy as np
import pytest

from textclust.features.keys import text_keys


def normal_form(text):
    return tuple(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())


@pytest.mark.parametrize("seed", range(3))
def test_keys_are_equal_exactly_when_normal_forms_are(seed):
    rng = np.random.default_rng(seed)
    pieces = [*"aAａsSßfiﬁéÉeσςΣ가猫貓1①. \t\n\u3000\u00a0", "e\u0301", "\u1100\u1161", "ｶﾞ", "ガ"]
    texts = ["".join(rng.choice(pieces, length)) for length in rng.integers(0, 5, 8000)]
    keys, forms = text_keys(texts).tolist(), [normal_form(text) for text in texts]
    assert len(set(keys)) == len(set(forms)) == len(set(zip(keys, forms, strict=True))) < len(set(texts))


@pytest.mark.parametrize("text", ["ǅ ﬃ … ㎏ ™ İ", "Tiếng Việt", "한국어 닭", "ΐ ᾳ"])
@pytest.mark.parametrize("form", ["NFD", "NFKC"])
def test_unicode_form_does_not_change_a_key(text, form):
    first, second = text_keys([text, unicodedata.normalize(form, text)])
    assert first == second


def test_a_key_does_not_depend_on_its_neighbours():
    texts = ["cat", "", "cat dog", "dog cat", "catdog", "\ud83d", "猫\n狗", "\0", "cat\0"]
    assert text_keys(texts).tolist() == [text_keys([text])[0] for text in texts]


def test_keys_are_spread_evenly():
    keys = text_keys([f"document {number}" for number in range(32_000)])
    assert len(set(keys.tolist())) == len(keys)
    assert np.abs(np.bincount((keys >> np.uint64(60)).astype(int)) - 2000).max() < 200
