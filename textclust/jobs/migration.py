"""Result folders of the first release, read as present ones so that they can be edited."""

import argparse
import json
import os
import re
import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from textclust.errors import InputError
from textclust.files import MODEL_FILE
from textclust.jobs.tally import Tally
from textclust.model import read_model

if TYPE_CHECKING:
    from textclust.report import ReportDocuments

ASSIGNED_ALIKE = 0.99  # the share of documents that a model of format 1 is promised to assign as it did
_REASON = "no terms"  # that release had no other way into cluster -1


def present_summary(old: dict[str, Any], folder: Path) -> dict[str, Any]:
    """With what an edit needs. The folder that the run started in is not known, so this one stands for it."""
    model = read_model(folder / MODEL_FILE)
    if model.bins.sizes.tolist() != [topic["size"] for topic in old.get("clusters", ())]:
        raise InputError(f"The model in {folder} is not the one that its summary describes. Run `cluster` again.")
    tally = Tally(sizes=model.bins.sizes, reasons=+Counter({_REASON: old["n_unassigned"]}))
    confusion = (old.get("scores") or {}).get("confusion")
    if confusion and np.sum(confusion["counts"]) == old["scores"]["n_documents"]:  # a huge table was cut
        for topic, counts in zip(confusion["topics"], confusion["counts"], strict=True):
            pairs = zip(confusion["clusters"], counts, strict=True)
            tally.pairs.update({(topic, cluster): count for cluster, count in pairs if count})
        if n_unlabelled := old["scores"]["n_unlabelled"]:
            tally.pairs[None, -1] = n_unlabelled
    return old | {
        "model_id": model.model_id,
        "edits": [],
        "cleaning": {},
        "questions": [],
        "by": [],
        "read_options": _read_options(old["command"]),
        "working_folder": os.path.relpath(Path.cwd(), os.path.realpath(folder)),
        "tally": tally.pack(),
    }


def with_reasons(frame: pl.DataFrame) -> pl.DataFrame:
    """Rows of the assignments, with the one column that they lacked."""
    free = "input_reason"
    while free in frame.columns:
        free = "input_" + free
    reason = pl.when(pl.col("cluster") < 0).then(pl.lit(_REASON)).alias("reason")
    frame = frame.rename({"reason": free}, strict=False)
    return frame.insert_column(frame.columns.index("novelty") + 1, reason)


def report_documents(page: str) -> "ReportDocuments":
    from textclust.report import ReportDocuments

    try:
        parts = dict(re.findall(r'<script type="application/json" id="(\w+)">([^<]*)</script>', page))
        held, dots = json.loads(parts["documents"]), json.loads(parts["run"])["figures"].get("map")
    except (ValueError, KeyError) as error:
        raise InputError("The report is damaged. Run `cluster` again.") from error
    positions = np.full((len(held["id"]), 2), np.nan)
    if dots:
        positions = np.array([dots["data"][0]["x"], dots["data"][0]["y"]], float).T
    return ReportDocuments(
        ids=held["id"],
        texts=held["text"],
        clusters=np.array(held["cluster"], np.int32),
        confidence=np.array(held["confidence"]),
        runner_up=np.array(held["runnerUp"], np.int32),
        positions=positions,
        labels=[label or None for label in held["label"]] or None,
        thumbnails=held["thumbnail"] or None,
        reasons=[_REASON if cluster < 0 else None for cluster in held["cluster"]],
    )


def _read_options(command: str) -> dict[str, Any]:
    """They stand only in the command."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--text-field", dest="text_fields", action="append", default=[])
    parser.add_argument("--carry", action="append", default=[])
    parser.add_argument("--transpose", action="store_true")
    for name in ("--id-field", "--label-field", "--encoding"):
        parser.add_argument(name)
    return vars(parser.parse_known_args(shlex.split(command))[0])
