"""scipy.fft on our engine, through SciPy's protocol for backends."""
import operator
import os
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error, Notice
from ._request import Flag, Request

Options = dict[str, Any]


class Declined(Exception):
    """SciPy's own code is to do it, or to say what is wrong with it."""


def require(condition: object) -> None:
    if not condition:
        raise Declined


def floats_of(x: Any) -> NDArray[Any]:
    """In the precision that SciPy computes them in."""
    require(isinstance(x, np.ndarray | list | tuple) and not isinstance(x, np.ma.MaskedArray))
    values = np.asarray(x)
    require(values.size > 0 and values.ndim > 0 and values.dtype.char in "?bhilqBHILQefdFD")
    kind = values.dtype.char
    return values.astype("f" if kind == "e" else kind if kind in "fdFD" else "d", copy=False)


def whole_numbers(value: Any) -> list[int]:
    is_list = isinstance(value, list | tuple | range | np.ndarray) and np.ndim(value) == 1
    items = list(value) if is_list else [value]
    require(all(isinstance(item, int | np.integer) for item in items))
    return [operator.index(item) for item in items]


def axes_and_lengths(x: NDArray[Any], lengths: Any, axes: Any,
                     is_from_half: bool) -> tuple[list[int], list[int]]:
    wanted = None if lengths is None else whole_numbers(lengths)
    chosen = list(range(x.ndim - len(wanted or x.shape), x.ndim)) if axes is None else whole_numbers(axes)
    require(chosen and all(-x.ndim <= axis < x.ndim for axis in chosen))
    chosen = [axis % x.ndim for axis in chosen]
    if wanted is None:
        wanted = [x.shape[axis] for axis in chosen]
        wanted[-1] = 2 * (wanted[-1] - 1) if is_from_half else wanted[-1]
    require(len(set(chosen)) == len(chosen) == len(wanted) and min(wanted) > 0)
    return chosen, wanted


def resized(x: NDArray[Any], axes: list[int], lengths: list[int]) -> NDArray[Any]:
    shape = [dict(zip(axes, lengths)).get(axis, length) for axis, length in enumerate(x.shape)]
    x = x[tuple(slice(0, length) for length in shape)]
    return x if list(x.shape) == shape else np.pad(x, [(0, new - old) for new, old in zip(shape, x.shape)])


@dataclass(eq=False)  # Not frozen: SciPy keeps its own attributes on a backend.
class SciPyBackend:
    """`with scipy.fft.set_backend(fs.scipy_backend):` runs scipy.fft on the engine, in slabs if need be.

    It takes fft, rfft, dct of types 2 and 3, their inverses, and their forms in 2 and n dimensions. It
    declines all else, and values that are not finite, and SciPy then does those itself. Called with a device
    or a memory limit, it gives a backend that keeps to these: `fs.scipy_backend(device="cuda",
    memory_limit="4GB")`.
    """

    device: str = "auto"
    memory_limit: str | None = None
    __ua_domain__ = "numpy.scipy.fft"

    def __call__(self, **options: Any) -> "SciPyBackend":
        return replace(self, **options)

    def __ua_function__(self, method: Any, arguments: tuple[Any, ...], keywords: Options) -> Any:
        name = method.__name__
        kind = name.removesuffix("n").removesuffix("2")
        if kind not in ("fft", "ifft", "rfft", "irfft", "dct", "idct"):
            return NotImplemented
        keys = ["x", *["type"] * kind.endswith("dct"), *(["n", "axis"] if name == kind else ["s", "axes"]),
                "norm", "overwrite_x", "workers"]
        given = dict(zip(keys, arguments))
        try:
            require(len(arguments) <= len(keys) and not given.keys() & keywords.keys())
            given |= keywords
            require("x" in given and all(key in keys or given[key] is None for key in given))
            if name == kind:
                require(np.ndim(given.get("n", 0)) == np.ndim(given.get("axis", 0)) == 0
                        and given.get("axis", 0) is not None)
                given |= {"s": given.get("n"), "axes": given.get("axis", -1)}
            return self.transform(kind, {"axes": (-2, -1) if name.endswith("2") else None, **given})
        except Declined:
            return NotImplemented

    def transform(self, kind: str, given: Options) -> NDArray[Any]:
        workers, norm, type_number = given.get("workers"), given.get("norm"), given.get("type", 2)
        require(workers is None or isinstance(workers, int) and workers != 0
                and workers >= -(os.cpu_count() or 1))
        require(norm in (None, "backward", "ortho", "forward") and type_number in (2, 3))
        x = floats_of(given["x"])
        require(kind != "rfft" or x.dtype.kind == "f")
        axes, lengths = axes_and_lengths(x, given.get("s"), given["axes"], kind == "irfft")
        options: Options = {"inverse": kind.startswith("i"), "half": kind.endswith("rfft"),
                            "norm": norm or "backward"}
        if type_number == 3:
            options["inverse"] = not options["inverse"]
            options["norm"] = {"backward": "forward", "forward": "backward"}.get(options["norm"], "ortho")
        if kind == "irfft":
            options["length"] = lengths[-1]
            lengths[-1] = lengths[-1] // 2 + 1
        return self.run("dct" if kind.endswith("dct") else "fft", resized(x, axes, lengths), axes, options)

    def run(self, command: str, x: NDArray[Any], axes: list[int], options: Options) -> NDArray[Any]:
        """The engine halves the axis that is stored last, and has four axes at most."""
        if x.ndim > 4 and len(axes) < 4 or options["half"] and axes[-1] != max(axes):
            ends = list(range(-len(axes), 0))
            moved = np.moveaxis(x, axes, ends)
            frames = moved.shape[:-len(axes)]
            result = self.run(command, moved.reshape((-1,) * bool(frames) + moved.shape[len(frames):]),
                              [axis + len(axes) + bool(frames) for axis in ends], options)
            return np.ascontiguousarray(np.moveaxis(result.reshape(frames + result.shape[bool(frames):]),
                                                    ends, axes))
        require(x.ndim <= 4)
        request = Request(command)
        request.add_data(x)
        request.keep("--output")
        for key, value in {**options, "axes": sorted(axes), "device": self.device,
                           "memory-limit": self.memory_limit}.items():
            request.add(Flag(f"--{key}", "switch" if isinstance(value, bool) else "value"), value)
        try:
            report, arrays = request.run(warns=False)
        except Error as error:
            require(np.isfinite(x).all() and "overflows" not in str(error))
            raise
        for notice in report["notices"]:
            warnings.warn(notice, Notice, 6)
        return np.asarray(arrays[""])


scipy_backend = SciPyBackend()
