"""What the tests of measurements draw their data from. FSCOPE_TEST_SEEDS multiplies the number of cases."""
import os

import numpy as np


def seeds(count):
    return range(count * int(os.environ.get("FSCOPE_TEST_SEEDS", 1)))


def frequencies(shape, spacing=1):
    """Of every bin along each axis, in the order of fftn."""
    return np.meshgrid(*map(np.fft.fftfreq, shape, np.broadcast_to(spacing, len(shape))), indexing="ij")


def texture(rng, shape, grain):
    """Noise of unit variance whose grains are so many samples wide."""
    squares = sum(f**2 for f in frequencies(shape))
    field = np.fft.ifftn(np.fft.fftn(rng.normal(size=shape)) * np.exp(-2 * (np.pi * grain)**2 * squares)).real
    return field / field.std()


def camera(rng, least, most):
    """Coordinates y and x from the middle of an image of any shape and pixel shape, and its --spacing."""
    shape = rng.integers(least, most, 2)
    spacing = [1.0, float(rng.choice([1.0, 0.8, 1.3]))]
    y, x = np.meshgrid(*((np.arange(n) - n / 2) * d for n, d in zip(shape, spacing)), indexing="ij")
    return y, x, ("--spacing", f"{spacing[0]},{spacing[1]}um")


def planes(y, x, period, degrees, phase=0.0):
    """A wave whose angle runs anticlockwise from x, with y downwards."""
    angle = np.radians(degrees)
    return np.cos(2 * np.pi * (x * np.cos(angle) - y * np.sin(angle)) / period + phase)
