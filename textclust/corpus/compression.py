"""gzip, bz2, xz and zstd."""

import bz2
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from typing import IO, Any

from isal import igzip_lib

COMPRESSED_SUFFIX = r"\.(?:gz|bz2|xz|zstd?)"


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: 31})  # Reddit's dumps need it


_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    rb"\x1f\x8b": lambda: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP),  # four times as fast as zlib
    rb"BZh.(1AY&SY|\x17rE8P\x90)": bz2.BZ2Decompressor,
    rb"\xfd7zXZ\0": lzma.LZMADecompressor,
    rb"\(\xb5/\xfd|[P-_]\*M\x18": _zstd,
}
_SIGNATURES = re.compile(b"|".join(_DECOMPRESSORS))


def is_compressed(start: bytes) -> bool:
    return bool(_SIGNATURES.match(start))


def decompressed(stream: IO[bytes], start: bytes, size: int) -> Iterator[bytes]:
    """The content of a stream whose `start` has been read, about `size` bytes at a time.

    bz2.open and lzma.open would end without a word at padding, or at a damaged stream that follows a sound one.
    """
    make = next(make for signature, make in _DECOMPRESSORS.items() if re.match(signature, start))
    data, content = start, bytearray()
    while data or (data := stream.read(65_536)):
        if not (data := data.lstrip(b"\0")):
            continue
        decompressor = make()
        while not decompressor.eof:
            piece = decompressor.decompress(data, size - len(content))
            content += piece
            if len(content) == size:
                yield bytes(content)
                content.clear()
            is_hungry = decompressor.needs_input and not decompressor.eof
            data = stream.read(65_536) if is_hungry else b""
            if is_hungry and not data and not piece:
                yield bytes(content)
                raise EOFError("the compressed data has no end mark")
        data = decompressor.unused_data
    yield bytes(content)
