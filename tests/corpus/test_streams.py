import bz2
import gzip
import lzma
import os
import random
import shutil
import sys

import pytest

from textclust.corpus import open_source, read_corpus
from textclust.corpus.streams import Blob
from textclust.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress]


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("size", [7, 4096, 100_000])
def test_joined_and_padded_streams_come_back_whole(save, compress, size):
    rng = random.Random(size)
    parts = [rng.randbytes(rng.choice([0, 1, size, 70_000 if size > 7 else 70])) * 2 for _ in range(6)]
    path = save("a", b"".join(compress(part) + bytes(4 * rng.randrange(3)) for part in parts))
    assert b"".join(Blob(path, "a").chunks(size)) == b"".join(parts)


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("harm", [lambda data: data[:-5], lambda data: b"?" + data[1:]])
def test_a_damaged_second_stream_is_refused(save, compress, harm):
    with pytest.raises(InputError, match="cut short, damaged"):
        read_corpus(save("a.txt", compress(b"one\n") + harm(compress(b"two\n"))))


def test_zstd_with_the_window_of_reddit_dumps(save):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    data = compressor.compress(b'{"body": "one"}\n{"body": "two"}\n') + compressor.flush()
    with pytest.raises(zstd.ZstdError):
        zstd.decompress(data)
    assert read_corpus(save("RC_2020-01.zst", data)).texts == ["one", "two"]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx", "folder/a.txt", "a.zip", "a.tar"])
@pytest.mark.parametrize("in_place", [True, False])
def test_an_input_that_is_replaced_by_one_of_the_same_size_and_time_is_refused(
    save, save_table, tmp_path, name, in_place
):
    path = save_table(name, [["id", "text"], ["1", "one"]])
    if name in ("a.zip", "a.tar"):
        shutil.make_archive(str(tmp_path / "a"), name[2:], save("files/a.md", "one").parent)
    before, data = path.stat(), path.read_bytes().replace(b"one", b"two")
    with open_source([path.parent if "/" in name else path]) as source:
        written = save(name if in_place else "new", data)
        while written.stat().st_ctime_ns == before.st_ctime_ns:  # the file system's clock is coarse
            written.touch()
        os.utime(written, ns=(before.st_atime_ns, before.st_mtime_ns))
        written.replace(path)
        with pytest.raises(InputError, match="changed while it was being read"):
            list(source.batches())


@pytest.mark.usefixtures("small_blocks")
def test_an_input_that_grows_within_a_pass_is_refused(save):
    with open_source([path := save("a.txt", "some words\n" * 40)]) as source:
        batches = source.batches()
        next(batches)
        path.write_text("other words\n" * 40)
        with pytest.raises(InputError, match="changed while it was being read"):
            list(batches)
