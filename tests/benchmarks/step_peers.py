"""Each step as the best plain script that we could find.

A peer takes a library, the number of transformed axes and its arrays, and returns the work to time. What it
does before that is free: windows, masks and ring numbers are ready-made, which favours it.
"""
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import scipy.fft

from libraries import Library, Work

Peer = Callable[..., Work]
Mask = Callable[[Library, list[Any], tuple[int, ...]], Any]


def last(rank: int) -> tuple[int, ...]:
    return tuple(range(-rank, 0))


def along_axes(lib: Library, lines: list[Any]) -> list[Any]:
    return [lib.floats(line) for line in np.ix_(*lines)]


def bins_of(lib: Library, shape: tuple[int, ...], half: bool = True) -> list[Any]:
    lines = [np.fft.fftfreq(length, 1 / length) for length in shape]
    return along_axes(lib, lines[:-1] + [np.arange(shape[-1] // 2 + 1) if half else lines[-1]])


def squared_frequency(bins: list[Any], shape: tuple[int, ...]) -> Any:
    return sum((line / length) ** 2 for line, length in zip(bins, shape))


def hann(lib: Library, shape: tuple[int, ...]) -> Any:
    lines = [0.5 - 0.5 * np.cos(2 * np.pi * np.arange(length) / length) for length in shape]
    return reduce(lambda one, other: one * other, along_axes(lib, lines))


def tapered(lib: Library, x: Any, window: Any) -> Any:
    """Each frame without its mean, under the window."""
    frames = x.reshape(-1, int(np.prod(window.shape)))
    mean = frames @ window.reshape(-1) / 0.5 ** window.ndim / frames.shape[1]
    return (frames - mean[:, None]).reshape(x.shape) * window


class Rings:
    """Of a half spectrum."""

    def __init__(self, lib: Library, shape: tuple[int, ...]) -> None:
        self.lib = lib
        radius = lib.xp.sqrt(squared_frequency([lib.cast(line, "float64") for line in bins_of(lib, shape)],
                                               shape))
        self.index = lib.cast(radius * min(shape) + 0.5, "int32")
        columns = np.arange(shape[-1] // 2 + 1)
        self.weight = lib.floats(np.where((columns == 0) | (2 * columns == shape[-1]), 1, 2))
        self.count = self.sum(lib.xp.ones_like(radius))

    def sum(self, values: Any) -> Any:
        return self.lib.xp.bincount(self.index.reshape(-1), (values * self.weight).reshape(-1))


def transform(lib: Library, rank: int, x: Any) -> Work:
    return lambda: lib.fft.rfftn(x, None, last(rank))


def cosine_matrix(lib: Library, side: int) -> Any:
    return lib.floats(scipy.fft.dct(np.eye(side), norm="ortho", axis=0))


def in_blocks(lib: Library, x: Any, matrix: Any) -> Any:
    side = len(matrix)
    for axis in range(x.ndim - 1):
        x = (matrix @ x.reshape(-1, side, int(np.prod(x.shape[axis + 1:])))).reshape(x.shape)
    return (x.reshape(-1, side) @ matrix.T).reshape(x.shape)


def block_cosine(side: int) -> Peer:
    def peer(lib: Library, rank: int, x: Any) -> Work:
        if lib.dctn and side > 16:
            blocks = x.reshape([part for length in x.shape for part in (length // side, side)])
            return lambda: lib.dctn(blocks, axes=range(1, 2 * rank, 2), norm="ortho")
        matrix = cosine_matrix(lib, side)
        return lambda: in_blocks(lib, x, matrix)
    return peer


def overlapping_blocks(lib: Library, rank: int, x: Any) -> Work:
    matrix, (rows, columns) = cosine_matrix(lib, 8), x.shape
    down, right = (lib.upload(np.pad(np.arange(length), (7, 8), "symmetric")) for length in x.shape)

    def work() -> Any:
        wider, total = x[down][:, right], 0
        for top, left in np.ndindex(8, 8):
            blocks = in_blocks(lib, wider[top:top + rows + 8, left:left + columns + 8], matrix)
            kept = in_blocks(lib, blocks * (abs(blocks) > 1), matrix.T)
            total = total + kept[7 - top:7 - top + rows, 7 - left:7 - left + columns]
        return total / 64
    return work


def inverse(lib: Library, rank: int, x: Any) -> Work:
    return lambda: lib.fft.ifftn(x)


def region(lib: Library, rank: int, x: Any) -> Work:
    return lambda: lib.fft.rfftn(x[3:3 + x.shape[0] // 2, 5:5 + x.shape[1] // 2])


def without_plane(lib: Library, rank: int, x: Any) -> Work:
    y, z = (lib.floats(np.arange(length) - (length - 1) / 2) for length in x.shape)

    def work() -> Any:
        rows, columns = x.mean(1), x.mean(0)
        along_y = rows.mean() + y * (rows @ y / (y @ y))
        return lib.fft.rfftn(x - along_y[:, None] - z * (columns @ z / (z @ z)))
    return work


def under_hann(lib: Library, rank: int, x: Any) -> Work:
    window = hann(lib, x.shape[-rank:])
    return lambda: lib.fft.rfftn(x * window, None, last(rank))


def periodic_part(lib: Library, rank: int, x: Any) -> Work:
    turns = [2 * np.pi * line / length for line, length in zip(bins_of(lib, x.shape), x.shape)]
    divisor = sum(-4 * lib.xp.sin(line / 2) ** 2 for line in turns)
    divisor[(0,) * rank] = np.inf
    factors = [1 - lib.xp.exp(1j * line) for line in turns]

    def work() -> Any:
        smooth = 0
        for axis in range(rank):
            before = (slice(None),) * axis
            jump = x[before + (slice(-1, None),)] - x[before + (slice(0, 1),)]
            smooth = smooth + lib.fft.rfftn(jump) * factors[axis]
        return lib.fft.rfftn(x) - smooth / divisor
    return work


def padded(lib: Library, rank: int, x: Any) -> Work:
    def is_fast(length: int) -> bool:
        return pow(210, 30, length) == 0
    lengths = [next(filter(is_fast, range(length, 2 * length))) for length in x.shape]
    return lambda: lib.fft.rfftn(x, lengths)


def mean_power(side: int) -> Peer:
    """Over tiles under Hann, or with no side over frames."""
    def peer(lib: Library, rank: int, x: Any) -> Work:
        window = hann(lib, (side,) * rank if side else x.shape[-rank:])

        def work() -> Any:
            spectra = lib.fft.rfftn((lib.tiles(x, side, rank) if side else x) * window, None, last(rank))
            return (abs(spectra) ** 2).reshape(-1, *spectra.shape[-rank:]).mean(0)
        return work
    return peer


def masked(mask: Mask) -> Peer:
    def peer(lib: Library, rank: int, x: Any) -> Work:
        shape = tuple(x.shape[-rank:])
        gain = lib.cast(mask(lib, bins_of(lib, shape), shape), "float32")
        return lambda: lib.fft.irfftn(lib.fft.rfftn(x, None, last(rank)) * gain, shape, last(rank))
    return peer


def inside(lib: Library, beyond: Any) -> Any:
    """The masks' soft edge, from the distance past the cut-off."""
    return 0.5 - 0.5 * lib.xp.sin(np.pi * lib.xp.clip(beyond / 2, -0.5, 0.5))


def either_side(lib: Library, bins: list[Any], share: Callable[[Any, Any], Any]) -> Any:
    return lib.xp.maximum(share(*bins), share(-bins[0], -bins[1]))


def spot(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return 1 - either_side(lib, bins, lambda y, x: inside(lib, lib.xp.hypot(y - 4, x - 9) - 3))


def ring(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return inside(lib, (lib.xp.sqrt(squared_frequency(bins, shape)) - 0.25) * min(shape))


def wedge(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    """About the x axis, 10° wide, in a square."""
    gain = 1 - inside(lib, abs(bins[0]) * float(np.cos(np.pi / 36)) - bins[1] * float(np.sin(np.pi / 36)))
    gain[0, 0] = 1
    return gain


def lattice(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return inside(lib, lib.xp.hypot((bins[0] + 8) % 16 - 8, (bins[1] + 8) % 16 - 8) - 3)


def brush(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return 1 - either_side(lib, bins,
                           lambda y, x: inside(lib, lib.xp.hypot(y - 8, x - lib.xp.clip(x, 6, 20)) - 3))


def rectangle(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return 1 - either_side(lib, bins,
                           lambda y, x: inside(lib, abs(y - 10) - 5) * inside(lib, abs(x - 12) - 8))


def gaussian(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return lib.xp.exp(-2 * (np.pi * 1.5) ** 2 * squared_frequency(bins, shape))


def b_factor(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return lib.xp.exp(-30 / 4 * squared_frequency(bins, shape) / 1.5 ** 2)


def laplacian(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return 4 * np.pi ** 2 * squared_frequency(bins, shape)


def every_third_line(lib: Library, bins: list[Any], shape: tuple[int, ...]) -> Any:
    return bins[0] % 3 == 0


def mask_file(lib: Library, rank: int, x: Any, mask: Any) -> Work:
    gain = lib.fft.ifftshift(mask)[:, :x.shape[1] // 2 + 1] * 1
    return lambda: lib.fft.irfftn(lib.fft.rfftn(x) * gain, x.shape)


def transfer_function(lib: Library, kernel: Any, shape: tuple[int, ...]) -> Any:
    placed = lib.xp.zeros(shape, dtype=kernel.dtype, **({"device": kernel.device} if lib.is_torch else {}))
    places = np.ix_(*[np.arange(length) - length // 2 for length in kernel.shape])
    placed[tuple(lib.upload(line) for line in places)] = kernel
    return lib.fft.rfftn(placed)


def kernel_file(lib: Library, rank: int, x: Any, kernel: Any) -> Work:
    gain = transfer_function(lib, kernel, x.shape)
    return lambda: lib.fft.irfftn(lib.fft.rfftn(x) * gain, x.shape)


def denoise(lib: Library, rank: int, x: Any) -> Work:
    rings = Rings(lib, x.shape)
    index = lib.cast(rings.index, "int64")

    def work() -> Any:
        spectrum = lib.fft.rfftn(x)
        own = abs(spectrum) ** 2
        noise = lib.cast(lib.xp.exp(rings.sum(lib.xp.log(own)) / rings.count + np.euler_gamma), "float32")
        noise[0] = 0
        return lib.fft.irfftn(spectrum * lib.xp.clip(1 - noise[index] / own, 0, None), x.shape)
    return work


def keep_largest(lib: Library, rank: int, x: Any) -> Work:
    def work() -> Any:
        spectrum = lib.fft.rfftn(x)
        size = abs(spectrum)
        return lib.fft.irfftn(spectrum * (size >= lib.largest(size, int(np.prod(x.shape)) // 20)), x.shape)
    return work


def threshold(lib: Library, rank: int, x: Any) -> Work:
    def work() -> Any:
        spectrum = lib.fft.rfftn(x)
        return lib.fft.irfftn(spectrum * (abs(spectrum) > float(np.prod(x.shape)) ** 0.5), x.shape)
    return work


def strongest_bins(lib: Library, x: Any, window: Any, count: int) -> list[tuple[int, int]]:
    """Whole bins, with no test against the background."""
    size, found = abs(lib.fft.rfftn(tapered(lib, x, window))), []
    for _ in range(count):
        y, z = divmod(int(size.argmax()), size.shape[1])
        size[max(0, y - 3):y + 4, max(0, z - 3):z + 4] = 0
        found.append((y, z))
    return found


def remove_peaks(lib: Library, rank: int, x: Any) -> Work:
    window = hann(lib, x.shape)
    notch = 1 - inside(lib, lib.floats(np.hypot(*np.ogrid[-4:5, -4:5]) - 3))

    def work() -> Any:
        spectrum = lib.fft.rfftn(x)
        for y, z in strongest_bins(lib, x, window, 2):
            spectrum[y - 4:y + 5, z - 4:z + 5] *= notch
        return lib.fft.irfftn(spectrum, x.shape)
    return work
