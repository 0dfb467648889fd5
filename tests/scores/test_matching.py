from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from textclust.scores.matching import best_matching


def matched_total(table):
    rows, columns = np.nonzero(table)
    chosen = best_matching(rows, columns, table[rows, columns])
    assert len(set(rows[chosen])) == len(set(columns[chosen])) == len(chosen)
    return table[rows[chosen], columns[chosen]].sum()


def test_small_tables_against_every_pairing():
    rng = np.random.default_rng(0)
    for _ in range(500):
        shape = rng.integers(1, 6, 2)
        table = rng.integers(0, rng.integers(2, 9), shape) * (rng.random(shape) < rng.random())
        wide = table if shape[0] <= shape[1] else table.T
        pairings = permutations(range(wide.shape[1]), len(wide))
        assert matched_total(table) == max(sum(wide[i, j] for i, j in enumerate(pairing)) for pairing in pairings)


@pytest.mark.parametrize("shape", [(200, 200), (30, 400), (400, 30)])
@pytest.mark.parametrize("density", [0.01, 0.1, 1])
@pytest.mark.parametrize("largest", [2, 10**6])
def test_large_tables_against_the_dense_solver(shape, density, largest):
    rng = np.random.default_rng(1)
    table = rng.integers(1, largest + 1, shape) * (rng.random(shape) < density)
    assert matched_total(table) == table[linear_sum_assignment(table, maximize=True)].sum()
