"""MTF, noise power and resolution against closed forms."""
import numpy as np
import pytest
from scenes import camera, frequencies, seeds, texture
from scipy import special


def half_point(sigma):
    return np.sqrt(np.log(2) / 2) / (np.pi * sigma)


def edge(y, x, degrees, sigma):
    return special.erf((x * np.cos(np.radians(degrees)) - y * np.sin(np.radians(degrees))) / sigma / 2**0.5)


@pytest.mark.parametrize("seed", seeds(12))
def test_a_slanted_edge_under_a_gaussian(cli, seed):
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 90, 220)
    tilt, sigma = rng.uniform(2, 12) * rng.choice([-1, 1]), rng.uniform(0.9, 2.5)
    bent = edge(y + rng.uniform(-9, 9), x + 2e-4 * y**2 + rng.uniform(-9, 9), tilt + 90 * seed, sigma)
    found = cli.json("mtf", 2000 + 900 * bent + rng.normal(0, rng.uniform(0, 10), y.shape), *spacing)
    frequency = np.array(found["frequency"])
    assert (found["unit"], found["mtf"][0], found["notices"]) == ("um", 1, [])
    assert found["edge_angle"] == pytest.approx(abs(tilt), abs=0.3)
    assert found["mtf50"] == pytest.approx(half_point(sigma), rel=0.025)
    error = found["mtf"] - np.exp(-2 * (np.pi * sigma * frequency)**2)
    assert abs(error[frequency < 0.3]).max() < 0.04
    assert len(found["position"]) == len(found["esf"]) == len(found["lsf"])


def test_a_sharpened_edge_rises_above_one_and_is_crossed_downwards(cli):
    y, x = np.mgrid[-60:60, -50:50]
    found = cli.json("mtf", 2 * edge(y, x, 5, 0.8) - edge(y, x, 5, 2))
    frequency = np.array(found["frequency"])
    right = 2 * np.exp(-2 * (np.pi * 0.8 * frequency)**2) - np.exp(-2 * (np.pi * 2 * frequency)**2)
    assert max(found["mtf"]) == pytest.approx(right.max(), abs=0.02)
    assert found["mtf10"] == pytest.approx(frequency[np.argmax(right < 0.1)], abs=0.01)


@pytest.mark.parametrize("seed", seeds(6))
def test_a_point_with_another_width_each_way(cli, seed):
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 50, 90)
    tall, wide = rng.uniform(1.3, 2.5, 2)
    point = np.exp(-((y - rng.uniform(-4, 4)) / tall)**2 / 2 - ((x - rng.uniform(-4, 4)) / wide)**2 / 2)
    found = cli.json("mtf", 40 + (-1)**seed * 3000 * point + rng.normal(0, 2, y.shape), *spacing, "--target",
                     "point")
    assert [found["mtf50_y"], found["mtf50_x"]] == pytest.approx([half_point(tall), half_point(wide)],
                                                                 rel=0.02)


@pytest.mark.parametrize("seed", seeds(8))
def test_a_disc_in_noisy_slices(cli, seed):
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 130, 200)
    radius, sigma = rng.uniform(20, 32), rng.uniform(1, 2)
    # A disc under a Gaussian is the distribution function of a non-central chi square.
    distance = np.hypot(y - rng.uniform(-6, 6), x - rng.uniform(-6, 6))
    disc = special.chndtr((radius / sigma)**2, 2, (distance / sigma)**2)
    found = cli.json("mtf", (-1)**seed * 120 * disc + rng.normal(0, 5, (9, *y.shape)), "--target", "disc",
                     spacing[0], "5," + spacing[1])
    assert found["mtf50"] == pytest.approx(half_point(sigma), rel=0.04)
    assert "mean of 9 frames" in found["notices"][0]


@pytest.mark.parametrize("command", ["resolution", "mtf"])
def test_an_absurd_pixel_is_refused(cli, normal, command):
    assert "too oblong" in cli.error(1, command, normal((60, 70)), "--spacing", "1e7,1nm")


def test_a_point_is_no_disc(cli, normal):
    y, x = np.indices((61, 70)) - 31.3
    point = 3000 * np.exp(-(y**2 + x**2) / 18) + normal(y.shape)
    assert "measure it as a point" in cli.error(1, "mtf", point, "--target", "disc")
    found = cli.json("mtf", point, "--target", "point")
    assert found["mtf10_x"] == pytest.approx(np.sqrt(np.log(10) / 18) / np.pi, rel=0.02)


@pytest.mark.parametrize("target", ["edge", "point", "disc"])
@pytest.mark.parametrize("seed", seeds(4))
def test_no_target_is_no_bare_number(cli, seed, target):
    rng = np.random.default_rng(seed)
    y, x, _ = camera(rng, 30, 150)
    noise = rng.normal(size=y.shape)
    for image in (noise, texture(rng, y.shape, 3), x + 0.2 * y + noise, np.cos(x) + np.cos(y) + 0.1 * noise):
        done = cli.call("mtf", image, "--target", target)
        assert "choose" in done.stderr if done.returncode else "note:" in done.stderr


def test_an_edge_that_cannot_be_trusted_says_why(cli):
    y, x = np.mgrid[-40:40, -30:30]
    assert "tilt it" in cli.json("mtf", edge(y, x, 0, 1))["notices"][0]
    assert "narrow" in cli.json("mtf", edge(y, x, 5, 4))["notices"][0]
    assert "leaves the region" in cli.error(1, "mtf", edge(y, x - 24, 14, 1))
    assert "complex" in cli.error(1, "mtf", edge(y, x, 5, 1) + 0j)


def test_noise_power_is_summed_up(cli, normal):
    fy, fx = frequencies((128, 128), 0.5)
    # The density is f² exp(-f² / 0.08), which peaks at the root of 0.08.
    noise = np.fft.ifft2(np.fft.fft2(normal((60, 128, 128))) * np.hypot(fy, fx)
                         * np.exp(-(fy**2 + fx**2) / 0.16))
    found = cli.json("profile", noise.real, "--axes", "y,x", "--spacing", "0.5mm", "--window", "none")
    assert found["std"] == pytest.approx(noise.real.std(), rel=1e-6)
    assert found["peak_frequency"] == pytest.approx(0.08**0.5, abs=0.03)
    assert found["mean_frequency"] == pytest.approx(2 * (0.08 / np.pi)**0.5, rel=0.01)
    assert cli.json("profile", noise.real, "--axes", "y,x", "--tile", 64)["tiled_axes"] == ["y", "x"]


@pytest.mark.parametrize("is_complex", [False, True])
def test_a_sector_limits_the_rings(cli, normal, is_complex):
    data = normal((45, 61)) + (1j * normal((45, 61)) if is_complex else 0)
    found = cli.json("profile", data, "--sector", "200,50", "--window", "none", "--spacing", "2,1mm")
    fy, fx = frequencies(data.shape, [2, 1])
    turn = 360 if is_complex else 180
    inside = abs((np.degrees(np.arctan2(-fy, fx)) - 200 + turn / 2) % turn - turn / 2) <= 25
    power = abs(np.fft.fft2(data - data.mean()) / data.size)**2 * inside
    assert found["power"] == pytest.approx(np.bincount(np.rint(np.hypot(fy, fx) * 61).astype(int).ravel(),
                                                       power.ravel()), abs=1e-12)
    assert "angle and an opening" in cli.error(2, "profile", data, "--sector", "30")


@pytest.mark.parametrize("seed", seeds(6))
def test_the_resolution_is_where_the_signal_ends(cli, seed):
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 200, 400)
    period = rng.uniform(4, 10)
    radius = np.hypot(*frequencies(y.shape, [1, x[0, 1] - x[0, 0]]))
    detail = np.fft.ifft2(np.fft.fft2(rng.normal(size=y.shape)) * (radius < 1 / period)).real
    found = cli.json("resolution", 3 + detail / detail.std() + rng.normal(0, rng.uniform(0.2, 0.8), y.shape),
                     *spacing)
    # The coarse curves have 50 radii up to Nyquist.
    assert 1 / found["resolution"] == pytest.approx(1 / period, abs=0.013)
    assert "no detail" in cli.error(1, "resolution", rng.poisson(20, y.shape))
