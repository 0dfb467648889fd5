from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse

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
    parts = [Sample.of(texts[a:b], ids[a:b]) for a, b in stretches(n_rows, rng)]
    nested = [Sample.draw(parts[a:b], size) for a, b in stretches(len(parts), rng) if a < b]

    expected = oracle(texts, size, budget)
    for sample in (Sample.draw(parts, size), Sample.draw(nested, size)):
        assert sample.rows.tolist() == expected
        assert sample.documents == [texts[row] for row in expected]
        assert [sample.name(place) for place in range(len(expected))] == [ids[row] for row in expected]
        assert sample.n_rows == n_rows


@pytest.mark.parametrize("seed", range(5))
def test_matrix_rows_are_drawn_alike(seed):
    rng = np.random.default_rng(seed)
    matrix = sparse.csr_array(rng.integers(0, 3, (2500, 6)).astype(np.float32))
    sample = Sample.draw((Sample.of(matrix[a:b]) for a, b in stretches(2500, rng)), 50)
    first = np.unique(document_keys(matrix), return_index=True)[1][:50]
    assert sample.rows.tolist() == first.tolist()
    assert np.array_equal(sample.documents.toarray(), matrix[first].toarray())
