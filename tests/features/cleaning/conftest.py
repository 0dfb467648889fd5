import itertools
import random

import pytest

from textclust.features.analyzer import Analyzer
from textclust.features.cleaning import Cleaner

# People who write in set phrases: every part of every ticket recurs, as boilerplate does.
PHRASES = {
    "printer": (
        ["The office printer", "Our laser printer", "The paper tray", "The toner cartridge"],
        ["jams on every second sheet", "leaves grey stripes on paper", "smudges the ink", "prints blank sheets"],
        ["new toner did not help", "the drum looks worn", "the rollers squeak loudly"],
    ),
    "salary": (
        ["My March payslip", "The payroll run", "My holiday bonus", "The pension deduction"],
        ["omits my overtime hours", "uses the wrong tax band", "was paid twice", "lacks the agreed raise"],
        ["payroll should correct the wage", "my bank shows less pay", "the tax office wrote to me"],
    ),
    "parking": (
        ["The garage barrier", "My parking permit", "The visitor car park", "The bicycle shed"],
        ["is blocked by a lorry", "has no free bay left", "rejects my number plate", "floods when cars drive in"],
        ["my car was towed", "drivers queue at the ramp", "I parked on the street"],
    ),
}


@pytest.fixture(scope="session")
def tickets():
    """Distinct model-written tickets in random order, and the topic of each."""
    pairs = [
        (f"{subject} {fault}, {detail}.", topic)
        for topic, parts in PHRASES.items()
        for subject, fault, detail in itertools.product(*parts)
    ]
    random.Random(0).shuffle(pairs)
    return [text for text, _ in pairs], [topic for _, topic in pairs]


class Fitted:
    """A cleaner with what it made of its sample."""

    def __init__(self, texts, **options):
        self.cleaner, self.marked = Cleaner.fit(texts, Analyzer(), **options)
        self.terms = self.terms_in(self.marked)

    def read(self, *texts):
        return self.terms_in(self.cleaner.clean(texts, Analyzer()))

    @staticmethod
    def terms_in(marked):
        tokenized = marked.cleaned
        terms, starts = tokenized.term_ids[tokenized.words.ids], tokenized.words.starts
        return [[tokenized.terms[term] for term in terms[a:b] if term] for a, b in itertools.pairwise(starts)]


@pytest.fixture(scope="session")
def fitted():
    return Fitted


@pytest.fixture(scope="session")
def uncleaned():
    """A function from texts to the terms of each."""
    return lambda *texts: Fitted(texts, raw=True).terms
