"""From what was typed to settings, jobs and edits."""

import shlex
import sys
from typing import TYPE_CHECKING, Any

from textclust.errors import InputError

if TYPE_CHECKING:
    from textclust.corpus import ReadOptions
    from textclust.jobs.cluster import ClusterJob
    from textclust.model import Settings
    from textclust.topics.edits import Edit

Given = dict[str, Any]  # a command's parameters by name; one that it lacks keeps its default

_WORD_LISTS = ("stop_words", "user_dict")
_SPLIT, _RENAME = "ID=N, such as 3=2", "ID=NAME, such as 3=Refunds"


def read_options(given: Given) -> "ReadOptions":
    from textclust.corpus import ReadOptions

    plain = ("id_field", "label_field", "encoding", "encoding_errors", "carry", "transpose")
    return ReadOptions(
        text_fields=given.get("text_field", ()),
        where=tuple(_pair(text, "--where", "COLUMN=VALUE, such as stars=1") for text in given.get("where", ())),
        **_only(given, *plain, "sheet", "header_row", "input_format", "record"),
    )


def read_settings(given: Given) -> "Settings":
    from textclust.corpus import read_lines, read_stop_words
    from textclust.features.analyzer import Analyzer
    from textclust.model import Settings

    k = given.get("k", "auto").strip().lower()
    counts = None if k == "auto" else _numbers(k, "-k", "auto, a whole number, or one for each level, such as 5,20")
    stop_words = tuple(read_stop_words(path)) if (path := given.get("stop_words")) else ()
    user_words = tuple(read_lines(path)) if (path := given.get("user_dict")) else ()
    return Settings(
        n_clusters="auto" if counts is None else counts[0] if len(counts) == 1 else counts,
        analyzer=Analyzer(**_only(given, "tokenizer", "language"), stop_words=stop_words, user_words=user_words),
        outliers=_share(given.get("outliers") or "0"),
        **_only(given, "method", "members", "select", "seed", "sample", "embed", "raw", "ignore", "unit"),
    )


def read_job(given: Given) -> "ClusterJob":
    from textclust.jobs.cluster import ClusterJob

    return ClusterJob(
        inputs=list(given["inputs"]),
        settings=read_settings(given),
        read_options=read_options(given),
        by=list(dict.fromkeys(given.get("by", ()))),
        report=not given["no_report"],
        word_lists=[given[name] for name in _WORD_LISTS if given.get(name)],
        command=shlex.join(["textclust", *sys.argv[1:]]),
        **_only(given, "output", "known", "links", "form"),
    )


def read_edit_options(given: Given) -> list["Edit"]:
    from textclust.topics.edits import Edit

    edits = [Edit("merge", ids=_numbers(text, "--merge", "topic ids, such as 2,5")) for text in given["merge"]]
    for text in given["split"]:
        cluster, into = (_number(part, "--split", _SPLIT) for part in _pair(text, "--split", _SPLIT))
        edits.append(Edit("split", id=cluster, into=into))
    for text in given["rename"]:
        topic, name = _pair(text, "--rename", _RENAME)
        edits.append(Edit("rename", id=_number(topic, "--rename", _RENAME), name=name))
    edits += [Edit("drop", id=cluster) for text in given["drop"] for cluster in _numbers(text, "--drop", "a topic id")]
    return edits + [Edit("level", level=given["level"])] * (given["level"] is not None)


def _pair(text: str, option: str, form: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not (sign and name.strip()):
        raise InputError(f"{option} takes {form}, not {text!r}.")
    return name.strip(), value


def _numbers(text: str, option: str, form: str) -> list[int]:
    parts = [part.strip() for part in text.replace("，", ",").split(",")]
    if not all(part.isdecimal() and len(part) < 20 for part in parts):
        raise InputError(f"{option} takes {form}, not {text!r}.")
    return list(map(int, parts))


def _number(text: str, option: str, form: str) -> int:
    if len(numbers := _numbers(text, option, form)) > 1:
        raise InputError(f"{option} takes {form}, not {text!r}.")
    return numbers[0]


def _share(text: str) -> float:
    try:
        return float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        raise InputError(f"--outliers takes a share, such as 0.05 or 5%, not {text!r}.") from None


def _only(given: Given, *names: str) -> Given:
    return {name: given[name] for name in names if name in given}
