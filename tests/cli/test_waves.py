"""Demodulation, strain, local maps and spectrograms, against NumPy, SciPy and closed forms."""
import numpy as np
import pytest
from scenes import camera, planes, seeds
from scipy import signal


def side_band(data, bins, spacing, radius=None):
    axes = [(np.arange(n) - k + n / 2) % n - n / 2 for n, k in zip(data.shape, bins)]
    away = np.meshgrid(*axes, indexing="ij")
    steps = 1 / np.multiply(data.shape, spacing)
    squares = sum((a * step)**2 for a, step in zip(away, steps)) / (np.linalg.norm(bins * steps) / 6)**2
    mask = np.exp(-squares / 2) if radius is None else sum(a**2 for a in away) <= radius**2
    carrier = np.exp(2j * np.pi * sum(k * i / n for k, i, n in zip(bins, np.indices(data.shape), data.shape)))
    return (1 if np.iscomplexobj(data) else 2) * np.fft.ifftn(np.fft.fftn(data) * mask) / carrier


@pytest.mark.parametrize("shape, bins",
                         [((97,), [20.5]), ((41, 60), [-9.25, 14]), ((20, 23, 30), [4, -5, 7.5])])
def test_demodulation_equals_its_definition(cli, normal, close, shape, bins):
    spacing = [1.5, 0.7, 1][-len(shape):]
    flags = ["--at=" + ",".join(map(str, bins)), "--spacing", ",".join(map(str, spacing)) + "um",
             "--axes", ",".join("zyx"[-len(shape):])]
    real, empty = normal(shape), normal(shape)
    for data in (real, real + 1j * empty):
        close(cli.array("demodulate", data, *flags), side_band(data, bins, spacing), 1e-12)
    assert "may be noise" in cli.report["notices"][0]
    close(cli.array("demodulate", real, *flags, "--radius", 4, "--part", "magnitude"),
          abs(side_band(real, bins, spacing, 4)), 1e-12)
    close(cli.array("demodulate", real, *flags, "--background", empty),
          side_band(real, bins, spacing) / side_band(empty, bins, spacing), 1e-10)


@pytest.mark.parametrize("seed", seeds(4))
def test_holograms_give_their_phase_without_wraps(cli, seed):
    rng = np.random.default_rng(seed)
    y, x, _ = camera(rng, 180, 260)
    phases = np.array([height * np.exp(-(y**2 + x**2) / 2500) for height in (11, -7)])
    rows, columns = np.indices(y.shape)
    carrier = (2 * np.pi * (50 * rows / y.shape[0] + 45 * columns / y.shape[1])
               + 2 * np.cos(2 * np.pi * rows / y.shape[0]))
    frames = (100 + 50 * np.cos(carrier + phases) + rng.normal(0, 2, phases.shape)).astype("f4")
    found = cli.array("demodulate", frames, "--axes", "y,x", "--at", "50,45", "--radius", 25, "--unwrap",
                      "--background", 100 + 50 * np.cos(carrier))
    for error in (found - phases)[:, 20:-20, 20:-20]:
        assert abs(error - 2 * np.pi * np.rint(error.mean() / (2 * np.pi))).max() < 0.12
    assert not cli.report["notices"]


def test_what_cannot_be_demodulated_says_so(cli, normal):
    noise = normal((90, 100))
    assert "no spot" in cli.error(1, "demodulate", noise)
    assert "zero frequency" in cli.error(1, "demodulate", noise, "--at", "0,0")
    assert "outside the spectrum" in cli.error(1, "demodulate", noise, "--at", "10,80")
    assert "last axes" in cli.error(1, "demodulate", noise, "--at", "9,8", "--background", noise[1:])
    assert "vortices" in cli.json("demodulate", noise, "--at", "20,30", "--unwrap")["notices"][0]


def strained(seed):
    """A lattice that is unstrained on the left and has a known strain on the right."""
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 260, 380)
    strain = rng.uniform(-0.015, 0.015, (2, 2))
    inside = 1 / (1 + np.exp(-x / 4))
    moved = np.array([x, y]) - inside * np.tensordot(strain, [x, y], 1)
    first = rng.uniform(0, np.pi)
    vectors = [np.array([np.cos(a), np.sin(a)]) / rng.uniform(5, 8)
               for a in (first, first + rng.uniform(1, 2))]
    image = sum(np.cos(2 * np.pi * np.tensordot(g, moved, 1)) for g in vectors) + rng.normal(0, 0.3, y.shape)
    bins = [g[::-1] * [y[1, 0] - y[0, 0], x[0, 1] - x[0, 0]] * y.shape for g in vectors]
    return image.astype("f4"), spacing, strain, bins


@pytest.mark.parametrize("seed", seeds(8))
def test_strain_against_a_reference(cli, seed):
    image, spacing, strain, bins = strained(seed)
    spots = [f"--at={round(ky)},{round(kx) + 1}" for ky, kx in bins] if seed % 2 else []
    maps = cli.array("strain", image, *spacing, *spots, "--reference", "30:230,25:90")
    assert maps.shape == (4, *image.shape) and not cli.report["notices"]
    assert maps[:, 30:-30, -90:-25].mean((1, 2)) == pytest.approx(strain.ravel(), abs=6e-4)
    assert maps[:, 30:230, 25:90].mean((1, 2)) == pytest.approx(0, abs=1e-5)
    if spots:
        assert np.array(cli.report["vectors"]) == pytest.approx(np.array(bins), abs=0.04)


def test_strain_says_what_to_do_about_bad_input(cli, normal):
    image = strained(0)[0]
    assert "different directions" in cli.error(1, "strain", image, "--at", "10,20", "--at=-20,-40")
    assert "choose a box within" in cli.error(1, "strain", image, "--reference", "0:50,300:900")
    assert "two spots" in cli.error(2, "strain", image, "--at", "10,20")
    assert "no spot" in cli.error(1, "strain", normal((128, 128)))
    assert "one direction" in cli.error(1, "strain", np.cos(np.arange(128)) + 0.1 * normal((128, 128)))
    notices = cli.json("strain", normal((128, 128)), "--at", "0,30", "--at", "30,0")["notices"]
    assert any("may be noise" in notice for notice in notices)


@pytest.mark.parametrize("seed", seeds(6))
def test_each_tile_gives_its_period_angle_and_amplitude(cli, seed):
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 200, 300)
    tile, sides = int(rng.choice([32, 45, 64])), rng.uniform([3.5, 3, 1], [8, 177, 5], (2, 3))
    waves = [size * planes(y, x, period, degrees) for period, degrees, size in sides]
    maps = cli.array("map", (1e4 + np.where(x < 0, *waves) + rng.normal(0, 0.05, y.shape)).astype("f4"),
                     *spacing, "--tile", tile)
    assert maps.shape == (3, *((n - tile) // (tile // 2) + 1 for n in y.shape))
    for column, right in zip((0, -1), sides):
        assert abs(maps[:, :, column].T - right).max(0) == pytest.approx(0, abs=0.15)
        assert maps[0, :, column] == pytest.approx(right[0], rel=0.003)
    assert not cli.report["notices"]
    assert "in 100% of the tiles" in cli.json("map", rng.normal(size=(64, 96)))["notices"][0]


def test_each_pixel_gives_the_period_and_phase_of_its_time_course(cli, normal):
    period, phase = np.linspace(0.3, 1.1, 35).reshape(5, 7), np.linspace(10, 350, 7)
    movie = 9 + 2 * np.cos(2 * np.pi * 0.1 * np.arange(201)[:, None, None] / period + np.radians(phase))
    maps = cli.array("map", movie + 0.01 * normal(movie.shape), "--spacing", "0.1s,1um,1um", "--axes", "t")
    assert maps[0] == pytest.approx(period, rel=1e-3) and maps[2] == pytest.approx(2, rel=0.01)
    assert maps[1] == pytest.approx(np.tile(phase, (5, 1)), abs=1)


@pytest.mark.parametrize("tile", [64, 51])
def test_a_spectrogram_equals_scipy(cli, normal, close, tile):
    data = 5 + normal((700, 3))
    options = dict(fs=50, window="hann", nperseg=tile, noverlap=tile - tile // 2, axis=0)
    flags = ("--tile", tile, "--spacing", "0.02s,1px")
    close(cli.array("spectrogram", data, *flags), signal.spectrogram(data, **options)[2].transpose(1, 2, 0),
          1e-12)
    data = data + 1j * normal(data.shape)
    both = signal.spectrogram(data, return_onesided=False, **options)[2]
    close(cli.array("spectrogram", data, *flags), np.fft.fftshift(both, 0).transpose(1, 2, 0), 1e-12)
    assert "longer than axis" in cli.error(1, "spectrogram", data[:40], *flags, "-o", "out.npy")
