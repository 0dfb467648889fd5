"""What cleaning gains on raw and on wrapped texts, and what it costs."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.common import CORPORA, Corpus, announced, make_parser, print_figures, print_section, read_field
from benchmarks.labelled import ALL_CORES, Labelled
from benchmarks.wrapping import KINDS, wrap
from textclust.corpus import Documents
from textclust.model import Settings
from textclust.pipeline import Extras, fit

RAW_TEXTS = (Corpus("swde-cameras", 10), Corpus("airline-complaints", 10))
SITES = (3, 12, 50)


def main() -> None:
    parser = make_parser("cleaning", __doc__, CORPORA, n_seeds=3)
    parser.add_argument("--quick", action="store_true", help="three small corpora and one seed")
    parser.add_argument("--tables", nargs="+", choices=[*TABLES], default=[*TABLES], help="default: all")
    arguments = parser.parse_args()
    names = ["bbc", "tweet", "cnews-1k"] if arguments.quick else arguments.corpora
    for table in arguments.tables:
        TABLES[table]([CORPORA[name] for name in names], 1 if arguments.quick else arguments.seeds)


def score(labelled: Labelled, n_seeds: int, raw: bool = False, ignored: list[str] | None = None) -> float:
    """The mean NMI over every row, with the true k."""
    documents = Documents(labelled.documents, columns={"source": ignored} if ignored else {})
    settings, result, scores = Settings(labelled.k, raw=raw, ignore=tuple(documents.columns)), None, []
    for seed in range(n_seeds):
        result = fit(documents, replace(settings, seed=seed), ALL_CORES, Extras(earlier=result))
        scores.append(labelled.nmi(labelled.assign(result).cluster))
    return float(np.mean(scores))


def raw_texts(corpora: Sequence[Corpus], n_seeds: int) -> None:
    rows = []
    for corpus in RAW_TEXTS:
        labelled, sources = Labelled.read(corpus), read_field(corpus.path, "source")
        scores = score(labelled, n_seeds, raw=True), score(labelled, n_seeds), score(labelled, n_seeds, ignored=sources)
        rows.append([corpus.name, *scores])
    print_section("Raw texts", "NMI with the true k.", ["corpus", "`--raw`", "default", "`--ignore source`"], rows)


def wrapped(corpora: Sequence[Corpus], n_seeds: int) -> None:
    figures = {}
    for name in announced(corpus.name for corpus in corpora):
        labelled, figures[name] = Labelled.read(CORPORA[name]), []
        figures[name] += [score(labelled, n_seeds, raw=True), score(labelled, n_seeds)]
        for number, n_sites in enumerate(SITES):
            kinds = KINDS[::-2] if n_sites < len(KINDS) else KINDS
            texts = wrap(labelled.documents, kinds, n_sites, CORPORA[name].chinese, seed=number)
            figures[name].append(score(replace(labelled, documents=texts), n_seeds))
        figures[name].append(min(figures[name][2:]) / figures[name][1])
        figures[name].append(score(replace(labelled, documents=texts), 1, raw=True))
    note = f"NMI with the true k. Each made-up site wraps its texts in one of: {', '.join(KINDS)}."
    columns = ["`--raw`", "default", *(f"{count} sites" for count in SITES), "least share kept", "50 sites, `--raw`"]
    print_figures("Wrapped in boilerplate", note, columns, figures)


def cost(corpora: Sequence[Corpus], n_seeds: int) -> None:
    rows = []
    for name in announced(corpus.name for corpus in corpora):
        labelled = Labelled.read(CORPORA[name])
        tenth = labelled.where(np.arange(len(labelled.topics)) % 10 == 0)
        _added_seconds(tenth, 1)  # loads the compiled code
        (_, small), (raw, added) = _added_seconds(tenth, n_seeds), _added_seconds(labelled, n_seeds)
        rows.append([name, raw, added, f"{added / raw:.0%}", small])
    note = "Processor seconds of a fit in a warm process, on one thread: without reading, start-up or the report."
    print_section("The cost of cleaning", note, ["corpus", "`--raw`", "added", "share", "added, at a tenth"], rows)


def _added_seconds(labelled: Labelled, repeats: int) -> tuple[float, float]:
    def seconds(raw: bool) -> float:
        start = time.process_time()
        fit(Documents(labelled.documents), Settings(labelled.k, raw=raw), threads=1)
        return time.process_time() - start

    raw, cleaned = np.min([(seconds(raw=True), seconds(raw=False)) for _ in range(repeats)], axis=0)
    return float(raw), float(cleaned - raw)


TABLES = {"raw": raw_texts, "wrapped": wrapped, "cost": cost}

if __name__ == "__main__":
    main()
