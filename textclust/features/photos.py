"""Photos to rows: colour, texture and edge histograms."""

import base64
import io
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from textclust.arrays import Floats, Ints
from textclust.compiled import kernel
from textclust.errors import InputError, import_extra
from textclust.parallel import run_all

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels: TypeAlias = NDArray[np.uint8]

# Only the formats behind these suffixes are decoded: pillow hands some others to external programs.
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".pgm", ".ppm")
COLOUR_BINS, TEXTURE_BINS, EDGE_BINS = 72, 256, 54

# Texture depends on scale, so larger photos are shrunk to this many pixels along their longer side.
_WORKING_SIDE = 384
_HUE_OF_DEGREE = np.searchsorted([20, 40, 75, 155, 190, 270, 295, 315], np.arange(360), side="right") % 8
_TEXTURE_THRESHOLD = 10
_NEIGHBOURS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))  # clockwise from the top left
_EDGE_BLOCKS = 1100
_EDGE_THRESHOLD = 11


@dataclass(frozen=True)
class Photos:
    """One row for each photo. An unreadable one has a row of zeros, and its index maps to the reason."""

    rows: Floats
    unreadable: dict[int, str]


def photo_features(paths: Sequence[Path], threads: int) -> Photos:
    """The square roots of each photo's colour, texture and edge shares, so that row distances are Hellinger's."""
    rows = np.zeros((len(paths), COLOUR_BINS + TEXTURE_BINS + EDGE_BINS), np.float32)

    def fill_row(index: int) -> str | None:
        try:
            image = _read(paths[index], _WORKING_SIDE, formats)
        except InputError as error:
            return str(error)
        grey = image.convert("L")
        histograms = _colour_counts(np.array(image)), _texture_counts(np.asarray(grey)), _edge_counts(grey)
        rows[index] = np.sqrt(np.concatenate([counts / counts.sum() for counts in histograms]))
        return None

    with _pillow_formats() as formats:
        reasons = run_all(fill_row, range(len(paths)), threads)
    return Photos(rows, {index: reason for index, reason in enumerate(reasons) if reason is not None})


def thumbnail(path: Path, size: int = 96) -> str:
    """The photo as a JPEG data URI of at most `size` pixels a side. An unreadable one raises InputError."""
    with _pillow_formats() as formats:
        try:
            image = _read(path, size, formats)
        except InputError as error:
            raise InputError(f"{path}: {error}.") from error
    image.info.clear()  # a comment in the photo would be copied into a page that gets shared
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=75, optimize=True)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()


@contextmanager
def _pillow_formats() -> Iterator[list[str]]:
    """The formats to decode. Meanwhile pillow keeps quiet about odd metadata and about large, permitted photos."""
    known = import_extra("PIL.Image", "images").registered_extensions()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        yield sorted({known[suffix] for suffix in PHOTO_SUFFIXES if suffix in known})


def _read(path: Path, side: int, formats: list[str]) -> "Image":
    """The photo as a viewer shows it (upright, in RGB, on white), shrunk to fit a square."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with Image.open(path, formats=formats) as image:
            image.draft(None, (side, side))  # a JPEG decodes several times faster at a reduced size
            image.load()
            with suppress(Exception):  # damaged metadata is no reason to lose the photo
                ImageOps.exif_transpose(image, in_place=True)
            return _shrink_to_rgb(image, side)
    except UnidentifiedImageError as error:
        raise InputError(f"not an image in one of the formats {', '.join(formats)}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"above the limit of {2 * (Image.MAX_IMAGE_PIXELS or 0):,} pixels; shrink it") from error
    except Exception as error:  # each decoder fails on damaged data in its own way
        raise InputError(getattr(error, "strerror", None) or f"damaged or cut short ({error})") from error


def _shrink_to_rgb(image: "Image", side: int) -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # pillow would clip deep grey at 255 instead of scaling it
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(min=0)
        levels *= 255 / max(levels.max(), 1 if image.mode == "F" else 65535)
        image = Image.fromarray(levels.round().astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    if (longer := max(image.size)) > side:  # pillow's `thumbnail` can round the shorter side of a strip down to 0
        width, height = (max(1, round(length * side / longer)) for length in image.size)
        image = image.resize((width, height), reducing_gap=2)  # as `thumbnail` does: a cheap coarse step first
    if mode == "RGBA":
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return image


@kernel
def _colour_counts(pixels: Pixels) -> Ints:
    """Pixels in 8 hues by 3 saturations by 3 values. Whole numbers keep the cuts at 0.2 and 0.7 exact."""
    counts = np.zeros(COLOUR_BINS, np.int64)
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            red, green, blue = np.int64(pixels[y, x, 0]), np.int64(pixels[y, x, 1]), np.int64(pixels[y, x, 2])
            top = max(red, green, blue)
            spread = top - min(red, green, blue)
            if top == red:
                scaled_hue = 360 * spread + 60 * (green - blue)
            elif top == green:
                scaled_hue = 120 * spread + 60 * (blue - red)
            else:
                scaled_hue = 240 * spread + 60 * (red - green)
            hue = _HUE_OF_DEGREE[np.uint32(scaled_hue) // np.uint32(spread) % 360] if spread else 0
            saturation = int(10 * spread > 2 * top) + int(10 * spread > 7 * top)
            value = int(10 * top > 2 * 255) + int(10 * top > 7 * 255)
            counts[9 * hue + 3 * saturation + value] += 1
    return counts


def _texture_counts(grey: Pixels) -> Ints:
    """Pixels by which of their 8 neighbours differ from them. The border is repeated, so any size has windows."""
    height, width = grey.shape
    centres = grey.astype(np.int16)
    padded = np.pad(centres, 1, mode="edge")
    patterns = np.zeros_like(grey)
    for bit, (y, x) in enumerate(_NEIGHBOURS):
        differs = np.abs(padded[y : y + height, x : x + width] - centres) > _TEXTURE_THRESHOLD
        patterns |= differs * np.uint8(1 << bit)
    return np.bincount(patterns.ravel(), minlength=TEXTURE_BINS)


def _edge_counts(grey: "Image") -> Ints:
    """In each of 3 by 3 parts, the blocks whose edge is vertical, horizontal, 45°, 135°, undirected or blank."""
    from PIL.Image import Resampling

    block_side = math.sqrt(grey.width * grey.height / _EDGE_BLOCKS)
    across, down = (max(1, round(length / 3 / block_side)) for length in grey.size)  # nearly square blocks in a part
    means = np.asarray(grey.convert("F").resize((6 * across, 6 * down), Resampling.BOX))
    a, b, c, d = means[::2, ::2], means[::2, 1::2], means[1::2, ::2], means[1::2, 1::2]
    root = math.sqrt(2)
    strengths = np.abs([a - b + c - d, a + b - c - d, root * (a - d), root * (b - c), 2 * (a - b - c + d)])
    kinds = np.where(strengths.max(axis=0) < _EDGE_THRESHOLD, 5, strengths.argmax(axis=0))
    parts = np.arange(9).reshape(3, 3).repeat(down, axis=0).repeat(across, axis=1)
    return np.bincount((6 * parts + kinds).ravel(), minlength=EDGE_BINS)
