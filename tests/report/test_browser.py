import base64
import io
import shutil

import pytest

from textclust.report import render_report

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = "</script><script>x=1</script><!--<b>&amp;"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report with the network off. Any console error or request fails the test."""
    context, problems = browser.new_context(offline=True), []

    def open_page(summary, documents, width=1280, scheme="light"):
        path = tmp_path / "report.html"
        path.write_text(render_report(summary, documents), encoding="utf-8")
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: sent.url.startswith((path.as_uri(), "data:")) or problems.append(sent.url))
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=scheme)
        page.goto(path.as_uri())
        page.wait_for_selector(f"body[data-drawn={scheme}]")
        return page

    yield open_page
    context.close()
    assert problems == []


def point_at(page, index):
    box = page.locator("#map .point").nth(index).bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*middle)
    return middle


def test_search_and_selection(open_report, make_run):
    page = open_report(*make_run())
    results, cards = page.locator("#results .document"), page.locator(".card:visible")
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    expect(page.locator("#map .point")).to_have_count(60)
    page.get_by_text("Show more").click()
    expect(results).to_have_count(60)

    page.fill("#search", "words NUMBER7.")
    expect(results).to_have_count(1)
    expect(page.locator("mark")).to_have_text(["number7.", "words"])
    expect(cards.locator("h3")).to_have_text(["topic 1"])
    assert page.evaluate("document.getElementById('map').data[0].selectedpoints") == [7]
    page.fill("#search", "key2-9")
    expect(cards.locator("h3")).to_have_text(["topic 2"])
    page.fill("#search", "(nothing")
    expect(page.locator("#status")).to_have_text("0 documents found")
    page.click("#clear")
    expect(cards).to_have_count(3)

    middle = point_at(page, 31)
    expect(page.locator("#tooltip")).to_contain_text("number31.")
    page.mouse.click(*middle)
    expect(results.first).to_contain_text("number31.")
    expect(results.first).to_contain_text("Runner-up: topic 2")

    cards.nth(2).click()
    expect(results.locator("h4")).to_have_text(["topic 2"] * 20)
    expect(results.first).to_contain_text("topic-id2 · exemplar")


def test_markup_shows_as_text(open_report, make_run):
    page = open_report(*make_run(text=MARKUP, word=MARKUP))
    for place in ("h1", ".notices", ".card h3", ".keywords li", ".typical p", "#results .text", ".topics", "pre"):
        expect(page.locator(place).first).to_contain_text(MARKUP.rpartition("/")[2] if place == "h1" else MARKUP)
    expect(page.locator("#results .meta").first).to_contain_text(f"{MARKUP}-id")
    expect(page.locator("#results .meta").first).to_contain_text(f"{MARKUP}-label")
    for label in ("#map .annotation", "#tree .ytick", "#sizes .ytick", "#confusion .xtick", "#confusion .ytick"):
        expect(page.locator(f"{label} text").first).to_contain_text("</script><script>")
    point_at(page, 5)
    expect(page.locator("#tooltip")).to_contain_text(f"number5. {MARKUP}")
    assert page.evaluate("window.x") is None


def test_photos_on_a_dark_narrow_screen(open_report, make_run):
    jpeg = io.BytesIO()
    pytest.importorskip("PIL.Image").new("RGB", (8, 6)).save(jpeg, "JPEG")
    thumbnail = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
    page = open_report(*make_run(thumbnail=thumbnail), width=360, scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator(".card img").first).to_have_js_property("naturalWidth", 8)
    expect(page.locator("#map .main-svg").first).to_have_css("background-color", "rgb(26, 30, 39)")
    page.click("#theme")
    expect(page.locator("#map .main-svg").first).to_have_css("background-color", "rgb(255, 255, 255)")


def test_one_document_without_scores_or_a_choice_of_k(open_report, make_run):
    summary, documents = make_run(1, 1)
    del summary["scores"]
    page = open_report(summary | {"k_choice": None}, documents)
    expect(page.locator("nav a")).to_have_text(["Map", "Clusters", "Settings"])
    expect(page.locator("#status")).to_have_text("1 document")
