"""The streaming recipe of scikit-learn: hashed terms and MiniBatchKMeans, one pass to fit and one to assign."""

import argparse
import json
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.feature_extraction.text import HashingVectorizer

# The centres are dense, so every step costs k times this. The default of 2**20 would only slow the recipe down.
N_FEATURES = 2**16
CHUNK_ROWS = 10_000


def chunks(path):
    vectorizer = HashingVectorizer(n_features=N_FEATURES, stop_words="english", alternate_sign=False, dtype=np.float32)
    with path.open(encoding="utf-8") as lines:
        while texts := [json.loads(line)["text"] for line in islice(lines, CHUNK_ROWS)]:
            yield vectorizer.transform(texts)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.streaming_peer", description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with a text field")
    parser.add_argument("-k", type=int, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    model = MiniBatchKMeans(options.k, batch_size=CHUNK_ROWS, compute_labels=False, random_state=0)
    for rows in chunks(options.file):
        model.partial_fit(rows)
    with options.output.open("w") as file:
        for rows in chunks(options.file):
            file.writelines(f"{label}\n" for label in model.predict(rows))


if __name__ == "__main__":
    main()
