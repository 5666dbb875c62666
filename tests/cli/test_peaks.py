"""Spots of any width, against the planes that made them."""
import numpy as np
import pytest
from scenes import camera, planes, seeds, texture

BODIES = {"sphere": lambda y, x: np.sqrt(np.clip(1 - y**2 - x**2, 0, 1)),
          "disc": lambda y, x: 1.0 * (np.hypot(y, x) < 1),
          "plate": lambda y, x: 1.0 * (abs(y) < 0.7) * (abs(x) < 1.2),
          "cloud": lambda y, x: np.exp(-2 * (y**2 + x**2))}


def particle(seed, body):
    rng = np.random.default_rng(seed)
    y, x, spacing = camera(rng, 380, 640)
    radius, period, degrees = rng.uniform(20, 110), rng.uniform(3.5, 7), rng.uniform(5, 100)
    down, right = rng.uniform(-40, 40, 2)
    waves = planes(y, x, period, degrees, 1) + 0.6 * planes(y, x, 0.87 * period, degrees + 55, 2)
    image = 100 + BODIES[body]((y - down) / radius, (x - right) / radius) * (10 * waves - rng.uniform(0, 20))
    return (image + rng.normal(0, rng.uniform(0.5, 4), y.shape)).astype("f4"), spacing, period, degrees


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("seed", seeds(4))
def test_a_particle_gives_each_spot_once_and_no_side_lobe(cli, seed, body):
    image, spacing, period, degrees = particle(seed, body)
    peaks = cli.json("peaks", image, *spacing)["peaks"]
    assert [peak["period"] for peak in peaks] == pytest.approx([period, 0.87 * period], rel=0.005)
    assert [peak["angle"] for peak in peaks] == pytest.approx([degrees, degrees + 55], abs=0.4)
    assert peaks[0]["width"] > 2.5


@pytest.mark.parametrize("radius", [1e4, 40])
def test_the_uncertainty_covers_the_truth_as_often_as_it_claims(cli, radius):
    misses = []
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        y, x, spacing = camera(rng, 200, 300)
        period = rng.uniform(3.5, 8)
        wave = BODIES["sphere"](y / radius, x / radius) * planes(y, x, period, rng.uniform(0, 180), seed)
        noise = rng.normal(0, rng.uniform(0.3, 1) * (6 if radius > 100 else 1), y.shape)
        peak = cli.json("peaks", wave + noise, *spacing)["peaks"][0]
        misses.append(abs(peak["period"] - period) / peak["period_error"])
    assert 0.5 <= np.mean(np.less(misses, 1)) <= 0.88, misses
    assert np.mean(np.less(misses, 2)) >= 0.85


@pytest.mark.parametrize("seed", seeds(6))
def test_noise_grain_and_rings_have_no_peaks(cli, seed):
    rng = np.random.default_rng(seed)
    shape = tuple(rng.integers(100, 600, 2))
    halo = texture(rng, shape, 1.5) - 0.6 * texture(np.random.default_rng(seed), shape, 3)
    for data in (rng.poisson(2, shape), halo + 0.1 * rng.normal(size=shape),
                 texture(rng, shape, 4).astype("f4"),
                 rng.normal(size=shape).cumsum(0).cumsum(1), rng.normal(size=5000)):
        assert cli.json("peaks", data)["peaks"] == []
    assert cli.json("peaks", rng.normal(size=(12, 90, 120)), "--axes", "y,x")["peaks"] == []
    assert cli.json("peaks", rng.normal(size=(500, 6, 7)), "--axes", "z")["peaks"] == []


@pytest.mark.parametrize("seed", seeds(8))
def test_the_many_bins_of_a_large_image_give_no_peak_by_chance(cli, seed):
    noise = np.random.default_rng(seed).standard_normal((2048, 2048), dtype="f4")
    assert cli.json("peaks", noise)["peaks"] == []


def test_a_line_in_time_twelve_times_a_flat_floor_is_a_peak(cli, normal):
    time = np.arange(400)[:, None, None]
    # Under Hann a line on a bin has N A² / 6 times the power of unit noise.
    movie = normal((400, 9, 11)) + np.sqrt(66 / 400) * np.cos(2 * np.pi * 0.11 * time + 9 * normal((9, 11)))
    peaks = cli.json("peaks", movie, "--axes", "z")["peaks"]
    assert [peak["period"] for peak in peaks] == pytest.approx([1 / 0.11], rel=0.002)


@pytest.mark.parametrize("columns", [128, 127])
@pytest.mark.parametrize("short", [0, 0.4, 0.7, 1, 1.6, 2.5])
def test_amplitudes_hold_next_to_nyquist(cli, normal, columns, short):
    wave = 0.5 * np.cos(2 * np.pi * (0.5 - short / columns) * np.arange(columns) + (0.9 if short else 0))
    peaks = cli.json("peaks", wave + 0.02 * normal((90, columns)))["peaks"]
    assert len(peaks) == 1
    assert peaks[0]["amplitude"] == pytest.approx(0.5, rel=0.05)
    assert abs(peaks[0]["bin"][1]) == pytest.approx(columns / 2 - short, abs=0.05)


def test_close_spots_stay_two_and_a_weak_one_stays_beside_a_broad_one(cli, normal):
    y, x = np.mgrid[-256:256, -256:256]
    pair = planes(y, x, 512 / 100, 0) + 0.8 * planes(y, x, 512 / 104, 0)
    broad = 20 * BODIES["cloud"](y / 40, x / 40) * planes(y, x, 4, 60) + 0.08 * planes(y, x, 4, 70)
    peaks = cli.json("peaks", pair + broad + 0.3 * normal(y.shape))["peaks"]
    assert sorted(round(peak["angle"]) % 180 for peak in peaks) == [0, 0, 60, 70]


def test_a_spot_of_a_volume_is_found_whole(cli, normal):
    z, y, x = np.mgrid[-50:50, -55:56, -60:60]
    volume = (np.sqrt(z**2 + y**2 + x**2) < 14) * np.cos(2 * np.pi * (0.1 * z - 0.15 * y + 0.2 * x))
    peaks = cli.json("peaks", volume + 0.1 * normal(z.shape), "--axes", "z,y,x")["peaks"]
    assert [peak["frequency"] for peak in peaks] == [pytest.approx([0.1, -0.15, 0.2], abs=0.002)]


def test_any_spot_can_be_named_and_the_threshold_moved(cli, normal):
    image, spacing, period, _ = particle(1, "sphere")
    second = cli.json("peaks", image, *spacing)["peaks"][1]
    near = ",".join(str(-round(value) + 2) for value in second["bin"])
    assert cli.json("peaks", image, *spacing, f"--at={near}")["peaks"] == [pytest.approx(second)]
    faint = normal((200, 200)) + 0.05 * np.cos(2 * np.pi * np.arange(200) / 5)
    assert cli.json("peaks", faint)["peaks"] == []
    assert "may be noise" in cli.json("peaks", faint, "--at", "0,40")["notices"][0]
    assert 40 in [round(peak["bin"][1]) for peak in cli.json("peaks", faint, "--sensitivity", 1.4)["peaks"]]
