import numpy as np
import pytest
import scipy.fft
import scipy.signal
from PIL import Image


def test_with_no_option_it_is_fftn_in_the_files_precision(cli, normal, close):
    stack = normal((3, 61, 40))
    close(cli.array("fft", stack), np.fft.fftn(stack))
    single = cli.array("fft", stack.astype("f4"))
    assert single.dtype == np.complex64
    close(single, np.fft.fftn(stack), 2e-6)
    assert cli.array("fft", stack.astype("i2"), "--precision", "double").dtype == np.complex128


@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
def test_norms_axes_and_inverses(cli, normal, close, norm):
    data = normal((5, 6, 7))
    options = ["--axes", "0,-1", "--norm", norm]
    close(cli.array("fft", data, *options, "--shift"),
          np.fft.fftshift(np.fft.fftn(data, axes=(0, 2), norm=norm), (0, 2)))
    close(cli.array("fft", data, *options, "--inverse", "--shift"),
          np.fft.ifftn(np.fft.ifftshift(data, (0, 2)), axes=(0, 2), norm=norm))
    close(cli.array("fft", data, *options, "--half"), np.fft.rfftn(data, axes=(0, 2), norm=norm))
    close(cli.array("dct", data, *options), scipy.fft.dctn(data, axes=(0, 2), norm=norm))
    close(cli.array("dct", data, *options, "--inverse"), scipy.fft.idctn(data, axes=(0, 2), norm=norm))


@pytest.mark.parametrize("length", [5, 12, 13, 20])
def test_any_half_spectrum_inverts_as_irfftn(cli, normal, close, length):
    half = normal((6, 7)) + 1j * normal((6, 7))
    close(cli.array("fft", half, "--inverse", "--half", "--length", length), np.fft.irfft2(half, (6, length)))


@pytest.mark.parametrize("name", ["spectrum.h5", "spectrum.tif"])
@pytest.mark.parametrize("words", [
    "fft", "fft --axes z,y", "fft --shift --axes z,x", "fft --half --norm ortho",
    "fft --half --shift --pad 6x16x15", "fft --half --shift --norm ortho --pad fast",
    "dct", "dct --block 4 --axes y,x", "dct --block 4 --norm forward"])
def test_a_saved_spectrum_inverts_with_no_option(cli, normal, close, name, words):
    data = normal((5, 13, 11))
    command, *flags = words.split()
    cli.json(command, data, *flags, "--spacing", "3,0.5,0.25nm", "-o", name)
    cli.json(command, name, "--inverse", "-o", "back.h5")
    close(cli.array("convert", "back.h5"), data, 1e-14)
    info = cli.json("info", "back.h5")
    assert (info["spacing"], info["units"]) == ([3, 0.5, 0.25], ["nm"] * 3)


@pytest.mark.parametrize("window", ["hann", "hamming", "blackman", "tukey"])
def test_the_tiled_density_is_welchs(cli, normal, close, window):
    signals = normal((3, 500))
    shape = (window, 0.5) if window == "tukey" else window
    _, expected = scipy.signal.welch(signals, 1 / 0.2, shape, 64, detrend=False, return_onesided=False)
    close(cli.array("fft", signals, "--axes", "x", "--spacing", "0.2s", "--part", "psd", "--window", window,
                    "--tile", 64, "--average"), expected.mean(0))


def test_a_region_is_padded_at_its_end(cli, normal, close):
    data = normal((30, 40))
    close(cli.array("fft", data, "--roi", "3:20,0:11", "--pad", "32x16", "--part", "log-magnitude"),
          np.log1p(abs(np.fft.fft2(data[3:20, :11], (32, 16)))))


def test_verify_needs_no_output_and_the_peak_is_the_planned_one(cli, normal):
    report = cli.json("fft", normal((31, 17)), "--verify")
    assert 0 < report["round_trip_error"] < 1e-14
    planned = cli.json("plan", "31x17", "--precision", "double", "--verify")
    assert report["peak_bytes"] == report["predicted_peak_bytes"] == planned["peak_bytes"]


def test_a_picture_is_the_centred_log_magnitude_of_the_central_slice(cli, normal):
    volume = normal((5, 21, 30)) + 10
    cli.json("fft", volume, "-o", "spectrum.png")
    picture = np.asarray(Image.open("spectrum.png"))
    expected = np.log1p(abs(np.fft.fftshift(np.fft.fftn(volume))))[2]
    assert np.unravel_index(picture.argmax(), picture.shape) == (10, 15)
    assert np.corrcoef(picture.ravel(), expected.ravel())[0, 1] > 0.97


def test_non_finite_values_are_counted_or_filled(cli, close):
    data = np.array([1, np.nan, 3, np.inf, 8])
    message = cli.error(1, "fft", data, "-o", "out.npy")
    assert "input1.npy" in message and "2 " in message and "--nan" in message
    close(cli.array("fft", data, "--nan", "mean"), np.fft.fft([1, 4, 3, 4, 8]))
    close(cli.array("fft", data, "--nan", "zero"), np.fft.fft([1, 0, 3, 0, 8]))


@pytest.mark.parametrize("shape", [(12, 15), (7, 8, 9)])
def test_phase_can_be_measured_from_the_centre(cli, normal, close, shape):
    data = normal(shape)
    axes = ",".join("zyx"[-len(shape):])
    close(cli.array("fft", data, "--axes", axes, "--origin", "centre"), np.fft.fftn(np.fft.ifftshift(data)))
    cli.json("fft", data, "--axes", axes, "--origin", "centre", "--shift", "-o", "spectrum.h5")
    close(cli.array("fft", "spectrum.h5", "--inverse").real, data)


def reconstructed(k, axes):
    return np.fft.fftshift(np.fft.ifftn(np.fft.ifftshift(k, axes), axes=axes), axes)


@pytest.mark.parametrize("shape,axes,names",
                         [((3, 20, 31), (1, 2), "y,x"), ((2, 9, 12, 7), (1, 2, 3), "z,y,x")])
def test_k_space_is_apodised_zero_filled_and_undersampled(cli, normal, close, shape, axes, names):
    k = normal(shape) + 1j * normal(shape)
    lines = [np.arange(n) - n // 2 for n in shape]
    taper = np.prod(np.meshgrid(*[0.54 + 0.46 * np.cos(2 * np.pi * lines[a] / shape[a]) for a in axes],
                                indexing="ij"), 0)

    def filled(values, length):
        return np.pad(values, [(0, 0)]
                      + [(length // 2 - n // 2, length - n - length // 2 + n // 2) for n in shape[1:]])

    for length in 40, 33:
        options = ["--axes", names, "--window", "hamming", "--pad", length]
        expected = reconstructed(filled(k * taper, length), axes)
        close(cli.array("fft", k, "--inverse", "--shift", "--origin", "centre", *options), expected)
        close(cli.array("kspace", k, *options), np.linalg.norm(expected, axis=0))
    kept = ((lines[-2] % 3 == 0) | ((lines[-2] >= -2) & (lines[-2] < 2)))[:, None]
    close(cli.array("kspace", k, "--axes", names, "--undersample", 3, "--centre-lines", 4, "--separate"),
          abs(reconstructed(k * kept, axes)))
    assert "complex" in cli.error(1, "kspace", abs(k), "-o", "out.npy")


@pytest.mark.parametrize("half", [[], ["--half"]])
def test_zero_filling_a_real_spectrum_resamples_its_signal(cli, normal, close, half):
    data = normal((12, 10))
    cli.json("fft", data, *half, "--norm", "forward", "--spacing", "3nm", "-o", "spectrum.h5")
    close(cli.array("fft", "spectrum.h5", "--inverse", "--pad", "18x25"),
          scipy.signal.resample(scipy.signal.resample(data, 18), 25, axis=1))
    cli.json("fft", "spectrum.h5", "--inverse", "--pad", "18x25", "-o", "finer.tif")
    assert cli.json("info", "finer.tif")["spacing"] == pytest.approx([2, 1.2])
