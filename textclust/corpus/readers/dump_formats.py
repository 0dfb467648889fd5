"""The rows of the table of formats for dumps, bibliographies, mail and office documents. Earlier rows win."""

from textclust.corpus.readers.bibtex import read_bibtex, starts_as_bibtex
from textclust.corpus.readers.contract import Format
from textclust.corpus.readers.mail import MBOX_SIGNATURE, MESSAGE_SIGNATURE, read_mbox, read_message
from textclust.corpus.readers.pdf import PDF_SIGNATURE, read_pdf
from textclust.corpus.readers.sqlite import SQLITE_SIGNATURE, read_sqlite
from textclust.corpus.readers.tagged import read_tagged, tagged_style
from textclust.corpus.readers.warc import WARC_SIGNATURE, read_warc
from textclust.corpus.readers.word import read_word
from textclust.corpus.readers.xml import read_xml, starts_as_xml

DUMP_FORMATS: tuple[Format, ...] = (
    Format(name="pdf", suffixes=(".pdf",), signature=PDF_SIGNATURE, is_binary=True, is_document=True, records=read_pdf),
    Format(name="docx", suffixes=(".docx", ".docm"), is_binary=True, is_document=True, records=read_word),
    Format(name="sqlite", signature=SQLITE_SIGNATURE, is_binary=True, records=read_sqlite),
    Format(name="warc", suffixes=(".warc", ".wet"), signature=WARC_SIGNATURE, records=read_warc),
    Format(name="mbox", suffixes=(".mbox", ".mbx"), signature=MBOX_SIGNATURE, records=read_mbox),
    Format(name="eml", suffixes=(".eml",), signature=MESSAGE_SIGNATURE, is_document=True, records=read_message),
    Format(name="xml", suffixes=(".xml", ".rss", ".atom", ".sgm"), opening=starts_as_xml, records=read_xml),
    Format(name="bibtex", suffixes=(".bib",), opening=starts_as_bibtex, records=read_bibtex),
    Format(name="tagged", suffixes=(".ris", ".nbib", ".ciw", ".enw"), opening=tagged_style, records=read_tagged),
)
