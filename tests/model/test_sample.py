from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse

from textclust.corpus import Documents
from textclust.model import Sample
from textclust.model.sample import document_keys


def oracle(texts, size, budget):
    """The first row of each key's longest spelling, by ascending key, for as long as there is room."""
    keys, rows, length = document_keys(texts).tolist(), [], 0
    copies = {}
    for row, key in enumerate(keys):
        copies.setdefault(key, []).append(row)
    for key in sorted(copies)[:size]:
        row = min(copies[key], key=lambda row: (-len(texts[row]), texts[row], row))
        length += len(texts[row])
        if rows and length > budget:
            break
        rows.append(row)
    return rows


def stretches(n_rows, rng):
    return list(pairwise([0, *sorted(rng.integers(0, n_rows + 1, rng.integers(0, 12)).tolist()), n_rows]))


@pytest.mark.parametrize("seed", range(40))
def test_draw_equals_brute_force_for_any_split(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    n_rows, size, budget = (int(rng.choice(values)) for values in ([1, 60, 3000], [1, 25, 5000], [5, 300, 10**9]))
    monkeypatch.setattr("textclust.model.sample._budget", lambda size: budget)
    texts = [
        f"{'wW'[rng.integers(2)]}ord{' ' * rng.integers(1, 30)}{rng.integers(n_rows // 2 + 1)}" for _ in range(n_rows)
    ]
    ids = [f"id{row}" for row in range(n_rows)]
    parts = [Sample.of(Documents(texts[a:b], ids[a:b])) for a, b in stretches(n_rows, rng)]
    nested = [Sample.draw(parts[a:b], size) for a, b in stretches(len(parts), rng) if a < b]

    expected = oracle(texts, size, budget)
    keys = document_keys(texts)
    for drawn in (Sample.draw(parts, size), Sample.draw(nested, size)):
        sample = drawn.completed()
        assert sample.copies.tolist() == [(keys == keys[row]).sum() for row in expected]
        assert sample.rows.tolist() == expected
        assert sample.documents.content == [texts[row] for row in expected]
        assert [sample.id_at(place) for place in range(len(expected))] == [ids[row] for row in expected]
        assert sample.n_rows == n_rows


@pytest.mark.parametrize("seed", range(5))
def test_matrix_rows_are_drawn_alike(seed):
    rng = np.random.default_rng(seed)
    matrix = sparse.csr_array(rng.integers(0, 3, (2500, 6)).astype(np.float32))
    sample = Sample.draw((Sample.of(Documents(matrix[a:b])) for a, b in stretches(2500, rng)), 50).completed()
    first = np.unique(document_keys(matrix), return_index=True)[1][:50]
    assert sample.rows.tolist() == first.tolist()
    assert np.array_equal(sample.documents.content.toarray(), matrix[first].toarray())


@pytest.mark.parametrize("seed", range(12))
def test_a_frequent_text_is_kept_beyond_the_sample_wherever_it_stands(seed):
    rng = np.random.default_rng(seed)
    repeats = {"often": 900, "just enough": 62, "too few": 40}
    texts = [f"text {number}" for number in range(2000)]
    for text, count in repeats.items():
        start = rng.integers(len(texts))
        texts[start:start] = [f"{text} {seed}"] * count
    texts = list(rng.permutation(texts)) if seed % 2 else texts
    parts = [Sample.of(Documents(texts[start : start + 50])) for start in range(0, len(texts), 50)]
    sample = Sample.draw([Sample.draw(parts[a:b], 5) for a, b in stretches(len(parts), rng) if a < b], 5).completed()
    weights = dict(zip(sample.documents.content, sample.weights(), strict=True))
    assert len(sample) == 7
    assert [weights[f"often {seed}"], weights[f"just enough {seed}"]] == pytest.approx([900, 62], abs=2)
    assert sum(weights.values()) == pytest.approx(len(texts))
