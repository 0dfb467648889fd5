import html
import json

import numpy as np
import pytest
from plotly import graph_objects
from scipy.cluster import hierarchy

from textclust.errors import InputError
from textclust.report import confusion_figure, k_figure, map_figure, sizes_figure, tree_figure


def all_figures(summary, documents):
    draws = (tree_figure, k_figure, confusion_figure, sizes_figure)
    return [map_figure(summary, documents), *(draw(summary) for draw in draws)]


@pytest.mark.parametrize(("k", "n"), [(1, 1), (3, 60), (120, 240)])
def test_figures_are_plain_json_that_plotly_accepts(make_run, k, n):
    for figure in all_figures(*make_run(k, n)):
        assert json.loads(json.dumps(figure, allow_nan=False)) == figure
        assert len(graph_objects.Figure(figure).data) == len(figure["data"])


def test_users_text_is_escaped(make_run):
    figures = all_figures(*make_run(text="<i>$x$ %{y}", word="<i>$x$ %{y}"))
    assert not any(markup in json.dumps(figures[:2] + figures[3:]) for markup in ("<i>", "$", "%{"))
    assert html.unescape(figures[0]["data"][0]["hovertext"][0]).endswith("number0. <i>$x$ %{y}")


def test_tree_leaves_are_in_scipys_order(make_run):
    summary, _ = make_run(12)
    figure = tree_figure({key: summary[key] for key in ("clusters", "tree")})
    assert figure["layout"]["yaxis"]["ticktext"] == [f"topic {2 * c}" for c in hierarchy.leaves_list(summary["tree"])]


def test_a_large_tree_accounts_for_every_cluster(make_run):
    labels = tree_figure(make_run(120, 240)[0])["layout"]["yaxis"]["ticktext"]
    assert len(labels) == 50
    assert sum(1 + int(label.partition("+")[2] or 0) for label in labels) == 120


def test_confusion_shades_by_share_of_the_topic():
    table = {"topics": ["a", 7], "clusters": [1, -1], "counts": [[3, 1], [0, 5]]}
    figure = confusion_figure({"scores": {"confusion": table}})
    assert figure["data"][0]["z"] == [[1, 0], [0.25, 0.75]]
    assert figure["layout"]["xaxis"]["ticktext"] == ["Unassigned", "Cluster 1"]
    assert figure["layout"]["yaxis"]["ticktext"] == ["7", "a"]


def test_every_row_of_a_cut_heat_map_has_its_main_cluster():
    counts = np.zeros((100, 200), int)
    counts[:, :100], counts[np.arange(100), 100 + np.arange(100)] = 1, 9
    table = {"topics": list(range(100)), "clusters": list(range(200)), "counts": counts.tolist()}
    assert np.diag(confusion_figure({"scores": {"confusion": table}})["data"][0]["z"]).tolist() == [0.083] * 80


def test_a_label_stands_on_its_own_dots_and_not_between_them(make_run):
    summary, documents = make_run(places=[0] * 10 + [1] * 20 + [0] * 20, k=2)
    documents.positions[:, 1] = 0
    label = map_figure(summary, documents)["layout"]["annotations"][0]
    assert (label["text"], label["x"] >= 30) == ("topic 0", True)


def test_k_figure_marks_the_choice(make_run):
    traces = k_figure(make_run()[0])["data"]
    assert [(trace["x"], trace["y"]) for trace in traces] == [([3, 4, 5], [3, 1, 2]), ([3, 3], [0, 3])]


@pytest.mark.parametrize(("draw", "remedy"), [(k_figure, "auto"), (confusion_figure, "labels")])
def test_a_figure_without_its_data_says_why(draw, remedy):
    with pytest.raises(InputError, match=remedy):
        draw({"k_choice": None})
