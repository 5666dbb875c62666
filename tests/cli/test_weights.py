"""The filters that weigh each bin, those from files, painted masks and overlapping blocks."""
import itertools
import json

import numpy as np
import pytest
import scipy.fft
import scipy.ndimage
from scenes import frequencies

SHAPES = [(32, 45), (11, 14, 13)]


def filtered(data, gain):
    result = np.fft.ifftn(np.fft.fftn(data) * gain)
    return result if np.iscomplexobj(data) else result.real


@pytest.mark.parametrize("shape", SHAPES)
def test_b_factors_and_powers(cli, normal, close, shape):
    data, spacing = normal(shape), [0.3, 0.2, 0.15][:len(shape)]
    given = ["--spacing", ",".join(map(str, spacing)) + "nm"]
    square = sum(f ** 2 for f in frequencies(shape, spacing))
    for b in (80, -40):
        close(cli.array("filter", data, f"--b-factor={b}", *given), filtered(data, np.exp(-b * square / 400)))
    assert cli.report["energy_kept"] > 1
    source = cli.array("filter", data, "--power", 2, *given)
    close(source, filtered(data, 4 * np.pi ** 2 * square))
    close(cli.array("filter", source, "--power=-2", *given), data - data.mean())
    assert "--spacing" in cli.error(1, "filter", data, "--b-factor", 50)
    sharp = ["filter", data.astype("f4"), "--b-factor=-1e4", *given]
    assert "low pass" in cli.error(1, *sharp)
    assert np.isfinite(cli.array(*sharp, "--low-pass", "3nm", "--soft", 0)).all()


@pytest.mark.parametrize("shape", [(128, 128), (31, 31, 31)])
def test_the_denoiser_keeps_what_stands_above_its_ring(cli, normal, close, shape):
    clean = 5 + np.cos(2 * np.pi * 9 * np.arange(shape[-1]) / shape[-1]) + np.zeros(shape)
    data = clean + normal(shape)
    power = abs(np.fft.fftn(data)) ** 2
    ring = np.rint(np.sqrt(sum(f ** 2 for f in frequencies(shape))) * shape[0]).astype(int)
    level = np.exp(scipy.ndimage.mean(np.log(power), ring, np.arange(ring.max() + 1)) + np.euler_gamma)
    result = cli.array("filter", data, "--denoise")
    close(result, filtered(data, np.where(ring > 0, np.maximum(0, 1 - level[ring] / power), 1)), 1e-5)
    assert (result - clean).std() < 0.5
    assert "Fourier" in cli.error(1, "filter", data, "--denoise", "--basis", "dct")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("factor", [1, 1j])
def test_masks_and_kernels_from_files(cli, normal, close, shape, factor):
    data, mask = normal(shape) * factor + 2, normal(shape) + 1j * normal(shape)
    kernel = normal((5, 4, 3)[:len(shape)])
    expected = filtered(data, np.fft.ifftshift(mask))
    close(cli.array("filter", data, "--mask", mask), expected)
    close(cli.array("filter", data, "--mask", mask, "--removed"), data - expected)
    close(cli.array("filter", data, "--kernel", kernel), scipy.ndimage.convolve(data, kernel, mode="wrap"))
    close(cli.array("filter", data, "--kernel", kernel, "--edges", "extend"),
          scipy.ndimage.convolve(data, kernel, mode="reflect"))
    close(cli.array("filter", data, "--kernel", kernel, "--mask", mask),
          scipy.ndimage.convolve(expected, kernel, mode="wrap"))


def test_a_mask_serves_all_frames_or_each(cli, normal, close):
    data = normal((3, 12, 9))
    for mask in normal((12, 9)), normal((3, 12, 9)):
        expected = np.fft.ifft2(np.fft.fft2(data) * np.fft.ifftshift(mask, (-2, -1))).real
        close(cli.array("filter", data, "--axes", "y,x", "--mask", mask), expected)
    mask = normal((12, 9))
    close(cli.array("filter", data, "--axes", "y,x", "--basis", "dct", "--mask", mask),
          scipy.fft.idctn(scipy.fft.dctn(data, axes=(1, 2)) * mask, axes=(1, 2)))
    assert "is 9x12, but the spectrum 12x9" in cli.error(1, "filter", data[0], "--mask", mask.T)
    assert "gone.npy" in cli.error(1, "filter", data, "--mask", "gone.npy")
    assert "above 1" in cli.call("filter", data[0], "--mask", np.full((12, 9), 255, "u1")).stderr


@pytest.mark.parametrize("factor", [1, 1j])
@pytest.mark.parametrize("keep", [False, True])
def test_painted_masks(cli, normal, close, factor, keep):
    data = normal((41, 50)) * factor + 1
    bins = np.stack(frequencies(data.shape), -1) * data.shape
    points = np.array([[3.2, -8], [5, 2.1], [14, 6.3]])
    line = np.concatenate([np.linspace(*pair, 3000) for pair in zip(points, points[1:])])

    def stroke(at):
        distance = np.linalg.norm(at[..., None, :] - line, axis=-1).min(-1)
        return 0.5 - 0.5 * np.sin(np.pi * np.clip((distance - 2.5) / 2, -0.5, 0.5))

    def box(at):
        return ((at >= [2.5, -9.5]) & (at <= [12.5, 3.5])).all(-1) * 1.0

    for share, keys in [(stroke, dict(type="brush", points=points.tolist(), radius=2.5)),
                        (box, {"type": "rectangle", "from": [12.5, -9.5], "to": [2.5, 3.5], "soft": 0})]:
        inside = np.maximum(share(bins), share(-bins)) if factor == 1 else share(bins)
        gain = inside if keep else 1 - inside
        gain[0, 0] = 1 if keep else gain[0, 0]
        close(cli.array("filter", data, "--step", json.dumps({**keys, "keep": keep})), filtered(data, gain),
              1e-6)


@pytest.mark.parametrize("shape,side", [((21, 30), 4), ((7, 8, 9), 3), ((50,), 8)])
def test_overlapping_blocks_are_the_mean_over_offsets(cli, normal, close, shape, side):
    data, total = normal(shape), np.zeros(shape)
    for offsets in itertools.product(range(side), repeat=len(shape)):
        wide = np.pad(data, [(offset, -(offset + n) % side) for offset, n in zip(offsets, shape)],
                      "symmetric")
        for corner in itertools.product(*[range(0, n, side) for n in wide.shape]):
            block = tuple(slice(start, start + side) for start in corner)
            coefficients = scipy.fft.dctn(wide[block], norm="ortho")
            wide[block] = scipy.fft.idctn(coefficients * (abs(coefficients) > 0.8), norm="ortho")
        total += wide[tuple(slice(offset, offset + n) for offset, n in zip(offsets, shape))]
    expected = total / side ** len(shape)
    options = ["--basis", "dct", "--block", side, "--threshold", 0.8, "--overlap"]
    close(cli.array("filter", data, *options), expected)
    assert cli.report["psnr"] == pytest.approx(10 * np.log10(np.ptp(data) ** 2
                                                             / np.mean((data - expected) ** 2)))
    close(cli.array("filter", data, *options, "--removed"), data - expected)
    assert "--block" in cli.error(2, "filter", data, "--threshold", 1, "--overlap")
