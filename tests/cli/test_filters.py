import numpy as np
import pytest
import scipy.fft
from PIL import Image
from scenes import frequencies


def test_a_band_in_physical_units_and_what_it_removed(cli, normal, close):
    data = normal((41, 60))
    radius = np.hypot(*frequencies(data.shape, [0.1, 0.05]))
    expected = np.fft.ifft2(np.fft.fft2(data) * ((radius <= 1 / 0.31) & (radius > 1 / 1.3))).real
    band = ["--spacing", "0.1,0.05nm", "--low-pass", "3.1A", "--high-pass", "1.3nm", "--soft", 0]
    close(cli.array("filter", data, *band), expected)
    assert cli.report["energy_kept"] == pytest.approx(expected.var() / data.var())
    error = np.mean((data - expected) ** 2)
    assert cli.report["psnr"] == pytest.approx(10 * np.log10(np.ptp(data) ** 2 / error))
    close(cli.array("filter", data, *band, "--removed"), data - expected)


def test_notches_and_wedges_repeat_and_take_negative_numbers(cli, close):
    y, x = np.mgrid[:64, :48]
    waves = [np.cos(2 * np.pi * (ky * y / 64 + kx * x / 48))
             for ky, kx in [(-9, 5), (3, 15), (20, 0), (9, 5)]]
    close(cli.array("filter", 7 + sum(waves), "--notch", "-9,5,2", "--notch", "-3,-15,2", "--wedge", "90,20"),
          7 + waves[3])


def test_keeping_a_tenth_of_block_coefficients(cli, normal, close):
    blocks = normal((5, 8, 4, 8))
    coefficients = scipy.fft.dctn(blocks, axes=(1, 3), norm="ortho")
    coefficients[abs(coefficients) < np.sort(abs(coefficients), None)[-128]] = 0
    close(cli.array("filter", blocks.reshape(40, 32), "--basis", "dct", "--block", 8, "--keep", 0.1),
          scipy.fft.idctn(coefficients, axes=(1, 3), norm="ortho").reshape(40, 32))


def test_removing_peaks_leaves_the_scene(cli, normal):
    y, x = np.mgrid[:200, :256]
    scene = 100 * np.exp(-np.hypot(y - 80, x - 150) / 40) + normal(y.shape)
    stripes = 30 * np.cos(2 * np.pi * (31 * y / 200 + 50 * x / 256)) + 20 * np.cos(2 * np.pi * 70 * x / 256)
    assert np.std(cli.array("filter", scene + stripes, "--remove-peaks", 8) - scene) < 0.2


def test_a_stack_is_filtered_frame_by_frame_and_says_so(cli, normal, close):
    stack = normal((3, 40, 40))
    result = cli.array("filter", stack, "--low-pass", "4px")
    assert cli.report["axes"] == ["y", "x"] and "frames" in cli.report["notices"][0]
    close(result[1], cli.array("filter", stack[1], "--low-pass", "4px"))


def test_a_png_keeps_its_scale_and_other_data_are_stretched(cli, normal):
    data = (30000 + 500 * normal((20, 30))).astype("u2")
    cli.json("convert", data, "-o", "in.png")
    assert cli.json("filter", "in.png", "--keep", 1, "-o", "out.png")["notices"] == []
    np.testing.assert_array_equal(np.asarray(Image.open("out.png")), data)
    assert "stretched" in cli.json("filter", data / 7, "--keep", 1, "-o", "out.png")["notices"][0]
    assert Image.open("out.png").getextrema() == (0, 255)
