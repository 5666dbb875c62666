"""Runs `fscope` on files that independent programs write and read."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROGRAM = os.environ.get("FSCOPE", str(Path(__file__).resolve().parents[2] / "build/bin/fscope"))


class Fscope:
    def __init__(self, folder):
        self.folder = folder
        self.notices = ""

    def call(self, *words, **options):
        return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, timeout=60,
                              **options)

    def run(self, *words):
        done = self.call(*words)
        assert done.returncode == 0, done.stderr
        self.notices = done.stderr
        return done.stdout

    def read(self, path, *options):
        self.run("convert", path, *options, "-o", self.folder / "read.npy")
        return np.load(self.folder / "read.npy")

    def check(self, path, expected, *options, tolerance=0):
        """The values are the expected ones; with no tolerance, the type is too."""
        values = self.read(path, *options)
        assert values.shape == expected.shape
        if tolerance:
            np.testing.assert_allclose(values, expected, rtol=0, atol=tolerance)
        else:
            assert values.dtype == expected.dtype.newbyteorder("=")
            np.testing.assert_array_equal(values, expected)

    def write(self, array, name, *options):
        np.save(self.folder / "written.npy", array)
        self.run("convert", self.folder / "written.npy", *options, "-o", self.folder / name)
        return self.folder / name

    def check_scales(self, path, spacing, units, *options):
        info = json.loads(self.run("info", path, *options, "--json"))
        assert info["units"] == units
        assert info["spacing"] == [step and pytest.approx(step, rel=1e-6) for step in spacing]

    def describe(self, path, *dataset):
        """What readFile gives beside the array: header, kinds, region, and the metadata by their keys."""
        done = subprocess.run([Path(PROGRAM).with_name("fscope-describe"), path, *dataset],
                              capture_output=True, text=True, timeout=60)
        return dict(line.split("\t") for line in done.stdout.splitlines())

    def refusal(self, path, *options, **call_options):
        """The message, which starts no stray output of a library and names the file."""
        done = self.call("convert", path, *options, "-o", self.folder / "refused.npy", **call_options)
        assert done.returncode == 1, done.stderr
        assert Path(path).name in done.stderr.splitlines()[0]
        assert not (self.folder / "refused.npy").exists()
        return done.stderr

    def check_cuts(self, path, spare=0):
        """Refused at many lengths. The last `spare` bytes hold nothing that the array needs."""
        whole = path.read_bytes()
        for length in np.linspace(20, len(whole) - spare - 1, 7).astype(int):
            path.write_bytes(whole[:length])
            assert len(self.refusal(path).splitlines()) == 1, length


@pytest.fixture
def fscope(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Fscope(tmp_path)


@pytest.fixture
def noise():
    generator = np.random.default_rng(7)

    def make(shape, dtype):
        dtype = np.dtype(dtype)
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            native = dtype.newbyteorder("=")
            return generator.integers(limits.min, limits.max, shape, native, endpoint=True).astype(dtype)
        values = generator.normal(size=shape)
        if dtype.kind == "c":
            values = values + 1j * generator.normal(size=shape)
        return (values > 0 if dtype.kind == "b" else values).astype(dtype)
    return make


@pytest.fixture
def luma():
    return lambda rgb: rgb[..., :3].astype(float) @ [0.299, 0.587, 0.114]


@pytest.fixture
def ramp():
    """A[z, y, x] = 100z + 10y + x."""
    return np.fromfunction(lambda z, y, x: 100 * z + 10 * y + x, (5, 4, 6)).astype("u2")
