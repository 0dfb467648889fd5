import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from textclust.errors import InputError
from textclust.report import cluster_table_html, read_documents, render_report
from textclust.report.packing import SHORTEST_CUT, decompress, fair_cut


def embedded(page, name):
    return decompress(re.search(f'id="{name}-data">(.*?)</script>', page)[1])


def incompressible(n, length):
    points = np.random.default_rng(0).integers(0x4E00, 0x9FFF, (n, length)).astype("<u2")
    return [row.tobytes().decode("utf-16-le") for row in points]


def test_documents_come_back_as_they_went_in(make_run):
    summary, documents = make_run(text="a\r\n😀 </script> {{run}}", thumbnail="data:image/jpeg;base64,AAAA")
    documents.positions[5] = np.nan
    documents = replace(documents, reasons=[None] * 60, rows=np.arange(60) * 2, columns={"day": ["Monday", None] * 30})
    documents = replace(documents, lengths=np.full(60, 99))
    page = render_report(summary, documents)
    np.testing.assert_equal(vars(read_documents(page)), vars(documents))
    assert render_report(summary, read_documents(page)) == page


def test_documents_follow_a_merge_and_a_drop(make_run):
    moved = make_run()[1].moved({2: 0, 4: -1})
    assert moved.clusters[:3].tolist() == [0, 0, -1]
    assert moved.runner_up[:3].tolist() == [0, -1, 0]
    assert moved.reasons[:3] == [None, None, "dropped"]


def test_a_page_without_documents_is_refused(make_run):
    page = render_report(*make_run())
    for damaged in ("<p>An older report", page.replace('documents-data">', 'documents-data">AAAA')):
        with pytest.raises(InputError, match="Run `cluster` again"):
            read_documents(damaged)


def test_long_texts_are_cut_before_any_document_goes(make_run):
    texts = [text[:50] if i % 2 else text for i, text in enumerate(incompressible(2000, 4000))]
    page = render_report(*make_run(n=2000, texts=texts))
    held = read_documents(page)
    assert 9_000_000 < len(page.encode()) < 10_000_000
    assert held.lengths.tolist() == list(map(len, texts))
    assert held.texts[:9] == texts[:9], "typical documents stay whole"
    assert held.texts[1::2] == texts[1::2]
    assert SHORTEST_CUT < len(held.texts[100]) < 4000
    assert texts[100].startswith(held.texts[100])


def test_a_thousand_clusters_keep_their_typical_documents_in_a_full_page(make_run):
    page = render_report(*make_run(1000, 6000, word="主题<&" * 40, texts=incompressible(6000, 900)))
    held = read_documents(page)
    assert len(page.encode()) < 10_000_000
    assert 3000 < len(held.ids) < 6000
    assert held.rows[:3000].tolist() == list(range(3000))
    assert all(len(entries) == 3 for _, _, entries in embedded(page, "anchors"))


@pytest.mark.parametrize("seed", range(5))
def test_the_fair_cut_is_the_longest_that_fits(seed):
    sizes = np.random.default_rng(seed).lognormal(8, 1, 50).astype(int)
    cut = fair_cut(sizes, budget := 0.7 * sizes.sum())
    assert np.minimum(sizes, cut).sum() <= budget < np.minimum(sizes, cut + 1).sum()


def test_typical_photos_keep_their_thumbnails(make_run):
    page = render_report(*make_run(10, 3000, thumbnail="data:image/jpeg;base64," + "A" * 4000))
    held = read_documents(page)
    assert 9_500_000 < len(page.encode()) < 10_000_000
    assert len(held.ids) == 3000
    assert all(held.thumbnails[:30])
    assert not all(held.thumbnails)


def test_half_a_surrogate_pair_does_not_stop_the_page(make_run):
    page = render_report(*make_run(text="a\ud83db", word="\udcff"))
    assert read_documents(page).texts[0] == "number0. a\ufffdb"


def test_files_are_named_without_their_folders(make_run):
    summary, documents = make_run(word="/home/private one/mail/topic")
    summary |= {
        "inputs": ["/home/private one/mail/", "https://private:word@example.org/a.csv"],
        "command": "textclust cluster '/home/private one/mail/' --known=/private/known.csv -o out/today",
        "notices": ["/home/private one/mail/b.txt: skipped"],
    }
    for level in summary["levels"]:
        for topic in level["clusters"]:
            topic |= {"name": "name", "keywords": []}
    page = render_report(summary | {"scores": None, "cleaning": {}}, replace(documents, labels=None))
    run = embedded(page, "run")
    assert "private" not in f"{page} {run} {read_documents(page)}"
    assert run["command"] == "textclust cluster 'mail/' --known=known.csv -o out/today"
    assert all(entries for _, _, entries in embedded(page, "anchors"))


def test_cluster_table_escapes_text(make_run):
    table = cluster_table_html(make_run(word="<script>")[0]["clusters"])
    assert "<script>" not in table
    assert "&lt;script&gt;-key2-9" in table
    assert "<td>0.25</td><td>0.75</td>" in table
    assert "<td>0.25</td><td></td>" in table


def test_nothing_heavy_is_imported():
    code = "import sys, textclust.report; print({'plotly', 'sklearn', 'pandas', 'scipy.cluster'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
