from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from writers import bmp_file


@pytest.mark.parametrize("name, mode", [
    ("a.png", "RGBA"), ("a.png", "P"), ("a.bmp", "RGB"), ("a.bmp", "P"), ("a.jpg", "RGB"), ("a.jpg", "CMYK"),
    ("a.ppm", "RGB")])
def test_colour_becomes_luma(fscope, noise, luma, name, mode):
    Image.fromarray(noise((13, 17, 3), "u1")).convert(mode).save(name)
    rgb = np.asarray(Image.open(name).convert("RGB"))
    fscope.check(name, luma(rgb), tolerance=2.5 if name == "a.jpg" else 1e-4)


def test_channels_and_alpha(fscope, noise):
    data = noise((5, 7, 4), "u1")
    Image.fromarray(data).save("misnamed.TIF", "PNG")
    for index, name in (0, "red"), (2, "2"), (3, "3"):
        fscope.check("misnamed.TIF", data[..., index], "--channel", name)
    Image.fromarray(data[..., :2]).save("a.png")
    fscope.check("a.png", data[..., 0])
    fscope.check("a.png", data[..., 1], "--channel", "1")


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_pillow_reads_our_png(fscope, noise, dtype):
    data = noise((5, 7), dtype)
    assert np.array_equal(Image.open(fscope.write(data, "снимок 1.png")), data)
    fscope.check("снимок 1.png", data)


@pytest.mark.parametrize("bits, compression, runs", [
    (8, 1, "0301 0100 0000  0003 020304 00 0100 0000  0002 0100 0105 0001"),
    (4, 2, "0411 0000  0003 2340 0000  0002 0100 0150 0001")])
def test_bmp_runs_that_cover_the_padding(fscope, bits, compression, runs):
    greys = np.repeat(np.arange(0, 60, 10, dtype="u1"), 4).tobytes()
    Path("a.bmp").write_bytes(bmp_file(3, 3, bits, compression, greys, bytes.fromhex(runs)))
    assert fscope.read("a.bmp").tolist() == [[0, 50, 0], [20, 30, 40], [10, 10, 10]]


@pytest.mark.parametrize("dtype, width, masks", [
    ("u2", 5, [0xF800, 0x07E0, 0x1F]), ("u4", 6, [0xFF000000, 0xFF0, 0xFF0000])])
def test_bmp_bit_fields(fscope, noise, dtype, width, masks):
    pixels = noise((3, 6), dtype)
    Path("a.bmp").write_bytes(bmp_file(width, -3, 8 * pixels.itemsize, 3,
                                       np.array(masks, "u4").tobytes(), pixels.tobytes()))
    for name, mask in zip(["red", "green", "blue"], masks):
        levels = np.round((pixels & mask) / mask * 255).astype("u1")
        fscope.check("a.bmp", levels[:, :width], "--channel", name)


def test_narrow_grey_is_not_stretched(fscope, noise):
    bits = noise((5, 13), bool)
    Image.fromarray(bits).save("a.png")
    fscope.check("a.png", bits.astype("u1"))


@pytest.mark.parametrize("name, options", [("a.webp", {"lossless": True}), ("a.jp2", {})])
def test_newer_formats(fscope, noise, luma, name, options):
    rgb = noise((40, 48, 3), "u1")
    Image.fromarray(rgb).save(name, **options)
    fscope.check(name, luma(rgb), tolerance=1e-4)


def test_a_jpeg_with_its_middle_missing(fscope, noise):
    Image.fromarray(noise((40, 48), "u1")).save("a.jpg")
    whole = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(whole[:len(whole) // 2] + whole[-2:])
    assert "premature end" in fscope.refusal("a.jpg")
