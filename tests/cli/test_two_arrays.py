"""Comparing and aligning, against NumPy and SciPy."""
import json

import numpy as np
import pytest
import scipy.fft
import scipy.ndimage


def compared(cli, first, second, *words):
    done = cli.call("compare", first, np.ascontiguousarray(second), *words, "--json")
    assert done.returncode in (0, 3), done.stderr
    report = json.loads(done.stdout)
    assert report["equal"] == (done.returncode == 0)
    return report


def column_major(a):
    """What MATLAB gets from a plan that was given size(a)."""
    return np.fft.fftn(a.T.reshape(a.shape)).reshape(a.shape[::-1]).T


MISTAKES = [
    (lambda a: np.fft.fftn(a) / a.size, ["scale"], "divided by {size}"),
    (lambda a: np.fft.fftn(a, norm="ortho"), ["scale"], "divided by the square root of {size}"),
    (lambda a: np.fft.fftn(a).conj().T, ["conjugate", "transpose"], "conjugated, transposed"),
    (np.fft.ifftn, ["inverse", "scale"], "inverse transform"),
    (lambda a: np.fft.fftn(a).T, ["transpose"], "transposed"),
    (lambda a: np.fft.fftn(a.reshape(a.shape[::-1])).reshape(a.shape), ["swapped-sizes"], "wrong order"),
    (column_major, ["swapped-sizes"], "column-major"),
    (np.fft.fft, ["axes"], "{last_axis}"),
    (lambda a: np.fft.fftshift(np.fft.fftn(a)), ["shift"], "centred"),
    (lambda a: np.roll(np.fft.fftn(a), 3, -1), ["shift"], "0, 3)"),
    (lambda a: np.fft.fftn(a)[..., :a.shape[-1] // 2 + 1], ["half"], "N/2 + 1"),
    (lambda a: 0.37 * np.fft.fftn(a)[..., :a.shape[-1] // 2 + 1].T.ravel(),
     ["half", "transpose", "scale"], "2.7027")]


@pytest.mark.parametrize("shape, level, is_complex", [((20, 31), 1000, False), ((5, 8, 6), 0, True)])
def test_each_usual_mistake_is_named(cli, normal, shape, level, is_complex):
    signal = level + normal(shape) + (1j * normal(shape) if is_complex else 0)
    right = compared(cli, signal, np.fft.fftn(signal).astype(np.complex64), "--as", "fft")
    assert right["equal"] and right["explanation"] is None and right["relative_error"] < 1e-7
    for mistake, changes, words in MISTAKES:
        report = compared(cli, signal, mistake(signal).astype(np.complex64), "--as", "fft")
        assert report["explanation"]["changes"] == changes, report["summary"]
        assert report["explanation"]["relative_error"] < 1e-6
        last_axis = "of each row" if signal.ndim == 2 else "over x"
        assert words.format(size=signal.size, last_axis=last_axis) in report["summary"]


def test_a_cosine_transform_without_its_factors(cli, normal):
    signal = normal((9, 14))
    assert compared(cli, signal, scipy.fft.dctn(signal, norm="ortho"), "--as", "dct")["equal"]
    assert compared(cli, signal, scipy.fft.dctn(signal), "--as", "dct")["explanation"]["changes"] == ["scale"]


def test_without_an_explanation_it_says_where_they_agree(cli, normal, close):
    first = normal((20, 50))
    second = first.copy()
    second.flat[610:] = 0
    report = compared(cli, first, second, "-o", "difference.npy")
    assert report["explanation"] is None and "first 61%" in report["summary"]
    assert report["relative_error"] == pytest.approx(np.linalg.norm(first - second) / np.linalg.norm(first))
    assert report["max_error"] == abs(first - second).max()
    assert report["worst_index"] == list(np.unravel_index(abs(first - second).argmax(), first.shape))
    close(np.load("difference.npy"), second - first)
    assert "first 61%" in compared(cli, first, first.ravel()[:610])["summary"]
    assert compared(cli, first, normal(first.shape))["explanation"] is None
    assert compared(cli, first, first.reshape(50, 20))["explanation"]["changes"] == ["swapped-sizes"]
    assert compared(cli, first, first * 1.001, "--tolerance", 0.01)["equal"]
    assert "20x50 and 7x9" in cli.error(1, "compare", first, normal((7, 9)))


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
