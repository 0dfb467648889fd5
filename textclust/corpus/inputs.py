"""From a path as the user typed it to the tables behind it."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from textclust.corpus.archives import is_tar, is_zip
from textclust.corpus.folders import Contents, open_archive, open_document, open_folder
from textclust.corpus.formats import FORMATS, TEXT, identify, open_file
from textclust.corpus.header import Expectation
from textclust.corpus.readers.fragments import fragment_kind
from textclust.corpus.streams import Blob, printable_path, read_errors, spool, temporary_folder
from textclust.errors import InputError

_UNREAD_SUFFIXES = {".doc", ".ppt", ".pptx", ".odt", ".rtf", ".epub", ".msg", ".7z", ".rar"}


def locate(path: str | os.PathLike[str], cleanup: ExitStack) -> Blob:
    """A path as something that can be read twice: standard input ("-") and pipes go to a temporary file."""
    if os.fspath(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Pipe the documents in, or name a file.")
        return spool(sys.stdin.buffer, "standard input", temporary_folder(cleanup))
    name = printable_path(Path(path))
    with read_errors(name):
        place = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path raises for an unknown "~name")
        if not (os.fspath(path) and place.exists()):
            raise InputError(f"{printable_path(path) or repr('')} does not exist. Check the path.")
        if place.is_file() or place.is_dir():
            # /dev/stdin is another file in another process.
            return Blob(place.resolve() if place.is_relative_to("/dev") else place, name)
        with place.open("rb") as pipe:
            return spool(pipe, name, temporary_folder(cleanup))


def open_input(
    blob: Blob, expected: Expectation, cleanup: ExitStack, exclude: Sequence[Path] = (), is_one_of_many: bool = False
) -> Contents:
    """The tables in a file, folder or archive."""
    options = expected.options
    prefix = printable_path(blob.path.resolve().name) + "/" if is_one_of_many else ""
    if blob.path.is_dir():
        return open_folder(blob, expected, exclude, prefix)
    if blob.suffix in _UNREAD_SUFFIXES and not options.input_format:
        raise InputError(f"{blob.name}: {blob.suffix} files are not read. Unpack it, or save it as text, docx or CSV.")
    start = blob.start()
    format, blob = (None, blob) if is_tar(start) else identify(blob, options)
    if is_tar(start) or (is_zip(start) and (blob.suffix == ".zip" if options.input_format else not format)):
        return open_archive(blob, expected, prefix, cleanup)
    if format is TEXT and blob.encoding:
        is_prose = (
            options.unit != "document" and fragment_kind(start.decode(blob.encoding, "ignore")) == "wrapped prose"
        )
        if is_prose or (blob.suffix in (".md", ".markdown") and (is_one_of_many or options.unit != "document")):
            format = FORMATS["document"]
    if format and format.is_document:
        return open_document(blob, format, options)
    return Contents(open_file(blob, format or TEXT, expected), [blob.path], [])
