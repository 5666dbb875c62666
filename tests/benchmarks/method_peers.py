"""Each method as the best plain script that we could find; see step_peers.py.

None of them says how far its result can be trusted, and several stop at whole bins or samples.
"""
from typing import Any

import numpy as np
import scipy.fft

import scenes
from libraries import Library, Work
from step_peers import (Peer, Rings, bins_of, hann, last, squared_frequency, strongest_bins, tapered,
                        transfer_function)


def profile(lib: Library, rank: int, x: Any) -> Work:
    shape = tuple(x.shape[-rank:])
    window, rings = hann(lib, shape), Rings(lib, shape)

    def work() -> Any:
        power = abs(lib.fft.rfftn(tapered(lib, x, window), None, last(rank))) ** 2
        total = rings.sum(power.mean(0) if x.ndim > rank else power)
        return total / rings.count / float(0.375 ** rank * np.prod(shape))
    return work


def peaks(lib: Library, rank: int, x: Any) -> Work:
    window, (rows, columns) = hann(lib, x.shape), x.shape
    return lambda: [1 / np.hypot(min(y, rows - y) / rows, z / columns)
                    for y, z in strongest_bins(lib, x, window, 2)]


def edge_mtf(lib: Library, rank: int, x: Any) -> Work:
    rows, columns = x.shape
    places, taper = lib.floats(np.arange(columns)), np.hanning(4 * columns)

    def work() -> Any:
        rises, edge = x[:, 1:] - x[:, :-1], np.full(rows, columns / 2)
        for reach in columns / 2, columns / 16:
            away = places[1:] - 0.5 - lib.floats(edge)[:, None]
            weighted = rises * (1 + lib.xp.cos(np.pi * lib.xp.clip(away / reach, -1, 1)))
            found = edge + lib.download((weighted * away).sum(1) / weighted.sum(1))
            edge = np.polyval(np.polyfit(np.arange(rows) / rows, found, 5), np.arange(rows) / rows)
        index = lib.cast(4 * (places - lib.floats(edge - 1.5 * columns)[:, None]), "int32").reshape(-1)
        counts, totals = (lib.download(lib.xp.bincount(index, weights))[4 * columns:8 * columns]
                          for weights in (None, x.reshape(-1)))
        curve = abs(np.fft.rfft(np.gradient(totals / counts) * taper))[:columns]
        frequency = np.arange(columns) / columns
        curve = curve / curve[0] / np.sinc(frequency / 2)
        end = np.argmax(curve < 0.5)
        return np.interp(0.5, curve[[end, end - 1]], frequency[[end, end - 1]]) * np.hypot(1, 0.087)
    return work


def side_band(lib: Library, shape: tuple[int, ...], spot: list[int], sigma: float) -> Any:
    away = [(line - centre + length / 2) % length - length / 2
            for line, centre, length in zip(bins_of(lib, shape, False), spot, shape)]
    return 2 * lib.xp.exp(-squared_frequency(away, shape) / (2 * sigma ** 2))


def demodulate(lib: Library, rank: int, x: Any) -> Work:
    spot = scenes.spots_of(x.shape)[0]
    band = side_band(lib, x.shape, spot, float(np.hypot(*np.divide(spot, x.shape))) / 6)
    return lambda: lib.fft.ifftn(lib.xp.roll(lib.fft.fftn(x) * band, (-spot[0], -spot[1]), (0, 1)))


def strain(lib: Library, rank: int, x: Any) -> Work:
    """It does not refine the spots, and its gradients wrap round at the borders."""
    spots = scenes.spots_of(x.shape)
    cycles = np.divide(spots, x.shape)
    bands = [side_band(lib, x.shape, spot, float(np.hypot(*cycles.T).min()) / 6) for spot in spots]
    mixture = -np.linalg.inv(cycles[:, ::-1]) / (4 * np.pi)
    roll = lib.xp.roll

    def work() -> Any:
        spectrum, gradients = lib.fft.fftn(x), []
        for band, carrier in zip(bands, cycles):
            wave = lib.fft.ifftn(spectrum * band)
            gradients.append([lib.xp.angle(roll(wave, -1, axis) * roll(wave, 1, axis).conj())
                              - float(4 * np.pi * carrier[axis]) for axis in (1, 0)])
        return lib.xp.stack([float(mixture[i, 0]) * gradients[0][j] + float(mixture[i, 1]) * gradients[1][j]
                             for i in (0, 1) for j in (0, 1)])
    return work


def local_period(lib: Library, rank: int, x: Any) -> Work:
    window = hann(lib, (64, 64))
    down, right = bins_of(lib, (64, 64))
    periods = (64 / lib.xp.clip(lib.xp.hypot(down, right), 1, None)).reshape(-1)
    angles = (lib.xp.rad2deg(lib.xp.arctan2(-down + 0 * right, right + 0 * down)) % 180).reshape(-1)

    def work() -> Any:
        size = abs(lib.fft.rfftn(tapered(lib, lib.tiles(x, 64, 2), window), None, (-2, -1)))
        size = size.reshape(-1, len(periods))
        best = size.argmax(1)
        return lib.xp.stack([periods[best], angles[best], lib.xp.amax(size, 1) / 512])
    return work


def ctf(lib: Library, rank: int, x: Any) -> Work:
    """A scan of the defocus, and then grids that shrink about the best astigmatic model."""
    side = min(512, *x.shape)
    down, right = np.ix_(np.fft.fftfreq(side, 1.5), np.fft.rfftfreq(side, 1.5))
    squares, doubled = down ** 2 + right ** 2, 2 * np.arctan2(down, right)
    chosen = np.flatnonzero((squares > 30.0 ** -2) & (squares < 5.0 ** -2) & (down != 0) & (right != 0))
    square, index = lib.floats(squares.ravel()[chosen]), lib.upload(chosen)
    terms = lib.floats([np.ones(len(chosen)), np.cos(doubled.ravel()[chosen]),
                        np.sin(doubled.ravel()[chosen])])
    around = np.stack(np.meshgrid(*[[-1, 0, 1]] * 3), -1).reshape(-1, 3)

    def best_of(models: Any, values: Any) -> Any:
        rings = abs(lib.xp.sin(scenes.ctf_phase(square, lib.floats(models) @ terms)))
        return models[int((rings @ values).argmax())]

    def work() -> Any:
        amplitude = abs(lib.fft.rfftn(lib.tiles(x, side, 2), None, (-2, -1))).mean((0, 1)).reshape(-1)[index]
        values = amplitude - amplitude.mean()
        model = best_of(np.outer(np.arange(3000, 50000, 150), [1, 0, 0]), values)
        for step in 200, 100, 50, 25, 12, 6, 3:
            model = best_of(model + step * around, values)
        return model[0] + np.array([1, -1]) * np.hypot(model[1], model[2])
    return work


def resolution(lib: Library, rank: int, x: Any) -> Work:
    """From the sums over narrow rings, as ours. Its 21 high passes are fixed beforehand."""
    shape = tuple((length - 1) | 1 for length in x.shape)
    fades = [0.5 - 0.5 * np.cos(np.pi * np.minimum(np.minimum(np.arange(n), np.arange(n)[::-1]), 19) / 19)
             for n in shape]
    fade = lib.floats(np.outer(*fades))
    index = lib.cast(lib.xp.sqrt(squared_frequency(bins_of(lib, shape), shape)) * 2000, "int32").reshape(-1)
    counts, radii = np.cumsum(lib.download(lib.xp.bincount(index))[:1000]), np.arange(1000) / 1000

    def work() -> Any:
        part = x[:shape[0], :shape[1]]
        size = abs(lib.fft.rfftn((part - part.mean()) * fade)).reshape(-1)
        sums, squares = (lib.download(lib.xp.bincount(index, each))[:1000] for each in (size, size ** 2))
        weights = 1 - np.exp(-2 * np.outer(np.geomspace(shape[0] / 4, 0.15, 21), radii) ** 2)
        curves = np.cumsum(weights * sums, 1) / np.sqrt(np.outer(weights ** 2 @ squares, counts))
        found = radii[curves.argmax(1)]
        return found[found < 0.9].max()
    return work


def shell_correlation(lib: Library, rank: int, x: Any, other: Any) -> Work:
    rings = Rings(lib, x.shape)

    def work() -> Any:
        a, b = lib.fft.rfftn(x), lib.fft.rfftn(other)
        curve = rings.sum((a * b.conj()).real) / lib.xp.sqrt(rings.sum(abs(a) ** 2) * rings.sum(abs(b) ** 2))
        return curve[:x.shape[0] // 2 + 1]
    return work


def whole_shift(lib: Library, rank: int, x: Any, other: Any) -> Work:
    """With no window, to whole samples."""
    def work() -> Any:
        cross = lib.fft.rfftn(other) * lib.fft.rfftn(x).conj()
        peak = int(lib.fft.irfftn(cross / lib.xp.sqrt(abs(cross) + 1e-20), x.shape).argmax())
        return [(place + length // 2) % length - length // 2
                for place, length in zip(np.unravel_index(peak, x.shape), x.shape)]
    return work


def norm(lib: Library, values: Any) -> Any:
    return lib.xp.linalg.norm(values.reshape(-1))


def errors(lib: Library, expected: Any, given: Any) -> Any:
    gap = abs(given - expected)
    return [float(norm(lib, gap) / norm(lib, expected)), float(gap.max())]


def compare(lib: Library, rank: int, x: Any, other: Any) -> Work:
    return lambda: errors(lib, x, other)


def compare_transform(lib: Library, rank: int, x: Any, other: Any) -> Work:
    return lambda: errors(lib, lib.fft.fftn(lib.cast(x, "float64")), other)


def find_factor(lib: Library, rank: int, x: Any, other: Any) -> Work:
    """It tries the transform and its conjugate, and no other mistake."""
    def fit(expected: Any) -> tuple[float, float]:
        factor = float((expected.conj() * other).real.sum() / norm(lib, expected) ** 2)
        return float(norm(lib, expected * factor - other)), factor

    def work() -> Any:
        expected = lib.fft.fftn(lib.cast(x, "float64"))
        return min(fit(expected), fit(expected.conj()))[1]
    return work


def multiply(lib: Library, rank: int, x: Any, other: Any) -> Work:
    return lambda: x * other


def swap_phase(lib: Library, rank: int, x: Any, other: Any) -> Work:
    def work() -> Any:
        phases = lib.fft.rfftn(other)
        return lib.fft.irfftn(phases * (abs(lib.fft.rfftn(x)) / abs(phases)), x.shape)
    return work


def convolve(lib: Library, rank: int, x: Any, kernel: Any) -> Work:
    lengths = [scipy.fft.next_fast_len(length + 8, True) for length in x.shape]
    middle = tuple(slice(4, 4 + length) for length in x.shape)
    return lambda: lib.fft.irfftn(lib.fft.rfftn(x, lengths) * lib.fft.rfftn(kernel, lengths), lengths)[middle]


def richardson_lucy(iterations: int) -> Peer:
    def peer(lib: Library, rank: int, x: Any, psf: Any) -> Work:
        def work() -> Any:
            blur, estimate = transfer_function(lib, psf, x.shape), lib.xp.ones_like(x)
            back = blur.conj() * 1
            for _ in range(iterations):
                ratio = x / lib.fft.irfftn(lib.fft.rfftn(estimate) * blur, x.shape)
                estimate *= lib.fft.irfftn(lib.fft.rfftn(ratio) * back, x.shape)
            return estimate
        return work
    return peer


def wiener(lib: Library, rank: int, x: Any, psf: Any) -> Work:
    bend = sum(4 * lib.xp.sin(np.pi * line / length) ** 2
               for line, length in zip(bins_of(lib, x.shape), x.shape))
    floor = 0.01 * bend ** 2

    def work() -> Any:
        blur = transfer_function(lib, psf, x.shape)
        return lib.fft.irfftn(lib.fft.rfftn(x) * blur.conj() / (abs(blur) ** 2 + floor), x.shape)
    return work


def align(lib: Library, rank: int, x: Any) -> Work:
    """To whole pixels, with no window: onto the first frame, and then twice onto the sum of the others."""
    shape = tuple(x.shape[1:])
    bins = bins_of(lib, shape)
    weight = lib.xp.exp(-300 * squared_frequency(bins, shape))

    def work() -> Any:
        spectra, drift = lib.fft.rfftn(x, None, (1, 2)), np.zeros((len(x), 2))
        reference = spectra[0]
        for _ in range(3):
            found = lib.fft.irfftn(spectra * (reference.conj() * weight), shape, (1, 2))
            places = np.stack(np.unravel_index(lib.download(found.reshape(len(x), -1).argmax(1)), shape), 1)
            move = (places + np.array(shape) // 2) % shape - np.array(shape) // 2
            drift += move
            for axis in 0, 1:
                turns = lib.floats(move[:, axis] / shape[axis])[:, None, None] * bins[axis]
                spectra *= lib.xp.exp(2j * np.pi * turns)
            reference = spectra.sum(0) - spectra
        return drift - drift[0]
    return work


def coil_image(lib: Library, rank: int, x: Any) -> Work:
    """A shift before the transform would change only phases."""
    return lambda: lib.fft.fftshift(lib.xp.sqrt((abs(lib.fft.ifftn(x, None, (1, 2))) ** 2).sum(0)))


def spectrogram(lib: Library, rank: int, x: Any) -> Work:
    window, weight = hann(lib, (256,)), Rings(lib, (256,)).weight / (0.375 * 256)

    def work() -> Any:
        tiles = lib.tiles(x, 256, 1)
        return abs(lib.fft.rfft((tiles - tiles.mean(1)[:, None]) * window)) ** 2 * weight
    return work


def mean_frame(lib: Library, rank: int, x: Any) -> Work:
    return lambda: x.mean(0)


def deviation(lib: Library, rank: int, x: Any) -> Work:
    return lambda: x.std(0, correction=0) if lib.is_torch else x.std(0)


def round_trip(lib: Library, rank: int, x: Any) -> Work:
    return lambda: float(norm(lib, lib.fft.irfftn(lib.fft.rfftn(x), x.shape) - x) / norm(lib, x))
