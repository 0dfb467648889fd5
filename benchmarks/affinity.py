"""Affinity propagation against scikit-learn's, and F-AP against AP. Run `python -m benchmarks.affinity`."""

import time
import tracemalloc
import warnings

import numpy as np
from sklearn import cluster, datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import normalized_mutual_info_score
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from textclust.affinity import CONSTRICTION, find_exemplars
from textclust.estimators.affinity import AffinityPropagation

N_LARGE = 4000
SEEDS = range(5)


def print_section(title, header, rows):
    print(f"### {title}\n")
    print_table(header, rows)


def blobs(n_rows, seed):
    return datasets.make_blobs(n_rows, n_features=5, centers=12, cluster_std=2.0, random_state=seed)


def same_clusters(ours, theirs):
    """Equal exemplars, except in clusters of two rows: either row is as good there, and noise decides."""
    chosen, expected = (model.cluster_centers_indices_[model.labels_] for model in (ours, theirs))
    in_pair = np.bincount(theirs.labels_)[theirs.labels_] == 2
    return bool(np.all((chosen == expected) | (in_pair & (expected[chosen] == expected))))


def agreement():
    rows = []
    for damping in (0.5, 0.7, 0.9):
        settled = same = same_rounds = ours_settled = 0
        sizes = range(50, 650, 20)
        for seed, n_rows in enumerate(sizes):
            points, _ = blobs(n_rows, seed)
            theirs = cluster.AffinityPropagation(damping=damping, random_state=0).fit(points)
            ours = AffinityPropagation(damping=damping, random_state=0).fit(points)
            ours_settled += ours.converged_
            if theirs.n_iter_ < theirs.max_iter:
                settled += 1
                same += same_clusters(ours, theirs)
                same_rounds += ours.n_iter_ == theirs.n_iter_
        rows.append([str(damping), len(sizes), ours_settled, settled, same, same_rounds])
    header = ["damping", "inputs", "textclust converges", "scikit-learn converges", "same exemplars", "same rounds"]
    print_section("AP against scikit-learn on Gaussian blobs of 50 to 630 points", header, rows)


def timed_fit(model, points):
    start = time.process_time()
    model.fit(points)
    return time.process_time() - start


def speed():
    """A round's time is the difference between a whole fit and one cut short, so that set-up counts for neither."""
    points, _ = blobs(N_LARGE, 0)
    figures, models = {}, []
    for name, estimator in (("scikit-learn", cluster.AffinityPropagation), ("textclust", AffinityPropagation)):
        short, whole = (estimator(damping=0.9, max_iter=rounds, random_state=0) for rounds in (2, 200))
        tracemalloc.start()
        short.fit(points)  # also compiles
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        set_up, seconds = timed_fit(short, points), timed_fit(whole, points)
        figures[name] = np.array([1000 * (seconds - set_up) / (whole.n_iter_ - short.n_iter_), seconds, peak / 1e6])
        models.append(whole)
    rows = [
        [name, *(f"{figure:.1f}" for figure in figures[name]), model.n_iter_, len(model.cluster_centers_indices_)]
        for name, model in zip(figures, models, strict=True)
    ]
    rows.append(["ratio", *(f"{ratio:.1f}" for ratio in figures["scikit-learn"] / figures["textclust"]), "", ""])
    header = ["", "CPU ms a round", "CPU s a fit", "peak MB allocated", "rounds", "clusters"]
    print_section(f"Speed and memory at n = {N_LARGE:,}, damping 0.9, one thread", header, rows)
    print(f"Same exemplars: {'yes' if same_clusters(*reversed(models)) else 'no'}.")


def problems():
    """Each problem's samples, as (points, classes)."""
    return {
        "Iris": [datasets.load_iris(return_X_y=True)],
        "blobs": [blobs(500, seed) for seed in SEEDS],
        "moons": [datasets.make_moons(500, noise=0.08, random_state=seed) for seed in SEEDS],
        "circles": [datasets.make_circles(500, noise=0.05, factor=0.5, random_state=seed) for seed in SEEDS],
    }


def measure(samples, damping, fast):
    """Mean rounds, net similarity, NMI and share of converged runs, at the median preference."""
    figures = []
    for points, classes in samples:
        result = find_exemplars(points, damping=damping, fast=fast)
        distances = ((points - points[result.exemplars[result.labels]]) ** 2).sum()
        net = result.preference * len(result.exemplars) - distances
        figures.append([result.rounds, net, normalized_mutual_info_score(classes, result.labels), result.converged])
    return np.mean(figures, axis=0)


def fast_ap(damping):
    variants = {
        "AP": (damping, False),
        "F-AP": (damping, True),
        f"AP at {CONSTRICTION * damping:.3f}": (CONSTRICTION * damping, False),
    }
    rows, totals = [], dict.fromkeys(variants, 0.0)
    for problem, samples in problems().items():
        figures = {name: measure(samples, *settings) for name, settings in variants.items()}
        for name, (rounds, net, nmi, converged) in figures.items():
            totals[name] += rounds
            changes = f"{rounds / figures['AP'][0] - 1:+.0%}", f"{1 - net / figures['AP'][1]:+.2%}"
            rows.append(
                [problem, name, f"{rounds:.1f}", changes[0], f"{net:.2f}", changes[1], f"{nmi:.3f}", f"{converged:.0%}"]
            )
    rows += [
        ["all", name, f"{total:.1f}", f"{total / totals['AP'] - 1:+.0%}", *[""] * 4] for name, total in totals.items()
    ]
    header = ["problem", "method", "rounds", "against AP", "net similarity", "against AP", "NMI", "converged"]
    print_section(f"F-AP at damping {damping} (synthetic sets: 500 points, mean of {len(SEEDS)} samples)", header, rows)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    with threadpool_limits(1):
        agreement()
        for damping in (0.9, 0.7):
            fast_ap(damping)
        speed()


if __name__ == "__main__":
    main()
