import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

import fourierscope as fs
import numpy as np
import pytest
import scipy.fft
import scipy.signal


def test_scipys_own_tests_pass():
    folder = Path(scipy.fft.__file__).parent / "tests"
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    done = subprocess.run([sys.executable, "-B", "-m", "pytest", "-q",
                           "-p", "on_our_backend", "-p", "no:cacheprovider",
                           folder / "test_real_transforms.py", folder / "test_multithreading.py",
                           *filter(Path.exists, [folder / "test_numpy.py", folder / "test_basic.py"])],
                          capture_output=True, text=True, env={**os.environ, "PYTHONPATH": path})
    assert done.returncode == 0, done.stdout[-5000:]
    assert int(re.search(r"taken (\d+)", done.stdout)[1]) > 2000


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn", "dctn", "idctn"])
def test_it_equals_scipy_for_any_axes_lengths_and_norm(name, normal, close, device):
    shapes = [((6, 1, 7), None, None), ((6, 5, 8), (4, 9), (2, 0)), ((2, 3, 2, 3, 4), None, (1, -2)),
              ((5, 4), (1,), (0,)), ((9,), (12,), None), ((4, 3), (2, 1), None), ((3, 2), (3,), (1,))]
    for (shape, s, axes), norm, dtype in itertools.product(shapes, [None, "ortho", "forward"], "fdiFD"):
        x = (9 * normal(shape) + (1j * normal(shape) if dtype in "FD" else 0)).astype(dtype)
        if name == "rfftn" and dtype in "FD":
            continue
        for more in [{"type": 2}, {"type": 3}] if "dct" in name else [{}]:
            expected = getattr(scipy.fft, name)(x, s=s, axes=axes, norm=norm, **more)
            with scipy.fft.set_backend(fs.scipy_backend(device=device), only=True):
                ours = getattr(scipy.fft, name)(x, s=s, axes=axes, norm=norm, **more)
            assert (type(ours), ours.dtype) == (np.ndarray, expected.dtype)
            close(ours, expected, 2e-6 if dtype in "fF" else 1e-13)


@pytest.mark.parametrize("call", [
    lambda x: scipy.fft.dst(x), lambda x: scipy.fft.dct(x, 1), lambda x: scipy.fft.hfft(x),
    lambda x: scipy.fft.fft(x.astype("g")), lambda x: scipy.fft.fft(x * np.nan),
    lambda x: scipy.fft.dct(x, norm="ortho", orthogonalize=False),
    lambda x: scipy.fft.fftn(x.reshape((2,) * 5))])
def test_the_rest_is_declined(call, normal):
    x = normal(32)
    with scipy.fft.set_backend(fs.scipy_backend):
        left_to_scipy = call(x)
    assert np.array_equal(left_to_scipy, call(x), equal_nan=True)
    with scipy.fft.set_backend(fs.scipy_backend, only=True), pytest.raises(NotImplementedError):
        call(x)


def test_existing_code_runs_on_it_within_a_memory_limit(normal, close, device):
    image, kernel = normal((700, 900)), normal((9, 9))
    with scipy.fft.set_backend(fs.scipy_backend(device=device, memory_limit="3MB"), only=True):
        ours = scipy.signal.fftconvolve(image, kernel, "same")
    close(ours, scipy.signal.fftconvolve(image, kernel, "same"))
    absent = fs.scipy_backend(device="cuda:99")
    with scipy.fft.set_backend(absent), pytest.raises(fs.Error, match="cannot be used"):
        scipy.fft.fft(kernel)
