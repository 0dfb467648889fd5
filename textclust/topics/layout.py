"""A map of the documents, made from their likeness alone. It never sees a cluster, so it cannot flatter one."""

import numpy as np

from textclust.arrays import Floats, Ints, Matrix, Sparse, as_sparse, document_frequencies, unit_rows, with_values
from textclust.compiled import kernel

_AXES = 40  # enough to tell dozens of topics apart; more cost time and placed documents no better
_POWER_STEPS = 3
_NEIGHBOURS = 12
_ROUNDS = 60
_PUSHES = 3  # random documents that push for each neighbour that pulls


def document_map(points: Matrix, n_placed: int | None = None, seed: int = 0) -> Floats:
    """A position for each row, near the rows that are most like it. Time grows with the square of their number.

    With `n_placed`, only the first rows get one, and the others help to show which terms go together.
    """
    random = np.random.default_rng(seed)
    n_points = points.shape[0] if n_placed is None else n_placed
    positions = random.normal(0, 0.5, (n_points, 2))
    if n_points > 3:
        if isinstance(points, np.ndarray):
            centred = points - points.mean(axis=0)
            axes = _main_axes((centred / (np.abs(centred).max() or 1)).astype(np.float32), 0, random)[:n_points]
        else:
            axes = _term_axes(as_sparse(points), random)[:n_points]
        positions += 3 * axes[:, :2] / (axes[:, :2].std(axis=0) + 1e-9)
        _settle(positions, _neighbours(axes), random.permutation(n_points))
    return _lying_flat(positions)


def _term_axes(rows: Sparse, random: np.random.Generator) -> Floats:
    """Unit rows along the axes on which terms go together.

    A term's variance with itself is left out. Else each common word would be an axis, and short texts of random words
    would fall into an island for each.
    """
    uses = document_frequencies(rows)
    rows, uses = rows[:, np.flatnonzero(uses > 1)], uses[uses > 1]
    # A mild damping of common terms, without which they take the axes from the telling ones in headlines.
    rows = unit_rows(with_values(rows, rows.data * ((uses + 20) ** -0.25).astype(np.float32)[rows.indices]))
    own = np.bincount(rows.indices, rows.data**2, len(uses)).astype(np.float32)
    return unit_rows(_main_axes(rows, own[:, None], random))


def _main_axes(points: Matrix, own: Floats | float, random: np.random.Generator) -> Floats:
    """The rows along the main axes of their covariance, less `own` on its diagonal, by subspace iteration."""
    basis = points.T @ random.standard_normal((points.shape[0], min(_AXES, points.shape[0] // 8 + 2)), np.float32)
    for _ in range(_POWER_STEPS):
        along = points @ basis
        image = points.T @ (along - along.mean(axis=0)) - own * basis
        values, turn = np.linalg.eigh((image.T @ image).astype(np.float64))
        scales = np.sqrt(np.maximum(values[::-1], 1e-6 * values[-1] + 1e-30))
        basis = image @ (turn[:, ::-1] / scales).astype(np.float32)
    along = points @ basis
    return np.asarray((along - along.mean(axis=0)) * (scales / scales[0]) ** 0.25, np.float32)


def _neighbours(axes: Floats) -> Ints:
    nearest = np.zeros((len(axes), min(_NEIGHBOURS, len(axes) // 4)), np.int64)
    halves = (axes**2).sum(axis=1) / 2
    for first in range(0, len(axes), 128):
        _keep_nearest(axes[first : first + 128] @ axes.T, halves, first, nearest)
    return nearest


@kernel
def _keep_nearest(products: Floats, halves: Floats, first: int, nearest: Ints) -> None:
    """Fill the rows of `nearest` from `first` on. `halves` are half the squared lengths."""
    last = nearest.shape[1] - 1
    best = np.empty(last + 1, np.float32)
    for row in range(len(products)):
        best[:] = -np.inf
        found = nearest[first + row]
        for other in range(len(halves)):
            closeness = products[row, other] - halves[other]
            if closeness > best[last] and other != first + row:
                at = last
                while at and best[at - 1] < closeness:
                    best[at], found[at] = best[at - 1], found[at - 1]
                    at -= 1
                best[at], found[at] = closeness, other


@kernel
def _settle(positions: Floats, nearest: Ints, strangers: Ints) -> None:
    """Neighbours pull and strangers push, in ever smaller steps, as in UMAP and LargeVis."""
    turn = 0
    for done in range(_ROUNDS):
        step = 1 - done / _ROUNDS
        for row in range(len(positions)):
            x, y = positions[row, 0], positions[row, 1]
            for other in nearest[row]:
                dx, dy = positions[other, 0] - x, positions[other, 1] - y
                square = dx * dx + dy * dy
                pull = step * square / (1 + square) ** 2  # weak up close, so that dots do not hide one another
                positions[other, 0] -= pull * dx
                positions[other, 1] -= pull * dy
                move_x, move_y = pull * dx, pull * dy
                for _ in range(_PUSHES):
                    turn = turn + 1 if turn + 1 < len(strangers) else done % len(strangers)
                    dx, dy = x - positions[strangers[turn], 0], y - positions[strangers[turn], 1]
                    square = dx * dx + dy * dy
                    push = step / ((0.1 + square) * (1 + square))
                    move_x, move_y = move_x + push * dx, move_y + push * dy
                x, y = x + move_x, y + move_y
            positions[row, 0], positions[row, 1] = x, y


def _lying_flat(positions: Floats) -> Floats:
    """Centred, and turned so that the longer side runs across."""
    points = positions @ np.array([1, 1j])
    points -= points.sum() / max(len(points), 1)
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    return np.column_stack([points.real, points.imag])
