from collections import Counter

import numpy as np
import pytest

from textclust.features.analyzer import Analyzer
from textclust.features.tokenized import Tokenized


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("tokenizer", ["rjieba", str.split])
def test_counts_match_a_counter_across_chunks(tokenizer, jobs):
    rng = np.random.default_rng(0)
    pool = np.array([f"{start}{'x' * 25}{number}" for number in range(300) for start in "wW"])
    texts = [" ".join(rng.choice(pool, length)) for length in rng.integers(0, 400, 400)]
    tokenized = Tokenized.of(texts, Analyzer(tokenizer), jobs)
    found = [
        {tokenized.terms[term]: row[term] for term in np.flatnonzero(row)}
        for row in tokenized.counts.toarray().astype(int)
    ]
    assert found == [Counter(text.lower().split()) for text in texts]


def test_lead_counts_favour_the_start():
    tokenized = Tokenized.of([" ".join(f"w{number}" for number in range(500))], Analyzer())
    weights = tokenized.lead_counts.toarray()[0, [tokenized.terms.index(f"w{number}") for number in range(500)]]
    assert weights[0] > weights[-1] == 1
    assert (np.diff(weights) <= 0).all()


def test_a_term_is_shown_in_its_commonest_spelling():
    tokenized = Tokenized.of(["iphone iPhone iPhone chips", "chips chip 經濟 經濟 经济"], Analyzer())
    assert tokenized.spellings(["iphon", "chip", "经济", "·经"]) == ["iPhone", "chips", "經濟", "·经"]
