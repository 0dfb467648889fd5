"""Many dumps, each clustered on its own. A rerun does only what is missing or has changed."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from textclust.corpus import Source, list_files, open_source, read_links
from textclust.corpus.cells import valid_unicode
from textclust.corpus.streams import printable_path, read_errors
from textclust.errors import InputError
from textclust.files import NAMES_FILE, SUMMARY_FILE, TABLE_FILE, refuse_overwriting, staged
from textclust.jobs.cluster import ClusterJob, cluster_source
from textclust.jobs.dumps import claim_folders, find_dumps
from textclust.jobs.folder import read_summary, refuse_edited
from textclust.jobs.formats import write_csv
from textclust.jobs.guidance import read_known
from textclust.model.storage import VERSION
from textclust.progress import notify, stage

if TYPE_CHECKING:
    from textclust.jobs.distributed import DaskRunner

_STAMP_FILE = ".batch-stamp"


@dataclass(frozen=True)
class DumpStatus:
    """A row of the table. "unchanged" is done by an earlier run; "pending" is not reached."""

    dump: str
    folder: str
    status: Literal["done", "unchanged", "failed", "pending"] = "pending"
    documents: int | None = None
    unassigned: int | None = None
    clusters: int | None = None
    nmi: float | None = None
    ari: float | None = None
    accuracy: float | None = None
    error: str | None = None


def run_batch(job: ClusterJob, threads: int, runner: "DaskRunner | None" = None) -> list[DumpStatus]:
    """Run the job on each of its inputs apart, into a subfolder of its output, and write the table."""
    dumps, side_files = find_dumps(job.inputs, job.output), list(filter(None, (job.known, job.links)))
    read_known(job.known)  # a fault in these files is no dump's fault
    if job.links:
        read_links(job.links)
    refuse_overwriting([job.output / TABLE_FILE], [*dumps, *side_files, *job.word_lists])
    recipe = _recipe(job)
    folders = claim_folders(dumps, job.output)
    rows = [DumpStatus(printable_path(dump), folder) for dump, folder in zip(dumps, folders, strict=True)]
    results: Iterable[DumpStatus | InputError]
    if runner is None:
        results = map(partial(_run_dump, job, recipe, threads), zip(dumps, rows, strict=True))
    else:
        runner.check_visible([job.output / NAMES_FILE, *side_files])
        runner.check_visible(dumps)
        tasks = [(dump.absolute(), row) for dump, row in zip(dumps, rows, strict=True)]
        results = runner.spread(partial(_run_dump, _with_absolute_paths(job), recipe, 1), tasks)
    _write_table(rows, job.output)  # so that a killed run leaves no table of other results
    try:
        with stage("dumps", len(dumps)) as advance:
            for number, result in enumerate(results):
                row = _failed(rows[number], result) if isinstance(result, InputError) else result
                rows[number] = row
                notify(f"[{number + 1}/{len(dumps)}] {row.dump}: {row.status}")
                advance(1)
    finally:
        _write_table(rows, job.output)
    return rows


def _with_absolute_paths(job: ClusterJob) -> ClusterJob:
    """A worker has a working folder of its own."""
    return replace(
        job,
        output=job.output.absolute(),
        known=job.known and job.known.absolute(),
        links=job.links and job.links.absolute(),
        word_lists=[path.absolute() for path in job.word_lists],
    )


def _run_dump(batch: ClusterJob, recipe: str, threads: int, task: tuple[Path, DumpStatus]) -> DumpStatus:
    dump, row = task
    job = replace(batch, inputs=[printable_path(dump)], output=batch.output / row.folder)
    try:
        with open_source([dump], job.source_options(), [batch.output]) as source:
            fingerprint = _digest([recipe, _contents(dump, source, batch.output)])
            if summary := _finished(job, fingerprint):
                return _described(replace(row, status="unchanged"), summary)
            refuse_edited(job.output)
            (job.output / _STAMP_FILE).unlink(missing_ok=True)  # it must never vouch for half-replaced files
            summary = cluster_source(job, source, threads)
        with staged(job.output, [_STAMP_FILE]) as staging:
            (staging / _STAMP_FILE).write_text(_stamp(job, fingerprint))
    except Exception as error:  # whatever one dump meets, the others go on
        return _failed(row, error)
    return _described(replace(row, status="done"), summary)


def _failed(row: DumpStatus, error: Exception) -> DumpStatus:
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return replace(row, status="failed", error=valid_unicode(message))


def _described(row: DumpStatus, summary: dict[str, Any]) -> DumpStatus:
    sizes = {name: summary[f"n_{name}"] for name in ("documents", "unassigned", "clusters")}
    scores = {name: summary.get("scores", {}).get(name) for name in ("nmi", "ari", "accuracy")}
    return replace(row, **sizes, **scores)


def _finished(job: ClusterJob, fingerprint: str) -> dict[str, Any] | None:
    """The folder's summary, if all its files are there and were made from the same content in the same way."""
    if not all((job.output / name).is_file() for name in (*job.files, _STAMP_FILE)):
        return None
    is_current = (job.output / _STAMP_FILE).read_bytes() == _stamp(job, fingerprint).encode()
    return read_summary(job.output) if is_current else None


def _stamp(job: ClusterJob, fingerprint: str) -> str:
    """It covers the summary, which tells when another run has written to the folder since."""
    return _digest([fingerprint, _file_digest(job.output / SUMMARY_FILE)])


def _recipe(job: ClusterJob) -> str:
    """A digest of all that decides a result, but for the dump. The settings hold the word lists themselves."""
    embed = job.settings.embedder
    embedder = list_files(embed).files if isinstance(embed, str) and Path(embed).is_dir() else {}
    side_files = [path and _file_digest(path) for path in (job.known, job.links, *embedder.values())]
    return _digest(
        [version("textclust"), VERSION, job.settings.to_dict(), asdict(job.source_options()), job.files, side_files]
    )


def _contents(dump: Path, source: Source, output: Path) -> list[tuple[str, str]]:
    """The name and digest of each file that is read. In a folder, names are ids and labels."""
    read = set(source.files)
    files = list_files(dump, [output]).files if dump.is_dir() else {path.name: path for path in source.files}
    return [(name, _file_digest(path)) for name, path in files.items() if path in read]


def _file_digest(path: Path) -> str:
    with read_errors(printable_path(path)), path.expanduser().open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _write_table(rows: Sequence[DumpStatus], folder: Path) -> None:
    """The file tells the state of the folders, which is the same whichever run made them."""
    rows = [replace(row, status="done") if row.status == "unchanged" else row for row in rows]
    table = {column.name: [getattr(row, column.name) for row in rows] for column in fields(DumpStatus)}
    with staged(folder, [TABLE_FILE]) as staging:
        write_csv(table, staging / TABLE_FILE, float_precision=4)
