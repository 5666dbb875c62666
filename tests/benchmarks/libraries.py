"""SciPy, CuPy and PyTorch behind the few names in which they differ, so that a peer is written once."""
import importlib
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Work = Callable[[], Any]


@dataclass
class Library:
    """Transforms take their lengths and then their axes by position."""
    name: str
    xp: Any
    fft: Any
    upload: Callable[[Any], Any]
    download: Callable[[Any], Any]
    wait: Work
    dctn: Any = None

    @property
    def is_torch(self) -> bool:
        return self.name == "PyTorch"

    def seconds(self, work: Work) -> float:
        """The median after a warm-up, as stopwatch.h takes it."""
        times: list[float] = []
        while len(times) < (4 if times and times[0] > 1 else 6) or (sum(times[1:]) < 0.33
                                                                    and len(times) < 100):
            start = time.perf_counter()
            work()
            self.wait()
            times.append(time.perf_counter() - start)
        return statistics.median(times[1:])

    def floats(self, values: Any) -> Any:
        return self.upload(np.ascontiguousarray(values, np.float32))

    def cast(self, values: Any, dtype: str) -> Any:
        return values.to(getattr(self.xp, dtype)) if self.is_torch else values.astype(dtype)

    def tiles(self, values: Any, side: int, rank: int) -> Any:
        """A view of those that start every half tile along the last axes. Their own axes come last."""
        for axis in range(values.ndim - rank, values.ndim):
            if self.is_torch:
                values = values.unfold(axis, side, side // 2)
            else:
                values = np.lib.stride_tricks.sliding_window_view(values, side, axis)
                values = values[(slice(None),) * axis + (slice(None, None, side // 2),)]
        return values

    def largest(self, values: Any, count: int) -> Any:
        """The value that has that rank from the top."""
        if self.is_torch:
            return values.reshape(-1).sort().values[-count]  # Far sooner than kthvalue.
        return np.partition(values.reshape(-1), -count)[-count]


def scipy() -> Library:
    fft = importlib.import_module("scipy.fft")
    workers = fft.set_workers(len(os.sched_getaffinity(0)))
    workers.__enter__()  # It ends when it is collected, so `wait` holds on to it.
    return Library("SciPy", np, fft, np.asarray, np.asarray, lambda: workers, fft.dctn)


def cupy() -> Library:
    xp = importlib.import_module("cupy")
    return Library("CuPy", xp, xp.fft, xp.asarray, xp.asnumpy, xp.cuda.runtime.deviceSynchronize,
                   importlib.import_module("cupyx.scipy.fft").dctn)


def torch() -> Library:
    xp = importlib.import_module("torch")
    return Library("PyTorch", xp, xp.fft, lambda array: xp.from_numpy(array).cuda(),
                   lambda value: value.cpu().resolve_conj().numpy() if xp.is_tensor(value)
                   else np.asarray(value),
                   xp.cuda.synchronize)


def installed(*loaders: Callable[[], Library]) -> list[Library]:
    libraries = []
    for load in loaders:
        try:
            libraries.append(load())
        except ImportError:
            print(f"{load.__name__} is not installed")
    return libraries
