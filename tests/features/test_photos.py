import base64
import io
import math
import sys
from fractions import Fraction

import numpy as np
import pytest
from PIL import ExifTags, Image

from textclust.errors import InputError
from textclust.features.photos import PHOTO_SUFFIXES, photo_features, thumbnail

pytestmark = pytest.mark.filterwarnings("error")

COLOUR, TEXTURE, EDGES = slice(0, 72), slice(72, 328), slice(328, 382)


@pytest.fixture
def row_of(tmp_path):
    def save_and_describe(image, suffix=".png", **options):
        path = tmp_path / f"照片{suffix}"
        image.save(path, **options)
        photos = photo_features([path], threads=1)
        assert photos.unreadable == {}
        return photos.rows[0]

    return save_and_describe


def noise(height, width, channels=(3,), levels=256, seed=0):
    return np.random.default_rng(seed).integers(0, levels, (height, width, *channels), dtype=np.uint8)


def scene(width=120, height=90):
    """Smooth patches of colour."""
    return Image.fromarray(noise(6, 8)).resize((width, height), Image.Resampling.BICUBIC)


def root_shares(bins, n_bins):
    return pytest.approx([math.sqrt(bins.count(index) / len(bins)) for index in range(n_bins)], abs=1e-6)


def colour_bin(red, green, blue):
    top, low = max(red, green, blue), min(red, green, blue)
    degrees = saturation = 0
    if top > low:
        start, ahead, behind = [(0, green, blue), (2, blue, red), (4, red, green)][[red, green, blue].index(top)]
        degrees, saturation = 60 * (start + Fraction(ahead - behind, top - low)) % 360, Fraction(top - low, top)
    hue = sum(degrees >= cut for cut in (20, 40, 75, 155, 190, 270, 295, 315)) % 8
    cuts = Fraction(2, 10), Fraction(7, 10)
    return 9 * hue + 3 * sum(saturation > cut for cut in cuts) + sum(Fraction(top, 255) > cut for cut in cuts)


def test_colour_against_a_plain_loop(row_of):
    pixels = noise(100, 120)
    pixels[0, :4] = [0, 0, 0], [255, 255, 255], [51, 51, 51], [200, 200, 0]
    bins = [colour_bin(*pixel) for line in pixels.tolist() for pixel in line]
    assert row_of(Image.fromarray(pixels))[COLOUR] == root_shares(bins, 72)


def test_texture_against_a_plain_loop(row_of):
    pixels = noise(40, 50, channels=(), levels=36)
    pixels[5, 5] = 255
    grey, bins = pixels.tolist(), []
    for y, x in np.ndindex(pixels.shape):
        ring = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
        around = [grey[min(max(y + dy, 0), 39)][min(max(x + dx, 0), 49)] for dy, dx in ring]
        bins.append(sum(2**bit for bit, level in enumerate(around) if abs(level - grey[y][x]) > 10))
    assert row_of(Image.fromarray(pixels))[TEXTURE] == root_shares(bins, 256)


def test_edges_against_a_plain_loop(row_of):
    grey, bins = noise(108, 168, channels=(), levels=32), []  # 27 by 42 blocks of 4 by 4 pixels
    for y in range(0, 108, 4):
        for x in range(0, 168, 4):
            a, b, c, d = (grey[i : i + 2, j : j + 2].mean() for i in (y, y + 2) for j in (x, x + 2))
            edges = [a - b + c - d, a + b - c - d, 2**0.5 * (a - d), 2**0.5 * (b - c), 2 * (a - b - c + d)]
            strengths = [abs(edge) for edge in edges]
            kind = strengths.index(max(strengths)) if max(strengths) >= 11 else 5
            bins.append(6 * (3 * (y // 36) + x // 56) + kind)
    assert len(set(bins)) == 54
    assert row_of(Image.fromarray(grey))[EDGES] == root_shares(bins, 54)


@pytest.mark.parametrize(
    ("mode", "suffix"), [("1", ".png"), ("L", ".png"), ("LA", ".png"), ("P", ".gif"), ("CMYK", ".tif"), ("LAB", ".tif")]
)
def test_every_mode_equals_its_rgb_copy(row_of, mode, suffix):
    image = scene(500, 400).convert(mode)
    assert np.array_equal(row_of(image, suffix), row_of(image.convert("RGB")))


@pytest.mark.parametrize("suffix", PHOTO_SUFFIXES)
def test_every_format_keeps_its_colours(row_of, suffix):
    assert row_of(scene(), suffix)[COLOUR] @ row_of(scene())[COLOUR] > 0.97


def test_cmyk_jpeg_is_not_inverted(row_of):
    assert row_of(scene().convert("CMYK"), ".jpg")[COLOUR] @ row_of(scene())[COLOUR] > 0.97


@pytest.mark.parametrize(
    ("dtype", "white", "suffix"),
    [("<u2", 65535, ".png"), (">u2", 65535, ".tif"), ("<u2", 65535, ".pgm"), ("f4", 1, ".tif")],
)
def test_deep_grey_is_scaled_not_clipped(row_of, dtype, white, suffix):
    grey = scene().convert("L")
    deep = Image.fromarray((np.asarray(grey) * (white / 255)).astype(dtype))
    assert np.array_equal(row_of(deep, suffix), row_of(grey))


def test_transparent_pixels_are_white_whatever_they_hide(row_of):
    pixels = np.array(scene().convert("RGBA"))
    pixels[:30, :, 3] = 0
    shown = pixels[..., :3].copy()
    shown[:30] = 255
    assert np.array_equal(row_of(Image.fromarray(pixels)), row_of(Image.fromarray(shown)))
    clear = row_of(Image.new("P", (9, 9)), ".gif", transparency=0)
    assert np.array_equal(clear, row_of(Image.new("RGB", (9, 9), "white")))


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg"])
@pytest.mark.parametrize(("orientation", "stored"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")])
def test_rotated_photos_are_turned_upright(row_of, suffix, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    turned, upright = scene().transpose(Image.Transpose[stored]), row_of(scene(), suffix)
    assert row_of(turned, suffix, exif=exif)[EDGES] @ upright[EDGES] > 0.99
    assert row_of(turned, suffix)[EDGES] @ upright[EDGES] < 0.97


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_damaged_metadata_does_not_lose_the_photo(row_of, suffix):
    assert np.array_equal(row_of(scene(), suffix, exif=b"Exif\0\0nonsense"), row_of(scene(), suffix))


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (1, 50), (9000, 1), (3, 9000)])
def test_tiny_and_thin_images_have_whole_histograms(row_of, size):
    row = row_of(scene(*size))
    assert [row[part] @ row[part] for part in (COLOUR, TEXTURE, EDGES)] == pytest.approx([1, 1, 1], abs=1e-5)


@pytest.mark.parametrize("suffix", [".jpg", ".bmp"])
def test_a_huge_photo_is_close_to_its_small_copy(row_of, suffix):
    assert row_of(scene(4000, 3000), suffix) @ row_of(scene(384, 288)) > 0.99 * 3


def test_the_pixel_limit(row_of, tmp_path, monkeypatch):
    expected = row_of(scene(100, 100))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 6000)
    assert np.array_equal(row_of(scene(100, 100)), expected)  # pillow only warns here
    scene(200, 100).save(tmp_path / "large.png")
    assert "limit of 12,000 pixels" in photo_features([tmp_path / "large.png"], threads=1).unreadable[0]


@pytest.mark.parametrize("threads", [1, 3])
def test_unreadable_files_keep_their_rows(tmp_path, row_of, threads):
    for name in ("good.png", "cut.jpg", "cut.png"):
        scene().save(tmp_path / name)
    for path in tmp_path.glob("cut.*"):
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    (tmp_path / "empty.jpg").touch()
    scene().save(tmp_path / "postscript.jpg", "EPS")
    Image.new("1", (14_000, 14_000)).save(tmp_path / "bomb.png", compress_level=1)
    reasons = {
        "cut.jpg": "cut short",
        "cut.png": "cut short",
        "empty.jpg": "not an image",
        "postscript.jpg": "not an image",
        "bomb.png": "above the limit",
        "gone.jpg": "No such file",
    }
    photos = photo_features([tmp_path / name for name in [*reasons, "good.png"]], threads)
    assert (photos.rows.shape, photos.rows.dtype) == ((7, 382), np.float32)
    assert not photos.rows[:6].any()
    assert np.array_equal(photos.rows[6], row_of(scene()))
    assert list(photos.unreadable) == list(range(6))
    for index, reason in enumerate(reasons.values()):
        assert reason in photos.unreadable[index]


def test_no_photos():
    assert photo_features([], threads=2).rows.shape == (0, 382)


def test_thumbnail_is_a_small_upright_jpeg_without_metadata(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "private"
    Image.new("RGB", (800, 400), "red").save(tmp_path / "a.jpg", exif=exif, comment="private")
    prefix, encoded = thumbnail(tmp_path / "a.jpg").split(",")
    data = base64.b64decode(encoded)
    image = Image.open(io.BytesIO(data))
    assert (prefix, image.format, image.size) == ("data:image/jpeg;base64", "JPEG", (48, 96))
    assert image.getpixel((20, 20)) == pytest.approx((255, 0, 0), abs=3)
    assert b"private" not in data


def test_thumbnail_names_an_unreadable_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.jpg"):
        thumbnail(tmp_path / "gone.jpg")


def test_a_missing_extra_names_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    with pytest.raises(InputError, match=r"pip install .*images"):
        photo_features([tmp_path / "a.jpg"], threads=1)
