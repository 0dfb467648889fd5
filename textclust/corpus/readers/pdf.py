"""A PDF file as one document."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from textclust.corpus import limits
from textclust.corpus.readers.contract import Record, RecordFile
from textclust.corpus.wrapping import UNSPACED, paragraphs

PDF_SIGNATURE = re.compile(rb"\s*%PDF-\d")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even for different files
# Justified Chinese comes with a space after every character, which would make each a word.
_SPACE_IN_CHINESE = re.compile(f"(?<=[{UNSPACED}]) +(?=[{UNSPACED},;:])")
_WORD_BREAK = re.compile("[\x02\ufffe]")  # PDFium's mark for a hyphen at the end of a line


def read_pdf(file: RecordFile) -> Iterator[Record]:
    import pypdfium2

    data = file.read()
    with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(data)) as pdf:
        about, pages, size = pdf.get_metadata_dict(), [], 0
        for page in pdf:
            with closing(page):
                pages.append(page.get_textpage().get_text_bounded())
            limits.check_record_size(size := size + len(pages[-1]), file.name)
    lines = _WORD_BREAK.sub("", "\n".join(_without_running_heads(pages)))
    text = "\n\n".join(_SPACE_IN_CHINESE.sub("", paragraph) for paragraph in paragraphs(lines, is_wrapped=True))
    if not text:
        file.count("PDF files without text (a scan needs OCR first)")
    day = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", about["CreationDate"])
    yield {
        "text": text,
        "title": about["Title"],
        "author": about["Author"],
        "date": "-".join(day.groups()) if day else "",
    }


def _without_running_heads(pages: list[str]) -> Iterator[str]:
    """The lines, but for a first or last one that recurs on many pages with only its numbers changed."""
    split = [page.strip().splitlines() for page in pages if page.strip()]
    edges = Counter(form for lines in split for form in {_numberless(lines[0]), _numberless(lines[-1])})
    least = max(3, 0.4 * len(split))  # left and right pages often differ
    for lines in split:
        first, last = (len(lines) > 2 and edges[_numberless(line)] >= least for line in (lines[0], lines[-1]))
        yield from lines[first : len(lines) - last]


def _numberless(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())
