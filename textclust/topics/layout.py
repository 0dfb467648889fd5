"""A map of the documents: one cloud per cluster. Points are complex numbers until they are returned."""

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Floats, Ints
from textclust.topics.ranking import cluster_members

Points = NDArray[np.complexfloating]

_GAP = 1.25  # centres lie at least this many times their summed radii apart
_ASPECT = 1.5


def document_map(probabilities: Floats, labels: Ints, similarity: Floats, seed: int = 0) -> Floats:
    """Positions for drawing. Similar clusters are near one another, and a cloud's area follows its size.

    Sure documents lie at the heart of their cloud, doubtful ones at its edge, toward their next best cluster.
    Two documents being close says nothing more. Documents labelled -1 form a cloud of their own to one side.
    """
    random = np.random.default_rng(seed)
    members = cluster_members(labels, len(similarity))
    radii = np.sqrt(np.array([len(rows) + 0.5 for rows in members]) / max(len(labels), 1))
    centres = _centres(similarity, radii, random)
    points = np.zeros(len(labels), np.complex128)
    for cluster, rows in enumerate(members):
        others = np.array(probabilities[rows], np.float64)
        own, others[:, cluster] = others[:, cluster].copy(), 0
        toward = centres[others.argmax(axis=1)] - centres[cluster]
        doubt = others.max(axis=1) / np.maximum(others.max(axis=1) + own, 1e-12)
        points[rows] = centres[cluster] + radii[cluster] * _cloud(np.angle(toward), doubt, random)
    if len(unassigned := np.flatnonzero(labels < 0)):
        radius, nothing = np.sqrt(len(unassigned) / len(labels)), np.zeros(len(unassigned))
        points[unassigned] = (centres.real + radii).max() + radius * (2 + _cloud(nothing, nothing, random))
    return np.column_stack([points.real, points.imag])


def _cloud(bearings: Floats, doubt: Floats, random: np.random.Generator) -> Points:
    """Points in and just around the unit disc: the more doubt, the farther out and the truer to the bearing."""
    n = len(doubt)
    depth = (np.argsort(np.lexsort((random.random(n), doubt))) + 0.5) / n
    # Evenly spaced angles, handed out in order of bearing, keep the cloud round even if all lean one way.
    wanted = np.angle(np.exp(1j * (bearings + random.normal(0, 1, n) * (2.5 - 2 * depth))))
    even = 2 * np.pi * (np.argsort(np.argsort(wanted)) + 0.5) / n - np.pi
    even += np.angle(np.exp(1j * (wanted - even)).sum())
    disc = np.sqrt(depth) * (0.8 + 0.2 * depth**3) * np.exp(1j * even)
    pull = np.minimum(2 * doubt, 1) ** 2
    return np.asarray(disc * (1 - 0.4 * pull) + 0.65 * pull * np.exp(1j * bearings))


def _centres(similarity: Floats, radii: Floats, random: np.random.Generator) -> Points:
    """Stress majorisation toward gaps that grow with dissimilarity, then a push for the discs that still overlap."""
    k = len(radii)
    if k == 1:
        return np.zeros(1, np.complex128)
    # Ranks, since cosines between centroids crowd into a narrow range that differs from corpus to corpus.
    others = np.where(np.eye(k, dtype=np.bool_), -np.inf, similarity)
    ranks = np.argsort(np.argsort(-others, axis=1, kind="stable"), axis=1) / (k - 1)
    remoteness = np.sqrt((ranks + ranks.T) / 2)
    touching = (_GAP * (radii[:, None] + radii)).astype(np.float32)
    wanted = (touching + 1.6 * remoteness).astype(np.float32)
    np.fill_diagonal(wanted, 0)
    np.fill_diagonal(touching, 0)
    centres = (_classical_scaling(wanted, random) + 0.01 * random.normal(size=(k, 2))) @ np.array([1, 1j])
    centres = centres.astype(np.complex64)
    weights = np.divide(1, wanted**3, out=np.zeros_like(wanted), where=wanted > 0)
    weights /= weights.sum(axis=1, keepdims=True)
    for _ in range(40 if k <= 200 else 10):
        reach = weights * wanted / _distances(centres)
        centres = (centres + (weights - reach) @ centres + reach.sum(axis=1) * centres) / 2
    return _separated(_widened(centres, radii), touching)


def _classical_scaling(distances: Floats, random: np.random.Generator) -> Floats:
    """The two leading axes, by subspace iteration: a full decomposition is slow for a thousand clusters."""
    squares = distances**2
    gram = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()) / 2
    basis = random.normal(size=(len(gram), min(8, len(gram)))).astype(np.float32)
    for _ in range(8):
        basis = np.linalg.qr(gram @ basis)[0]
    values, vectors = np.linalg.eigh(basis.T @ gram @ basis)
    return np.asarray(basis @ vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0)))


def _widened(centres: Points, radii: Floats) -> Points:
    """Turned and stretched to the shape of a page, and no larger than the discs need."""
    centres = centres - centres.mean()
    centres = centres * np.exp(-0.5j * np.angle((centres**2).sum()))
    stretch = max(_ASPECT * centres.imag.std() / centres.real.std(), 1)
    centres = stretch * centres.real + 1j * centres.imag
    return np.asarray(centres * 1.2 * np.linalg.norm(radii) / centres.std(), np.complex64)


def _separated(centres: Points, touching: Floats) -> Points:
    for _ in range(100 if len(centres) <= 200 else 30):
        overlap = np.maximum(touching / _distances(centres) - 1, 0)
        if overlap.max() < 0.02:
            break
        centres = 1.002 * centres + 0.5 * (overlap.sum(axis=1) * centres - overlap @ centres)
    return centres


def _distances(points: Points) -> Floats:
    return np.asarray(np.maximum(np.abs(points[:, None] - points), 1e-6))
