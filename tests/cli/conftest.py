"""Runs `fscope` as a script would, on the device that FSCOPE_TEST_DEVICE names or on the CPU."""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
DEVICE = os.environ.get("FSCOPE_TEST_DEVICE", "cpu")


class CommandLine:
    program = os.environ.get("FSCOPE", str(ROOT / "build/bin/fscope"))
    root = ROOT

    def call(self, *words):
        """An array among the words is saved and named."""
        named = []
        for index, word in enumerate(words):
            if isinstance(word, np.ndarray):
                np.save(f"input{index}.npy", word)
                word = f"input{index}.npy"
            named.append(str(word))
        if named and named[0] != "devices" and "--device" not in named:
            named += ["--device", DEVICE]
        return subprocess.run([self.program, *named], capture_output=True, text=True, timeout=120)

    def json(self, *words):
        done = self.call(*words, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def array(self, *words):
        self.report = self.json(*words, "-o", "output.npy")
        return np.load("output.npy")

    def error(self, status, *words):
        done = self.call(*words)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return CommandLine()


@pytest.fixture
def normal():
    return np.random.default_rng(11).standard_normal


@pytest.fixture
def close():
    def check(actual, expected, tolerance=1e-13):
        assert actual.shape == expected.shape
        assert np.linalg.norm(actual - expected) <= tolerance * np.linalg.norm(expected)
    return check
