"""A folder of photos as a source, with a row of histograms for each."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textclust.arrays import as_sparse
from textclust.corpus import Documents, Partition, Source, list_files, skip_notices
from textclust.corpus.streams import read_errors
from textclust.errors import InputError
from textclust.features.photos import PHOTO_SUFFIXES, photo_features, thumbnail
from textclust.jobs.cluster import ClusterJob, cluster_source
from textclust.jobs.folder import earlier_results
from textclust.jobs.results import Thumbnail
from textclust.progress import stage

_THUMBNAIL_SIDE = 160  # pixels: sharp in the report's grid, and a thousand fit into the page


def run_images(job: ClusterJob, threads: int) -> dict[str, Any]:
    source, draw = open_photos(job.inputs, threads, earlier_results(job.output))
    return cluster_source(job, source, threads, thumbnail=draw)


def open_photos(inputs: Sequence[str], threads: int, exclude: Sequence[Path] = ()) -> tuple[Source, Thumbnail]:
    """The source, and a function that draws the photo with an id. Subfolders are labels."""
    paths: dict[str, Path] = {}
    labels: list[str | None] = []
    notices = []
    for given in inputs:
        with read_errors(given):
            is_folder = Path(given).is_dir()
        if is_folder:
            listing = list_files(given, exclude)
            files, skipped, prefix = listing.files, listing.skipped, f"{given}/" if len(inputs) > 1 else ""
        elif Path(given).is_file():
            files, skipped, prefix = {Path(given).name: Path(given)}, {}, given.removesuffix(Path(given).name)
        else:
            raise InputError(f"There is no folder or photo at {given}. Check the path.")
        for name, path in files.items():
            if Path(name).suffix.lower() not in PHOTO_SUFFIXES:
                skipped[name] = "not a photo"
            elif prefix + name not in paths:
                paths[prefix + name] = path
                labels.append(name.partition("/")[0] if "/" in name else None)
        notices += skip_notices(given, skipped)
    if not paths:
        raise InputError(" ".join([f"There are no photos in {', '.join(inputs)}. Check the path.", *notices]))
    with stage("reading photos"):
        photos = photo_features(list(paths.values()), threads)
    ids = list(paths)
    notices += [f"{ids[row]} is unreadable and gets cluster -1: {why}" for row, why in photos.unreadable.items()]
    if len(photos.unreadable) == len(ids):
        raise InputError(f"None of the {len(ids)} photos can be read. {notices[-1]}")
    batches = [Documents(as_sparse(photos.rows), ids, labels if any(labels) else None)]
    return Source(
        [Partition((partial(iter, batches),))], notices, list(paths.values()), is_matrix=True
    ), lambda name: thumbnail(paths[name], _THUMBNAIL_SIDE)
