"""The user's choices for one fit."""

from dataclasses import dataclass, field
from typing import Any, Literal

from textclust.errors import InputError, check_whole
from textclust.features.analyzer import Analyzer
from textclust.features.embeddings import Embedder
from textclust.methods import METHODS, check_task

DEFAULT_SAMPLE = 50_000


@dataclass(frozen=True)
class Settings:
    n_clusters: int | Literal["auto"] = "auto"
    method: str = "apcesa"
    members: int | None = None
    select: bool = False
    seed: int = 0
    sample: int = DEFAULT_SAMPLE
    analyzer: Analyzer = field(default_factory=Analyzer)
    embed: str | Embedder | None = None

    def __post_init__(self) -> None:
        check_task(self.k, self.members, self.seed)
        if self.method not in list(METHODS):
            raise InputError(f"Unknown method {self.method!r}. Choose one of: {', '.join(METHODS)}.")
        check_whole("The sample, which cannot be smaller than the number of clusters,", self.sample, self.k or 1, 10**8)
        if not (self.embed is None or isinstance(self.embed, str) or hasattr(self.embed, "encode")):
            raise InputError("embed must be a model's name or folder, a matrix, or an object with an encode method.")

    @property
    def k(self) -> int | None:
        return None if self.n_clusters == "auto" else self.n_clusters

    def to_dict(self) -> dict[str, Any]:
        """Plain values. The user's own functions and objects can only be named."""
        analyzer = self.analyzer
        return {
            "n_clusters": "auto" if self.k is None else int(self.k),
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
        }

    @classmethod
    def from_dict(
        cls, values: dict[str, Any], tokenizer: Any = None, embed: str | Embedder | None = None
    ) -> "Settings":
        """The reverse of `to_dict`, given again whatever could not be stored."""
        if values["tokenizer"] == "custom" and not callable(tokenizer):
            raise InputError("It was fitted with a tokenizer function. Use TextClusterer.load(path, tokenizer=...).")
        analyzer = Analyzer(
            tokenizer if values["tokenizer"] == "custom" else values["tokenizer"],
            values["language"],
            tuple(values["stop_words"]),
            tuple(values["user_words"]),
        )
        plain = {name: values[name] for name in ("n_clusters", "method", "members", "select", "seed", "sample")}
        return cls(**plain, analyzer=analyzer, embed=values["embed"] if embed is None else embed)
