import numpy as np
import pytest

from textclust.arrays import unit_rows
from textclust.errors import InputError
from textclust.topics import Bins, Topic, TopicTree
from textclust.topics.edits import Edit, apply_edit


def random_tree(rng):
    """Twelve bins under three levels, with the unit rows behind them."""
    parents = dict.fromkeys((18, 19)) | {12 + n: 18 + n % 2 for n in range(6)} | {n: 12 + n % 6 for n in range(12)}
    topics = [
        Topic(
            cluster=n,
            name=f"t{n}",
            level=3 - (n >= 12) - (n >= 18),
            parent=parents[n],
            keywords=[f"w{n}"],
            exemplar=n,
            typical=[n],
        )
        for n in range(20)
    ]
    points, labels = unit_rows(rng.random((90, 5))), np.arange(90) % 12
    bins = Bins.of(points, labels, np.bincount(labels))
    return TopicTree(topics, np.arange(12), 2).measured(bins), bins, points, labels


@pytest.mark.parametrize("seed", range(25))
def test_any_edits_keep_ids_nesting_and_exact_measures(seed):
    rng = np.random.default_rng(seed)
    tree, bins, points, labels = random_tree(rng)
    for _ in range(6):
        level = tree.level(int(rng.integers(1, 4)))
        if len(level) < 2:
            continue
        a, b = (level[place].cluster for place in rng.permutation(len(level))[:2])
        edit = [Edit("merge", ids=[a, b]), Edit("drop", id=a), Edit("rename", id=a, name="Mine")][rng.integers(3)]
        before, tree = tree, apply_edit(tree, Edit.from_dict(edit.to_dict())).measured(bins)

        assert {topic.cluster for topic in tree.topics} <= {topic.cluster for topic in before.topics}
        for other in (topic for topic in level if topic.cluster not in (a, b)):
            assert tree[other.cluster].name == other.name
            assert tree.bins_of(other.cluster).tolist() == before.bins_of(other.cluster).tolist()
        if edit.edit == "merge":
            assert tree[a].parent == before[a].parent
            assert tree[a].size == before[a].size + before[b].size
            assert (tree[a].name == "Mine") == ("Mine" in (before[a].name, before[b].name))
        for topic in tree.topics:
            own = points[tree.paths[labels, topic.level - 1] == topic.cluster]
            assert (topic.size, topic.cohesion) == (len(own), pytest.approx(np.linalg.norm(own.mean(axis=0)), abs=1e-4))
            assert topic.level == 3 or topic.size == sum(t.size for t in tree.topics if t.parent == topic.cluster)


@pytest.mark.parametrize(
    "values",
    [
        None,
        [],
        {"edit": []},
        {"edit": "paint"},
        {"edit": "drop"},
        {"edit": "drop", "id": "1"},
        {"edit": "drop", "id": 1, "x": 2},
    ],
)
def test_a_malformed_edit_is_refused(values):
    with pytest.raises(InputError, match="is no edit"):
        Edit.from_dict(values)
