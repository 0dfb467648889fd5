import random

import numpy as np
import pytest
from scipy import sparse

from textclust.arrays import as_sparse
from textclust.features.cleaning import Cleaner
from textclust.features.cleaning.copies import find_leaders
from textclust.features.cleaning.ignored import telling_terms

FOOTER = "Quillbird Mail keeps your inbox tidy. Try it free for thirty days!"


@pytest.fixture(scope="module")
def messy(bundled):
    shapes = [f"{{}}\n{FOOTER}", "@larch_help {}", "{}\n\nOn Monday, Help Desk wrote:\n> Old words here", "{}"]
    texts = [shapes[at % 4].format(text) for at, text in enumerate(bundled["english"])]
    texts += [f"Thanks Guest{number}x, your parcel is on its way." for number in range(30)]
    return [*texts, "N/A", "", "...", FOOTER, "Thanks\n> The kettle leaks"]


def test_terms_do_not_depend_on_the_batch_or_on_saving(messy, fitted):
    fit = fitted(messy)
    fit.cleaner = Cleaner.from_saved(fit.cleaner.to_saved())
    assert [fit.read(text)[0] for text in messy] == fit.read(*messy[::-1])[::-1] == fit.terms
    assert fit.read(*messy * 30) == fit.terms * 30  # several chunks


def test_only_flags_and_numbers_are_saved(messy, fitted):
    saved = fitted(messy).cleaner.to_saved()
    assert len(saved["boilerplate"])
    assert len(saved["template_words"])
    assert all(isinstance(value, bool) or value.dtype.kind in "iu" for value in saved.values())


def test_the_summary_counts_rows_and_gives_examples(messy, fitted):
    summary = fitted(messy).marked.summary(messy, np.full(len(messy), 2.0))
    assert {kind: (found["documents"], found["examples"][0]) for kind, found in summary.items()} == {
        "boilerplate": (60, "Quillbird Mail keeps your inbox tidy Try it free for thirty days"),
        "quoted replies": (60, "Old words here"),
        "mail headers": (60, "On Monday Help Desk wrote"),
        "handles": (60, "@larch_help"),
        "names and numbers in templates": (60, "Guest0x"),
        "non-answers": (2, "N/A"),
    }


def test_protected_texts_are_neither_set_aside_nor_made_equal(messy, fitted, uncleaned):
    texts = ["No comment", messy[120], messy[121], *messy[:120], *messy[122:]]
    fit = fitted(texts, protected=np.arange(4))
    assert not fit.marked.is_non_answer[0]
    assert fit.terms[:3] == fit.read(*texts[:3]) == uncleaned(*texts[:3])
    assert "quillbird" not in fit.terms[3]


def test_an_ignored_column_mutes_what_gives_it_away_even_in_raw_text(tickets, fitted, uncleaned):
    texts, _ = tickets
    shops = random.Random(0).choices(["Larchwood", "Marlowby"], k=len(texts))
    fit = fitted([f"{shop} {text}" for shop, text in zip(shops, texts, strict=True)], ignore=[shops], raw=True)
    assert fit.terms == uncleaned(*texts)
    assert fit.read("Marlowby kettle", "Marlowby") == uncleaned("kettle", "Marlowby")


@pytest.mark.parametrize("n_values", [1, 2, 10, 100, 600])
def test_a_column_of_chance_mutes_next_to_nothing(n_values):
    rng = np.random.default_rng(0)
    counts = as_sparse(sparse.csr_array(rng.random((600, 500)) < np.geomspace(0.003, 0.5, 500)))
    assert telling_terms(counts, rng.permutation(600) % n_values).mean() < 0.02


def test_near_copies_follow_their_first_and_others_do_not():
    rng = np.random.default_rng(0)
    originals = [rng.choice(50_000, 40, replace=False) for _ in range(300)]
    near = [np.append(terms[1:], 50_000 + at) for at, terms in enumerate(originals[:100])]
    halves = [np.append(terms[:24], rng.choice(9000, 16, replace=False) + 51_000) for terms in originals[100:200]]
    columns = np.concatenate([*originals, *near, *halves])
    counts = as_sparse(sparse.csr_array((np.ones(len(columns)), columns, np.arange(501) * 40)))
    leaders = find_leaders(counts, alone=np.array([300]))
    assert leaders.tolist() == [*range(301), *range(1, 100), *range(400, 500)]


def test_texts_that_differ_in_one_common_term_are_no_near_copies():
    rows = np.hstack([np.ones((30, 12)), np.tile(np.eye(3), (10, 1))])
    assert find_leaders(as_sparse(rows), alone=np.empty(0, int)).tolist() == [0, 1, 2] * 10
