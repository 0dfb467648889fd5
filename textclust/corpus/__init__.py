"""Files to batches of documents: tables, folders, archives and matrices."""

from textclust.corpus.cells import escape_cells
from textclust.corpus.documents import Documents, Partition, ReadOptions, count_notices
from textclust.corpus.formats import FORMAT_NAMES
from textclust.corpus.in_memory import Corpus, as_texts, open_frame, read_corpus
from textclust.corpus.labels import JoinedLabels, canonical_labels, join_labels
from textclust.corpus.side_files import read_labels, read_lines, read_links, read_stop_words
from textclust.corpus.source import Source, open_source
from textclust.corpus.walk import Listing, list_files, skip_notices

__all__ = [
    "FORMAT_NAMES",
    "Corpus",
    "Documents",
    "JoinedLabels",
    "Listing",
    "Partition",
    "ReadOptions",
    "Source",
    "as_texts",
    "canonical_labels",
    "count_notices",
    "escape_cells",
    "join_labels",
    "list_files",
    "open_frame",
    "open_source",
    "read_corpus",
    "read_labels",
    "read_lines",
    "read_links",
    "read_stop_words",
    "skip_notices",
]
