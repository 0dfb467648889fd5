from textclust.topics import name_clusters


def test_a_name_is_the_best_keywords():
    long = ["international relations", "foreign policy", "diplomacy"]
    names = name_clusters([["space", "orbit", "NASA", "moon"], long, []])
    assert names == ["space, orbit, NASA", "international relations, foreign policy", "Cluster 2"]


def test_clusters_that_share_their_best_keywords_get_a_further_one():
    names = name_clusters([["game", "team", "win", "hockey", "ice"], ["team", "game", "win", "baseball", "bat"]])
    assert names == ["game, team, win, hockey", "team, game, win, baseball"]


def test_names_are_distinct_even_if_keywords_are_not():
    assert name_clusters([["soup"], ["soup"], ["Cluster 3"], []]) == ["soup", "soup (1)", "Cluster 3", "Cluster 3 (3)"]
