"""How much is read at a time, and the sizes past which input is refused. docs/inputs.md states them."""

from textclust.errors import InputError

BATCH_BYTES = 4_000_000
BATCH_ROWS = 20_000
PARTITION_BYTES = 32_000_000
PARTITION_FILES = 5_000
TABLES_READ_IN_PLACE = 8  # more tables than this are copied out of their archive

MAX_DOCUMENT_CHARACTERS = 20_000_000
# One line, table row, JSON value or file in a folder. It fits the longest document in six-byte JSON escapes.
MAX_RECORD_BYTES = 128_000_000
MAX_COLUMNS = 20_000
MAX_SHEET_CELLS = 50_000_000
MAX_MATRIX_SIDE = 50_000_000

# Real text shrinks about 3 to 10 times, so a ratio bounds the damage without capping honest dumps.
MAX_EXPANSION = 200
ALWAYS_UNPACKED_BYTES = 500_000_000


def check_record_size(size: int, where: str) -> None:
    """Refuse a record that is still growing past the limit."""
    if size > MAX_RECORD_BYTES:
        raise InputError(
            f"{where}: this record is over the limit of {MAX_RECORD_BYTES:,} bytes. "
            "Look for a quote or bracket that is never closed, or split it into shorter documents."
        )


def check_unpacked_size(unpacked: int, packed: int, name: str) -> None:
    """Refuse a compressed file that expands beyond reason."""
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{name}: its decompressed size is over the limit ({ALWAYS_UNPACKED_BYTES:,} bytes, or {MAX_EXPANSION} "
            "times the compressed size if that is more). If the file is sound, decompress it first."
        )


def check_column_count(count: int, name: str) -> None:
    """Refuse a table that is too wide to be one."""
    if count > MAX_COLUMNS:
        raise InputError(f"{name} has more columns than the limit of {MAX_COLUMNS:,}. Give one document per row.")


def check_sheet_size(n_cells: int, corner: str, name: str) -> None:
    """Refuse a sheet whose full grid would not fit in memory."""
    if n_cells > MAX_SHEET_CELLS:
        raise InputError(
            f"{name}: a sheet reaches to {corner}, over the limit of {MAX_SHEET_CELLS:,} cells. "
            "Delete stray cells, or save the sheet as CSV."
        )
