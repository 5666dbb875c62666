"""What filters do at the borders."""
import numpy as np
import pytest
import scipy.fft
import scipy.ndimage

EXTEND = ["--edges", "extend"]
SHAPES = [(61,), (40, 53), (15, 22, 19)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("factor", [1, 1 + 2j])
def test_an_extended_blur_is_that_of_mirrored_data(cli, normal, close, shape, factor):
    data = normal(shape) + 3 * np.indices(shape)[-1] * factor
    expected = scipy.ndimage.gaussian_filter(data, 2.5, mode="reflect", truncate=12)
    close(cli.array("filter", data, "--gaussian", "2.5px", *EXTEND), expected, 1e-10)
    close(cli.array("filter", data, "--gaussian", "2.5px", *EXTEND, "--removed"), data - expected, 1e-8)


def test_masks_lie_in_the_same_bins_whatever_the_edges(cli, normal, close):
    data = normal((36, 45))
    ky, kx = np.meshgrid(np.arange(36) / 2, np.arange(45) / 2 * 36 / 45, indexing="ij")
    gain = 0.5 - 0.5 * np.sin(np.pi * np.clip((np.hypot(ky, kx) - 36 / 5) / 2, -0.5, 0.5))
    expected = scipy.fft.idctn(scipy.fft.dctn(data) * gain)
    close(cli.array("filter", data, "--low-pass", "5px", *EXTEND), expected)
    # A notch in the stop band changes nothing but the way there: by margins, with a plane set aside.
    data = np.concatenate([data, data[::-1]])
    data = np.concatenate([data, data[:, ::-1]], 1)
    plain = cli.array("filter", data, "--low-pass", "5px", *EXTEND)
    close(cli.array("filter", data, "--low-pass", "5px", "--notch", "30,30,2", *EXTEND), plain, 1e-10)


@pytest.mark.parametrize("shape", [(90, 301), (9, 40, 33)])
def test_a_gradient_survives_a_wedge_and_goes_with_zero_frequency(cli, close, shape):
    ramp = 50 + sum(slope * along for slope, along in zip([0.7, -0.2, 1.1], np.indices(shape)))
    close(cli.array("filter", ramp, "--wedge", "0,20", *EXTEND), ramp, 1e-12)
    assert cli.report["energy_kept"] == pytest.approx(1)
    assert abs(cli.array("filter", ramp, "--wedge", "0,20", "--high-pass", "9px", *EXTEND)).max() < 1e-9


def test_little_comes_in_from_the_opposite_edge(cli):
    data = np.zeros((300, 700))
    data[100:200, :6] = 100
    masks = ["--wedge", "40,10", "--low-pass", "12px"]
    assert abs(cli.array("filter", data, *masks)[:, -8:]).max() > 20
    assert abs(cli.array("filter", data, *masks, *EXTEND)[:, -8:]).max() < 0.5


def test_wrapping_gets_a_notice_only_where_edges_differ(cli, normal):
    noise = normal((50, 60))
    ramp = noise + np.arange(60)
    assert "differ along x," in cli.call("filter", ramp, "--low-pass", "4px").stderr
    assert cli.call("filter", noise, "--low-pass", "4px").stderr == ""
    assert cli.call("filter", ramp, "--low-pass", "4px", *EXTEND).stderr == ""


@pytest.mark.parametrize("shape,bins", [((1200,), [100.5]), ((128, 151), [12.5, 40.3]),
                                        ((128, 151), [0, -20.5]), ((40, 45, 38), [7.5, -9.4, 11.5])])
@pytest.mark.parametrize("is_complex", [False, True])
def test_stripes_between_bins_go_at_the_borders_too(cli, normal, shape, bins, is_complex):
    clean = 500 + 0.05 * normal(shape)
    wave = 20 * np.exp(2j * np.pi * sum(k * x / n for k, x, n in zip(bins, np.indices(shape), shape)) + 0.7j)
    data = clean + (wave if is_complex else wave.real)
    assert abs(cli.array("filter", data, "--remove-peaks", 1) - clean).max() < 0.2
    assert cli.report["energy_kept"] < 1e-3
    assert abs(cli.array("filter", data, "--remove-peaks", 1, "--removed") - (data - clean)).max() < 0.2
    notch = ",".join(str(round(k)) for k in bins) + ",3"
    assert abs(cli.array("filter", data, f"--notch={notch}", *EXTEND) - clean).max() < 0.2
    assert abs(cli.array("filter", data, f"--notch={notch}") - clean).max() > 5


def test_each_frame_has_stripes_of_its_own_strength_and_phase(cli, normal):
    t, y, x = np.indices((3, 64, 75))
    clean = 10 * t + 0.02 * normal(t.shape)
    data = clean + (2 + t) * np.cos(2 * np.pi * (9.5 * y / 64 + 17.4 * x / 75) + 2 * t)
    assert abs(cli.array("filter", data, "--axes", "y,x", "--remove-peaks", 1) - clean).max() < 0.06


def test_an_extended_denoiser_does_not_depend_on_rounding(cli, normal, close):
    data = np.cos(0.9 * np.arange(20)) + normal((17, 20))
    single, double = (cli.array("filter", data, "--denoise", "--edges", "extend", "--precision", precision)
                      for precision in ("single", "double"))
    close(single, double, 1e-5)
