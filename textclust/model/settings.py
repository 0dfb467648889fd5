"""The user's choices for one fit, and every check on them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Literal, TypeAlias

from textclust.corpus.passages import check_unit
from textclust.errors import InputError, check_whole
from textclust.features.analyzer import Analyzer
from textclust.features.embeddings import Embedder, with_full_path
from textclust.features.encoder import TextOptions
from textclust.methods import METHODS, check_task

ClusterCounts: TypeAlias = int | Sequence[int] | Literal["auto"]

DEFAULT_SAMPLE = 50_000

_USED_BY = {
    "members": ("apcesa", "apcesa-paper", "selective", "kmeans"),
    "select": ("apcesa", "apcesa-paper"),
}


@dataclass(frozen=True)
class Settings:
    n_clusters: ClusterCounts = "auto"
    method: str = "apcesa"
    members: int | None = None
    select: bool = False
    seed: int = 0
    sample: int = DEFAULT_SAMPLE
    analyzer: Analyzer = field(default_factory=Analyzer)
    embed: str | Embedder | None = None  # as the user gave it
    raw: bool = False
    ignore: tuple[str, ...] = ()
    outliers: float = 0.0
    unit: str = "document"
    embed_path: str | None = None  # where a folder that `embed` names really is; never saved

    def __post_init__(self) -> None:
        check_task(self.counts, self.members, self.seed)
        if self.method not in list(METHODS):
            raise InputError(f"Unknown method {self.method!r}. Choose one of: {', '.join(METHODS)}.")
        check_whole("The sample, which cannot be smaller than the number of clusters,", self.sample, self.most, 10**8)
        if not (self.embed is None or isinstance(self.embed, str) or hasattr(self.embed, "encode")):
            raise InputError("embed must be a model's name or folder, a matrix, or an object with an encode method.")
        if not (isinstance(self.outliers, Real) and 0 <= self.outliers < 1):
            raise InputError(f"The share of outliers must be from 0 to below 1, such as 0.05, not {self.outliers!r}.")
        check_unit(self.unit)
        if isinstance(self.embed, str) and self.embed_path is None:
            object.__setattr__(self, "embed_path", with_full_path(self.embed))

    @property
    def counts(self) -> int | tuple[int, ...] | None:
        """The number of clusters, one for each of several levels, or None if it is to be chosen."""
        given: Any = self.n_clusters
        if isinstance(given, list | tuple):
            for count in given or [0]:
                check_task(count, None, 0)
            return int(given[0]) if len(given) == 1 else tuple(sorted(map(int, given)))
        return None if isinstance(given, str) and given == "auto" else given

    @property
    def most(self) -> int:
        """The largest number of clusters that was asked for, or 1."""
        return max(self.counts) if isinstance(self.counts, tuple) else self.counts or 1

    @property
    def embedder(self) -> str | Embedder | None:
        return self.embed_path or self.embed

    def text_options(self) -> TextOptions:
        return TextOptions(
            analyzer=self.analyzer,
            embedder=self.embedder,
            n_clusters=self.most,
            raw=self.raw or self.method == "apcesa-paper",
            ignore=self.ignore,
        )

    def in_effect(self, has_texts: bool = True) -> tuple["Settings", list[str]]:
        """Without what the method or the input has no use for, and a notice if the user chose any of that."""
        if not has_texts and (self.embed is not None or self.ignore):
            raise InputError("Embedding, or ignoring a column, needs texts, and the input has none. Leave it out.")
        unused = [name for name, methods in _USED_BY.items() if self.method not in methods]
        unused += [] if has_texts else ["analyzer", "raw"]
        settings = replace(self, **{name: getattr(Settings(), name) for name in unused})
        given, kept = self.to_dict(), settings.to_dict()
        names = ", ".join(name.replace("_", " ") for name in given if given[name] != kept[name])
        run = f"The method {self.method}" + " on a matrix" * (not has_texts)
        return settings, [f"{run} has no use for these settings, so they were left out: {names}."] * bool(names)

    def to_dict(self) -> dict[str, Any]:
        """Plain values. The user's own functions and objects can only be named."""
        analyzer, counts = self.analyzer, self.counts
        return {
            "n_clusters": "auto" if counts is None else list(counts) if isinstance(counts, tuple) else int(counts),
            "method": self.method,
            "members": self.members and int(self.members),
            "select": bool(self.select),
            "seed": int(self.seed),
            "sample": int(self.sample),
            "tokenizer": "custom" if callable(analyzer.tokenizer) else analyzer.tokenizer,
            "language": analyzer.language,
            "stop_words": list(analyzer.stop_words),
            "user_words": list(analyzer.user_words),
            "embed": self.embed if isinstance(self.embed, str) else None,
            "raw": bool(self.raw),
            "ignore": list(self.ignore),
            "outliers": float(self.outliers),
            "unit": self.unit,
        }

    @classmethod
    def from_dict(cls, values: dict[str, Any], tokenizer: Any = None, embed: Any = None) -> "Settings":
        """The reverse of `to_dict`, given again whatever could not be stored."""
        if values["tokenizer"] == "custom" and not callable(tokenizer):
            raise InputError("It was fitted with a tokenizer function. Use TextClusterer.load(path, tokenizer=...).")
        analyzer = Analyzer(
            tokenizer=tokenizer if values["tokenizer"] == "custom" else values["tokenizer"],
            language=values["language"],
            stop_words=tuple(values["stop_words"]),
            user_words=tuple(values["user_words"]),
        )
        plain = ("n_clusters", "method", "members", "select", "seed", "sample", "raw", "outliers", "unit")
        return cls(
            **{name: values[name] for name in plain},
            analyzer=analyzer,
            ignore=tuple(values["ignore"]),
            embed=values["embed"] if embed is None else os.fspath(embed) if isinstance(embed, os.PathLike) else embed,
        )
