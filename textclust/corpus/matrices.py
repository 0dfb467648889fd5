"""Term-document matrices in Matrix Market and CLUTO form, with the term, class and id files beside them."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from textclust.arrays import Floats, Sparse
from textclust.corpus import limits
from textclust.corpus.compression import COMPRESSED_SUFFIX
from textclust.corpus.documents import Documents, Partition, ReadOptions
from textclust.corpus.streams import Blob
from textclust.corpus.text_file import Span, open_text
from textclust.errors import InputError

_BANNER = "%%matrixmarket"


@dataclass(frozen=True)
class MatrixFile:
    """A matrix file, and what its companions say."""

    partition: Partition
    n_terms: int
    terms: list[str] | None
    files: list[Path]
    notice: str


def is_matrix(blob: Blob) -> bool:
    return blob.suffix in (".mtx", ".mm", ".mat") or _BANNER.encode() in blob.start()[:20].lower()


def open_matrix(blob: Blob, options: ReadOptions) -> MatrixFile:
    if options.unit != "document":
        raise InputError(f"{blob.name} is a matrix and has no {options.unit}s. Leave out --unit.")
    if options.named_fields():
        raise InputError(f"{blob.name} is a matrix and has no named columns. Leave out the options that name one.")
    n_documents, n_terms = _load(blob, options).shape
    rows, columns = "cr" if options.transpose else "rc"  # CLUTO names its files after rows and columns
    ids = _companion(blob, ("ids", "docs", f"{rows}label"))
    labels = _companion(blob, ("labels", "classes", f"{rows}class"))
    terms = _companion(blob, ("terms", "vocab", f"{columns}label"))
    found = {role: file for role, file in (("ids", ids), ("labels", labels), ("terms", terms)) if file}
    entries = {
        role: _entries(file, n_terms if role == "terms" else n_documents, options) for role, file in found.items()
    }
    return MatrixFile(
        Partition((partial(_batches, blob, options, ids, labels),)),
        n_terms,
        entries.get("terms"),
        [file.path for file in (blob, *found.values())],
        f"{blob.name}: matrix of {n_documents:,} documents by {n_terms:,} terms"
        + "".join(f", {role} from {file.path.name}" for role, file in found.items()),
    )


def _companion(blob: Blob, suffixes: tuple[str, ...]) -> Blob | None:
    name = re.sub(COMPRESSED_SUFFIX + "$", "", blob.path.name, flags=re.IGNORECASE)
    paths = (blob.path.with_name(f"{stem}.{suffix}") for suffix in suffixes for stem in (name, Path(name).stem))
    return next((Blob(path, str(Path(blob.name).with_name(path.name))) for path in paths if path.is_file()), None)


def _whole_text(blob: Blob, options: ReadOptions) -> str:
    return "".join(open_text(blob, options)[0].strings(limits.BATCH_BYTES, Span(), Counter()))


def _entries(blob: Blob, count: int, options: ReadOptions) -> list[str]:
    lines = [line.strip() for line in _whole_text(blob, options).removesuffix("\n").split("\n")]
    entries = lines if len(lines) == count else list(filter(None, lines))
    if len(entries) != count:
        raise InputError(
            f"{blob.name} has {len(entries):,} entries, but its matrix needs {count:,}. "
            f"If the documents are the matrix's {'rows, leave out' if options.transpose else 'columns, add'} "
            "--transpose; otherwise mend or move this file."
        )
    return entries


def _batches(blob: Blob, options: ReadOptions, id_file: Blob | None, label_file: Blob | None) -> Iterator[Documents]:
    matrix = _load(blob, options)
    ids, labels = (file and _entries(file, matrix.shape[0], options) for file in (id_file, label_file))
    for start in range(0, matrix.shape[0], limits.BATCH_ROWS):
        rows = slice(start, start + limits.BATCH_ROWS)
        yield Documents(matrix[rows], ids[rows] if ids else None, [x or None for x in labels[rows]] if labels else None)


def _load(blob: Blob, options: ReadOptions) -> Sparse:
    if blob.start().startswith(b"MATLAB"):
        raise InputError(f"{blob.name} is a MATLAB file. Save the matrix in Matrix Market form (scipy.io.mmwrite).")
    text = _whole_text(blob, options)
    is_market = text.lstrip()[: len(_BANNER)].lower() == _BANNER
    try:
        with np.errstate(over="ignore"):
            matrix = _matrix_market(text) if is_market else _cluto(text)
            matrix = sparse.csr_array(matrix.T if options.transpose else matrix).astype(np.float32)
        if not np.isfinite(matrix.data).all():
            raise ValueError("a value is infinite, too large or not a number")
    except (ValueError, OverflowError) as error:
        form = "Matrix Market" if is_market else "CLUTO"
        raise InputError(
            f"{blob.name} is not a valid {form} matrix: {str(error).rstrip('.')}. Mend it or export it again."
        ) from error
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _check_size(n_rows: int, n_columns: int, n_values: int, text: str) -> None:
    if not 0 < min(n_rows, n_columns) <= max(n_rows, n_columns) <= limits.MAX_MATRIX_SIDE:
        raise ValueError(f"its rows and columns must number from 1 to the limit of {limits.MAX_MATRIX_SIDE:,}")
    if n_values > len(text):
        raise ValueError(f"it is too short for the {n_values:,} values that it announces")


def _matrix_market(text: str) -> Sparse | Floats:
    from scipy.io import mminfo, mmread

    # The library stops reading a number at the first sign that it does not expect: 2,5 would be 2, as would 2.5
    # among integers.
    banner, _, body = text.lstrip().replace("\xa0", " ").replace("\0", "?").partition("\n")
    body = re.sub(r"%.*", "", body)
    if stray := re.search(r"[^-+.0-9eE \t\r\n]", body):
        line = body.count("\n", 0, stray.start()) + 2
        raise ValueError(f"line {line} holds something other than numbers")
    banner = re.sub(r"(unsigned-)?integer", "real", banner[len(_BANNER) :].lower())
    data = f"%%MatrixMarket{banner}\n{body.rstrip()}\n".encode(errors="replace")
    n_rows, n_columns, n_values, _, field, _ = mminfo(io.BytesIO(data))
    _check_size(n_rows, n_columns, n_values, text)
    if field == "complex":
        raise ValueError("its values are complex")
    return mmread(io.BytesIO(data), spmatrix=False)


def _cluto(text: str) -> Sparse | Floats:
    header, *lines = text.lstrip().split("\n")
    if not re.fullmatch(r"\d+(\s+\d+){1,2}", header.strip()):
        raise ValueError("line 1 should give the numbers of rows, columns and values")
    n_rows, n_columns, *n_values = map(int, header.split())
    _check_size(n_rows, n_columns, n_values[0] if n_values else n_rows * n_columns, text)
    if len(lines) < n_rows or any(map(str.strip, lines[n_rows:])):  # a blank line is an empty document
        raise ValueError(f"line 1 announces {n_rows:,} rows, but {len(text.strip().splitlines()) - 1:,} follow")
    rows = [_cluto_row(line, number, n_columns, bool(n_values)) for number, line in enumerate(lines[:n_rows], 2)]
    if not n_values:
        return np.stack(rows)
    pairs = np.concatenate(rows).reshape(-1, 2)
    if len(pairs) != n_values[0]:
        raise ValueError(f"line 1 announces {n_values[0]:,} values, but {len(pairs):,} follow")
    starts = np.cumsum([0] + [len(row) // 2 for row in rows])
    return sparse.csr_array((pairs[:, 1], pairs[:, 0].astype(np.int32) - 1, starts), shape=(n_rows, n_columns))


def _cluto_row(line: str, number: int, n_columns: int, is_sparse: bool) -> Floats:
    try:
        row = np.array(line.split(), np.float64)
    except ValueError as error:
        raise ValueError(f"line {number} holds something other than numbers") from error
    columns = row[::2]
    if is_sparse and (len(row) % 2 or (columns != columns.clip(1, n_columns).round()).any()):
        raise ValueError(f"line {number} should hold pairs of a column (1 to {n_columns:,}) and a value")
    if not is_sparse and len(row) != n_columns:
        raise ValueError(f"line {number} should hold {n_columns:,} values")
    return row
