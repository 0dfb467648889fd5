import numpy as np
import pytest

from textclust.corpus import read_corpus, read_labels
from textclust.errors import InputError

DENSE = np.array([[2.5, 0, 1, 0], [0, 0, 0, 0], [0, -4, 0, 0]])
BANNER = "%%MatrixMarket matrix coordinate real general\n"
FILES = {
    "a.mtx": BANNER + "% note\n3 4 3\n1 1 2.5\n1 3 1\n3 2 -4",
    "a.mat": "3 4 3\r\n3 1 1 2.5\r\n\r\n2 -4\r\n",
    "dense.mat": "3 4\n2.5 0 1 0\n0 0 0 0\n0 -4 0 0\n",
}


@pytest.mark.parametrize("name", FILES)
def test_values_and_transposition(save, name):
    path = save(name, FILES[name])
    corpus = read_corpus(path)
    assert (corpus.matrix.dtype, corpus.ids, corpus.terms) == (np.float32, ["1", "2", "3"], None)
    np.testing.assert_array_equal(corpus.matrix.toarray(), DENSE)
    np.testing.assert_array_equal(read_corpus(path, transpose=True).matrix.toarray(), DENSE.T)


@pytest.mark.parametrize("names", [("a.mtx", "a.labels", "a.terms"), ("a.mat", "a.mat.rclass", "a.mat.clabel")])
def test_companions(save, names):
    path = save(names[0], FILES[names[0]])
    save(names[1], "x\r\ny\r\nx\r\n\r\n", "utf-16")
    save(names[2], "p\nq\nr\ns")
    corpus = read_corpus(path)
    assert (corpus.labels, corpus.terms) == (list("xyx"), list("pqrs"))
    assert read_labels(path) == (None, list("xyx"))


def test_labels_for_the_columns_suggest_transposing(save):
    path = save("a.mtx", FILES["a.mtx"])
    save("a.labels", "x\ny\nx\ny\n")
    with pytest.raises(InputError, match=r"4 entries.*needs 3.*add --transpose"):
        read_corpus(path)
    assert read_corpus(path, transpose=True).labels == read_labels(path)[1] == list("xyxy")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BANNER + "2 2 2\n1 1 1\n", "Truncated"),
        (BANNER + "2 2 1\n1 1 1e99\n", "too large"),
        (BANNER + "2 2 1\n1 1 2,5\n", "line 3"),
        (BANNER + "99999999999 2 1\n1 1 1\n", "limit"),
        (BANNER + "9 9 99999999999\n1 1 1\n", "too short"),
        ("2 2 2\n1 1\n3 1\n", "line 3"),
        ("2 2 3\n1 1\n2 1\n", "announces 3 values"),
    ],
)
def test_bad_matrices(save, text, cause):
    with pytest.raises(InputError, match=cause):
        read_corpus(save("a.mat", text))


@pytest.mark.parametrize(
    ("name", "shape", "n_values"), [("tr11.mtx.gz", (414, 6429), 116613), ("re0.mat", (1504, 2886), 77808)]
)
def test_published_matrices(public_corpora, name, shape, n_values):
    corpus = read_corpus(public_corpora / "matrices" / name)
    assert corpus.matrix.shape == (len(corpus.labels), len(corpus.terms)) == shape
    assert corpus.matrix.nnz == n_values


def test_fractions_in_a_file_that_announces_integers(save):
    assert read_corpus(save("a.mtx", FILES["a.mtx"].replace("real", "integer"))).matrix[0, 0] == 2.5


@pytest.mark.parametrize("banner", ["MATRIX Coordinate INTEGER General", "matrix coordinate unsigned-integer general"])
def test_banners_as_other_programs_write_them(save, banner):
    path = save("a.mtx", f"%%MatrixMarket {banner}\n1 2 2\n1 1 3\n1 2 1e2\n")
    assert read_corpus(path).matrix.toarray().tolist() == [[3, 100]]
