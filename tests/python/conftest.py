"""Tests the package that Python finds, or else the one beside the `fscope` that is tested."""
import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FSCOPE", str(ROOT / "build/bin/fscope"))
if importlib.util.find_spec("fourierscope") is None:
    sys.path.insert(0, str(Path(PROGRAM).parents[1] / "python"))
    os.environ["PYTHONPATH"] = os.pathsep.join([sys.path[0], *filter(None, [os.environ.get("PYTHONPATH")])])


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def device():
    return os.environ.get("FSCOPE_TEST_DEVICE", "cpu")


@pytest.fixture
def fscope():
    """Its JSON, or if it fails its message."""
    def call(*words):
        done = subprocess.run([PROGRAM, *map(str, words), "--json"], capture_output=True, text=True,
                              timeout=120)
        return json.loads(done.stdout) if done.stdout else done.stderr.strip().removeprefix("fscope: ")
    return call


@pytest.fixture
def script():
    """Starts Python on a script, with its output in pipes."""
    def start(text):
        return subprocess.Popen([sys.executable, "-c", "import numpy as np, fourierscope as fs\n" + text],
                                text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    return start


@pytest.fixture
def normal():
    return np.random.default_rng(5).standard_normal


@pytest.fixture
def close():
    def check(actual, expected, tolerance=1e-13):
        assert np.shape(actual) == np.shape(expected)
        assert np.linalg.norm(actual - expected) <= tolerance * np.linalg.norm(expected)
    return check
