"""How two arrays differ, and which of the usual mistakes explains it."""
import json

import numpy as np
import pytest
import scipy.fft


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
