"""Which dumps a batch holds, and the name of each one's result folder."""

import hashlib
import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from textclust.corpus import ReadOptions, list_files, skip_notices
from textclust.corpus.compression import COMPRESSED_SUFFIX
from textclust.corpus.formats import BY_SUFFIX, TEXT, identify
from textclust.corpus.streams import Blob, content_suffix, printable_path
from textclust.corpus.walk import RESULT
from textclust.errors import InputError
from textclust.files import NAMES_FILE, TABLE_FILE, staged
from textclust.progress import notify

_PACKED_SUFFIXES = {".zip", ".tar", ".tgz", ".mtx", ".mat"}
_TEXT_SUFFIXES = {".txt", ".md", ".markdown", ""}
_SUFFIXES = re.compile(rf"(?<=.)(\.[a-z]\w{{0,7}})?({COMPRESSED_SUFFIX})?$", re.IGNORECASE)
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')


def find_dumps(inputs: Sequence[str], output: Path) -> list[Path]:
    """Each input once, with a folder of dumps replaced by those in it."""
    dumps: dict[Path, Path] = {}
    folders = _read_names(output / NAMES_FILE).values()
    results = {os.path.realpath(output / name) for name in (".", TABLE_FILE, *folders) if folders}
    for given in inputs:
        if given in ("-", ""):
            raise InputError("batch reads files and folders, not standard input or an empty path. Name the dumps.")
        path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path raises for an unknown "~name")
        if os.path.realpath(path) in results:  # `batch * -o out`, run again
            notify(f"{printable_path(given)} holds results of this batch, and is no dump.")
        elif os.path.realpath(path) == os.path.realpath(output):
            raise InputError(f"{printable_path(given)} is both an input and the output. Choose another output folder.")
        else:
            for dump in _dumps_in(path, output):
                dumps.setdefault(_place(dump), dump)
    if not dumps:
        raise InputError("There are no dumps among the inputs. Name some files or folders.")
    return list(dumps.values())


def _dumps_in(path: Path, output: Path) -> list[Path]:
    try:
        listing = list_files(path, [output])
    except InputError:  # a file, or a fault that this dump's own run will report
        return [path]
    kinds = {name: _kind(name, file) for name, file in listing.files.items()}
    loose = [name for name in kinds if "/" not in name]
    skipped = {name: "no table, dump, archive or matrix" for name in loose if kinds[name] != "dump"}
    # One table beside subfolders of documents is more likely their index than a dump.
    if not (_mostly_dumps(kinds.values()) or (len(loose) - len(skipped) > 1 and _mostly_dumps(map(kinds.get, loose)))):
        return [path]
    results = {name: why for name, why in listing.skipped.items() if why == RESULT}
    notify(*skip_notices(printable_path(path), skipped | results))
    entries = {name.partition("/")[0] for name in kinds if name not in skipped}
    return sorted(entry for entry in path.iterdir() if printable_path(entry.name) in entries)


def _kind(name: str, path: Path) -> str | None:
    """Dump or document. Exports such as savedrecs.txt and wiki_00 are told only by their content."""
    suffix = content_suffix(name)
    if suffix in _PACKED_SUFFIXES:
        return "dump"
    format = BY_SUFFIX.get(suffix)
    with suppress(InputError):  # a fault is for the run itself to report
        format = format or identify(Blob(path, name), ReadOptions())[0]
    if format and format is not TEXT:
        return "document" if format.is_document else "dump"
    return "document" if suffix in _TEXT_SUFFIXES else None


def _mostly_dumps(kinds: Iterable[str | None]) -> bool:
    counts = Counter(kinds)
    return counts["dump"] >= max(1, counts["document"])


def claim_folders(dumps: Sequence[Path], output: Path) -> list[str]:
    """The name of each dump's folder. A dump keeps the one that it once got, and no other dump ever gets it."""
    home = Path(os.path.realpath(output))
    places = [_place(dump) for dump in dumps]
    keys = [Path(os.path.relpath(p, home) if p.anchor == home.anchor else p).as_posix() for p in places]
    with staged(output, [NAMES_FILE]) as staging:
        names = _read_names(output / NAMES_FILE)
        taken = set(map(_folded, [TABLE_FILE, *names.values(), *(entry.name for entry in output.iterdir())]))
        wishes = {key: _candidates(place, key) for key, place in zip(keys, places, strict=True) if key not in names}
        for choices in zip(*wishes.values(), strict=True):
            demand = Counter(map(_folded, choices))
            for key, name in zip(wishes, choices, strict=True):
                if key not in names and demand[_folded(name)] == 1 and _folded(name) not in taken:
                    names[key] = name
                    taken.add(_folded(name))
        if unnamed := [dump for dump, key in zip(dumps, keys, strict=True) if key not in names]:
            raise InputError(f"Every name for the results of {unnamed[0]} is taken in {output}. Choose another folder.")
        (staging / NAMES_FILE).write_text(json.dumps(names, indent=2, sort_keys=True))
    return [names[key] for key in keys]


def _read_names(path: Path) -> dict[str, str]:
    try:
        names = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except ValueError:
        names = None
    if isinstance(names, dict) and all(isinstance(name, str) and name == _safe(name) for name in names.values()):
        return names
    raise InputError(f"{path} is damaged. Delete it with the result folders, or choose another output folder.")


def _candidates(place: Path, key: str) -> list[str]:
    """From the plainest name to one that is surely the dump's own."""
    name, parent = printable_path(place.name), printable_path(place.parent.name)
    stem = name if os.path.isdir(place) else _SUFFIXES.sub("", name, count=1)  # noqa: PTH112 (Path.is_dir can raise)
    digest = hashlib.sha256(os.fsencode(key)).hexdigest()[:10]
    return [_safe(n) for n in (stem, name.replace(".", "-"), f"{parent[:25]}-{stem}", f"{_safe(stem)[:45]}-{digest}")]


def _safe(name: str) -> str:
    """A visible folder name that every file system takes."""
    return _UNSAFE.sub("_", name)[:60].strip(". ") or "dump"


def _folded(name: str) -> str:
    """Some file systems tell neither letter case nor Unicode forms apart."""
    return unicodedata.normalize("NFC", name).casefold()


def _place(dump: Path) -> Path:
    """The same however the path is typed. A link to a file keeps its own name."""
    is_folder = os.path.isdir(dump)  # noqa: PTH112
    return Path(os.path.realpath(dump)) if is_folder else Path(os.path.realpath(dump.parent), dump.name)
