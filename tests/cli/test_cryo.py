"""CTF fits and masked shell correlation, against simulations with known answers."""
import numpy as np
import pytest
from scenes import frequencies, seeds, texture


def micrograph(rng, shape, pixel, volts, cs, defocus, degrees, phase=0.0):
    fy, fx = frequencies(shape[-2:], pixel)
    wavelength, square = 12.2643 / np.sqrt(volts * (1 + 0.97845e-6 * volts)), fy**2 + fx**2
    turn = np.arctan2(fy, fx) - np.radians(degrees)
    along = np.mean(defocus) + (defocus[0] - defocus[1]) / 2 * np.cos(2 * turn)
    aberration = wavelength**2 * square * cs * 1e7 / 2
    chi = np.pi * wavelength * square * (along - aberration) + phase + np.arcsin(0.1)
    envelope = np.exp(-20 * square) * (1 + 0.02 / (np.sqrt(square) + 0.01))
    specimen = np.fft.fft2(rng.normal(size=shape)) * envelope
    return (30 + np.fft.ifft2(-np.sin(chi) * specimen).real + rng.normal(size=shape)).astype("f4")


@pytest.mark.parametrize("seed", seeds(8))
def test_defocus_and_astigmatism(cli, seed):
    rng = np.random.default_rng(seed)
    pixel = rng.uniform(1, 1.8) * np.array([1, rng.choice([1, 1.1])])
    kilovolts, cs, degrees = rng.choice([120, 200, 300]), rng.uniform(0, 2.7), rng.uniform(-85, 85)
    defocus = rng.uniform(6000, 25000) + np.array([1, -1]) * rng.uniform(200, 1200)
    image = micrograph(rng, (2, *rng.integers(800, 1100, 2)), pixel, 1e3 * kilovolts, cs, defocus, degrees)
    found = cli.json("ctf", image, "--spacing", f"{pixel[0] / 10},{pixel[1] / 10}nm", "--voltage", kilovolts,
                     "--cs", cs)
    assert found["defocus"] == pytest.approx(defocus, abs=60)
    assert found["astigmatism_angle"] == pytest.approx(degrees, abs=4)
    assert found["score"] > 0.1 and found["fit_resolution"] < 6
    assert len(found["notices"]) == 0 and found["frames"] == 2


def test_the_error_of_the_defocus_covers_the_truth_as_often_as_it_claims(cli):
    misses = []
    for seed in seeds(24):
        rng = np.random.default_rng(seed)
        defocus = rng.uniform(8000, 14000) + np.array([200, -200])
        image = micrograph(rng, (8, 256, 256), [2, 2], 3e5, 2.7, defocus, 20)
        found = cli.json("ctf", image, "--spacing", "2A")
        misses.append(abs(np.mean(found["defocus"] - defocus)) / found["defocus_error"])
    assert 0.45 <= np.mean(np.less(misses, 1)) <= 0.9 and np.mean(np.less(misses, 2.2)) > 0.85, misses


def test_a_phase_plate_and_a_file_that_is_a_spectrum(cli):
    frames = micrograph(np.random.default_rng(1), (12, 401, 512), [1.3, 1.3], 3e5, 2.7, [9300, 8700], 40, 1.2)
    spectrum = np.fft.fftshift(abs(np.fft.fft2(frames)).mean(0))
    found = cli.json("ctf", spectrum, "--spectrum", "--spacing", "1.3A", "--phase-shift")
    assert found["defocus"] == pytest.approx([9300, 8700], abs=60)
    assert found["phase_shift"] == pytest.approx(np.degrees(1.2), abs=3)
    assert "300 kV was assumed" in found["notices"][0]


@pytest.mark.parametrize("seed", seeds(3))
def test_no_rings_are_no_bare_number(cli, seed):
    rng = np.random.default_rng(seed)
    shape = (700, 800)
    y, x = np.indices(shape)
    flags = ("--spacing", "1.2A", "--voltage", 300, "--cs", 2.7)
    assert "no Thon rings" in cli.error(1, "ctf", rng.poisson(5, shape), *flags)
    for image in (texture(rng, shape, 2), rng.normal(size=shape).cumsum(0).cumsum(1),
                  np.cos(0.7 * x + 0.4 * y)):
        assert "check the pixel size" in cli.call("ctf", image + rng.normal(0, 0.2, shape), *flags).stderr
    assert "--spacing" in cli.error(1, "ctf", rng.poisson(5, shape))


def half_maps(shape, b_factor):
    rng = np.random.default_rng(5)
    radius = np.sqrt(sum((i - n // 2)**2 for i, n in zip(np.indices(shape), shape)))
    squares = sum(f**2 for f in frequencies(shape, 1.5))
    body = np.fft.ifftn(np.fft.fftn(rng.normal(size=shape) * (radius < min(shape) / 4))
                        * np.exp(-b_factor * squares / 4))
    mask = np.clip((min(shape) / 4 + 7 - radius) / 4, 0, 1)
    return [body.real + rng.normal(0, 0.03, shape) for _ in "ab"], mask, np.sqrt(squares)


@pytest.mark.parametrize("shape", [(48, 48, 48), (45, 52, 47), (181, 200)])
def test_masked_shells_and_the_sharpened_map(cli, close, shape):
    (a, b), mask, radius = half_maps(shape, 200)
    flags = ("--spacing", "1.5A", "--axes", ",".join("zyx"[-len(shape):]), "--detrend", "none")
    found = cli.json("fsc", a, b, "--mask", mask, "--sharpened", "map.npy", "-o", "curve.csv", *flags)
    shell = np.floor(radius / found["frequency"][1] + 0.5 + 1e-9).astype(int)

    def correlation(one, other):
        one, other = np.fft.fftn(one), np.fft.fftn(other)
        cross, left, right = (np.bincount(shell.ravel(), (p * q.conj()).real.ravel())
                              for p, q in ((one, other), (one, one), (other, other)))
        return (cross / np.sqrt(left * right))[:len(found["frequency"])]
    unmasked, masked, randomised, corrected = (
        np.array(found[key]) for key in ("unmasked", "masked", "randomised", "correlation"))
    close(unmasked, correlation(a, b), 1e-10)
    close(masked, correlation(a * mask, b * mask), 1e-10)
    start = np.argmax(unmasked[1:] < 0.8) + 3
    close(corrected, np.r_[masked[:start], ((masked - randomised) / (1 - randomised))[start:]])
    assert randomised[2] > 0.99 and abs(randomised[start + 4:]).mean() < 0.1
    plain = cli.json("fsc", a, b, "--sharpened", "plain.npy", "--window", "none", *flags)
    assert plain["b_factor"] == pytest.approx(-200, rel=0.1)
    assert found["b_factor"] == pytest.approx(-200, rel=0.3)
    kept = np.where(np.cumprod(corrected > 0), corrected, 0)
    weights = np.r_[1, np.sqrt(2 * kept / (1 + kept))[1:], np.zeros(shell.max())][shell]
    close(np.load("map.npy"),
          np.fft.ifftn(np.fft.fftn(a + b) / 2 * weights * np.exp(-found["b_factor"] * radius**2 / 4)).real,
          1e-9)
    assert "randomised" in open("curve.csv").readline()


def test_a_tight_mask_does_not_make_resolution_and_a_bad_one_is_refused(cli):
    (a, b), _, _ = half_maps((48, 48, 48), 600)
    radius = np.sqrt(((np.indices(a.shape) - 24)**2).sum(0))
    body = 0.15 * np.exp(-radius**2 / 300)
    found = cli.json("fsc", a + body, b + body, "--mask", 1.0 * (radius < 12), "--axes", "z,y,x")
    assert np.mean(found["masked"][14:]) > 0.143 > abs(np.mean(found["correlation"][14:]))
    assert "as a mask does" in cli.json("fsc", a, 1.0 * (radius < 12), "--axes", "z,y,x")["notices"][0]
    assert "keeps nothing" in cli.error(1, "fsc", a, b, "--mask", np.zeros(a.shape, np.uint8))
    assert "negative" in cli.error(1, "fsc", a, b, "--mask", a)
    assert "last axes" in cli.error(1, "fsc", a, b, "--mask", a[1:])


def test_a_curve_that_rises_again_names_its_last_crossing(cli, normal):
    radius = np.hypot(*frequencies((256, 256)))
    common = np.fft.ifft2(np.fft.fft2(normal((256, 256)))
                          * ((radius < 0.1) | (abs(radius - 0.2) < 0.05))).real
    found = cli.json("fsc", *(common + 0.3 * normal(common.shape) for _ in "ab"))
    assert found["resolution"]["0.5"] == pytest.approx(10, rel=0.05)
    assert "rises above 0.5 again" in found["notices"][1] and " 3.9" in found["notices"][1]
