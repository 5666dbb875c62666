import csv

import numpy as np
import pytest


def test_a_profile_equals_binning_in_numpy(cli, normal):
    data = normal((45, 64))
    window = np.outer(np.hanning(46)[:-1], np.hanning(65)[:-1])
    density = 0.11 * 0.05 * abs(np.fft.fft2(window * (data - np.average(data, weights=window)))) ** 2
    density /= np.sum(window ** 2)
    ring = np.floor(np.hypot(*np.ix_(np.fft.fftfreq(45, 0.11), np.fft.fftfreq(64, 0.05))) * 3.2 + 0.5)
    count = np.bincount(ring.astype(int).ravel())
    profile = cli.json("profile", data, "--spacing", "0.11,0.05mm", "-o", "profile.csv")
    assert profile["unit"] == "mm" and profile["count"] == count.tolist()
    np.testing.assert_allclose(profile["frequency"], np.arange(len(count)) / 3.2)
    np.testing.assert_allclose(profile["psd"], np.bincount(ring.astype(int).ravel(), density.ravel()) / count,
                               atol=1e-15)
    with open("profile.csv", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[0] == "frequency (cycles/mm)" and [float(row[1]) for row in rows] == profile["psd"]


def test_peaks_and_directions(cli, normal):
    y, x = np.mgrid[:256, :256]
    data = 3 * np.cos(2 * np.pi * (30.3 * y + 40 * x) / 256) + np.cos(2 * np.pi * y / 8) + normal(y.shape)
    first, second = cli.json("peaks", data, "--spacing", "0.05nm", "--count", 5)["peaks"]
    assert first["bin"] == pytest.approx([30.3, 40], abs=0.02)
    assert first["frequency"] == pytest.approx([30.3 / 12.8, 40 / 12.8], rel=1e-3)
    assert (first["amplitude"], second["period"], second["angle"]) == pytest.approx((3, 0.4, 90), rel=0.01)
    angular = cli.json("profile", data, "--angular")
    assert angular["angle"][np.argmax(angular["power"])] == 143


def test_the_resolution_of_a_band_limited_volume(cli, normal):
    radius = np.sqrt(sum(axis ** 2 for axis in np.ix_(*[np.fft.fftfreq(48)] * 3)))
    scene = np.fft.ifftn(np.fft.fftn(normal(radius.shape)) * (radius < 12.5 / 48)).real
    halves = [scene + 0.1 * normal(scene.shape) for _ in range(2)]
    curve = cli.json("fsc", *halves, "--spacing", "2A")
    assert curve["unit"] == "A" and len(curve["frequency"]) == len(curve["correlation"]) == 25
    assert curve["resolution"]["0.5"] == pytest.approx(96 / 12.5, rel=0.01)
    assert cli.json("fsc", scene + 1, scene + 1)["resolution"] == dict.fromkeys(["0.143", "0.5", "half-bit"])


def test_the_shift_and_the_correlation(cli, normal, close):
    scene = normal((150, 170))
    a, b = scene[10:138, 10:141], scene[5:133, 13:144]
    correlation = cli.array("correlate", a, b)
    assert cli.report["shift"] == pytest.approx([5, -3], abs=0.02)
    a, b = a - a.mean(), b - b.mean()
    expected = np.fft.ifft2(np.fft.fft2(b) * np.fft.fft2(a).conj()).real
    expected /= np.sqrt(np.sum(a ** 2) * np.sum(b ** 2))
    close(correlation, np.fft.fftshift(expected))
    assert cli.array("correlate", a)[64, 65] == pytest.approx(1) and cli.report["shift"] == [0, 0]


def test_what_cannot_be_measured_names_the_files_and_the_cause(cli, normal):
    message = cli.error(1, "fsc", normal((8, 8)), normal((8, 9)))
    assert "input1.npy and input2.npy: the shapes differ" in message
    assert "constant" in cli.error(1, "profile", np.ones((8, 8)))
    assert "larger than the data" in cli.error(1, "profile", normal((8, 8)), "--tile", 16)


def test_a_weak_peak_is_found_near_a_bin_with_its_whole_direction(cli, normal):
    z, y, x = np.mgrid[:32, :45, :48] * 2 * np.pi
    data = 9 * np.cos(x / 4) + np.cos(5 * z / 32 - 7 * y / 45 + 9 * x / 48) + 0.1 * normal(z.shape)
    peak, = cli.json("peaks", data, "--axes", "z,y,x", "--at", "4,-6,10")["peaks"]
    assert peak["amplitude"] == pytest.approx(1, rel=0.01)
    assert peak["angle"] == pytest.approx(np.degrees(np.arctan2(7 / 45, 9 / 48)), abs=0.1)
    elevation = np.degrees(np.arctan2(5 / 32, np.hypot(7 / 45, 9 / 48)))
    assert peak["elevation"] == pytest.approx(elevation, abs=0.1)
