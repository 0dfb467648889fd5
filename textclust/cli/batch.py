"""The table of a batch, and its exit status."""

import sys
from collections import Counter
from pathlib import Path

from textclust.cli.tables import print_table, printable
from textclust.corpus.names import listed
from textclust.files import TABLE_FILE
from textclust.jobs.batch import DumpStatus


def report_batch(outcomes: list[DumpStatus], folder: Path) -> None:
    """Print the table, and exit with status 1 if a dump failed."""
    print_table(
        ["dump", "folder", "status", "documents", "unassigned", "clusters", "NMI", "ARI", "accuracy"],
        [
            [o.dump, o.folder, o.status, o.documents, o.unassigned, o.clusters, o.nmi, o.ari, o.accuracy]
            for o in outcomes
        ],
    )
    print()
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    for outcome in failed:  # below the table, where a terminal does not cut them short
        print(printable(f"{outcome.dump} failed: {outcome.error}"))
    counts = ", ".join(f"{count:,} {status}" for status, count in Counter(o.status for o in outcomes).items())
    print(printable(f"Wrote {folder / TABLE_FILE}: {counts}."))
    if failed:
        names = listed(outcome.dump for outcome in failed)
        print(printable(f"Error: {len(failed):,} of {len(outcomes):,} dumps failed: {names}."), file=sys.stderr)
        sys.exit(1)
