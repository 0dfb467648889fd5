import io
import shutil
import textwrap
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

PROSE = (
    "The committee met in the spring to discuss the budget of the library, and it agreed that the reading room "
    "should stay open in the evening for as long as the students keep coming."
)


def pdf(pages):
    """A PDF with the given lines on each page."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        content = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()


def docx(body):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/document.xml", f"<document xmlns='urn:w'><body>{body}</body></document>")
    return data.getvalue()


def test_pdf_lines_become_paragraphs_without_running_heads(read, save):
    lines = textwrap.wrap(PROSE, 70)
    path = save("report.bin", pdf([["Annual report", *lines, *lines, f"Page {number}"] for number in range(3)]))
    assert read(path).content == ["\n\n".join([PROSE] * 6)]
    assert read(path, unit="paragraph").content == [PROSE] * 6


def test_word_shows_tables_boxes_and_insertions_once(read, save):
    body = (
        "<p><r><t>Ke</t></r><ins><r><t>pt</t><tab/><t>text</t></r></ins><del><r><delText>gone</delText></r></del></p><p/>"
        "<tbl><tr><tc><p><r><t>cell</t></r></p></tc></tr></tbl>"
        "<p><Choice><p><t>box</t></p></Choice><Fallback><p><t>box</t></p></Fallback></p>"
    )
    assert read(save("a.docx", docx(body))).content == ["Kept text\n\ncell\n\nbox"]


@pytest.mark.parametrize("form", [None, "zip", "gztar"])
def test_files_without_text_keep_their_row_and_are_named(read, save, tmp_path, form):
    files = {
        "a/cut.docx": docx("<p><t>lost</t></p>")[:50],
        "a/cut.pdf": pdf([["lost"]])[:60],
        "a/scan.pdf": pdf([[]]),
        "b/note.txt": b"plain",
        "b/one.docx": docx("<p><t>word</t></p>"),
        "b/two.pdf": pdf([["portable"]]),
    }
    for name, data in files.items():
        save(f"files/{name}", data)
    folder = tmp_path / "files"
    documents = read(shutil.make_archive(folder, form, folder) if form else folder)
    assert (documents.ids, documents.content) == (list(files), ["", "", "", "plain", "word", "portable"])
    assert documents.labels == list("aaabbb")
    assert sorted(file.rpartition("/")[2] for _, file in documents.counts) == ["cut.docx", "cut.pdf", "scan.pdf"]


def test_pdfs_from_many_threads(read, save):
    paths = [save(f"{number}.pdf", pdf([[f"text {number}"]] * 2)) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert [found.content[0].split()[1] for found in pool.map(read, paths)] == list(map(str, range(40)))
