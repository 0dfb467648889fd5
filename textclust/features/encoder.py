"""How a model of texts turns them into rows: learned from the sample, saved, and applied alike to any other text."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from textclust.arrays import Floats, Ints, as_sparse
from textclust.corpus.documents import Content, Documents
from textclust.errors import InputError
from textclust.features.analyzer import Analyzer
from textclust.features.cleaning import Cleaner, Marked
from textclust.features.cleaning.copies import find_leaders, find_standalone, frequent
from textclust.features.cleaning.marked import reported
from textclust.features.embeddings import Embedder, embed
from textclust.features.encoded import Features
from textclust.features.parts import PART
from textclust.features.vocabulary import MAX_TERMS, Vocabulary
from textclust.methods import Rows
from textclust.progress import notify, stage
from textclust.saved import Saved, checked_strings, prefixed, require, under

_CLEANER = "cleaner."
_TERMS_TIMES_CLUSTERS = 30_000_000  # keeps a table of terms by clusters at 120 MB


@dataclass(frozen=True)
class TextOptions:
    analyzer: Analyzer
    embedder: str | Embedder | None = None
    n_clusters: int = 1  # the most that were asked for
    raw: bool = False  # remove nothing
    ignore: tuple[str, ...] = ()  # columns of the documents, whose telltale terms are muted


@dataclass(frozen=True, eq=False)
class TextEncoder:
    kind: ClassVar[str] = "texts"

    analyzer: Analyzer
    cleaner: Cleaner
    vocabulary: Vocabulary
    spellings: list[str]  # the commonest of each column's term
    embedder: str | Embedder | None

    @classmethod
    def fit(
        cls,
        documents: Documents,
        copies: Floats,
        options: TextOptions,
        protected: Ints,
        vectors: Floats | None = None,
        threads: int = 1,
    ) -> tuple["TextEncoder", Features]:
        """The encoder of a sample, and the sample's merged features.

        `copies` are the rows of the input that each text stands for. `protected` texts are never set aside.
        """
        texts = documents.content
        with stage("finding terms"):
            analyzer = options.analyzer.adapted_to(texts)
            ignore = [documents.columns[name] for name in options.ignore]
            cleaner, marked = Cleaner.fit(
                texts, analyzer, raw=options.raw, ignore=ignore, protected=protected, threads=threads
            )
            tokenized = marked.cleaned
            answers: Ints = np.flatnonzero(~marked.is_non_answer)
            # Texts without a term have no say in which terms are common, unless they are all there is.
            worded = np.union1d(answers[np.diff(tokenized.lead_counts.indptr)[answers] > 0], protected)
            answers = worded if len(worded) else answers
            leaders: Ints = np.arange(len(texts))
            if not options.raw:
                leaders = find_leaders(
                    tokenized.lead_counts, alone=np.union1d(protected, np.flatnonzero(marked.is_non_answer))
                )
            spared = protected if options.raw else np.union1d(protected, frequent(leaders[answers], copies[answers]))
            max_terms = min(MAX_TERMS, _TERMS_TIMES_CLUSTERS // options.n_clusters)
            # The second try is for texts that only their rarest or commonest terms tell apart.
            for voters, rich in ((np.unique(leaders[answers]), spared), (answers, answers)):
                counts = tokenized.lead_counts if len(voters) == len(texts) else tokenized.lead_counts[voters]
                vocabulary = Vocabulary.choose(
                    counts, tokenized.terms, analyzer, max_terms, np.searchsorted(voters, rich)
                )
                encoder = cls(
                    analyzer=analyzer.pinned(tokenized.words.spellings, [*vocabulary.terms, *vocabulary.whole]),
                    cleaner=cleaner,
                    vocabulary=vocabulary,
                    spellings=tokenized.spellings(vocabulary.terms),
                    embedder=options.embedder,
                )
                features = encoder.count(texts, marked)
                if has_enough := _has_distinct(features.rows, options.n_clusters):
                    break
        if not has_enough and len(cleaner.templates.words):
            notify(f"The texts come from too few templates for {options.n_clusters} clusters, so they are not cleaned.")
            return cls.fit(documents, copies, replace(options, raw=True), protected, vectors, threads)
        return encoder, encoder.for_fitting(texts, marked, features, leaders, copies, vectors)

    def for_fitting(
        self, texts: list[str], marked: Marked, counted: Features, leaders: Ints, copies: Floats, vectors: Floats | None
    ) -> Features:
        """What `count` gave, embedded and merged."""
        features = replace(
            self._embed(texts, marked, counted, vectors),
            word_columns=np.array([not term.startswith(PART) for term in self.vocabulary.terms]),
            cleaning=marked.summary(texts, copies),
        ).merged(copies)
        return features if self.cleaner.raw else _with_near_copies(features, leaders, texts, copies)

    def encode(self, texts: Content, vectors: Floats | None = None) -> Features:
        if not isinstance(texts, list):
            raise InputError("This model was fitted on texts, and cannot assign a matrix.")
        marked = self.cleaner.clean(texts, self.analyzer)
        return self._embed(texts, marked, self.count(texts, marked), vectors)

    def to_saved(self) -> Saved:
        return {
            "kind": self.kind,
            "spellings": self.spellings,
            "vocabulary": {"terms": self.vocabulary.terms, "whole": self.vocabulary.whole},
            "analyzer": self.analyzer.learned(),
            **prefixed(_CLEANER, self.cleaner.to_saved()),
        }

    @classmethod
    def from_saved(cls, saved: Saved, analyzer: Analyzer, embedder: str | Embedder | None) -> "TextEncoder":
        """A file of format 1 has no cleaner."""
        terms, whole = (checked_strings(saved["vocabulary"][name]) for name in ("terms", "whole"))
        require(0 < len(terms) == len(checked_strings(saved["spellings"])))
        return cls(
            analyzer=analyzer.with_learned(saved["analyzer"]),
            cleaner=Cleaner() if saved["version"] == 1 else Cleaner.from_saved(under(_CLEANER, saved)),
            vocabulary=Vocabulary(terms=terms, whole=whole),
            spellings=saved["spellings"],
            embedder=embedder,
        )

    def count(self, texts: list[str], marked: Marked) -> Features:
        tokenized = marked.cleaned
        counts = tokenized.lead_counts
        rows = as_sparse(self.vocabulary.rows(counts, tokenized.terms, self.analyzer))
        usable = (np.diff(rows.indptr) > 0) & ~marked.is_non_answer
        known = (counts @ self.vocabulary.knows(tokenized.terms).astype(np.float32)) / counts.sum(axis=1).clip(1e-9)
        features = Features.of(Rows(rows if usable.all() else rows[usable]), usable, known)
        features.reasons[[place for place in np.flatnonzero(~usable).tolist() if not texts[place].strip()]] = "blank"
        features.reasons[marked.is_non_answer] = "non-answer"
        return replace(features, tokenized=tokenized)

    def _embed(self, texts: list[str], marked: Marked, features: Features, vectors: Floats | None) -> Features:
        if vectors is not None:
            vectors = vectors[features.usable]
        elif self.embedder is not None and features.usable.any():
            shown = marked.embeddable(texts)
            vectors = embed(self.embedder, [shown[place] for place in np.flatnonzero(features.usable).tolist()])
        return replace(features, rows=Rows(counts=features.rows.counts, vectors=vectors))


def _with_near_copies(features: Features, leaders: Ints, texts: list[str], copies: Floats) -> Features:
    """The merged features with the leaders of the texts as leaders of rows, and the rows that may stand alone."""
    rows, led_to = features.row_of, features.row_of[leaders]
    leads = leaders == np.arange(len(leaders))
    follows = features.usable & (led_to >= 0) & (led_to != rows)
    follows &= ~np.isin(rows, rows[leads])  # a row that also leads stays a leader
    row_leaders = features.leaders.copy()
    row_leaders[rows[follows]] = led_to[follows]
    cleaning = dict(features.cleaning)
    if len(followers := np.flatnonzero(~leads)):
        examples = Counter(texts[leader] for leader in leaders[followers].tolist())
        cleaning["near-copies"] = reported(examples, copies[followers].sum())
    standalone = find_standalone(features.rows.counts, row_leaders, features.copies)
    return replace(features, leaders=row_leaders, standalone=standalone, cleaning=cleaning)


def _has_distinct(rows: Rows, count: int) -> bool:
    return any(len(np.unique(rows.take(slice(first)).keys())) >= count for first in (10 * count, len(rows)))
