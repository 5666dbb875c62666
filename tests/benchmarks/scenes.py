"""The arrays that the rows work on: seeded, in single precision, and of any shape."""
from typing import Any

import numpy as np
import scipy.fft

Shape = tuple[int, ...]
SHIFT = (2, 5, -3)
DEFOCUS = 12000.0  # In Å, at 300 kV, a Cs of 2.7 mm and 1.5 Å a pixel.


def noise(shape: Shape, seed: int = 1) -> Any:
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def spots_of(shape: Shape) -> list[list[int]]:
    """The bins of the lattice's two waves, the stronger first."""
    return [[shape[-2] // 16, shape[-1] // 8], [-(shape[-2] // 8), shape[-1] // 16]]


def lattice(shape: Shape) -> Any:
    """Counts: two waves in the last two axes, on a level and in noise."""
    rows, columns = shape[-2:]
    waves = sum((height * np.exp(2j * np.pi * ky * np.arange(rows) / rows).astype(np.complex64)[:, None]
                 * np.exp(2j * np.pi * kx * np.arange(columns) / columns).astype(np.complex64)).real
                for height, (ky, kx) in zip((2, 1.5), spots_of(shape)))
    return noise(shape) + (waves + np.float32(12))


def plain(shape: Shape) -> Any:
    return noise(shape)


def moved(shape: Shape) -> Any:
    """The plain scene, shifted and in more noise."""
    return np.roll(plain(shape), SHIFT[-len(shape):], range(len(shape))) + noise(shape, 2) / 2


def noisier(shape: Shape) -> Any:
    return plain(shape) + noise(shape, 2)


def rounded(shape: Shape) -> Any:
    return plain(shape) + noise(shape, 2) / 2e5


def spectrum(shape: Shape) -> Any:
    return scipy.fft.fftn(plain(shape), workers=-1)


def mistaken(shape: Shape) -> Any:
    return spectrum(shape).conj() / 50


def waves(shape: Shape) -> Any:
    return noise(shape) + 1j * noise(shape, 2)


def blob(shape: Shape) -> Any:
    """A kernel of 9 along as many axes, which sums to 1."""
    values = np.exp(-sum(np.ix_(*[np.linspace(-2, 2.2, 9) ** 2] * len(shape))))
    return (values / values.sum()).astype(np.float32)


def centred_mask(shape: Shape) -> Any:
    return np.exp(-sum(np.ix_(*[np.fft.fftshift(np.fft.fftfreq(length, 1) ** 2).astype(np.float32) * 9
                                for length in shape])))


def edge(shape: Shape) -> Any:
    y, x = np.ogrid[:shape[0], :shape[1]]
    across = (x - shape[1] / 2 - 0.087 * (y - shape[0] / 2)).astype(np.float32)
    return 100 + 50 * np.tanh(across / 1.5) + noise(shape) / 50


def filtered(shape: Shape, gain_at: Any) -> Any:
    square = np.add.outer(np.fft.fftfreq(shape[-2], 1) ** 2, np.fft.rfftfreq(shape[-1], 1) ** 2)
    gain = gain_at(square).astype(np.float32)
    return scipy.fft.irfft2(scipy.fft.rfft2(noise(shape), workers=-1) * gain, shape[-2:], workers=-1)


def ctf_phase(square: Any, defocus: Any) -> Any:
    wavelength = 12.2643 / np.sqrt(3e5 * (1 + 0.97845e-6 * 3e5))
    aberration = float(0.5 * wavelength ** 2 * 2.7e7)
    return float(np.pi * wavelength) * square * (defocus - aberration * square) + 0.1


def micrograph(shape: Shape) -> Any:
    return filtered(shape, lambda square: np.sin(ctf_phase(square / 1.5 ** 2, DEFOCUS))) + noise(shape, 2) / 2


def blurred(shape: Shape) -> Any:
    return filtered(shape, lambda square: 8 * (square < 0.2 ** 2)) + noise(shape, 2) / 2


def movie(shape: Shape) -> Any:
    """Each frame is moved by one more pixel down and to the left."""
    picture = filtered(shape[1:], lambda square: 6 * np.exp(-60 * square))
    return noise(shape, 2) + np.stack([np.roll(picture, (frame, -frame), (0, 1))
                                       for frame in range(shape[0])])
