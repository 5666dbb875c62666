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


@pytest.mark.parametrize("shape, axes", [((20, 31), (0, 1)), ((5, 8, 6), (1, 2))])
def test_a_half_spectrum_passes_or_shows_its_bad_row(cli, normal, close, shape, axes):
    signal = normal(shape)
    half = np.fft.rfftn(signal, axes=axes)
    words = "--as", "rfft", "--axes", "y,x"
    assert compared(cli, signal, half.astype(np.complex64), *words)["equal"]
    assert compared(cli, signal, half.ravel(), *words)["equal"]
    assert compared(cli, signal, half / 4, *words)["explanation"]["scale"] == pytest.approx(0.25)
    assert "as rfft" in compared(cli, signal, half, "--as", "fft", "--axes", "y,x")["notices"][0]
    broken = half.copy()
    broken[3] = 0
    report = compared(cli, signal, broken, *words, "-o", "difference.npy")
    assert report["relative_error"] == pytest.approx(np.linalg.norm(half[3]) / np.linalg.norm(half))
    assert report["worst_index"][0] == 3 and "differ only from (3, 0" in report["summary"]
    close(np.load("difference.npy"), broken - half)
    assert "as rfft" in cli.error(1, "compare", signal, broken, "--as", "fft", "--axes", "y,x")


def test_an_explanation_that_leaves_an_error_says_so(cli, normal):
    signal = normal((20, 31))
    summary = compared(cli, signal, np.fft.fft2(signal + 1e-4 * normal((20, 31))).T, "--as", "fft")["summary"]
    assert "transposed" in summary and "but even so" in summary


def test_buffers_that_were_never_written_and_batches_of_swapped_sizes(cli, normal):
    signal = normal((3, 8, 11))
    assert "all zeros" in compared(cli, signal, np.zeros(signal.shape, "c8"), "--as", "fft")["summary"]
    assert "still A" in compared(cli, signal, signal.astype("c8"), "--as", "fft")["summary"]
    swapped = np.fft.fft2(signal.reshape(3, 11, 8)).reshape(signal.shape)
    assert "read as 3x11x8" in compared(cli, signal, swapped, "--as", "fft", "--axes", "y,x")["summary"]


@pytest.mark.parametrize("columns, pitch", [(10, 12), (11, 12)])
def test_rows_that_are_padded_for_a_transform_in_place(cli, normal, columns, pitch):
    padded = normal((7, pitch))
    assert compared(cli, padded[:, :columns], padded, "--padded")["equal"]
    assert "--padded" in cli.error(1, "compare", padded[:, :columns], padded)
    assert "7x14" in cli.error(1, "compare", padded, padded, "--padded")


def test_a_second_file_is_read_as_its_name_says(cli, normal):
    signal = normal((9, 14)).astype("f4")
    signal.tofile("in.raw")
    np.fft.rfft2(signal).astype("c8").tofile("out:1.raw")
    assert cli.json("compare", "in.raw", "out:1.raw:9x8:complex64", "--as", "rfft", "--shape", "9x14",
                    "--dtype", "float32")["equal"]
    np.savez("both.npz", signal=signal, spectrum=np.fft.fft2(signal))
    assert cli.json("compare", "both.npz", "both.npz:spectrum", "--dataset", "signal", "--as", "fft")["equal"]
    assert cli.json("compare", "both.npz", "--with", "in.raw:9x14:float32", "--dataset", "signal")["equal"]
    assert "no array named 'x'" in cli.error(1, "compare", signal, "both.npz:x")


def test_many_outputs_are_held_against_one_signal(cli, normal):
    signal = normal((9, 14))
    np.save("signal.npy", signal)
    done = cli.call("compare", np.fft.fft2(signal), np.fft.fft2(signal) / 2, "--with", "signal.npy", "--swap",
                    "--as", "fft", "--json")
    right, scaled = json.loads(done.stdout)["files"]
    assert done.returncode == 3 and right["equal"] and scaled["explanation"]["scale"] == pytest.approx(0.5)
