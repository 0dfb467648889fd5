"""The rows of the table of formats for dumps, bibliographies, mail and office documents. Earlier rows win."""

from textclust.corpus.readers.contract import Format

DUMP_FORMATS: tuple[Format, ...] = ()
