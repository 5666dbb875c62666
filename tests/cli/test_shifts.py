"""Shifts between two arrays and drift within a stack, also where there is none to find."""
import numpy as np
import pytest
import scipy.ndimage
from scenes import seeds, texture


@pytest.mark.parametrize("seed", seeds(12))
def test_crops_that_overlap_by_a_fifth(cli, seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(150, 300, 2)
    wide = texture(rng, (900, 900), rng.uniform(0.7, 2.5)) + rng.uniform(0, 2) * texture(rng, (900, 900), 12)
    share = rng.uniform(0.2, 1)
    down, right = np.trunc(rng.choice([-1, 1], 2)
                           * [rows * (1 - share), columns * (1 - 0.2 / share)]).astype(int)
    crop = [wide[300 - dy:, 300 - dx:][:rows, :columns] + rng.normal(0, 0.1, (rows, columns))
            for dy, dx in ((0, 0), (down, right))]
    found = cli.json("correlate", crop[0], 3 * crop[1] + 50)
    assert found["shift"] == pytest.approx([down, right], abs=0.1)
    assert found["confidence"] > 0.5 and not found["notices"]


@pytest.mark.parametrize("seed", seeds(12))
def test_a_lone_smooth_blob(cli, seed):
    rng = np.random.default_rng(seed)
    y, x = np.indices(rng.integers(128, 260, 2))
    centre, shift, sigma = rng.uniform(0.4, 0.6, 2) * y.shape, rng.uniform(-15, 15, 2), rng.uniform(3, 14)
    pair = [(np.exp(-((y - at[0])**2 + (x - at[1])**2) / (2 * sigma**2))
             + rng.normal(0, 0.003 * (seed % 2), y.shape)).astype("f4") for at in (centre, centre + shift)]
    found = cli.json("correlate", *pair)
    assert found["shift"] == pytest.approx(shift, abs=0.05)
    assert found["confidence"] > 0.5


@pytest.mark.parametrize("seed", seeds(8))
def test_unrelated_images_and_lattices_bring_a_notice(cli, seed):
    rng = np.random.default_rng(seed)
    shape, grain = tuple(rng.integers(60, 300, 2)), rng.choice([0, 1, 3])
    y, x = np.indices(shape)
    lattices = [np.cos(0.9 * (x - at)) + np.cos(0.7 * (y + at)) + rng.normal(0, 0.3, shape) for at in (0, 20)]
    for pair in ([texture(rng, shape, grain) + rng.normal(0, 0.05, shape) for _ in "ab"], lattices):
        found = cli.json("correlate", *pair)
        assert found["confidence"] < 0.5 and "in doubt" in found["notices"][0]


def test_signals_and_volumes_with_little_overlap(cli):
    rng = np.random.default_rng(3)
    line, block = texture(rng, (4000,), 1), texture(rng, (70, 61, 90), 1)
    assert cli.json("correlate", line[:2000], line[1500:3500])["shift"] == pytest.approx([-1500], abs=0.05)
    found = cli.json("correlate", block[25:65, :50, 3:50], block[:40, 9:59, :47], "--axes", "z,y,x")
    assert found["shift"] == pytest.approx([25, -9, 3], abs=0.05)


def drifted(scene, drifts, shape):
    """Cut from a wider scene, so that nothing comes round."""
    box = tuple(slice(20, 20 + length) for length in shape)
    return np.array([scipy.ndimage.shift(scene, drift)[box] for drift in drifts])


@pytest.mark.parametrize("shape, noise, tolerance",
                         [((96, 131), 0, 0.06), ((256, 255), 4, 0.6), ((33, 40, 47), 0, 0.15)])
def test_the_drift_is_found_even_where_frames_are_mostly_noise(cli, normal, shape, noise, tolerance):
    scene = scipy.ndimage.gaussian_filter(normal([length + 40 for length in shape]), 2)
    drifts = np.cumsum(0.4 + 0.5 * normal((9, len(shape))), axis=0)
    stack = drifted(scene / scene.std(), drifts - drifts[0], shape)
    report = cli.json("align", stack + noise * normal(stack.shape), "--smoothing", 150 if noise else 10)
    np.testing.assert_allclose(report["drift"], drifts - drifts[0], atol=tolerance)
    assert report["confidence"] > 0.5 and not report["notices"]


def test_frames_are_moved_by_phase_ramps_and_summed(cli, normal, close):
    scene = scipy.ndimage.gaussian_filter(normal((45, 63)), 2, mode="wrap")
    stack = np.array([np.roll(scene, (frame, -2 * frame), (0, 1)) for frame in range(4)])
    moved = cli.array("align", stack, "--smoothing", 5)
    spectra = [scipy.ndimage.fourier_shift(np.fft.fft2(frame), -np.array(drift))
               for frame, drift in zip(stack, cli.report["drift"])]
    close(moved, np.fft.ifft2(spectra).real, 1e-12)
    close(cli.array("align", stack, "--smoothing", 5, "--sum"), moved.sum(0), 1e-12)
    close(moved.sum(0), 4 * scene, 0.05)


def test_a_lattice_is_followed_from_frame_to_frame(cli, normal):
    y, x = np.mgrid[:128, :128] * 2 * np.pi / 11.3
    drifts = np.arange(10)[:, None] * [1.7, -2.2]
    stack = np.array([np.cos(y - down * 2 * np.pi / 11.3) + np.cos(x - across * 2 * np.pi / 11.3)
                      for down, across in drifts])
    noisy = stack + 0.5 * normal(stack.shape)
    np.testing.assert_allclose(cli.json("align", noisy)["drift"], drifts, atol=0.15)


@pytest.mark.parametrize("shape", [(2, 64, 64), (12, 200, 150), (40, 64, 80)])
def test_noise_alone_gets_a_notice(cli, normal, shape):
    report = cli.json("align", normal(shape))
    assert report["confidence"] < 0.5 and "noise" in report["notices"][0]
