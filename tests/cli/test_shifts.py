"""Shifts with little overlap, of smooth bodies, and where there is none to find."""
import numpy as np
import pytest
from scenes import seeds, texture


@pytest.mark.parametrize("seed", seeds(12))
def test_crops_that_overlap_by_a_fifth(cli, seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(150, 300, 2)
    wide = texture(rng, (900, 900), rng.uniform(0.7, 2.5)) + rng.uniform(0, 2) * texture(rng, (900, 900), 12)
    share = rng.uniform(0.2, 1)
    down, right = np.trunc(rng.choice([-1, 1], 2)
                           * [rows * (1 - share), columns * (1 - 0.2 / share)]).astype(int)
    crop = [wide[300 - dy:, 300 - dx:][:rows, :columns] + rng.normal(0, 0.1, (rows, columns))
            for dy, dx in ((0, 0), (down, right))]
    found = cli.json("correlate", crop[0], 3 * crop[1] + 50)
    assert found["shift"] == pytest.approx([down, right], abs=0.1)
    assert found["confidence"] > 0.5 and not found["notices"]


@pytest.mark.parametrize("seed", seeds(12))
def test_a_lone_smooth_blob(cli, seed):
    rng = np.random.default_rng(seed)
    y, x = np.indices(rng.integers(128, 260, 2))
    centre, shift, sigma = rng.uniform(0.4, 0.6, 2) * y.shape, rng.uniform(-15, 15, 2), rng.uniform(3, 14)
    pair = [(np.exp(-((y - at[0])**2 + (x - at[1])**2) / (2 * sigma**2))
             + rng.normal(0, 0.003 * (seed % 2), y.shape)).astype("f4") for at in (centre, centre + shift)]
    found = cli.json("correlate", *pair)
    assert found["shift"] == pytest.approx(shift, abs=0.05)
    assert found["confidence"] > 0.5


@pytest.mark.parametrize("seed", seeds(8))
def test_unrelated_images_and_lattices_bring_a_notice(cli, seed):
    rng = np.random.default_rng(seed)
    shape, grain = tuple(rng.integers(60, 300, 2)), rng.choice([0, 1, 3])
    y, x = np.indices(shape)
    lattices = [np.cos(0.9 * (x - at)) + np.cos(0.7 * (y + at)) + rng.normal(0, 0.3, shape) for at in (0, 20)]
    for pair in ([texture(rng, shape, grain) + rng.normal(0, 0.05, shape) for _ in "ab"], lattices):
        found = cli.json("correlate", *pair)
        assert found["confidence"] < 0.5 and "in doubt" in found["notices"][0]


def test_signals_and_volumes_with_little_overlap(cli):
    rng = np.random.default_rng(3)
    line, block = texture(rng, (4000,), 1), texture(rng, (70, 61, 90), 1)
    assert cli.json("correlate", line[:2000], line[1500:3500])["shift"] == pytest.approx([-1500], abs=0.05)
    found = cli.json("correlate", block[25:65, :50, 3:50], block[:40, 9:59, :47], "--axes", "z,y,x")
    assert found["shift"] == pytest.approx([25, -9, 3], abs=0.05)
