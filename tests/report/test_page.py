import json
import re
import subprocess
import sys

import pytest

from textclust.report import cluster_table_html, render_report


def embedded(page, name):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', page)[1])


@pytest.mark.parametrize(
    ("k", "text", "word"),
    [(1000, "汉字" * 2000, "主题"), (1000, "<" * 2000, "<&" * 200), (5, "\x01😀" * 2000, "x" * 5000)],
    ids=["chinese", "escapes", "long names"],
)
def test_the_page_stays_under_10_mb_and_says_what_it_cut(make_run, k, text, word):
    summary, documents = make_run(k, 4000, text, word)
    page = render_report(summary, documents)
    assert len(page.encode()) < 10_000_000
    run, shown = embedded(page, "run"), embedded(page, "documents")
    assert f"first {max(map(len, shown['text']))} characters" in run["coverage"]
    assert len(run["figures"]["map"]["data"][0]["x"]) == len(shown["id"])
    assert (f"holds {len(shown['id']):,} of the 4,000" in run["coverage"]) == (len(shown["id"]) < 4000)
    assert ("clusters fit on this page" in page) == (page.count("<article") < k)
    assert shown["role"].count(2) == k


def test_typical_photos_keep_their_thumbnails(make_run):
    page = render_report(*make_run(10, 3000, thumbnail="data:image/jpeg;base64," + "A" * 4000))
    assert 9_500_000 < len(page.encode()) < 10_000_000
    shown = embedded(page, "documents")
    assert len(shown["id"]) == 3000
    assert all(shown["thumbnail"][:30])
    assert f"{shown['thumbnail'].count(''):,} thumbnails were left out" in embedded(page, "run")["coverage"]


def test_a_small_corpus_is_shown_whole(make_run):
    summary, documents = make_run()
    page = render_report(summary, documents)
    assert embedded(page, "documents")["text"] == documents.texts
    assert embedded(page, "run")["coverage"] == ""


def test_half_a_surrogate_pair_does_not_stop_the_page(make_run):
    page = render_report(*make_run(text="a\ud83db", word="\udcff"))
    assert embedded(page, "documents")["text"][0] == "number0. a?b"


def test_cluster_table_escapes_text(make_run):
    table = cluster_table_html(make_run(word="<script>")[0]["clusters"])
    assert "<script>" not in table
    assert "&lt;script&gt;-key2-9" in table
    assert "<td>0.25</td><td>0.75</td>" in table
    assert "<td>0.25</td><td></td>" in table


def test_nothing_heavy_is_imported():
    code = (
        "import sys, textclust.topics, textclust.report.page as page; page._plotly_js();"
        "print({'plotly', 'sklearn', 'pandas', 'jinja2', 'scipy.cluster'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
