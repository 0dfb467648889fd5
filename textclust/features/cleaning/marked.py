"""Tokenized texts in which each word is marked as the text's own, or with the reason to set it aside."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from textclust.arrays import Bools, Floats, Ints
from textclust.features.analyzer import Analyzer
from textclust.features.cleaning.patterns import Kind, Pieces
from textclust.features.tokenized import Tokenized, spread
from textclust.features.words import BREAK
from textclust.parallel import text_slices

_REPORTED = {
    "boilerplate": (Kind.BOILERPLATE,),
    "greetings": (Kind.GREETING,),
    "signatures": (Kind.SIGNATURE,),
    "quoted replies": (Kind.QUOTE, Kind.HISTORY),
    "mail headers": (Kind.HEADER,),
    "handles": (Kind.HANDLE,),
    "platform residue": (Kind.RESIDUE,),
    "names and numbers in templates": (Kind.VARYING,),
    "ignored terms": (Kind.IGNORED,),
}
_EXAMPLES = 5
_EXAMPLE_LENGTH = 120  # characters
_EXAMPLE_TEXTS = 200  # enough to find the commonest examples
_SPACE_IN_HAN = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")


@dataclass(frozen=True)
class Marked:
    """`kinds` has an entry for each word of `whole`."""

    whole: Tokenized
    kinds: Ints
    is_non_answer: Bools

    @classmethod
    def of(
        cls, texts: Sequence[str], cut: Callable[[Sequence[str]], Pieces], analyzer: Analyzer, threads: int
    ) -> "Marked":
        """Cutting holds the interpreter's lock and splitting mostly does not, so they go on side by side."""
        slices, parts = text_slices(texts), []

        def chunks() -> Iterator[list[str]]:
            for rows in slices:
                parts.append(cut(texts[rows]))
                yield parts[-1].texts

        words = analyzer.split_chunks(chunks(), min(threads, len(slices)))
        firsts = np.concatenate([[0], *(np.diff(part.firsts) for part in parts)]).cumsum()
        return cls(
            whole=Tokenized.of_words(replace(words, starts=words.starts[firsts]), analyzer),
            kinds=np.repeat(np.concatenate([part.kinds for part in parts]), np.diff(words.starts)),
            is_non_answer=np.zeros(len(texts), np.bool_),
        )

    @cached_property
    def own(self) -> Tokenized:
        """With a break in place of each word that is set aside."""
        return self.whole.without(self.kinds != 0) if self.kinds.any() else self.whole

    @cached_property
    def cleaned(self) -> Tokenized:
        """The same with one break for each stretch, so that a text opens with its own words."""
        if self.own is self.whole:
            return self.whole
        words = self.own.words
        kept = (words.ids != BREAK) | (np.roll(words.ids, 1) != BREAK)
        kept[words.starts[1:] - 1] = True
        starts = np.append(0, np.add.reduceat(kept, words.starts[:-1], dtype=np.int64).cumsum())
        return replace(self.whole, words=replace(words, ids=words.ids[kept], starts=starts))

    def marking(self, places: Ints | Bools, kind: Kind) -> "Marked":
        kinds = self.kinds.copy()
        kinds[places] = kind
        return replace(self, kinds=kinds)

    def places(self, texts: Ints) -> Ints:
        return spread(self.whole.words.starts[texts], self.whole.words.starts[texts + 1])

    def take(self, texts: Ints) -> "Marked":
        return Marked(
            whole=self.whole.take(texts), kinds=self.kinds[self.places(texts)], is_non_answer=self.is_non_answer[texts]
        )

    def having(self, marks: Bools) -> Ints:
        """The texts that have one of these words."""
        return np.flatnonzero(np.logical_or.reduceat(marks, self.whole.words.starts[:-1]))

    def embeddable(self, texts: Sequence[str]) -> list[str]:
        """The texts for a sentence encoder: as they are, or spelled from their own words if they lost any."""
        shown = list(texts)
        for text in self.having(self.kinds != 0).tolist():
            shown[text] = _spelled([word or "." for word in self.cleaned.words.of_text(text)]).replace(" .", ".")
        return shown

    def summary(self, texts: Sequence[str], copies: Floats) -> dict[str, Any]:
        """For each kind of matter that was set aside, the number of documents that had some, and examples."""
        found = {}
        starts = self.whole.words.starts[:-1]
        bits = np.bitwise_or.reduceat(np.left_shift(self.whole.words.ids != BREAK, self.kinds, dtype=np.int16), starts)
        for name, kinds in _REPORTED.items():
            if len(having := np.flatnonzero((bits & sum(1 << kind for kind in kinds) != 0) & ~self.is_non_answer)):
                found[name] = reported(self.take(having[:_EXAMPLE_TEXTS])._stretches(kinds), copies[having].sum())
        if len(having := np.flatnonzero(self.is_non_answer)):
            found["non-answers"] = reported(
                Counter({texts[at]: copies[at] for at in having.tolist()}), copies[having].sum()
            )
        return found

    def _stretches(self, kinds: tuple[Kind, ...]) -> Counter[str]:
        """How often each run of words of these kinds occurs, as its first words spell it."""
        words = self.whole.words
        is_handle = Kind.HANDLE in kinds
        places = np.flatnonzero((words.ids != BREAK) | is_handle)  # a break ends a handle, but no other run
        is_inside = np.isin(self.kinds[places], kinds) & (words.ids[places] != BREAK)
        texts = np.searchsorted(words.starts, places[is_inside], side="right")
        runs = (~is_inside).cumsum()[is_inside] + texts
        begins, ids = np.flatnonzero(np.diff(runs, prepend=-1)), words.ids[places[is_inside]]
        ends = np.minimum(np.append(begins[1:], len(ids)), begins + _EXAMPLE_LENGTH // 4)
        # Of the many stretches of a page, the long ones tell the user most.
        shown = np.argsort(begins - ends, kind="stable")[: 2 * _EXAMPLE_TEXTS]
        spelled = (_spelled([words.spellings[i] for i in ids[begins[run] : ends[run]].tolist()]) for run in shown)
        return Counter("@" + text.replace(" ", "_") if is_handle else text for text in spelled)


def reported(examples: Counter[str], n_documents: float) -> dict[str, Any]:
    shortened = (
        " ".join(text[: 2 * _EXAMPLE_LENGTH].split())[:_EXAMPLE_LENGTH] for text, _ in examples.most_common(_EXAMPLES)
    )
    return {"documents": round(n_documents), "examples": list(shortened)}


def _spelled(words: list[str]) -> str:
    return _SPACE_IN_HAN.sub("", " ".join(words))
