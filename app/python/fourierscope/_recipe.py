"""Recipes as values that can travel to other processes."""
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import commands
from ._arrays import Array
from ._native import Error
from ._request import Data, Flag, Path, Request, plain_name, typed

OPTIONS = "spacing", "axes", "roi", "nan", "precision", "device", "memory_limit", "scratch", "threads"


@dataclass(frozen=True, init=False)
class Recipe:
    """Steps and methods for any array or file, as the window saves them. It can be pickled.

    `Recipe({"steps": [{"type": "ring", "shortest": 4}]})` makes one of the keys that its file would have.
    """

    __module__ = "fourierscope"
    #: As its file holds it.
    text: str

    def __init__(self, content: Mapping[str, Any] | str) -> None:
        if isinstance(content, Mapping):
            content = typed({"format": "fourierscope-recipe", "version": 2, **content})
        object.__setattr__(self, "text", Request("recipe", recipe=str(content)).run()[0]["text"])

    @classmethod
    def load(cls, path: Path) -> "Recipe":
        """The files that it names are sought from its folder, also later and in other processes."""
        request = Request("recipe")
        request.operands.append(plain_name(os.path.abspath(path)))
        return cls(request.run()[0]["text"])

    @property
    def has_methods(self) -> bool:
        return bool(json.loads(self.text).get("methods"))

    def __call__(self, data: Data, output: Path | None = None, **options: Any) -> Any:
        """Applies it to one array or file, as `fscope run` does.

        The options are spacing, axes, roi, nan, precision, device, memory_limit, scratch and threads.

        Returns its output as an `Array`. If it has methods, or with `output` writes to a file, it returns a
        dict instead: `output`, and under `results` each method's keys, with its array as `image`.
        """
        if unknown := [key for key in options if key not in OPTIONS]:
            raise TypeError(f"a recipe takes no '{unknown[0]}', only {', '.join(OPTIONS)}")
        request = Request("apply", recipe=self.text)
        request.operands.append(request.name_of(data))
        for key, value in {"output": output, **options}.items():
            request.add(Flag("--" + key.replace("_", "-"), "value"), value)
        return gathered(request)

    def run(self, *files: Any, **options: Any) -> dict[str, Any]:
        """Over many files, into `out_dir`: `fs.run` with this recipe."""
        return commands.run(self, *files, **options)

    def map_frames(self, stack: Any, frame_axes: int = 2, **options: Any) -> Any:
        """Applies it to each frame of a Dask, Zarr or NumPy array on its own, lazily, through Dask.

        A frame is the last `frame_axes` axes. The options are those of a call; a Dask or Zarr array has no
        calibration, so give `spacing`. Returns a Dask array, for which it runs the first frame at once. If
        the recipe has methods, it returns a Dask bag of each frame's dict, in order.
        """
        from dask.array.core import asarray
        from dask.bag.core import from_delayed
        from dask.delayed import delayed

        if not 0 < frame_axes < np.ndim(stack):
            raise Error(f"an array of {np.ndim(stack)} axes has no frames of {frame_axes}")
        has_spacing = "spacing" in options or json.loads(self.text).get("input", {}).get("spacing")
        if isinstance(stack, Array) and any(stack.spacing[-frame_axes:]) and not has_spacing:
            # Each axis gets a value and a unit, or it would take those of its neighbour.
            scales = zip(stack.spacing[-frame_axes:], stack.units[-frame_axes:])
            options["spacing"] = [f"{spacing}{unit or 'a.u.'}" if spacing else "1px"
                                  for spacing, unit in scales]
        plain = np.asarray(stack) if isinstance(stack, np.ndarray) else stack
        lazy = asarray(plain)  # type: ignore[no-untyped-call]
        leading = lazy.ndim - frame_axes
        chunks = {axis: "auto" if axis == 0 else -1 for axis in range(lazy.ndim)}
        if self.has_methods or any(len(each) > 1 for each in lazy.chunks[leading:]):
            lazy = lazy.rechunk(chunks)
        if self.has_methods:
            tasks = [delayed(results_of)(each, self, leading, options) for each in lazy.to_delayed().ravel()]
            return from_delayed(tasks)  # type: ignore[no-untyped-call]
        first = self(lazy[(0,) * leading].compute(), **options)
        return lazy.map_blocks(frames_of, self, leading, options, first.dtype,
                               meta=np.empty((0,) * lazy.ndim, first.dtype),
                               chunks=lazy.chunks[:leading] + tuple((length,) for length in first.shape))


def gathered(request: Request) -> Any:
    result, arrays = request.run()
    if list(arrays) == [""] and "results" not in result:
        return arrays[""]
    for label, array in arrays.items():
        if label:
            result["results"][label]["image"] = array
        else:
            result["output"] = array
        array.report = None
    return result


def results_of(block: Any, recipe: Recipe, leading: int, options: dict[str, Any]) -> list[Any]:
    return [recipe(block[index], **options) for index in np.ndindex(*block.shape[:leading])]


def frames_of(block: Any, recipe: Recipe, leading: int, options: dict[str, Any], dtype: Any) -> Any:
    frames = np.array(results_of(block, recipe, leading, options), dtype)
    return frames.reshape(block.shape[:leading] + frames.shape[1:])
