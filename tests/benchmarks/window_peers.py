"""What the window does most, as people write them in SciPy, CuPy and PyTorch.

Each row has the usual script and, where that differs, the best form that we could find for the peer.
"""
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np

from libraries import Library, Work

VIEW_SIDE = 1024


@dataclass
class Form:
    """Only `work` is timed. `comparable` turns its result into what the engine saves for that row."""
    work: Work
    comparable: Callable[[Any], Any]


def pooled(plane: Any) -> Any:
    for axis, length in enumerate(plane.shape):
        cells = min(length, VIEW_SIDE)
        plane = np.maximum.reduceat(plane, np.arange(cells) * length // cells, axis)
    return plane


def corner(array: Any) -> Any:
    return array[(slice(0, 64),) * array.ndim]


class Rows:
    """Windows, masks and ring numbers are made beforehand, which favours the peer."""

    def __init__(self, library: Library, host: Any) -> None:
        self.library, self.host, self.shape = library, host, host.shape
        self.data = library.upload(host)
        window = np.ones((), np.float32)
        for length in host.shape:
            hann = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(length) / length)
            window = np.multiply.outer(window, hann.astype(np.float32))
        self.window_squares = (3 / 8) ** host.ndim * host.size
        self.window = library.upload(window)
        self.weights = library.upload(window / np.float32(0.5 ** host.ndim * host.size))

    def prepared(self) -> Any:
        return (self.data - self.weights.reshape(-1) @ self.data.reshape(-1)) * self.window

    def radii(self) -> Any:
        """In bins, over the half spectrum of a square or a cube."""
        axes = [np.fft.fftfreq(length, 1 / length) for length in self.shape[:-1]]
        return np.sqrt(sum(axis ** 2 for axis in np.ix_(*axes, np.arange(self.shape[-1] // 2 + 1))))

    def on_host(self, change: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return lambda result: change(self.library.download(result))

    def transform(self) -> dict[str, Form]:
        return {"": Form(lambda: self.library.fft.rfftn(self.data), self.on_host(corner))}

    def dct(self) -> dict[str, Form]:
        dctn = self.library.dctn
        return {"": Form(lambda: dctn(self.data, norm="ortho"), self.on_host(corner))} if dctn else {}

    def view(self) -> dict[str, Form]:
        xp, fft, download = self.library.xp, self.library.fft, self.library.download
        rows, columns = self.shape[-2:]
        high, wide = max(1, rows // VIEW_SIDE), max(1, columns // VIEW_SIDE)

        def usual() -> Any:
            spectrum = fft.fftshift(fft.fftn(self.prepared()))
            return xp.log1p(xp.abs(spectrum)), xp.angle(spectrum)

        def best() -> Any:
            plane = fft.rfftn(self.prepared())[(0,) * (len(self.shape) - 2)]
            cells = plane[:rows // high * high, :columns // 2 // wide * wide]
            cells = cells.reshape(rows // high, high, -1, wide)
            return xp.amax(xp.amax(xp.abs(cells), 1), 2), xp.angle(cells[:, 0, :, 0])

        central = tuple(length // 2 for length in self.shape[:-2])
        forms = {"": Form(usual, lambda result: pooled(np.expm1(download(result[0][central]))))}
        if all(length % min(length, VIEW_SIDE) == 0 for length in (rows, columns)):
            forms["best"] = Form(best, lambda result: np.fft.fftshift(download(result[0]), 0))
        return forms

    def filter(self) -> dict[str, Form]:
        fft = self.library.fft
        edge = np.clip((self.radii() - self.shape[-1] / 4) / 2, -0.5, 0.5)
        mask = self.library.upload((0.5 - 0.5 * np.sin(np.pi * edge)).astype(np.float32))
        spectrum = fft.rfftn(self.data)
        return {"": Form(lambda: fft.irfftn(spectrum * mask), self.on_host(corner))}

    def profile(self) -> dict[str, Form]:
        xp = self.library.xp
        ring = np.floor(self.radii() + 0.5).astype(np.int32)
        weight = np.full(ring.shape[-1], 2, np.float32)
        weight[[0, -1]] = 1
        count = np.bincount(ring.ravel(), np.broadcast_to(weight, ring.shape).ravel())
        rings, weights = self.library.upload(ring.ravel()), self.library.upload(weight)
        spectrum = self.library.fft.rfftn(self.prepared())
        return {"": Form(lambda: xp.bincount(rings, (xp.abs(spectrum) ** 2 * weights).reshape(-1)),
                         self.on_host(lambda total: total / count / self.window_squares))}

    def upload(self) -> dict[str, Form]:
        return {"": Form(lambda: self.library.upload(self.host), lambda _: None)}
