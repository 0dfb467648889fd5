"""The page in Chromium, with real keys, clipboard and touch. The tests share one browser and a few pages."""

import base64
import csv
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from textclust.corpus.cells import unescape_cell
from textclust.report import render_report
from textclust.scores import evaluate
from textclust.topics.breakdown import break_down
from textclust.topics.counts import Counts

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = "</script><script>x=1</script><!--<b>&amp;"
LONG = "First line\n\n" + "and more words " * 200 + "\nLast line"
COPY = "Where is my card?"
# By entry. Entries 0-9 are in cluster 0, 10-29 in cluster 2, and the 40 copies after them in cluster 4.
TEXTS = {
    0: "I can't get a refund",
    1: LONG,
    2: '=HYPERLINK("x"), 退款',
    10: "A refund,\nplease",
    11: "Refund  please, ＣＡＦÉ",
    12: "Please refund me; I can’t wait",
    13: "The bank is closed",
}


@pytest.fixture(scope="module")
def tab():
    """Gives the one tab of a device, with the network off. Any console error or request fails the tests."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    problems = []
    devices = {
        "desktop": {"viewport": {"width": 1280, "height": 900}},
        "phone": {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True},
    }
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])

        @cache
        def tab_of(device):
            page = browser.new_context(offline=True, permissions=["clipboard-read"], **devices[device]).new_page()
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or problems.append(sent.url))
            page.on("dialog", lambda dialog: dialog.accept())
            return page

        yield tab_of
    assert problems == []


@pytest.fixture
def open_report(tab, tmp_path):
    def open_page(summary, documents, device="desktop"):
        path = tmp_path / "report.html"
        path.write_text(render_report(summary, documents), encoding="utf-8")
        tab(device).goto(path.as_uri())
        tab(device).wait_for_selector("body.ready")
        return tab(device)

    return open_page


@pytest.fixture(scope="module")
def bank(make_run):
    texts = [TEXTS.get(i, f"text number{i}") for i in range(30)] + [COPY] * 40
    summary, documents = make_run(word="bank", places=[0] * 10 + [1] * 20 + [2] * 40, texts=texts)
    columns = {
        "day": [f"2024-0{1 + i // 12}-15" for i in range(70)],
        "shop": ["north" if i < 30 else "south" for i in range(70)],
        "stars": [str(1 + i // 30) for i in range(70)],
    }
    return with_columns(summary, documents, columns)


@pytest.fixture
def page(open_report, bank):
    return open_report(*bank)


def search(page, query):
    page.click("#search", click_count=3)
    page.keyboard.insert_text(query)


def listed(page):
    return page.eval_on_selector_all("#results .document", "items => items.map((item) => +item.dataset.entry)")


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.suggested_filename, download.value.path().read_bytes().decode()


def on_paper(page):
    pdfium = pytest.importorskip("pypdfium2")
    return " ".join(sheet.get_textpage().get_text_range() for sheet in pdfium.PdfDocument(page.pdf()))


def merge(page, absorbed, kept):
    page.click(f'.bar[data-cluster="{absorbed}"]')
    page.get_by_role("button", name="Merge").click()
    page.select_option("select", str(kept))
    page.get_by_role("button", name="Merge").click()


def with_columns(summary, documents, columns):
    names = {topic["cluster"]: topic["name"] for topic in summary["clusters"]}
    breakdowns = break_down(Counts.of(columns, documents.clusters), {i: i for i in names}, names)
    return summary | {"breakdowns": [one.summary() for one in breakdowns]}, replace(documents, columns=columns)


def dot(page, x, y):
    """Where a position of the `bank` run is on the screen. Its map is 30 by 20, with a margin of 26 pixels."""
    box = page.locator("#map").bounding_box()
    scale = min((box["width"] - 52) / 30, (box["height"] - 52) / 20)
    return box["x"] + box["width"] / 2 + scale * (x - 15), box["y"] + box["height"] / 2 + scale * (y - 10)


def ink(page, x, y):
    """The opacity of the map at a point of the screen, from 0 to 255."""
    script = """(canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect(), scale = canvas.width / box.width;
        return canvas.getContext("2d").getImageData(scale * (x - box.x), scale * (y - box.y), 1, 1).data[3];
    }"""
    return page.eval_on_selector("canvas", script, [x, y])


def test_keys_move_through_the_list_and_copy(page):
    page.focus('.card[data-cluster="0"] button')
    page.keyboard.press("Enter")
    focused = page.locator(".document:focus")
    expect(focused).to_be_in_viewport()
    for key, entry in (("Tab", "1"), ("ArrowDown", "2"), ("ArrowUp", "1"), ("Shift+Tab", "0")):
        page.keyboard.press(key)
        expect(focused).to_have_attribute("data-entry", entry)
    page.keyboard.press("Control+c")
    assert clipboard(page) == TEXTS[0]

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert focused.locator(".text").inner_text() == LONG, "all of it, with its line breaks"
    expect(page.locator(".cut")).to_have_count(0)


def test_selected_text_is_copied_and_does_not_block_a_card(page):
    box = page.locator("#results .text").first.bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + 8)
    page.mouse.up()
    page.keyboard.press("Control+c")
    assert clipboard(page) == COPY
    page.click('.card[data-cluster="2"] h3 button')
    expect(page.locator("#picked h3")).to_have_text("bank 2")


def test_search(page):
    search(page, "refund")
    expect(page.locator("#found")).to_have_text("4 documents in 2 clusters")
    expect(page.locator(".card .hits")).to_have_text(["3 documents found", "1 document found"])
    expect(page.locator(".bar b")).to_have_text(["4 found", "3 found", "1 found"])
    for query, entries, marks in [
        ("bank", [13], ["bank"]),  # which every id and label holds
        ('"refund"', [10, 0, 11, 12], ["refund", "refund", "Refund", "refund"]),
        ("“refund please”", [11], ["Refund please"]),
        ("can’t", [0, 12], ["can't", "can’t"]),
        ("cafe please", [11], ["please", "ＣＡＦÉ"]),
        ("退款 (", [2], ["(", "退款"]),
        ("bank-id13", [13], []),
        ("stars:1 closed", [13], ["closed"]),
        ("[nothing", [], []),
        ("refund -please", [0], ["refund"]),
        ('refund -"refund please" -id:bank-id0 -WAIT', [10], ["refund"]),
        ("closed OR wait is", [13], ["is", "closed"]),
        ("closed OR id:bank-id0", [0, 13], ["closed"]),
        ("closed or wait", [], []),
        ("closed -5", [], []),
    ]:
        search(page, query)
        assert listed(page) == entries
        expect(page.locator("#results mark")).to_have_text(marks)
    search(page, "key2-9")
    expect(page.locator(".card h3")).to_have_text(["bank 2"])


def test_a_faded_dot_or_a_bar_during_a_search(page):
    search(page, "refund")
    assert ink(page, *dot(page, 5, 0)) < 60 < ink(page, *dot(page, 0, 0))
    page.mouse.move(*dot(page, 5, 0))
    expect(page.locator("#tooltip")).to_contain_text("number5")
    page.mouse.click(*dot(page, 5, 0))
    expect(page.locator(".marked")).to_contain_text(re.compile("Not among.*number5.*runner-up: bank 2"))
    assert listed(page) == [5, 10, 0, 11, 12]
    assert ink(page, *dot(page, 5, 0)) == 255
    page.click('.bar[data-cluster="2"]')
    assert listed(page) == [10, 11, 12]
    expect(page.locator("#results mark")).to_have_count(3)
    page.click('#tree [data-name="4"]')
    assert listed(page) == [30], "a cluster without hits ends the search"


def test_the_selection_outlasts_typing_back_and_a_link(page):
    page.click('.bar[data-cluster="2"]')
    page.click("#search")
    page.keyboard.type("refund")
    expect(page.locator("#status")).to_have_text("3 documents found, of the 20 in this cluster")
    page.get_by_text("Copy link").click()
    link = clipboard(page)
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#status")).to_have_text("20 documents")
    page.go_back()
    expect(page.locator("#status")).to_have_text("70 documents")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#search")).to_have_value("refund")
    assert listed(page) == [10, 11, 12]


def test_a_card_picked_while_zoomed_comes_into_view_under_its_own_label(page):
    page.mouse.move(*dot(page, -0.5, -1))
    page.mouse.down()
    page.mouse.move(*dot(page, 3, 2))
    page.mouse.up()
    assert ink(page, *dot(page, 20, 10)) == 0
    page.click('.card[data-cluster="2"]')
    assert ink(page, *dot(page, 20, 10)) > 150
    expect(page.locator("#labels span")).to_have_text(["bank 2"])


def test_copies_count_in_full_and_are_listed_once(page):
    expect(page.locator(".card h3")).to_have_text(["bank 4", "bank 2", "bank 0"])
    expect(page.locator(".bar span")).to_have_text(["bank 3", "bank 4", "bank 1", "bank 2", "bank 0"])
    expect(page.locator("#results .document", has_text=COPY)).to_contain_text("40 copies")
    assert ink(page, *dot(page, 29, 20)) > 100, "the dot of 40 copies is a large one"
    page.get_by_text("Level 1: 2").click()
    expect(page.locator(".card h3")).to_have_text(["bank 3", "bank 1"])


def test_a_clusters_documents_are_handed_on(page, bank):
    page.click('.bar[data-cluster="0"]')
    name, content = saved(page, "Download")
    rows = list(csv.DictReader(io.StringIO(content.removeprefix("\ufeff"), newline="")))
    assert (name, rows[2]["text"][:2]) == ("cluster-0.csv", "'=")
    assert [unescape_cell(row["text"]) for row in rows] == bank[1].texts[:10]
    assert [(row["id"], row["cluster"], row["shop"]) for row in rows] == [(i, "0", "north") for i in bank[1].ids[:10]]
    page.get_by_role("button", name="Copy", exact=True).click()
    assert list(csv.DictReader(io.StringIO(clipboard(page), newline=""), delimiter="\t")) == rows


def test_rename_and_merge(page):
    page.click('.bar[data-cluster="2"]')
    page.get_by_role("button", name="Rename").click()
    page.keyboard.insert_text("<b>Refunds")
    page.keyboard.press("Enter")
    expect(page.locator('#tree [data-name="2"]')).to_have_text("<b>Refunds")
    merge(page, 4, 2)
    expect(page.locator("#by-0 .trend .topic")).to_have_text(
        [f"{name} (before merge)" for name in ("bank 4", "<b>Refunds")] + ["bank 0"]
    )
    expect(page.locator("#stats")).not_to_contain_text("NMI")
    expect(page.locator(".bar")).to_have_text(["bank 170", "<b>Refunds60", "bank 010"])
    expect(page.locator("#status")).to_have_text("60 documents")
    edits = [{"edit": "rename", "id": 2, "name": "<b>Refunds"}, {"edit": "merge", "ids": [2, 4]}]
    assert json.loads(saved(page, "Save edits")[1]) == {"model": "model-1", "edits": edits}
    page.get_by_text("Undo").click()
    expect(page.locator(".card h3")).to_have_text(["bank 4", "<b>Refunds", "bank 0"])


def test_saved_edits_give_the_report_that_the_page_showed(tab, tmp_path):
    def textclust(*words):
        subprocess.run([sys.executable, "-m", "textclust", *map(str, words)], check=True, capture_output=True)
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("body.ready")

    page = tab("desktop")
    textclust("cluster", Path(__file__).parents[2] / "corpora" / "english.jsonl", "-k", 6, "-o", tmp_path)
    page.click('.bar[data-cluster="1"]')
    page.get_by_role("button", name="Rename").click()
    page.keyboard.type("Both\n")
    page.click("#clear")
    merge(page, 1, 4)
    bars, members = page.locator(".bar").all_text_contents(), sorted(listed(page))
    name, content = saved(page, "Save edits")
    (tmp_path / name).write_text(content)
    textclust("edit", tmp_path, "--edits", tmp_path / name)
    expect(page.locator(".bar")).to_have_text(bars)
    page.click('.bar[data-cluster="4"]')
    assert (bars[0], sorted(listed(page))) == ("Both40", members)
    page.get_by_text("2 edits since the fit").click()
    expect(page.locator(".remarks details[open] li")).to_have_text(["Named cluster 1 “Both”", "Merged clusters 4, 1"])
    page.click("#clear")
    merge(page, 4, 0)
    expect(page.locator("#picked h3")).to_have_text("Both")


def test_breakdowns_and_paper(page):
    expect(page.locator("#by-0 .trend")).to_have_count(3)
    expect(page.locator("#by-1 .heat tbody td")).to_have_text(["100%", "", "", "67%", "", "33%"])
    expect(page.locator("#by-2 .means td + td")).to_have_text(["1.71", "1.00", "1.00", "2.25"])
    printed = on_paper(page)
    assert all(words in printed for words in ("clear topics", "Sent by bank", "bank-key4-9", "Main cluster"))
    assert "Download" not in printed
    page.locator("#by-1 td", has_text="33%").click()
    expect(page.locator("#search")).to_have_value('shop:"north"')
    assert sorted(listed(page)) == list(range(10))
    assert "number9" in on_paper(page), "a picked cluster is printed with its documents"
    assert "number9" not in printed


def test_a_known_topic_stands_beside_the_cluster_that_holds_most_of_it(open_report, make_run):
    summary, documents = make_run(2, places=[0] * 50 + [1] * 2)
    labels = ["church"] * 30 + ['"no" church'] * 21 + ["church"]
    scores = evaluate(labels, documents.clusters).to_dict()
    page = open_report(summary | {"scores": scores}, replace(documents, labels=labels))
    expect(page.locator("#by-topic tbody tr").last.locator("td")).to_have_text(
        ['"no" church', "topic 0", "20 of 21", "95%", "40%"]
    )
    page.locator("#confusion td", has_text="20").click()
    assert sorted(listed(page)) == list(range(30, 50))


def test_a_partial_page_says_so_with_every_count(open_report, make_run):
    summary, documents = make_run()
    summary |= {"n_documents": 5000, "n_unassigned": 9, "unassigned": {"non-answer": 9}, "structure": "none"}
    for topic in summary["clusters"]:
        topic |= {"new": topic["cluster"] == 4, "share_before": 0.5 * (topic["cluster"] != 4)}
    page = open_report(summary, replace(documents.moved({2: -1}), lengths=np.full(60, 900)))
    expect(page.locator("#verdict")).to_contain_text(re.compile("does not test these.*first fit found no topics"))
    expect(page.locator("#gauge-note")).to_contain_text("of the 4,991 documents in clusters")
    expect(page.locator("#preface")).to_contain_text("9 documents in no cluster (non-answer: 9)")
    expect(page.locator("#update tbody tr").first.locator("td")).to_have_text(["topic 4new", "20", "–", "33%"])
    search(page, "number0")
    expect(page.locator("#found")).to_contain_text(re.compile("1. sampled document.*60 of 5,000.*start of 60 long"))
    expect(page.locator("#status, .card .hits, .bar b")).to_contain_text(["sample"] * 4)
    page.click("#results .document")
    expect(page.locator(".cut")).to_contain_text("first 26 of this text's 900 characters")
    name, content = saved(page, "Download")
    assert ("sample" in name, "text_is_cut" in content) == (True, True)
    page.get_by_role("button", name="List").click()
    expect(page.locator("#results .meta").first).to_contain_text("dropped")


def test_the_verdict_owns_up_to_doubtful_clusters(open_report, make_run):
    summary, documents = make_run()
    summary["clusters"][1]["quality"] = 0.34
    summary["k_choice"]["chosen"] = 4
    page = open_report(summary, documents)
    expect(page.locator("#verdict")).to_contain_text("1 of the 3 clusters (20 documents) is doubtful")
    expect(page.locator(".card:has(.tag) h3")).to_have_text(["topic 2"])
    expect(page.locator("#choice h2")).to_have_text("Why the fit chose 4 clusters")
    page = open_report(summary | {"structure": "none"}, documents)
    expect(page.locator("#verdict")).to_contain_text(re.compile("No topics were found.*are not topics"))


def test_a_period_of_one_document_does_not_set_the_scale(open_report, make_run):
    summary, documents = make_run(2, places=[0] * 6 + [1] * 75)
    page = open_report(*with_columns(summary, documents, {"day": ["2024-01-15"] + ["2024-06-15"] * 80}))
    chart = page.locator('.trend:has([data-name="0"])')
    expect(chart).to_contain_text(f"scale to {5 / 80:.1%}")
    expect(chart.locator(".pale")).to_have_attribute("title", re.compile("1 of 1 "))
    assert [bar.bounding_box()["height"] for bar in chart.locator(".columns i").all()] == [63, 63]


def test_a_wide_table_adds_up_and_is_cut_for_paper(open_report, make_run):
    summary, documents = make_run(n=75)
    summary["clusters"].pop()
    columns = {"reason": [f"why{i // 3:02}" for i in range(75)], "name": ["Ann"] * 75}
    page = open_report(*with_columns(summary | {"tree": []}, documents.moved({4: -1}), columns))
    expect(page.locator("#by-0 tbody tr").last.locator("th, td")).to_have_text(["Set aside"] + ["33%"] * 25)
    expect(page.locator("#by-0 .totals th")).to_have_text(["Documents"] + ["3"] * 25)
    assert len(re.findall(r"Documents( 3){5,10}\s", on_paper(page))) == 3
    search(page, "reason:why01")
    header = saved(page, "Download")[1].splitlines()[0]
    assert (sorted(listed(page)), header.split(",")[-2:]) == ([3, 4, 5], ["input_reason", "input_name"])


def test_bars_and_labels_are_a_key_to_the_map(page):
    def colours(cluster):
        script = "bar => getComputedStyle(bar, '::after').backgroundImage"
        return set(re.findall(r"rgb\(.*?\)", page.eval_on_selector(f'.bar[data-cluster="{cluster}"]', script)))

    assert colours(1) == colours(0) | colours(2)
    assert len(colours(1)) == 2
    search(page, "number29")
    label = page.locator("#labels span").bounding_box()
    assert label["x"] < dot(page, 29, 10)[0] < label["x"] + label["width"]
    page.click("#clear")
    page.get_by_text("Level 1: 2").click()
    assert colours(1) == colours(0) == colours(2)


def test_a_phone(open_report, bank):
    page = open_report(*bank, device="phone")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    heights = page.eval_on_selector_all("button, summary", "all => all.map((one) => one.offsetHeight).filter(Boolean)")
    assert min(heights) >= 44
    lines = """all => all.map((one) => {
        const range = document.createRange();
        range.selectNodeContents(one);
        return /^[\\d.,%]+$/.test(one.textContent) ? range.getClientRects().length : 0;
    })"""
    assert max(page.eval_on_selector_all("dd, td, b", lines)) == 1
    touch = page.context.new_cdp_session(page)
    for chart in ("#outline", "#map", ".trend", "#tree .chart", "#confusion"):
        before = page.locator(chart).first.evaluate("chart => (chart.scrollIntoView({block: 'center'}), scrollY)")
        box = page.locator(chart).first.bounding_box()
        x, y = 200, box["y"] + box["height"] / 2
        for kind, up in (("touchStart", 0), ("touchMove", 40), ("touchMove", 80), ("touchCancel", None)):
            points = [] if up is None else [{"x": x, "y": y - up}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_function(f"() => scrollY > {before} + 20")
    page.locator("#map").scroll_into_view_if_needed()
    page.touchscreen.tap(*dot(page, 13, 10))
    expect(page.locator(".marked")).to_contain_text(TEXTS[13])
    expect(page.locator(".marked")).to_be_in_viewport()
    page.locator('.bar[data-cluster="0"]').tap()
    expect(page.locator("#results .document").first).to_be_in_viewport()


def test_photos_form_a_grid(open_report, make_run):
    jpeg = io.BytesIO()
    pytest.importorskip("PIL.Image").new("RGB", (8, 6)).save(jpeg, "JPEG")
    thumbnail = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
    page = open_report(*make_run(thumbnail=thumbnail, texts=[""] * 60))
    photos = page.locator("#results img")
    expect(photos.first).to_have_js_property("naturalWidth", 8)
    expect(photos.nth(11)).to_be_in_viewport()
    first, third = photos.first.bounding_box(), photos.nth(2).bounding_box()
    assert first["y"] == third["y"]
    assert first["width"] > 100
    page.click("#theme")
    expect(page.locator(".explorer")).to_have_css("background-color", "rgb(26, 30, 39)")


def test_markup_shows_as_text(open_report, make_run):
    page = open_report(*make_run(text=MARKUP, word=MARKUP))
    expect(page.locator("h1")).to_contain_text(MARKUP.rpartition("/")[2])
    places = (
        ".remarks li",
        ".bar",
        "#labels span",
        ".card h3",
        ".keywords",
        ".quotes",
        "#results .text",
        "#results .meta",
    )
    for place in (*places, "#tree", "#confusion thead", "#confusion tbody", "#by-topic", "pre"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert page.evaluate("window.x") is None


def test_a_thousand_clusters(open_report, make_run):
    page = open_report(*make_run(1000, 3000))
    assert page.locator("*").count() < 20_000
    page.click("#cards .more")
    expect(page.locator(".card")).to_have_count(72)
    search(page, "number2999.")
    page.click(".card")
    expect(page.locator("#picked h3")).to_have_text("topic 1998")
    search(page, "words")
    expect(page.locator('.bar[data-cluster="1998"]')).to_be_in_viewport()


def test_the_page_works_inside_a_notebooks_frame(tab, make_run):
    page = tab("desktop")
    page.goto("about:blank")
    page.set_content(
        '<base href="file:///notebook"><iframe sandbox="allow-scripts" width="1200" height="850"></iframe>'
    )
    page.eval_on_selector("iframe", "(frame, content) => frame.srcdoc = content", render_report(*make_run()))
    page.frame_locator("iframe").locator('.bar[data-cluster="2"]').click()
    expect(page.frame_locator("iframe").locator("#status")).to_have_text("20 documents")


def test_one_document_without_scores_or_a_choice_of_k(open_report, make_run):
    summary, documents = make_run(1, 1)
    page = open_report(summary | {"k_choice": None, "scores": None}, documents)
    expect(page.locator("nav button")).to_have_text(["Overview", "Clusters", "Settings", ""])
    expect(page.locator("#status")).to_have_text("1 document")
    expect(page.locator(".gauges")).to_have_text("Cohesion0.25")
